//! The rules of Connect Four. A drop's code is its column.

use std::sync::Arc;

use super::book::shelf::{Library, Shelf};
use super::description::Variant;
use super::network::{self, Network};
use super::shape::Shape;
use super::solver::Discs;
use crate::learn::weights::Weights;
use crate::platform::bits::Word;
use crate::play::kind::Shared;
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};

/// The code of a pop is this plus its column.
pub(super) const POP: u16 = 32;
pub(super) const CLAIM: Move = Move(2 * POP);
pub(super) const STEAL: Move = Move(2 * POP + 1);

/// The game on one board. PopOut and misère are `SPECIAL`: they share only its boards and notation.
#[derive(Clone)]
pub(crate) struct Connect4<S, const SPECIAL: bool = false> {
    pub(crate) shape: S,
    pub(crate) variant: Variant,
    pub(crate) network: Weights<Network>,
    pub(crate) library: Shared<Library>,
    /// The library's books for this board, once the game is prepared.
    pub(crate) shelf: Option<Arc<Shelf>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position<W> {
    pub(crate) mover: W,
    pub(crate) other: W,
    /// The empty cells that would give the mover a line.
    pub(super) mover_threats: W,
    pub(super) other_threats: W,
    pub(crate) side: Side,
    /// The mover's result, once a side has a line or has claimed a draw.
    pub(super) decided: Option<Outcome>,
    /// The plies until the chance to steal has gone. At 1 the mover may steal.
    pub(super) steal_plies: u8,
}

impl<W: Word> Position<W> {
    #[inline(always)]
    pub(crate) fn discs(&self) -> [W; 2] {
        [self.mover, self.other]
    }

    #[inline(always)]
    pub(super) fn occupied(&self) -> W {
        self.mover | self.other
    }
}

impl<W: Word> From<&Position<W>> for Discs<W> {
    fn from(&Position { mover, other, .. }: &Position<W>) -> Self {
        Self { mover, other }
    }
}

impl<S: Shape> Connect4<S> {
    pub(crate) fn new(shape: S) -> Self {
        Self::of(Variant::Plain, shape)
    }
}

impl<S: Shape, const SPECIAL: bool> Connect4<S, SPECIAL> {
    pub(super) fn of(variant: Variant, shape: S) -> Self {
        let network = Weights::BuiltIn(&network::PLAYER);
        Self {
            shape,
            variant,
            network,
            library: Shared::default(),
            shelf: None,
        }
    }

    /// No disc may float. If both sides have a line, that of the last to move counts.
    #[inline(never)]
    pub(super) fn position(&self, mover: S::Word, other: S::Word, side: Side) -> Position<S::Word> {
        let shape = &self.shape;
        let lined = shape.has_line(other).then_some(Outcome::Loss);
        let lined = lined.or_else(|| shape.has_line(mover).then_some(Outcome::Win));
        let steal_plies = match side {
            _ if self.variant != Variant::Steal || mover.any() => 0,
            Side::First => 2 * u8::from(other.is_empty()),
            Side::Second => u8::from(other.count() == 1),
        };
        Position {
            mover,
            other,
            mover_threats: shape.threats(mover, mover | other),
            other_threats: shape.threats(other, mover | other),
            side,
            decided: lined.map(|it| {
                if self.variant == Variant::Misere {
                    !it
                } else {
                    it
                }
            }),
            steal_plies,
        }
    }

    #[inline(always)]
    pub(crate) fn playable(&self, position: &Position<S::Word>) -> S::Word {
        self.shape.playable(position.occupied())
    }

    /// The playable cells that do not let the other side win at once.
    #[inline(always)]
    pub(crate) fn safe_cells(&self, position: &Position<S::Word>) -> S::Word {
        self.shape
            .safe_cells(position.occupied(), position.other_threats)
    }

    #[inline(always)]
    pub(crate) fn move_to(&self, cell: u32) -> Move {
        Move((cell / self.shape.stride()) as u16)
    }

    #[inline(never)]
    pub(super) fn drops(&self, position: &Position<S::Word>) -> MoveList {
        let mut moves = MoveList::new();
        for cell in self.playable(position).ones() {
            moves.push(self.move_to(cell));
        }
        moves
    }

    #[inline(always)]
    pub(super) fn board_key(&self, position: &Position<S::Word>) -> u64 {
        // The sum marks the top of each column, which tells the other side's discs from gaps.
        let discs = position.mover | position.occupied().wrapping_add(self.shape.bottom());
        discs.hash(u64::from(position.steal_plies).wrapping_mul(0x51_7cc1_b727_220b))
    }
}

impl<S: Shape> Rules for Connect4<S> {
    type Position = Position<S::Word>;

    fn start(&self) -> Self::Position {
        let shape = &self.shape;
        let (left, right) = match self.variant {
            Variant::FiveInARow => (shape.column(0), shape.column(shape.columns() - 1)),
            _ => (S::Word::ZERO, S::Word::ZERO),
        };
        let first = (left & shape.odd_rows()) | (right & !shape.odd_rows());
        self.position(first, (left | right) ^ first, Side::First)
    }

    #[inline(always)]
    fn side(&self, position: &Self::Position) -> Side {
        position.side
    }

    #[inline(always)]
    fn ending(&self, position: &Self::Position) -> Option<Ending> {
        let (outcome, reason) = match position.decided {
            Some(outcome) => (outcome, "line"),
            None if position.occupied() == self.shape.board() => (Outcome::Draw, "full"),
            None => return None,
        };
        Some(Ending { outcome, reason })
    }

    #[inline(never)]
    fn moves(&self, position: &Self::Position) -> MoveList {
        let mut moves = self.drops(position);
        moves.extend((position.steal_plies == 1).then_some(STEAL));
        moves
    }

    fn allows(&self, position: &Self::Position, mv: Move) -> bool {
        match u32::from(mv.0) {
            column if column < self.shape.columns() => {
                (self.playable(position) & self.shape.column(column)).any()
            }
            _ => self.moves(position).contains(&mv),
        }
    }

    #[inline(always)]
    fn play_inlined(&self, position: &Self::Position, legal: Move) -> Self::Position {
        if legal == STEAL {
            // The new mover, like the old, faces one disc and has none.
            let (side, steal_plies) = (!position.side, 0);
            return Position {
                side,
                steal_plies,
                ..*position
            };
        }
        let cell = self.playable(position) & self.shape.column(u32::from(legal.0));
        let discs = position.mover | cell;
        Position {
            mover: position.other,
            other: discs,
            mover_threats: position.other_threats & !cell,
            other_threats: self.shape.threats(discs, discs | position.other),
            side: !position.side,
            decided: (cell & position.mover_threats)
                .any()
                .then_some(Outcome::Loss),
            steal_plies: position.steal_plies / 2,
        }
    }

    #[inline(always)]
    fn key(&self, position: &Self::Position) -> u64 {
        self.board_key(position)
    }
}
