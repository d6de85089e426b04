//! Puts the exact solver to work, for `solve` and for any `go` that leaves it time to finish.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::book::Book;
use super::position::{Connect4, Position};
use super::shape::Shape;
use super::solver::{Discs, GiveUp, Precision, Solver};
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::play::Settings;
use crate::play::expert::{Expert, Turn, Uncovered};
use crate::rules::{Move, Rules, Solution, Verdict};
use crate::search::{Job, Line, Report, Score, Searchable};

/// The search always gets this far, so that there is a sound move if the solver runs out of time.
const FIRST_SOLVER_DEPTH: u32 = 6;
/// On a game clock, the solver gives up at this multiple of an ordinary move's time.
const MOST_SPENT: f64 = 1.5;

/// Enough to read a move from the book.
const LEAST_ALLOWANCE: u64 = 16;
/// With a higher score, the search's move is played even if only another is proved not to lose.
const WORTH_A_RISK: i32 = 60;

/// The nodes of the solver's next turn, after the search has had `searched`. It gets most of the
/// work where boards with so many `empty` cells are often solved in that many, and a little anywhere.
fn allowance(searched: u64, empty: u32) -> u64 {
    let within_reach = searched.max(1).ilog2() + 14 >= empty * 4 / 5;
    if within_reach {
        2 * searched
    } else {
        searched / 8
    }
}

impl<S: Shape> Expert for Connect4<S> {
    const SOLVER_EIGHTHS: usize = if S::Word::BITS <= 128 { 6 } else { 4 };

    fn solve(
        &self,
        position: &Self::Position,
        weak: bool,
        settings: &Settings,
        job: Job,
    ) -> Result<Solution, Uncovered> {
        let precision = if weak {
            Precision::Weak
        } else {
            Precision::Exact
        };
        let mut attempt = Attempt::new(self, settings, job, u64::MAX);
        let solution =
            attempt.ask(|solver, give_up| Some(solver.solve(discs(position), precision, give_up)));
        Ok(solution.unwrap_or(Solution::beyond(0)))
    }

    fn solver_permille_full(&self, memory: &[Bucket]) -> u32 {
        if memory.is_empty() {
            return 0;
        }
        Solver::new(self.shape, memory).permille_full()
    }

    /// The search and the solver take turns that grow, and each keeps what it learned in its
    /// table. So a wrong guess of how long the solver will take costs only a share of the time.
    fn choose(turn: &mut Turn<Self>) -> Report {
        let (rules, monitor) = (turn.rules, turn.job.monitor);
        let empty = rules.plies_left(turn.history.position()).unwrap_or(0);
        let mut search = turn.search();
        let (mut solver_nodes, mut last_allowance) = (0, 0);
        // The book needs no time. Among drawing moves, though, the search has a say.
        let mut solver = Attempt::new(rules, turn.settings, turn.job, 0).solver;
        let looked_up = solver.score(discs(turn.history.position()), &|_| true);
        let first_depth = if looked_up.is_some_and(|score| score != 0) {
            1
        } else {
            FIRST_SOLVER_DEPTH
        };
        loop {
            let goes_on = search.deepen();
            let report = search.report();
            let is_proven = |line: &Line| matches!(line.score, Score::Proven(_));
            // Once the search has proved its lines, only the solver can still find a quicker end.
            let allowance = match !goes_on && report.lines.iter().all(is_proven) {
                true => u64::MAX,
                false => allowance(monitor.stats().nodes.saturating_sub(solver_nodes), empty)
                    .max(LEAST_ALLOWANCE),
            };
            let is_due =
                !goes_on || (report.depth >= first_depth && allowance >= 2 * last_allowance);
            if is_due && !monitor.is_over() && monitor.spent() < 1.0 {
                let mut attempt = Attempt::new(rules, turn.settings, turn.job, allowance);
                if let Some(lines) = attempt.best_lines(turn, report) {
                    return Report {
                        depth: empty,
                        seldepth: empty,
                        lines,
                    };
                }
                (solver_nodes, last_allowance) = (solver_nodes + attempt.solver.nodes(), allowance);
            }
            if !goes_on || monitor.is_over() {
                let mut report = report.clone();
                if let [line] = &mut report.lines[..]
                    && (solver_nodes > 0 || looked_up.is_some())
                    && turn.settings.multi_pv == 1
                    && let Some(better) =
                        Attempt::new(rules, turn.settings, turn.job, 0).salvage(turn, line)
                {
                    *line = better;
                }
                return report;
            }
        }
    }
}

/// A solver whose nodes the monitor counts, and which gives up after an allowance of them.
struct Attempt<'a, S: Shape> {
    rules: &'a Connect4<S>,
    solver: Solver<'a, S>,
    job: Job<'a>,
    allowance: u64,
}

impl<'a, S: Shape> Attempt<'a, S> {
    fn new(rules: &'a Connect4<S>, settings: &Settings, job: Job<'a>, allowance: u64) -> Self {
        Self {
            rules,
            solver: Solver::new(rules.shape, job.solver_memory)
                .with_pool(job.pool)
                .with_book(Book::embedded().filter(|_| settings.book)),
            job,
            allowance,
        }
    }

    fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Solver<'a, S>, GiveUp) -> Option<T>,
    ) -> Option<T> {
        let (monitor, allowance) = (self.job.monitor, self.allowance);
        if monitor.is_over() {
            return None;
        }
        let counted = AtomicU64::new(self.solver.nodes());
        let fresh = |nodes: u64| nodes.saturating_sub(counted.fetch_max(nodes, Relaxed));
        let answer = question(&mut self.solver, &|nodes| {
            monitor.tick(fresh(nodes)) || nodes >= allowance || monitor.spent() >= MOST_SPENT
        });
        monitor.count(fresh(self.solver.nodes()));
        answer
    }

    /// The exact lines that `turn` asks for. Among equals it prefers what the search liked.
    fn best_lines(&mut self, turn: &Turn<Connect4<S>>, searched: &Report) -> Option<Vec<Line>> {
        let (rules, position) = (self.rules, turn.history.position());
        let wanted = turn.settings.multi_pv as usize;
        let liked = searched.best_move()?;
        let mut solved = Vec::new();
        if wanted == 1 && turn.moves.len() == rules.moves(position).len() {
            let best = self.best_move(position)?;
            // Any drawing move is exact, and the search knows which one presses hardest.
            let holds =
                best.1 == Verdict::Draw && self.verdict_on(position, liked) == Some(Verdict::Draw);
            solved.push(if holds { (liked, Verdict::Draw) } else { best });
        } else {
            for &mv in turn.moves {
                solved.push((mv, self.verdict_on(position, mv)?));
            }
            solved.sort_by_key(|&(mv, verdict)| (std::cmp::Reverse(verdict), mv != liked));
        }
        let line = |(mv, verdict)| Line {
            score: Score::Proven(verdict),
            pv: self.line_after(position, mv),
        };
        Some(solved.into_iter().take(wanted).map(line).collect())
    }

    /// A line to play in place of the search's, if an unfinished solve has shown one. Who wins is
    /// known long before how soon.
    fn salvage(&self, turn: &Turn<Connect4<S>>, searched: &Line) -> Option<Line> {
        let (rules, position) = (self.rules, turn.history.position());
        let (Score::Estimate(hope), &liked) = (searched.score, searched.pv.first()?) else {
            return None;
        };
        let recall = |&mv: &Move| Some((mv, self.solver.recall(discs(position), mv.0.into())?));
        let mut known: Vec<_> = turn.moves.iter().filter_map(recall).collect();
        known.retain(|(_, solution)| solution.at_most() >= Verdict::Draw);
        let line = |mv, score| {
            Some(Line {
                score,
                pv: vec![mv],
            })
        };

        let surest = known
            .iter()
            .max_by_key(|&&(mv, solution)| (solution.at_least(), mv == liked));
        let &(mv, solution) = surest?;
        let may_hold = known.iter().any(|&(mv, _)| mv == liked);
        match solution.at_least() {
            win @ Verdict::Win(_) => line(mv, Score::Proven(win)),
            Verdict::Draw if mv != liked && !(may_hold && hope > WORTH_A_RISK) => {
                line(mv, Score::Estimate(0))
            }
            _ if may_hold => None,
            _ => {
                let estimate =
                    |&(mv, _): &(Move, _)| (-rules.evaluate(&rules.play(position, mv)), mv);
                let (estimate, mv) = known.iter().map(estimate).max()?;
                line(mv, Score::Estimate(estimate))
            }
        }
    }

    fn best_move(&mut self, position: &Position<S::Word>) -> Option<(Move, Verdict)> {
        let (column, verdict) =
            self.ask(|solver, give_up| solver.best_move(discs(position), give_up))?;
        Some((Move(column as u16), verdict))
    }

    fn verdict_on(&mut self, position: &Position<S::Word>, mv: Move) -> Option<Verdict> {
        let child = self.rules.play(position, mv);
        let after = self.rules.known(&child).or_else(|| {
            self.ask(|solver, give_up| {
                solver
                    .solve(discs(&child), Precision::Exact, give_up)
                    .verdict()
            })
        });
        after.map(Verdict::one_ply_earlier)
    }

    /// `mv` and best play after it, as far as a few more nodes can follow it.
    fn line_after(&mut self, position: &Position<S::Word>, mv: Move) -> Vec<Move> {
        self.allowance = self.solver.nodes() + self.solver.nodes() / 16 + 1000;
        let (mut pv, mut position) = (vec![mv], self.rules.play(position, mv));
        while self.rules.ending(&position).is_none()
            && self.solver.nodes() < self.allowance
            && !self.job.monitor.tick(0)
            && let Some((mv, _)) = self.best_move(&position)
        {
            pv.push(mv);
            position = self.rules.play(&position, mv);
        }
        pv
    }
}

fn discs<W: Word>(position: &Position<W>) -> Discs<W> {
    Discs {
        mover: position.mover,
        other: position.other,
    }
}
