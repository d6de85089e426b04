//! The exact solver. strategy.md explains how it works.

mod answers;
mod children;
pub(crate) mod driver;
pub(crate) mod expansion;
mod first_look;
pub(crate) mod forecast;
pub(crate) mod guard;
pub(crate) mod horizon;
mod inquiry;
mod key;
pub(crate) mod lookahead;
mod move_history;
pub(crate) mod node;
mod openings;
pub(crate) mod order;
mod pairing;
pub(crate) mod planner;
pub(crate) mod search;
pub(crate) mod split;
mod survey;
pub(crate) mod table;
mod team;
#[cfg(test)]
mod tests;
pub(crate) mod waiting;
pub(crate) mod windows;

use std::sync::OnceLock;

use driver::Driver;
use forecast::{Forecast, Forecasts};
use inquiry::Inquiry;
use node::Node;
pub(crate) use node::{Bounds, win_score};
pub(crate) use openings::{Guide, Openings};
use split::Splitter;
use table::Table;

use super::network;
use super::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::platform::threads::{ALONE, Pool};
use crate::rules::{Outcome, Solution, Verdict};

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
    pub(crate) fn count(&self) -> u32 {
        (self.mover | self.other).count()
    }

    #[inline(always)]
    pub(crate) fn empty_cells(&self, shape: &impl Shape<Word = W>) -> i32 {
        (shape.cells() - self.count()) as i32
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
    pub(crate) fn next_choice(self, shape: &impl Shape<Word = W>) -> Option<Self> {
        Some(self.settle(shape).ok()?.0.discs())
    }

    /// [`Self::next_choice`] and whether the other side is to move there, or else the score.
    pub(crate) fn settle(mut self, shape: &impl Shape<Word = W>) -> Result<(Node<W>, bool), i32> {
        let mut is_swapped = false;
        loop {
            let node =
                Node::new(shape, self).map_err(|score| if is_swapped { -score } else { score })?;
            if node.moves.without_lowest().any() {
                return Ok((node, is_swapped));
            }
            (self, is_swapped) = (self.after(node.moves.trailing_zeros()), !is_swapped);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Win, draw or loss.
    Weak,
    /// The distance too.
    Exact,
}

/// The least score of a draw or a win.
pub(crate) fn target(outcome: Outcome) -> i32 {
    (outcome == Outcome::Win).into()
}

/// Called on every thread several times a millisecond with the solver's node count. `true` gives up.
pub(crate) type GiveUp<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// The weights that the solver reads.
#[cfg(all(feature = "worker", target_family = "wasm"))]
pub(super) fn weights(shape: &impl Shape) -> Vec<&'static dyn crate::platform::host::Fetch> {
    let mut weights: Vec<&dyn crate::platform::host::Fetch> =
        vec![&network::FORECASTER, &order::BUILT_IN];
    if split::suits(shape) {
        weights.push(&split::judge::BUILT_IN);
    }
    weights
}

/// The forecasts get one part in so many of the memory.
const FORECAST_SHARE: usize = 16;

/// Cheap to make: all that is learned lives in the table, which several solvers may share at
/// once, as long as they have one shape.
pub(crate) struct Solver<'a, S: Shape>(pub(crate) Driver<'a, S>);

impl<'a, S: Shape> Solver<'a, S> {
    /// `table` must not be empty.
    pub(crate) fn new(shape: S, table: &'a [Bucket]) -> Self {
        let (table, forecasts) = table.split_at(table.len() - table.len() / FORECAST_SHARE);
        let (facts, table) = table.split_at(usize::from(split::suits(&shape)) * table.len() / 2);
        let table = Table::new(table, &shape);
        Self(Driver {
            shape,
            table,
            order: &order::BUILT_IN,
            network: &network::FORECASTER,
            forecasts: Forecasts(forecasts),
            splitter: (!facts.is_empty()).then(|| Splitter::new(facts)),
            evaluator: OnceLock::new(),
            pupil: None,
            book: None,
            pool: &ALONE,
            nodes: 0,
        })
    }

    /// Takes the help of the threads that `pool` can spare.
    pub(crate) fn with_pool(mut self, pool: &'a Pool) -> Self {
        self.0.pool = pool;
        self
    }

    /// Consults `book`, which must be of the same game.
    pub(crate) fn with_book(mut self, book: Option<&'a impl Openings<S>>) -> Self {
        self.0.book = book.map(|book| Guide::new(book));
        self
    }

