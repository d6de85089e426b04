//! The positions at which a book promises an outcome and leaves the move to the solver.

use super::Book;
use super::cold::table_for;
use super::key::{Entry, Key};
use crate::error::Result;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::node::Node;
use crate::games::connect4::solver::{Bounds, Guide, Solver};
use crate::platform::bits::Word;

/// A position whose mover must be able to find a draw (`target` 0) or a win (1).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Duty<W> {
    pub(crate) key: Key<W>,
    pub(crate) target: i32,
}

impl<W: Word> Duty<W> {
    /// The nodes that the move takes from an empty table. `None` if it takes over `most`, or no
    /// move will do.
    pub(super) fn cost(self, shape: &impl Shape<Word = W>, most: u64) -> Option<u64> {
        let table = table_for(most);
        let mut solver = Solver::new(*shape, &table);
        solver.cell_reaching(self.key.discs(shape), self.target, &|nodes| nodes > most)?;
        Some(solver.nodes())
    }
}

pub(super) fn at_least(lower: i32) -> Bounds {
    Bounds {
        lower,
        ..Bounds::ANY
    }
}

/// What an entry asks of the side that it favours: a move at once, or a reply to every move.
pub(super) fn duties<S: Shape>(shape: &S, (key, bounds): Entry<S::Word>) -> Vec<Duty<S::Word>> {
    let discs = key.discs(shape);
    let moves = Node::new(shape, discs).map_or(S::Word::ZERO, |node| node.moves);
    let replies = (moves.ones()).map(|cell| (Key::of(shape, discs.after(cell)), -bounds.upper));
    let owed = replies.chain([(key, bounds.lower)]);
    let duty = |(key, least): (_, i32)| Duty {
        key,
        target: least.min(1),
    };
    owed.filter(|&(_, least)| least >= 0).map(duty).collect()
}

/// The duties for which `book` has no move.
pub(crate) fn leaves<S: Shape>(shape: &S, book: &Book) -> Result<Vec<Duty<S::Word>>> {
    let (guide, mut leaves) = (Guide::new(book), Vec::new());
    for level in 0..book.levels.len() as u32 {
        let entries = book.entries(shape, level)?.into_iter();
        let owed = entries.flat_map(|entry| duties(shape, entry));
        leaves.extend(owed.filter(|duty| {
            guide.after_best_move(shape, duty.key.discs(shape)).lower < duty.target
        }));
    }
    leaves.sort_unstable();
    leaves.dedup();
    Ok(leaves)
}
