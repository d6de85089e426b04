//! The commands that take time: searching, solving and counting.

use super::{Engine, bench};
use crate::error::{Error, Result};
use crate::play::{Game, Job, MoveSolutions, Request, Settings};
use crate::rules::{Move, MoveList, Outcome};
use crate::search::{Budget, Control, Limits, MAX_DEPTH, Monitor, Progress, Report, Stats};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Work {
    Go {
        limits: Box<Limits>,
        /// The moves to choose among; all of them if this is empty.
        among: String,
    },
    /// The answer of the last search of this position, or else a bare `go`.
    BestMove,
    Solve {
        weak: bool,
        all: bool,
        limits: Box<Limits>,
    },
    Scores(u32),
    Perft(u32),
    Bench,
}

/// `None` stands for work that was stopped.
pub(crate) enum Answer {
    /// The move and the play expected after it; nothing in a finished game.
    Line(Vec<Move>),
    Solved(MoveSolutions, Stats),
    Scores(Option<Vec<(Move, Option<Outcome>)>>),
    Perft(Option<(Vec<(Move, u64)>, u64)>),
    Bench(Option<Stats>),
}

pub(crate) enum Event<'a> {
    /// The work was accepted, and its clock starts.
    Started,
    Progress {
        progress: Progress<'a>,
        /// How many of a thousand table entries this search has written.
        hashfull: u32,
    },
}

/// Hears of work in progress, on any thread, with the game and settings that its moves belong to.
pub(crate) type Observer<'a> = &'a (dyn Fn(Event, &dyn Game, &Settings) + Sync);

impl Engine {
    pub(crate) fn work(
        &mut self,
        work: &Work,
        control: &Control,
        observer: Observer,
    ) -> Result<Answer> {
        self.admit(None)?;
        let moves = self.moves_for(work)?;
        if let Err(error) = self.prepare() {
            let progress = Progress::Warning(&error);
            observer(
                Event::Progress {
                    progress,
                    hashfull: 0,
                },
                self.game(),
                &self.settings,
            );
        }
        let fingerprint = self.game.fingerprint();
        if let (Work::BestMove, Some((searched, line))) = (work, &self.last_search)
            && *searched == fingerprint
            && !moves.is_empty()
        {
            return Ok(Answer::Line(line.clone()));
        }

        self.age = self.age.wrapping_add(1);
        let budget = self.budget_for(work);
        self.timed |= budget.time.is_some();
        let (game, settings, memory, age) =
            (&*self.game, &self.settings, self.memory.buckets(), self.age);
        let listener = |progress: Progress| {
            let hashfull = game.hashfull(memory, age);
            observer(Event::Progress { progress, hashfull }, game, settings);
        };
        let monitor = &Monitor::new(budget, control, &listener);
        observer(Event::Started, game, settings);
        let job = Job {
            settings,
            monitor,
            memory,
            age,
        };
        Ok(match *work {
            Work::Go { .. } | Work::BestMove => {
                let request = Request {
                    moves: &moves,
                    rng: &mut self.rng,
                };
                let report = if moves.is_empty() {
                    Report::default()
                } else {
                    game.go(request, job)
                };
                monitor.conclude(&report);
                let line = report.lines.into_iter().next().map(|line| line.pv);
                self.last_search = line.clone().map(|line| (fingerprint, line));
                Answer::Line(line.unwrap_or_default())
            }
            Work::Solve {
                weak, all: true, ..
            } => Answer::Solved(game.solve_moves(weak, job), monitor.stats()),
            Work::Solve { weak, .. } => {
                let (moves, position) = (Vec::new(), game.solve(weak, job));
                Answer::Solved(MoveSolutions { moves, position }, monitor.stats())
            }
            Work::Scores(plies) => Answer::Scores(game.scores(plies, job)),
            Work::Perft(plies) => Answer::Perft(game.perft(plies, monitor).map(|counts| {
                let total = counts.iter().map(|&(_, count)| count).sum();
                (counts, if plies == 0 { 1 } else { total })
            })),
            Work::Bench => Answer::Bench(bench::run(monitor)?),
        })
    }

    /// Checks what `work` asks of this position, and returns the moves that it may choose among.
    fn moves_for(&self, work: &Work) -> Result<MoveList> {
        let mut moves = self.game.legal_moves(&self.settings);
        match *work {
            Work::Go { ref among, .. } if !among.is_empty() && !moves.is_empty() => {
                let among = self.game.read_alternatives(among, &self.settings);
                let among = among.map_err(|error| error.at("searchmoves"))?;
                moves.retain(|mv| among.contains(mv));
            }
            Work::Scores(plies) | Work::Perft(plies)
                if plies > MAX_DEPTH && self.game.plies_left().is_none_or(|left| left > plies) =>
            {
                return Err(Error::range(format!(
                    "the engine looks from 0 to {MAX_DEPTH} plies ahead, not {plies}"
                )));
            }
            _ => {}
        }
        Ok(moves)
    }

    fn budget_for(&self, work: &Work) -> Budget {
        let of_go = |limits: &Limits| {
            limits.budget(
                self.game.side(),
                self.settings.move_overhead,
                self.game.plies_left(),
            )
        };
        match work {
            Work::Go { limits, .. } => of_go(limits),
            Work::BestMove => of_go(&Limits::default()),
            Work::Solve { limits, .. } => Budget {
                nodes: limits.nodes,
                time: limits.movetime,
                ..Budget::default()
            },
            Work::Scores(_) | Work::Perft(_) | Work::Bench => Budget::default(),
        }
    }
}