    /// How many of a thousand table entries are taken.
    pub(crate) fn permille_full(&self) -> u32 {
        self.0.table.permille_full::<S::Word>()
    }

    /// Nodes visited by all calls so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.0.nodes
    }

    /// What `precision` asks for, or as much as was proved when it was told to give up.
    pub(crate) fn solve(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Solution {
        let bounds = self.bounds(discs, precision, give_up);
        self.solution(discs, bounds)
    }

    /// The verdict and a column that keeps it. `None` if told to give up, or on a full board.
    pub(crate) fn best_move(
        &mut self,
        discs: Discs<S::Word>,
        give_up: GiveUp,
    ) -> Option<(u32, Verdict)> {
        let shape = self.0.shape;
        // Who wins comes first, so that an attempt that is cut short leaves the most to recall.
        let outcome = self.bounds(discs, Precision::Weak, give_up);
        self.solution(discs, outcome).outcome()?;
        let score = self
            .narrow(discs, outcome, Precision::Exact, give_up)
            .score()?;
        let column = |cell: u32| cell / shape.stride();
        let cell = match Node::new(&shape, discs) {
            Ok(node) => self.move_reaching(&node, score, give_up)?,
            Err(_) => self.last_cell(discs)?,
        };
        Some((column(cell), self.verdict(discs, score)))
    }

    /// What earlier work, finished or not, has proved of the move in `column`. It searches nothing.
    pub(crate) fn recall(&self, discs: Discs<S::Word>, column: u32) -> Option<Solution> {
        let shape = &self.0.shape;
        let node = Node::new(shape, discs).ok()?;
        let moves = Some(node.moves & shape.column(column)).filter(|moves| moves.any())?;
        let mut bounds = self.booked(discs.after(moves.trailing_zeros()));
        bounds = bounds.swapped_if(true);
        for target in [0, 1] {
            match self.0.recall(&Node { moves, ..node }, target) {
                Some(score) if score >= target => bounds.lower = bounds.lower.max(score),
                Some(score) => bounds.upper = bounds.upper.min(score),
                None => {}
            }
        }
        Some(self.solution(discs, bounds))
    }

    /// What the rules and the book say. It searches nothing, and leaves the table alone.
    pub(crate) fn look_up(&self, discs: Discs<S::Word>) -> Solution {
        self.solution(discs, self.booked(discs))
    }

    /// Whether the side to move gets at least `outcome`, which takes one test at most. `None` if it
    /// was told to give up.
    pub(crate) fn secures(
        &mut self,
        discs: Discs<S::Word>,
        outcome: Outcome,
        give_up: GiveUp,
    ) -> Option<bool> {
        match outcome {
            Outcome::Loss => Some(true),
            _ => self.reaches(discs, target(outcome), give_up),
        }
    }

    /// A move that reaches `target`, as the index of its cell. `None` if there is none, or it was
    /// told to give up.
    #[cfg(feature = "cli")]
    pub(crate) fn cell_reaching(
        &mut self,
        discs: Discs<S::Word>,
        target: i32,
        give_up: GiveUp,
    ) -> Option<u32> {
        match Node::new(&self.0.shape, discs) {
            Ok(node) => self.booked_cell(&node, target).or_else(|| {
                (self.0.test(&node, target, give_up)? >= target).then_some(())?;
                self.move_reaching(&node, target, give_up)
            }),
            Err(score) => (score >= target).then(|| self.last_cell(discs))?,
        }
    }

    /// Whether the book has a move that reaches `target`.
    pub(crate) fn has_booked_move(&self, discs: Discs<S::Word>, target: i32) -> bool {
        Node::new(&self.0.shape, discs).is_ok_and(|node| self.booked_cell(&node, target).is_some())
    }

    fn booked_cell(&self, node: &Node<S::Word>, target: i32) -> Option<u32> {
        self.0.book?.cell_reaching(&self.0.shape, node, target)
    }

    /// The nodes that the network expects a proof of `target` to take, over its chance.
    pub(crate) fn forecast(&self, discs: Discs<S::Word>, target: i32) -> f32 {
        let Ok((node, is_swapped)) = discs.settle(&self.0.shape) else {
            return 0.0;
        };
        let target = if is_swapped { 1 - target } else { target };
        Forecast::with_doubt(self.0.lookahead().forecast(&node, target), 1.0)
            .swapped_if(is_swapped)
            .reach
    }

    /// Where the game ends within two plies: a win at once, or else at least a block of one threat.
    fn last_cell(&self, discs: Discs<S::Word>) -> Option<u32> {
        let (shape, occupied) = (&self.0.shape, discs.mover | discs.other);
        let playable = shape.playable(occupied);
        let wanted =
            [discs.mover, discs.other].map(|side| playable & shape.threats(side, occupied));
        wanted
            .into_iter()
            .chain([playable])
            .flat_map(Word::ones)
            .next()
    }

    /// Whether the score lies within `bounds`, by a test at each end.
    #[cfg(feature = "cli")]
    pub(crate) fn lies_within(&mut self, discs: Discs<S::Word>, bounds: Bounds) -> bool {
        let possible = self.booked(discs);
        let mut reaches = |target| match possible.decides(target) {
            Some(score) => score >= target,
            None => self.reaches(discs, target, &|_| false) == Some(true),
        };
        reaches(bounds.lower) && !reaches(bounds.upper + 1)
    }

    fn reaches(&mut self, discs: Discs<S::Word>, target: i32, give_up: GiveUp) -> Option<bool> {
        let score = match Node::new(&self.0.shape, discs) {
            Ok(node) => self.0.test(&node, target, give_up)?,
            Err(score) => score,
        };
        Some(score >= target)
    }

    fn booked(&self, discs: Discs<S::Word>) -> Bounds {
        let shape = &self.0.shape;
        match (Node::new(shape, discs), self.0.book) {
            (Err(score), _) => Bounds::exactly(score),
            (_, Some(book)) => book.consult(shape, discs),
            (_, None) => Bounds::of_quiet(discs.empty_cells(shape)),
        }
    }

    /// The score on the scale of [`node`]. `None` if it was told to give up.
    pub(crate) fn score(&mut self, discs: Discs<S::Word>, give_up: GiveUp) -> Option<i32> {
        self.bounds(discs, Precision::Exact, give_up).score()
    }

    fn bounds(&mut self, discs: Discs<S::Word>, precision: Precision, give_up: GiveUp) -> Bounds {
        self.narrow(discs, self.booked(discs), precision, give_up)
    }

    fn narrow(
        &mut self,
        discs: Discs<S::Word>,
        known: Bounds,
        precision: Precision,
        give_up: GiveUp,
    ) -> Bounds {
        match Node::new(&self.0.shape, discs) {
            Ok(node) => windows::narrow(known, precision, Inquiry::new(&mut self.0, node, give_up)),
            Err(score) => Bounds::exactly(score),
        }
    }

    /// Finds the move behind a proof. It searches only if neither the book nor the table has one,
    /// and then halves the moves allowed.
    fn move_reaching(&mut self, node: &Node<S::Word>, score: i32, give_up: GiveUp) -> Option<u32> {
        let shape = self.0.shape;
        let only = |moves| Node { moves, ..*node };
        let is_stored =
            |&cell: &u32| self.0.recall(&only(S::Word::bit(cell)), score) >= Some(score);
        let stored = || {
            node.moves
                .ones()
                .filter(is_stored)
                .min_by_key(|&cell| shape.off_centre(cell))
        };
        if let Some(cell) = self.booked_cell(node, score).or_else(stored) {
            return Some(cell);
        }
        let mut moves = node.moves;
        while moves.without_lowest().any() {
            let every_other = moves.ones().step_by(2).map(S::Word::bit);
            let half = every_other.fold(S::Word::ZERO, |half, cell| half | cell);
            let reached = self.0.test(&only(half), score, give_up)? >= score;
            moves = if reached { half } else { moves ^ half };
        }
        Some(moves.trailing_zeros())
    }

    fn solution(&self, discs: Discs<S::Word>, Bounds { lower, upper }: Bounds) -> Solution {
        Solution::between(self.verdict(discs, lower), self.verdict(discs, upper))
    }

    fn verdict(&self, discs: Discs<S::Word>, score: i32) -> Verdict {
        let empty = discs.empty_cells(&self.0.shape);
        let plies = |soonest: i32| {
            let later_moves = win_score(empty + 1 - soonest) - score.abs();
            (soonest + 2 * later_moves) as u32
        };
        match score.signum() {
            1 => Verdict::Win(plies(1)),
            0 => Verdict::Draw,
            _ => Verdict::Loss(plies(2)),
        }
    }
}
