//! The exact solver. strategy.md explains how it works.

mod children;
mod driver;
mod expansion;
mod guard;
mod key;
mod move_history;
mod network;
mod node;
mod pairing;
mod search;
mod table;
mod team;
#[cfg(test)]
mod tests;
#[cfg(feature = "train")]
pub(crate) mod training;
mod windows;

use driver::Driver;
use node::{Bounds, Node, win_score};
use table::Table;

use super::book::Book;
use super::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;

/// A board without a line, seen from the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Discs<W> {
    pub(crate) mover: W,
    pub(crate) other: W,
}

impl<W: Word> Discs<W> {
    pub(crate) const NONE: Self = Self {
        mover: W::ZERO,
        other: W::ZERO,
    };

    #[inline(always)]
    pub(crate) fn empty_cells(&self, shape: &impl Shape<Word = W>) -> i32 {
        (shape.cells() - (self.mover | self.other).count()) as i32
    }

    /// After the mover takes the cell with this index.
    pub(crate) fn after(&self, cell: u32) -> Self {
        Self {
            mover: self.other,
            other: self.mover | W::bit(cell),
        }
    }

    /// The first position on from here in which a side has a real choice, unless the game is
    /// decided before that.
    pub(crate) fn next_choice(mut self, shape: &impl Shape<Word = W>) -> Option<Self> {
        loop {
            let moves = Node::new(shape, self).ok()?.moves;
            if moves.without_lowest().any() {
                return Some(self);
            }
            self = self.after(moves.trailing_zeros());
        }
    }
}

/// The result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// With the plies to the end, unless the solve was weak.
    Win(Option<u32>),
    Draw,
    Loss(Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Win, draw or loss.
    Weak,
    /// The distance too.
    Exact,
}

/// Called on the caller's thread several times a millisecond with the solver's node count.
/// `true` gives up.
pub(crate) type GiveUp<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Cheap to make: all that is learned lives in the table, which several solvers may share at
/// once, as long as they have one shape.
pub(crate) struct Solver<'a, S: Shape>(Driver<'a, S>);

impl<'a, S: Shape> Solver<'a, S> {
    /// `table` must not be empty.
    pub(crate) fn new(shape: S, table: &'a [Bucket], threads: usize) -> Self {
        let table = Table::new(table, &shape);
        Self(Driver {
            shape,
            table,
            network: &network::EMBEDDED,
            book: None,
            threads,
            nodes: 0,
        })
    }

    /// Consults `book`, if it is for this shape.
    pub(crate) fn with_book(mut self, book: Option<Book<'a>>) -> Self {
        self.0.book = book.filter(|_| Book::covers(&self.0.shape));
        self
    }

    /// Nodes visited by all calls so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes
    }

    /// `None` if it was told to give up.
    pub(crate) fn solve(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Option<Value> {
        let score = self.score(discs, precision, give_up)?;
        Some(self.value(discs, score, precision))
    }

    /// The value and a column that keeps it. `None` if told to give up, or on a full board.
    pub(crate) fn best_move(
        &mut self,
        discs: Discs<S::Word>,
        give_up: GiveUp,
    ) -> Option<(u32, Value)> {
        let shape = self.0.shape;
        let score = self.score(discs, Precision::Exact, give_up)?;
        let column = |cell: u32| cell / shape.stride();
        let cell = match Node::new(&shape, discs) {
            Ok(node) => self.move_reaching(&node, score, give_up)?,
            Err(_) => {
                // Win at once, or else at least block one threat.
                let occupied = discs.mover | discs.other;
                let playable = shape.playable(occupied);
                let wanted =
                    [discs.mover, discs.other].map(|side| playable & shape.threats(side, occupied));
                wanted
                    .into_iter()
                    .chain([playable])
                    .flat_map(Word::ones)
                    .next()?
            }
        };
        Some((column(cell), self.value(discs, score, Precision::Exact)))
    }

    /// The score on the scale of [`node`]; only its sign if `precision` is weak.
    pub(crate) fn score(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Option<i32> {
        let node = match Node::new(&self.0.shape, discs) {
            Ok(node) => node,
            Err(score) => return Some(score),
        };
        if let Some(book) = &self.0.book
            && let Some(score) = book.score(discs)
        {
            return Some(score);
        }
        let mut bounds = Bounds::of_quiet(discs.empty_cells(&self.0.shape));
        if precision == Precision::Weak {
            bounds = Bounds {
                lower: bounds.lower.max(-1),
                upper: bounds.upper.min(1),
            };
        }
        windows::narrow(bounds, |target| self.0.test(&node, target, give_up))
    }

    /// Finds the move behind a proof that is in the table, by halving the moves allowed.
    fn move_reaching(&mut self, node: &Node<S::Word>, score: i32, give_up: GiveUp) -> Option<u32> {
        let mut moves = node.moves;
        while moves.without_lowest().any() {
            let half = moves
                .ones()
                .step_by(2)
                .fold(S::Word::ZERO, |half, cell| half | S::Word::bit(cell));
            let reached = self.0.test(
                &Node {
                    moves: half,
                    ..*node
                },
                score,
                give_up,
            )? >= score;
            moves = if reached { half } else { moves ^ half };
        }
        Some(moves.trailing_zeros())
    }

    fn value(&self, discs: Discs<S::Word>, score: i32, precision: Precision) -> Value {
        let empty = discs.empty_cells(&self.0.shape);
        let plies = |soonest: i32| {
            let later_moves = win_score(empty + 1 - soonest) - score.abs();
            (precision == Precision::Exact).then_some((soonest + 2 * later_moves) as u32)
        };
        match score.signum() {
            1 => Value::Win(plies(1)),
            0 => Value::Draw,
            _ => Value::Loss(plies(2)),
        }
    }
}
