//! The calls that take time: searching, solving and counting.

use std::sync::Mutex;

use rand::rngs::StdRng;

use super::{Analysis, Engine, Limit, Limits, Progress, Solved};
use crate::error::{Error, Result};
use crate::platform::threads::lock;
use crate::play::expert::Books;
use crate::play::findings::{Aim, Findings};
use crate::play::{Game, Goal, Settings};
use crate::rules::{Outcome, Verdict};
use crate::search::{self, Budget, Job, MAX_DEPTH, Monitor, Report, Stats, Table};

impl Engine {
    /// Chooses a move without playing it. `None` when the game is over.
    pub fn best_move(&mut self, limit: Limit) -> Option<String> {
        let analysis = self.search(limit, |_| {}).ok()?;
        analysis.best_move().map(str::to_owned)
    }

    /// Searches for the best moves, without playing one. However soon it is ended, it has a move,
    /// unless the game is over. It fails only if [`Limits::among`] names a move that is not legal.
    pub fn search(
        &mut self,
        limits: impl Into<Limits>,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Analysis> {
        let limits = limits.into();
        let mut moves = self.game.legal_moves(&self.settings);
        if !limits.among.trim().is_empty() && !moves.is_empty() {
            let among = self.game.read_alternatives(&limits.among, &self.settings);
            let among = among.map_err(|error| error.at("searchmoves"))?;
            moves.retain(|mv| among.contains(mv));
        }
        let (side, overhead) = (self.game.side(), self.settings.move_overhead);
        let budget = limits.asked.budget(side, overhead, self.game.plies_left());
        let (report, stats) = self.work(
            Kind::Search,
            budget,
            &limits,
            on_progress,
            |game, settings, job, rng| {
                let report = match moves.is_empty() {
                    true => Report::default(),
                    false => game.go(&moves, settings, job, rng),
                };
                job.monitor.conclude(&report);
                (report, job.monitor.stats())
            },
        );
        let analysis = Analysis::new(&report, stats, self.game(), &self.settings);
        self.last_search = Some((self.game.fingerprint(), report));
        Ok(analysis)
    }

    /// What the last search found, if that was of this very position.
    pub(crate) fn last_analysis(&self) -> Option<Analysis> {
        let (searched, report) = self.last_search.as_ref()?;
        let stands = *searched == self.game.fingerprint() && self.result().is_none();
        let analysis = Analysis::new(report, Default::default(), self.game(), &self.settings);
        (stands && !report.lines.is_empty()).then_some(analysis)
    }

    /// The result of best play from the board as it stands. `None` if the limit came first.
    pub fn solve(&mut self, limit: Option<Limit>) -> Option<Verdict> {
        let limits = limit.map(Limits::from).unwrap_or_default();
        self.solve_for(Goal::default(), limits, |_| {})
            .position
            .verdict()
    }

    /// Proves as much of `goal` as the limits allow.
    pub fn solve_for(
        &mut self,
        goal: Goal,
        limits: impl Into<Limits>,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Solved {
        let limits = limits.into();
        let kind = match self.game.is_solved_briefly() {
            true => Kind::BriefSolve,
            false => Kind::Solve,
        };
        self.work(
            kind,
            limits.of_solve(),
            &limits,
            on_progress,
            |game, settings, job, _| {
                let found = game.solve(goal, job);
                Solved::new(found, job.monitor.stats(), game, settings)
            },
        )
    }

    /// Whether the side to move can be sure of `aim`, and what is then known of each move.
    pub(crate) fn prove(
        &mut self,
        aim: Aim,
        limits: &Limits,
        on_progress: impl FnMut(Progress) + Send,
    ) -> (Findings, Stats) {
        self.work(
            Kind::Proof,
            limits.of_solve(),
            limits,
            on_progress,
            |game, _, job, _| (game.prove(aim, job), job.monitor.stats()),
        )
    }

    /// The classroom scores: each move with 100 if it forces a win within `plies`, 0 if it allows
    /// a forced loss, and 50 otherwise. A full column of Connect Four is listed with -1. `None` if
    /// a limit on nodes or time, or a stop, came first.
    pub fn scores(
        &mut self,
        plies: u32,
        limits: impl Into<Limits>,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Option<Vec<(String, i32)>>> {
        self.check_reach(plies)?;
        let limits = limits.into();
        Ok(self.work(
            Kind::Search,
            limits.of_solve(),
            &limits,
            on_progress,
            |game, settings, job, _| {
                let entry = |(mv, outcome): (_, Option<Outcome>)| {
                    let score = outcome.map_or(-1, |outcome| 50 * outcome as i32);
                    (game.write_move(mv, settings.notation), score)
                };
                let scores = game.scores(plies, job)?;
                Some(scores.into_iter().map(entry).collect())
            },
        ))
    }

    /// How many lines of `plies` begin with each move. `None` if it was stopped.
    pub(crate) fn perft(
        &mut self,
        plies: u32,
        limits: &Limits,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Option<Vec<(String, u64)>>> {
        self.check_reach(plies)?;
        Ok(self.work(
            Kind::Count,
            Budget::default(),
            limits,
            on_progress,
            |game, settings, job, _| {
                let entry = |(mv, count)| (game.write_move(mv, settings.notation), count);
                Some(
                    game.perft(plies, job.monitor)?
                        .into_iter()
                        .map(entry)
                        .collect(),
                )
            },
        ))
    }

    fn check_reach(&self, plies: u32) -> Result<()> {
        if plies > MAX_DEPTH && self.game.plies_left().is_none_or(|left| left > plies) {
            return Err(Error::range(format!(
                "the engine looks from 0 to {MAX_DEPTH} plies ahead, not {plies}"
            )));
        }
        Ok(())
    }

    /// Gives `task` its memory, its clock and a thread.
    pub(super) fn work<R: Send>(
        &mut self,
        kind: Kind,
        budget: Budget,
        limits: &Limits,
        on_progress: impl FnMut(Progress) + Send,
        task: impl FnOnce(&dyn Game, &Settings, Job, &mut StdRng) -> R + Send,
    ) -> R {
        self.age = self.age.wrapping_add(1);
        match kind {
            Kind::Count => {}
            Kind::Proof => self.memory.forget_books(),
            _ => self.memory.rests_on_book |= self.game.books() != Books::None,
        }
        let (game, settings, pool) = (&*self.game, &self.settings, &self.pool);
        let time = budget.target.or(budget.time);
        let time = time.map(|time| time.saturating_mul(pool.threads() as u32));
        let [search_memory, solver_memory] = match kind {
            Kind::Count => [&[][..]; 2],
            Kind::BriefSolve => self.memory.share_briefly(game.solver_eighths(), time),
            Kind::Search | Kind::Solve | Kind::Proof => {
                self.memory.share(game.solver_eighths(), time)
            }
        };
        let table = Table::new(search_memory, self.age);
        let hashfull = || {
            let uses_search = kind == Kind::Search || solver_memory.is_empty();
            let search = if uses_search { search_memory.len() } else { 0 };
            let solver = if budget.is_plain() {
                0
            } else {
                solver_memory.len()
            };
            let taken = search as u64 * u64::from(table.permille_full())
                + solver as u64 * u64::from(game.solver_permille_full(solver_memory));
            (taken / (search + solver).max(1) as u64) as u32
        };

        let on_progress = Mutex::new(on_progress);
        let tell = |progress: Progress| lock(&on_progress)(progress);
        let listener = |news: search::Progress| match news {
            search::Progress::Lines(report, stats) => {
                let (analysis, hashfull) =
                    (&Analysis::new(report, stats, game, settings), hashfull());
                tell(Progress::Found { analysis, hashfull });
            }
            search::Progress::Pulse(stats) => tell(Progress::Pulse {
                stats,
                hashfull: hashfull(),
            }),
            search::Progress::Note(text) => tell(Progress::Note(text)),
            search::Progress::Warning(error) => tell(Progress::Warning(error)),
        };
        let control = limits.control();
        let monitor = &Monitor::new(budget, &control, &listener);
        tell(Progress::Started);
        game.check_files(monitor);
        let job = Job {
            monitor,
            pool,
            table,
            solver_memory,
        };
        pool.run(|| task(game, settings, job, &mut self.rng))
    }
}

/// Which tables a piece of work uses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The search's and the solver's.
    Search,
    /// The solver's, if the game has one.
    Solve,
    /// The same, with nothing in it that came from a book.
    Proof,
    /// As much of the solver's as a few hundred thousand nodes need.
    BriefSolve,
    /// None.
    Count,
}
