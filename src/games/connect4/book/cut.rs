//! Cuts a proof to a book from which the engine can play. The book has a move wherever finding one
//! might take too long, and the solver settles each of its leaves from an empty table.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::key::Key;
use super::leaves::{Duty, at_least, duties};
use super::verify::{Examiner, refuted};
use super::{Book, write};
use crate::error::Result;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::node::Node;
use crate::games::connect4::solver::{Bounds, Discs, Solver};
use crate::platform::bits::Word;
use crate::platform::threads::lock;

/// A position is tried as a leaf if its forecast is under one part in so many of a leaf's nodes.
/// Forecasts run low, and a try that fails costs a whole leaf.
const CAUTION: f32 = 12.0;

struct Cut<'a, S: Shape> {
    shape: S,
    proof: &'a Book,
    examiner: Examiner<'a>,
    leaf_nodes: u64,
    held: Mutex<BTreeMap<Key<S::Word>, Bounds>>,
    /// By the number of discs.
    waiting: Mutex<BTreeMap<u32, BTreeSet<Duty<S::Word>>>>,
}

/// The book that keeps the outcomes of the earliest positions in `proof`, and of those one move
/// later. It takes only hints from `proof`, and proves all that it holds.
pub(crate) fn cut<S: Shape>(
    shape: S,
    proof: &Book,
    leaf_nodes: u64,
    examiner: Examiner,
) -> Result<Book> {
    let cut = Cut {
        shape,
        proof,
        examiner,
        leaf_nodes,
        held: Mutex::default(),
        waiting: Mutex::default(),
    };
    let levels = (0..proof.levels.len() as u32).map(|discs| proof.entries(&shape, discs));
    let is_empty = |level: &Result<Vec<_>>| level.as_ref().is_ok_and(Vec::is_empty);
    for level in levels.skip_while(is_empty).take(2) {
        for (key, bounds) in level? {
            cut.hold(key.discs(&shape), bounds)?;
        }
    }
    let (done, mut planned) = (AtomicU64::new(0), 0);
    while let Some(level) = cut.next_level() {
        planned += level.len() as u64;
        examiner.pool.try_map(level.into_iter(), |duty| {
            (examiner.progress)(done.fetch_add(1, Relaxed), planned);
            cut.fulfil(duty)
        })?;
    }
    let held = std::mem::take(&mut *lock(&cut.held));
    write::book(&shape, held.into_iter().collect())
}

impl<S: Shape> Cut<'_, S> {
    fn next_level(&self) -> Option<BTreeSet<Duty<S::Word>>> {
        Some(lock(&self.waiting).pop_first()?.1)
    }

    /// Puts the outcome of `claim` into the book, and takes on its duties.
    fn hold(&self, discs: Discs<S::Word>, claim: Bounds) -> Result<()> {
        let shape = &self.shape;
        let Ok((node, is_swapped)) = discs.settle(shape) else {
            return Ok(());
        };
        let discs = node.discs();
        let (key, claim) = (Key::of(shape, discs), claim.swapped_if(is_swapped));
        let mut held = lock(&self.held);
        let known = (held.entry(key)).or_insert(Bounds::of_quiet(discs.empty_cells(shape)));
        // A distance would take a proof of its own.
        let outcome = |lower: i32| {
            if lower < 0 {
                Bounds::ANY.lower
            } else {
                lower.min(1)
            }
        };
        let (lower, upper) = (outcome(claim.lower), -outcome(-claim.upper));
        let claim = Bounds { lower, upper };
        *known = known
            .and(claim)
            .ok_or_else(|| refuted(shape, (key, claim)))?;
        for duty in duties(shape, (key, claim)) {
            let level = duty.key.discs(shape).count();
            lock(&self.waiting).entry(level).or_default().insert(duty);
        }
        Ok(())
    }

    /// Leaves the position to the solver, or else adds a move.
    fn fulfil(&self, duty: Duty<S::Word>) -> Result<()> {
        let (shape, discs, target) = (&self.shape, duty.key.discs(&self.shape), duty.target);
        let cells = Node::new(shape, discs).map_or(S::Word::ZERO, |node| node.moves);
        let mut solver = Solver::new(*shape, self.examiner.table)
            .with_pool(self.examiner.pool)
            .with_book(Some(self.proof));
        if (cells.ones()).any(|cell| self.gives(discs.after(cell), target))
            || (solver.forecast(discs, target) * CAUTION < self.leaf_nodes as f32
                && duty.cost(shape, self.leaf_nodes).is_some())
        {
            return Ok(());
        }
        let cell = solver.cell_reaching(discs, target, &|_| false);
        let cell = cell.ok_or_else(|| refuted(shape, (duty.key, at_least(target))))?;
        self.hold(discs.after(cell), at_least(target).swapped_if(true))
    }

    /// Whether the book so far gives `target` to the side that has just moved.
    fn gives(&self, discs: Discs<S::Word>, target: i32) -> bool {
        discs.settle(&self.shape).is_ok_and(|(node, is_swapped)| {
            let held = lock(&self.held)
                .get(&Key::of(&self.shape, node.discs()))
                .copied();
            held.is_some_and(|bounds| bounds.swapped_if(!is_swapped).lower >= target)
        })
    }
}
