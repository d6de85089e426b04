//! The rules of baby checkers on bitboards. Square `row,col` is bit `row * size + col`.

use crate::bits::Word;
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};

/// The game at one size. `H` is [`Side::First`] and moves towards higher bits.
#[derive(Clone)]
pub(crate) struct Checkers<W> {
    pub(super) size: u32,
    pub(super) board: W,
    not_leftmost: W,
    not_rightmost: W,
}

/// No piece in it is flanked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position<W> {
    pub(super) mover: W,
    pub(super) other: W,
    pub(super) side: Side,
}

#[inline(always)]
pub(super) fn encode(from: u32, to: u32) -> Move {
    Move((from << 8 | to) as u16)
}

/// The origin and the destination.
#[inline(always)]
pub(super) fn decode(mv: Move) -> (u32, u32) {
    (u32::from(mv.0 >> 8), u32::from(mv.0 & 0xff))
}

impl<W: Word> Checkers<W> {
    /// `size * size` must not exceed the bits of `W`.
    pub(super) fn new(size: u32) -> Self {
        let squares = |wanted: &dyn Fn(u32) -> bool| {
            let indices = (0..size * size).filter(|index| wanted(index % size));
            indices.fold(W::ZERO, |all, index| all | W::bit(index))
        };
        Self {
            size,
            board: squares(&|_| true),
            not_leftmost: squares(&|column| column > 0),
            not_rightmost: squares(&|column| column < size - 1),
        }
    }

    #[inline(always)]
    pub(super) fn left(&self, squares: W) -> W {
        (squares & self.not_leftmost).down(1)
    }

    #[inline(always)]
    pub(super) fn right(&self, squares: W) -> W {
        (squares & self.not_rightmost).up(1)
    }

    /// One row on, as `side` moves.
    #[inline(always)]
    pub(super) fn forward(&self, squares: W, side: Side) -> W {
        match side {
            Side::First => squares.up(self.size) & self.board,
            Side::Second => squares.down(self.size),
        }
    }

    /// The squares with a neighbour among `pieces`.
    #[inline(always)]
    pub(super) fn beside(&self, pieces: W) -> W {
        self.steps(pieces, Side::First) | self.forward(pieces, Side::Second)
    }

    /// The squares with two or more neighbours among `pieces`.
    #[inline(always)]
    pub(super) fn flanked_by(&self, pieces: W) -> W {
        let (left, right) = (self.left(pieces), self.right(pieces));
        let (above, below) = (
            self.forward(pieces, Side::Second),
            self.forward(pieces, Side::First),
        );
        (left & right) | (above & below) | ((left | right) & (above | below))
    }

    /// The squares, empty or not, that one of `side`'s `pieces` is a step from.
    #[inline(always)]
    pub(super) fn steps(&self, pieces: W, side: Side) -> W {
        self.left(pieces) | self.right(pieces) | self.forward(pieces, side)
    }

    #[inline(always)]
    pub(super) fn empty(&self, position: &Position<W>) -> W {
        self.board & !(position.mover | position.other)
    }

    /// Calls `visit` with the origin, destination and direction (0 to 2, forward last) of every
    /// move onto `targets`.
    #[inline(always)]
    pub(super) fn each_move(
        &self,
        position: &Position<W>,
        targets: W,
        mut visit: impl FnMut(u32, u32, u32),
    ) {
        for to in (self.left(position.mover) & targets).ones() {
            visit(to + 1, to, 0);
        }
        for to in (self.right(position.mover) & targets).ones() {
            visit(to - 1, to, 1);
        }
        let back = match position.side {
            Side::First => self.size.wrapping_neg(),
            Side::Second => self.size,
        };
        for to in (self.forward(position.mover, position.side) & targets).ones() {
            visit(to.wrapping_add(back), to, 2);
        }
    }
}

impl<W: Word> Rules for Checkers<W> {
    type Position = Position<W>;

    const REPEATS: bool = true;

    fn start(&self) -> Position<W> {
        let row = W::from_u64((1 << self.size) - 1);
        Position {
            mover: row,
            other: row << (self.size * (self.size - 1)),
            side: Side::First,
        }
    }

    #[inline(always)]
    fn side(&self, position: &Position<W>) -> Side {
        position.side
    }

    #[inline(always)]
    fn ending(&self, position: &Position<W>) -> Option<Ending> {
        let (outcome, reason) = if position.other.is_empty() {
            (Outcome::Win, "nopieces")
        } else if (self.steps(position.mover, position.side) & self.empty(position)).any() {
            return None;
        } else if position.mover.is_empty() {
            (Outcome::Loss, "nopieces")
        } else {
            (Outcome::Loss, "blocked")
        };
        Some(Ending { outcome, reason })
    }

    fn moves(&self, position: &Position<W>) -> MoveList {
        let mut moves = MoveList::new();
        self.each_move(position, self.empty(position), |from, to, _| {
            moves.push(encode(from, to))
        });
        moves.sort_unstable();
        moves
    }

    #[inline(always)]
    fn play(&self, position: &Position<W>, legal: Move) -> Position<W> {
        let (from, to) = decode(legal);
        // The moved piece is judged first: if it is removed, it flanks nothing.
        let survivor = W::bit(to) & !self.flanked_by(position.other);
        let mover = position.mover ^ W::bit(from) | survivor;
        Position {
            mover: position.other & !self.flanked_by(mover),
            other: mover,
            side: !position.side,
        }
    }

    #[inline(always)]
    fn key(&self, position: &Position<W>) -> u64 {
        // The side's mark has more bits than any two sets of pieces can differ in.
        let side = (position.side as u64).wrapping_neg();
        position.other.hash(position.mover.hash(side))
    }

    #[inline(always)]
    fn makes_progress(&self, before: &Position<W>, legal: Move, after: &Position<W>) -> bool {
        let (from, to) = decode(legal);
        from.abs_diff(to) > 1 || after.mover != before.other || !after.other.has(to)
    }
}
