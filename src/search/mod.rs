//! The search that every game shares. It sees no text and prints nothing.

mod control;
mod deepening;
mod draws;
mod job;
mod limits;
mod monitor;
mod node;
mod order;
mod perft;
mod proof;
mod score;
mod selection;
mod table;

use arrayvec::ArrayVec;

pub(crate) use control::Control;
pub(crate) use deepening::Search;
pub(crate) use job::Job;
pub(crate) use limits::{Budget, Clock, Limits};
pub use monitor::Stats;
pub(crate) use monitor::{Monitor, Progress};
pub(crate) use node::Style;
pub(crate) use perft::perft;
pub(crate) use proof::Prover;
pub use score::Score;
pub(crate) use score::{Line, MAX_ESTIMATE, Report};
pub(crate) use table::{Entry, Table};

use crate::platform::cpu::{Cpu, Portable};
use crate::rules::{Ending, MAX_MOVES, Move, Rules, Side, Verdict};

/// The deepest search, in plies.
pub(crate) const MAX_DEPTH: u32 = 240;

/// A move as the search meets it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) mv: Move,
    /// Below [`Candidate::SLOTS`]. Moves with one slot share what is learned about their worth.
    pub(crate) slot: u16,
    /// Higher is tried sooner. The move history shifts it by up to [`Candidate::HISTORY_RANGE`].
    pub(crate) rank: i32,
}

impl Candidate {
    pub(crate) const SLOTS: usize = 1024;
    pub(crate) const HISTORY_RANGE: i32 = 1 << 13;
    /// The ranks that stand for a factor of e in a policy's odds.
    pub(crate) const RANKS_A_LOGIT: i32 = 1 << 14;
    /// A move of this rank or more is forcing, and is never searched less deeply than others.
    pub(crate) const FORCING: i32 = 1 << 20;
}

pub(crate) type Candidates = ArrayVec<Candidate, MAX_MOVES>;

/// What a game tells the search. All of it runs at every node, so mark it `#[inline(always)]`:
/// only inlined code gets the processor's fast instructions.
pub(crate) trait Searchable: Rules {
    /// Whether the search is also compiled for vector instructions, which is wasted on very wide boards.
    const DISPATCH: bool;

    /// Whether [`Searchable::rank`] gives the log-odds of being the best move, and the estimate is
    /// good enough to prune by.
    const HAS_POLICY: bool = false;

    /// What one thread keeps from each position that it judges to the next.
    type Evaluator;

    fn evaluator(&self) -> Self::Evaluator;

    /// An estimate for the side to move, at most [`MAX_ESTIMATE`] either way.
    fn estimate(
        &self,
        cpu: impl Cpu,
        evaluator: &mut Self::Evaluator,
        position: &Self::Position,
    ) -> i32;

    /// The estimate of a position on its own.
    #[inline(never)]
    fn evaluate(&self, position: &Self::Position) -> i32 {
        self.estimate(Portable, &mut self.evaluator(), position)
    }

    /// The exact verdict, by the board alone, where it is known without searching: from a
    /// glance or from a table. It must cover every finished game.
    #[inline(always)]
    fn known(&self, position: &Self::Position) -> Option<Verdict> {
        self.ending(position).map(Ending::verdict)
    }

    /// Like [`Searchable::known`], for knowledge that a plain look-ahead must not use, such as
    /// tables. The search itself checks that the draw rules cannot spoil the verdict.
    #[inline(always)]
    fn probe(&self, _position: &Self::Position) -> Option<Verdict> {
        None
    }

    /// Whether `side` is proved not to lose an unfinished game, which bounds the value at a draw.
    /// A plain look-ahead does not ask.
    #[inline(always)]
    fn is_safe(&self, _position: &Self::Position, _side: Side) -> bool {
        false
    }

    /// The moves of a position that is not [`Searchable::known`]. It may leave out a move
    /// that is provably no better than one that it lists.
    fn candidates(&self, position: &Self::Position, list: &mut Candidates);

    /// Improves the ranks of two or more candidates.
    #[inline(always)]
    fn rank(&self, _: impl Cpu, _: &mut Self::Evaluator, _: &Self::Position, _: &mut Candidates) {}

    /// The moves to play out at the horizon before the evaluation is believed. Returns whether
    /// the mover must choose among them; if not, it may settle for the evaluation.
    fn quiescence_moves(&self, position: &Self::Position, list: &mut Candidates) -> bool;

    /// The most plies that the game can still last, if there is such a bound.
    #[inline(always)]
    fn plies_left(&self, _position: &Self::Position) -> Option<u32> {
        None
    }
}
