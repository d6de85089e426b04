//! The rules of Connect Four. A move is its column.

use std::sync::Arc;

use super::book::shelf::{Library, Shelf};
use super::network::{self, Network};
use super::shape::Shape;
use super::solver::Discs;
use crate::learn::weights::Weights;
use crate::platform::bits::{Bits, Word};
use crate::play::kind::Shared;
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};

/// The game on one board.
#[derive(Clone)]
pub(crate) struct Connect4<S> {
    pub(crate) shape: S,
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
    /// The mover's result, once a side has a line.
    decided: Option<Outcome>,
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
        let network = Weights::BuiltIn(&network::BUILT_IN);
        Self {
            shape,
            network,
            library: Shared::default(),
            shelf: None,
        }
    }

    /// No disc may float, and at most one side may have a line.
    #[inline(never)]
    pub(super) fn position(&self, mover: S::Word, other: S::Word, side: Side) -> Position<S::Word> {
        let shape = &self.shape;
        let won = shape.has_line(mover).then_some(Outcome::Win);
        Position {
            mover,
            other,
            mover_threats: shape.threats(mover, mover | other),
            other_threats: shape.threats(other, mover | other),
            side,
            decided: won.or(shape.has_line(other).then_some(Outcome::Loss)),
        }
    }

    #[inline(always)]
    pub(crate) fn playable(&self, position: &Position<S::Word>) -> S::Word {
        self.shape.playable(position.occupied())
    }

    /// The playable cells that do not let the other side win at once.
    #[inline(always)]
    pub(crate) fn safe_cells(&self, position: &Position<S::Word>) -> S::Word {
        let playable = self.playable(position);
        let blocks = playable & position.other_threats;
        let cells = if blocks.is_empty() {
            playable
        } else if blocks.without_lowest().is_empty() {
            blocks
        } else {
            S::Word::ZERO
        };
        cells & !position.other_threats.down(1)
    }

    #[inline(always)]
    pub(crate) fn move_to(&self, cell: u32) -> Move {
        Move((cell / self.shape.stride()) as u16)
    }
}

impl<S: Shape> Rules for Connect4<S> {
    type Position = Position<S::Word>;

    fn start(&self) -> Self::Position {
        self.position(S::Word::ZERO, S::Word::ZERO, Side::First)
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
        self.playable(position)
            .ones()
            .map(|cell| self.move_to(cell))
            .collect()
    }

    #[inline(always)]
    fn play_inlined(&self, position: &Self::Position, legal: Move) -> Self::Position {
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
        }
    }

    #[inline(always)]
    fn key(&self, position: &Self::Position) -> u64 {
        // The sum marks the top of each column, which tells the other side's discs from gaps.
        (position.mover | position.occupied().wrapping_add(self.shape.bottom())).hash(0)
    }
}
