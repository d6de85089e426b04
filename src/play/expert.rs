//! Where a game adds knowledge of its own to the shared search: solvers, books, tables and traps.

use rand::rngs::StdRng;

use super::Settings;
use super::levels::{Ladder, USUAL_LADDER};
use crate::error::Result;
use crate::platform::memory::Bucket;
use crate::rules::history::History;
use crate::rules::notated::Notated;
use crate::rules::{Move, Outcome, Verdict};
use crate::search::{Monitor, Report, Resources, Search, Searchable, Style, Table};

/// An exact value, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solution {
    Exact(Verdict),
    /// Without the distance.
    Weak(Outcome),
}

impl Solution {
    pub(crate) fn outcome(self) -> Outcome {
        match self {
            Self::Exact(verdict) => verdict.outcome(),
            Self::Weak(outcome) => outcome,
        }
    }
}

/// Why a game's own solver has no answer.
pub(crate) enum Unsolved {
    /// The monitor ended the work.
    Interrupted,
    /// The position is beyond it, so the shared search should try. If that gives up too, the
    /// user is told `advice`.
    Uncovered { advice: Option<String> },
}

/// What one piece of work is given.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) monitor: &'a Monitor<'a>,
    /// All the hash memory. Jobs of one game may share it, even at the same time.
    pub(crate) memory: &'a [Bucket],
    /// Differs from one search to the next, so that the table can tell old entries.
    pub(crate) age: u8,
}

/// The search's part of the hash memory, and the solver's.
pub(super) fn split<G: Expert>(memory: &[Bucket]) -> (&[Bucket], &[Bucket]) {
    memory.split_at(memory.len() / 8 * (8 - G::SOLVER_EIGHTHS))
}

impl<'a> Job<'a> {
    pub(crate) fn solver_memory<G: Expert>(&self) -> &'a [Bucket] {
        split::<G>(self.memory).1
    }

    pub(crate) fn resources<G: Expert>(&self) -> Resources<'a> {
        Resources {
            table: Table::new(split::<G>(self.memory).0, self.age),
            monitor: self.monitor,
            threads: self.settings.threads as usize,
        }
    }
}

/// A `go` in an unfinished game.
pub(crate) struct Turn<'a, G: Expert> {
    pub(crate) rules: &'a G,
    pub(crate) history: &'a History<G>,
    /// The legal moves that `searchmoves` leaves; never empty.
    pub(crate) moves: &'a [Move],
    pub(crate) job: Job<'a>,
    pub(crate) rng: &'a mut StdRng,
}

impl<'a, G: Expert> Turn<'a, G> {
    /// The search that this `go` asks for, not yet begun.
    pub(crate) fn search(&self) -> Search<'a, G> {
        let plain = self.job.monitor.budget().is_depth_only();
        self.search_among(self.moves, plain)
            .lines(self.job.settings.multi_pv as usize)
    }

    /// A search for the single best of `moves`.
    pub(crate) fn search_among(&self, moves: &[Move], plain: bool) -> Search<'a, G> {
        let draw_rules = self.job.settings.draw_rules;
        let style = Style { plain, draw_rules };
        Search::new(
            self.rules,
            self.history,
            moves,
            style,
            self.job.resources::<G>(),
        )
    }
}

/// A game in full. Every method has a default that leaves the work to the shared search.
pub(crate) trait Expert: Searchable + Notated {
    /// The eighths of the hash memory, at most seven, that [`Job::solver_memory`] gives.
    const SOLVER_EIGHTHS: usize = 0;

    const LADDER: Ladder = USUAL_LADDER;

    /// Gets ready, on nobody's clock. It runs after `newgame`, after every `setoption` and before
    /// the first work, so it must be quick and quiet when nothing has changed. An error is
    /// shown to the user, and the game goes on.
    fn prepare(&mut self, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// The value of an unfinished position by the board alone. With `weak`, the distance may
    /// be left out.
    fn solve(
        &self,
        _position: &Self::Position,
        _weak: bool,
        _job: Job,
    ) -> Result<Solution, Unsolved> {
        Err(Unsolved::Uncovered { advice: None })
    }

    /// Chooses a move at full strength: not for a plain look-ahead, a classroom player or a
    /// lower level. The report must have a line, whose move is played; it is shown to the user
    /// unless it just was.
    fn choose(turn: &mut Turn<Self>) -> Report {
        turn.search().run()
    }

    /// How many pieces more the mover has, in a game where pieces can be lost.
    fn material(&self, _position: &Self::Position) -> i32 {
        0
    }
}
