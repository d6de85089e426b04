//! Where a game adds knowledge of its own to the shared search: solvers, books, tables and traps.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::findings::{Aim, Findings};
use super::ladder::{Ladder, USUAL_LADDER};
use super::{Settings, Tiebreak};
use crate::platform::memory::Bucket;
use crate::rules::history::History;
use crate::rules::notated::Notated;
use crate::rules::{Move, Solution};
use crate::search::{Job, Monitor, Report, Search, Searchable, Style};

/// The position is beyond the game's own solver, so the shared search should try.
pub(crate) struct Uncovered {
    /// What the user is told if that gives up too.
    pub(crate) advice: Option<String>,
}

/// Which opening books a game consults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Books {
    None,
    BuiltIn,
    /// The user's, and any that is built in.
    Loaded,
}

/// A `go` in an unfinished game.
pub(crate) struct Turn<'a, G: Expert> {
    pub(crate) rules: &'a G,
    pub(crate) history: &'a History<G>,
    /// The legal moves that `searchmoves` leaves; never empty.
    pub(crate) moves: &'a [Move],
    pub(crate) settings: &'a Settings,
    pub(crate) job: Job<'a>,
    pub(crate) rng: &'a mut StdRng,
}

impl<'a, G: Expert> Turn<'a, G> {
    /// The search that this `go` asks for, not yet begun.
    pub(crate) fn search(&self) -> Search<'a, G> {
        let plain = self.job.monitor.budget().is_plain();
        self.search_among(self.moves, plain)
            .lines(self.settings.multi_pv as usize)
    }

    /// A search for the single best of `moves`.
    pub(crate) fn search_among(&self, moves: &[Move], plain: bool) -> Search<'a, G> {
        let draw_rules = self.settings.draw_rules;
        let style = Style { plain, draw_rules };
        Search::new(self.rules, self.history, moves, style, self.job)
    }

    /// The one of `equals` that the `Tiebreak` option picks.
    pub(super) fn break_tie<'e, T>(&mut self, equals: &'e [T]) -> Option<&'e T> {
        match self.settings.tiebreak {
            Tiebreak::Left => equals.first(),
            Tiebreak::Right => equals.last(),
            Tiebreak::Random => equals.choose(self.rng),
        }
    }

    /// The `Lookahead` option, as far as a limit on depth allows.
    pub(super) fn lookahead(&self) -> u32 {
        let deepest = self.job.monitor.budget().depth.unwrap_or(u32::MAX);
        self.settings.lookahead.min(deepest.max(1))
    }
}

/// A game in full. Every method has a default that leaves the work to the shared search.
pub(crate) trait Expert: Searchable + Notated {
    /// The eighths of the hash memory, at most seven, that are [`Job::solver_memory`] in play.
    const SOLVER_EIGHTHS: usize = 0;

    const LADDER: Ladder = USUAL_LADDER;

    /// Reads its kind's own options and gets ready, on nobody's clock. It runs after `newgame` and
    /// after every `setoption`, so it must be quick when nothing has changed. Until then the game
    /// does without all that those options govern.
    fn prepare(&mut self) {}

    fn books(&self) -> Books {
        Books::None
    }

    /// If exact values need files that are not there, a sentence on how to make them.
    fn advice(&self) -> Option<String> {
        None
    }

    /// Before each piece of work, warns of the files that have gone bad and does without them.
    fn check_files(&self, _monitor: &Monitor) {}

    /// The built-in files that work on `position` reads, which a worker must fetch first.
    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn needs(&self, _position: &Self::Position) -> crate::platform::host::Needs {
        Default::default()
    }

    /// What can be proved of an unfinished position by the board alone, before the monitor ends
    /// the work. With `weak`, the distance may be left open.
    fn solve(
        &self,
        _position: &Self::Position,
        _weak: bool,
        _job: Job,
    ) -> Result<Solution, Uncovered> {
        Err(Uncovered { advice: None })
    }

    /// Whether [`Expert::solve`] seldom takes more than a few hundred thousand nodes here.
    fn is_solved_briefly(&self, _position: &Self::Position) -> bool {
        false
    }

    /// Whether the side to move in an unfinished position can be sure of `aim`, by the board alone.
    /// After a yes, some move should be known to reach it. `None` leaves it to [`Expert::solve`].
    fn prove(&self, _position: &Self::Position, _aim: Aim, _job: Job) -> Option<Findings> {
        None
    }

    /// How many of a thousand entries in the solver's memory are taken.
    fn solver_permille_full(&self, _memory: &[Bucket]) -> u32 {
        0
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

    /// How much is used up of something that only ever runs out, and how much there was.
    fn progress(&self, position: &Self::Position) -> [u32; 2] {
        let [whole, left] = [&self.start(), position].map(|at| self.plies_left(at).unwrap_or(0));
        [whole - left, whole]
    }
}
