//! How pieces move and capture, on bitboards. Square `row,col` is bit `row * size + col`.

use arrayvec::ArrayVec;

use crate::platform::bits::Word;
use crate::rules::{MAX_MOVES, Move, Side};

/// The board at one size. `H` is [`Side::First`] and moves towards higher bits.
#[derive(Clone, Copy)]
pub(crate) struct Board<W> {
    pub(crate) size: u32,
    /// Divides a square by the size, in 16 fractional bits.
    row_factor: u32,
    squares: W,
    not_leftmost: W,
    not_rightmost: W,
}

/// No piece in it is flanked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position<W> {
    pub(crate) mover: W,
    pub(crate) other: W,
    pub(crate) side: Side,
}

#[inline(always)]
pub(super) fn encode(from: u32, to: u32) -> Move {
    Move((from << 8 | to) as u16)
}

/// The origin and the destination.
#[inline(always)]
pub(crate) fn decode(mv: Move) -> (u32, u32) {
    (u32::from(mv.0 >> 8), u32::from(mv.0 & 0xff))
}

impl<W: Word> Board<W> {
    /// `size * size` must not exceed the bits of `W`.
    pub(super) fn new(size: u32) -> Self {
        let squares = |wanted: &dyn Fn(u32) -> bool| {
            let indices = (0..size * size).filter(|index| wanted(index % size));
            indices.fold(W::ZERO, |all, index| all | W::bit(index))
        };
        Self {
            size,
            row_factor: (1 << 16) / size + 1,
            squares: squares(&|_| true),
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
            Side::First => squares.up(self.size) & self.squares,
            Side::Second => squares.down(self.size),
        }
    }

    /// The squares with a neighbour among `pieces`.
    #[inline(always)]
    pub(crate) fn beside(&self, pieces: W) -> W {
        self.steps(pieces, Side::First) | self.forward(pieces, Side::Second)
    }

    /// The squares with two or more neighbours among `pieces`.
    #[inline(always)]
    pub(crate) fn flanked_by(&self, pieces: W) -> W {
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
    pub(crate) fn empty(&self, position: &Position<W>) -> W {
        self.squares & !(position.mover | position.other)
    }

    /// Calls `visit` with the origin, destination and direction (0 to 2, forward last) of every
    /// move onto `targets`.
    #[inline(always)]
    pub(crate) fn each_move(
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

    /// The empty squares on which a piece of `hunters` would survive and capture one of `prey`.
    /// The piece that steps there is never the one that already touches its prey.
    #[inline(always)]
    pub(crate) fn capture_squares(&self, hunters: W, prey: W) -> W {
        let touched = prey & self.beside(hunters);
        self.beside(touched) & !(hunters | prey | self.flanked_by(prey))
    }

    /// The position after a legal step.
    #[inline(always)]
    pub(crate) fn after(&self, position: &Position<W>, from: u32, to: u32) -> Position<W> {
        // The moved piece is judged first: if it is removed, it flanks nothing.
        let survivor = W::bit(to) & !self.flanked_by(position.other);
        let mover = position.mover ^ W::bit(from) | survivor;
        Position {
            mover: position.other & !self.flanked_by(mover),
            other: mover,
            side: !position.side,
        }
    }

    /// The position after each legal move.
    pub(super) fn successors(&self, position: &Position<W>) -> ArrayVec<Position<W>, MAX_MOVES> {
        let mut successors = ArrayVec::new();
        self.each_move(position, self.empty(position), |from, to, _| {
            successors.push(self.after(position, from, to))
        });
        successors
    }

    /// The position after a capture, if the mover has one.
    pub(super) fn after_capture(&self, position: &Position<W>) -> Option<Position<W>> {
        let (captures, mut next) = (self.capture_squares(position.mover, position.other), None);
        self.each_move(position, captures, |from, to, _| {
            next = Some(self.after(position, from, to))
        });
        next
    }

    /// Whether no piece is flanked.
    #[inline(always)]
    pub(super) fn is_possible(&self, position: &Position<W>) -> bool {
        let Position { mover, other, .. } = *position;
        (mover & self.flanked_by(other) | other & self.flanked_by(mover)).is_empty()
    }

    #[inline(always)]
    pub(super) fn row_of(&self, square: u32) -> u32 {
        (square * self.row_factor) >> 16
    }

    /// The first `rows` rows from `side`'s end.
    #[inline(always)]
    pub(super) fn home_rows(&self, side: Side, rows: u32) -> W {
        match side {
            _ if rows == 0 => W::ZERO,
            Side::First => self.squares >> ((self.size - rows) * self.size),
            Side::Second => self.squares << ((self.size - rows) * self.size) & self.squares,
        }
    }

    /// The forward steps that `side`'s `pieces` have left.
    pub(super) fn spare_steps(&self, pieces: W, side: Side) -> u32 {
        let left = |row| [self.size - 1 - row, row][side as usize];
        pieces.ones().map(|square| left(self.row_of(square))).sum()
    }
}

impl<W: Word> Position<W> {
    /// The pieces of `side`, and those of its enemy.
    #[inline(always)]
    pub(crate) fn pieces_for(&self, side: Side) -> [W; 2] {
        if side == self.side {
            [self.mover, self.other]
        } else {
            [self.other, self.mover]
        }
    }

    /// The same position in one word, for a board of at most 8x8.
    #[inline(always)]
    pub(super) fn narrow(&self) -> Position<u64> {
        Position {
            mover: self.mover.limb(0),
            other: self.other.limb(0),
            side: self.side,
        }
    }
}
