//! Checks a book against itself, and a sample of it against the solver.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::cold::LEAF_NODES;
use super::key::{Entry, Key};
use super::leaves::{at_least, leaves};
use super::{Book, damaged};
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::OnShape;
use crate::games::connect4::solver::{Bounds, Guide, Openings, Solver};
use crate::platform::memory::Bucket;
use crate::platform::threads::Pool;

pub(crate) struct Check<'a> {
    pub(crate) book: &'a Book,
    /// How many positions to solve again, without the book.
    pub(crate) sample: usize,
    pub(crate) rng: &'a mut StdRng,
    pub(crate) examiner: Examiner<'a>,
}

/// Holds entries against the solver, which is given no book.
#[derive(Clone, Copy)]
pub(crate) struct Examiner<'a> {
    pub(crate) pool: &'a Pool,
    pub(crate) table: &'a [Bucket],
    /// Told how many are solved, and of how many.
    pub(crate) progress: &'a (dyn Fn(u64, u64) + Sync),
}

impl Examiner<'_> {
    /// One of `entries` that is false, if any is.
    pub(crate) fn refute<S: Shape>(
        self,
        shape: &S,
        entries: &[Entry<S::Word>],
    ) -> Option<Entry<S::Word>> {
        let solved = AtomicU64::new(0);
        let solve = |&(key, bounds): &Entry<S::Word>| {
            let mut solver = Solver::new(*shape, self.table).with_pool(self.pool);
            let holds = solver.lies_within(key.discs(shape), bounds);
            (self.progress)(solved.fetch_add(1, Relaxed) + 1, entries.len() as u64);
            holds.then_some(()).ok_or((key, bounds))
        };
        (self.progress)(0, entries.len() as u64);
        self.pool.try_map(entries.iter(), solve).err()
    }
}

pub(crate) struct Checked {
    /// The positions that follow from those after their moves.
    pub(crate) backed_up: usize,
    /// How many of the others were solved again.
    pub(crate) solved: usize,
}

/// For the shape of the book.
impl OnShape for Check<'_> {
    type Output = Checked;

    fn on<S: Shape>(self, shape: S) -> Result<Checked> {
        let mut leaves = Vec::new();
        against_moves(&shape, self.book, |entry| leaves.push(entry))?;
        let sample = leaves.sample(self.rng, self.sample.min(leaves.len()));
        let sample: Vec<_> = sample.copied().collect();
        if let Some(entry) = self.examiner.refute(&shape, &sample) {
            return Err(refuted(&shape, entry));
        }
        Ok(Checked {
            backed_up: self.book.positions - leaves.len(),
            solved: sample.len(),
        })
    }
}

/// Solves random leaves of a book, each from an empty table, as a move in play may have to.
pub(crate) struct Trial<'a>(pub(crate) Check<'a>);

pub(crate) struct Tried {
    pub(crate) leaves: usize,
    /// The nodes of each that was solved.
    pub(crate) costs: Vec<u64>,
}

impl OnShape for Trial<'_> {
    type Output = Tried;

    fn on<S: Shape>(self, shape: S) -> Result<Tried> {
        let Check {
            book,
            sample,
            rng,
            examiner,
        } = self.0;
        let (all, solved) = (leaves(&shape, book)?, AtomicU64::new(0));
        let sample: Vec<_> = all.sample(rng, sample.min(all.len())).collect();
        let costs = examiner.pool.try_map(sample.iter(), |leaf| {
            (examiner.progress)(solved.fetch_add(1, Relaxed), sample.len() as u64);
            // A table to suit the leaf is much quicker to clear than the largest.
            let cost = [LEAF_NODES, 1 << 20, u64::MAX]
                .into_iter()
                .find_map(|most| leaf.cost(&shape, most));
            cost.ok_or_else(|| refuted(&shape, (leaf.key, at_least(leaf.target))))
        })?;
        Ok(Tried {
            leaves: all.len(),
            costs,
        })
    }
}

/// Checks that each position can be found, and agrees with what the book says of its moves.
/// `on_leaf` gets those that don't follow from that.
pub(crate) fn against_moves<S: Shape>(
    shape: &S,
    book: &Book,
    mut on_leaf: impl FnMut(Entry<S::Word>),
) -> Result<()> {
    let (guide, mut positions) = (Guide::new(book), 0);
    for level in 0..book.levels.len() as u32 {
        for entry @ (key, bounds) in book.entries(shape, level)? {
            let discs = key.discs(shape);
            let belongs = Key::of(shape, discs) == key
                && !(shape.has_line(discs.mover) || shape.has_line(discs.other))
                && discs.count() == level
                && book.get(shape, discs) == Some(bounds);
            if !belongs {
                return Err(fault(shape, entry, "but does not belong where it is"));
            }
            let implied = guide.after_best_move(shape, discs);
            match implied.and(bounds) {
                Some(both) if both == implied => {}
                Some(_) => on_leaf(entry),
                None => {
                    let text = format!("but its moves give {}", scores(implied));
                    return Err(fault(shape, entry, &text));
                }
            }
            positions += 1;
        }
    }
    (positions == book.positions)
        .then_some(())
        .ok_or_else(damaged)
}

fn scores(bounds: Bounds) -> String {
    match bounds.score() {
        Some(score) => score.to_string(),
        None => format!("from {} to {}", bounds.lower, bounds.upper),
    }
}

pub(super) fn refuted<S: Shape>(shape: &S, entry: Entry<S::Word>) -> Error {
    fault(shape, entry, "but the solver refutes that")
}

fn fault<S: Shape>(shape: &S, (key, bounds): Entry<S::Word>, text: &str) -> Error {
    let (board, scores) = (key.board(shape), scores(bounds));
    let text = format!("the position '{board}' scores {scores}, {text}");
    Error::new(ErrorKind::File, text)
}
