//! Puts the exact solver to work, for `solve` and for any `go` that leaves it time to finish.

use super::attempt::Attempt;
use super::position::Connect4;
use super::promise::Promise;
use super::shape::Shape;
use super::size::Size;
use super::solver::{Precision, Solver};
use super::steal;
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::play::expert::{Books, Expert, Turn, Uncovered};
use crate::play::findings::{Aim, Findings};
use crate::play::solving::solve_and_search;
use crate::rules::{Rules, Solution, Verdict};
use crate::search::{Job, Line, Report, Score, Searchable};

/// The search always gets this far, so that there is a sound move if the solver runs out of time.
const FIRST_SOLVER_DEPTH: u32 = 6;
/// Enough to read a move from the book.
const LEAST_ALLOWANCE: u64 = 16;
/// With no more empty cells, any board is soon solved.
const FEW_EMPTY_CELLS: u32 = 24;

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

    fn prepare(&mut self) {
        self.shelf = self.library.lock().shelf(Size::of(&self.shape));
    }

    fn books(&self) -> Books {
        match &self.shelf {
            None => Books::None,
            Some(shelf) if shelf.has_loaded() => Books::Loaded,
            Some(_) => Books::BuiltIn,
        }
    }

    fn solve(
        &self,
        position: &Self::Position,
        weak: bool,
        job: Job,
    ) -> Result<Solution, Uncovered> {
        if position.steal_plies > 0 {
            return Ok(steal::solve(self, position, weak, job));
        }
        let precision = if weak {
            Precision::Weak
        } else {
            Precision::Exact
        };
        let mut attempt = Attempt::new(self, job, u64::MAX);
        let solution =
            attempt.ask(|solver, give_up| Some(solver.solve(position.into(), precision, give_up)));
        Ok(solution.unwrap_or_else(|| attempt.solver.look_up(position.into())))
    }

    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn needs(&self, position: &Self::Position) -> crate::platform::host::Needs {
        let is_early = self.plies_left(position) > Some(FEW_EMPTY_CELLS);
        let shelf = self.shelf.as_ref().filter(|_| is_early);
        let mut weights = super::solver::weights(&self.shape);
        weights.push(&super::network::PLAYER);
        crate::platform::host::Needs {
            weights,
            book: shelf.and_then(|shelf| Some(&shelf.built_in?.file)),
        }
    }

    fn is_solved_briefly(&self, position: &Self::Position) -> bool {
        self.plies_left(position) <= Some(FEW_EMPTY_CELLS)
            || self.shelf.as_ref().is_some_and(|shelf| shelf.is_thorough())
    }

    fn prove(&self, position: &Self::Position, aim: Aim, job: Job) -> Option<Findings> {
        Some(match position.steal_plies {
            0 => super::proving::prove(self, position, aim, job),
            _ => steal::prove(self, position, aim, job),
        })
    }

    fn solver_permille_full(&self, memory: &[Bucket]) -> u32 {
        if memory.is_empty() {
            return 0;
        }
        Solver::new(self.shape, memory).permille_full()
    }

    fn progress(&self, position: &Self::Position) -> [u32; 2] {
        let given = self.start().occupied().count();
        [position.occupied().count(), self.shape.cells()].map(|all| all.saturating_sub(given))
    }

    /// The search and the solver take turns that grow, and each keeps what it learned in its
    /// table. So a wrong guess of how long the solver will take costs only a share of the time.
    fn choose(turn: &mut Turn<Self>) -> Report {
        if turn.history.position().steal_plies > 0 {
            return solve_and_search(turn);
        }
        let (rules, monitor) = (turn.rules, turn.job.monitor);
        let empty = rules.plies_left(turn.history.position()).unwrap_or(0);
        let (mut solver_nodes, mut last_allowance) = (0, 0);
        // The book needs no time. Among drawing moves, though, the search has a say.
        let glance = Attempt::new(rules, turn.job, 0);
        let booked = glance.solver.look_up(turn.history.position().into());
        let (looked_up, promise) = (booked.verdict(), Promise::of(turn, &glance.solver));
        let (mut search, mut owed) = (promise.search(turn), promise.owed);
        let mut sure = owed.and_then(|_| glance.surest(turn));
        let first_depth = if looked_up.is_some_and(|verdict| verdict != Verdict::Draw) {
            1
        } else {
            FIRST_SOLVER_DEPTH
        };
        loop {
            let goes_on = search.deepen();
            let report = search.report();
            let is_proven = |line: &Line| matches!(line.score, Score::Proven(_));
            // Once the search has proved its lines, only the solver can still find a quicker end.
            let is_solved = report.lines.iter().all(is_proven)
                && !report
                    .lines
                    .first()
                    .is_some_and(|line| promise.is_behind(line));
            let allowance = match !goes_on && is_solved {
                true => u64::MAX,
                false => allowance(monitor.stats().nodes.saturating_sub(solver_nodes), empty)
                    .max(LEAST_ALLOWANCE),
            };
            let is_due =
                !goes_on || (report.depth >= first_depth && allowance >= 2 * last_allowance);
            if is_due && !monitor.is_over() && monitor.spent() < 1.0 {
                if let Some(outcome) = owed.take()
                    && sure.is_none_or(|(_, kept)| kept.at_least().outcome() < outcome)
                {
                    let before = monitor.stats().nodes;
                    let mut attempt = Attempt::new(rules, turn.job, u64::MAX);
                    sure = attempt.keep_promise(turn, outcome, promise.leaf).or(sure);
                    solver_nodes += monitor.stats().nodes - before;
                }
                let mut attempt = Attempt::new(rules, turn.job, allowance);
                if let Some(lines) = attempt.best_lines(turn, report, promise.has_move) {
                    return Report {
                        depth: empty,
                        seldepth: empty,
                        lines,
                    };
                }
                (solver_nodes, last_allowance) = (solver_nodes + attempt.solver.nodes(), allowance);
            }
            // A book's move that gets the best outcome there is leaves only the distance open.
            let is_settled = is_due
                && promise.has_move
                && turn.settings.multi_pv == 1
                && !monitor.budget().infinite
                && sure.is_some_and(|(_, kept)| {
                    kept.at_least().outcome() == booked.at_most().outcome()
                });
            if !goes_on || monitor.is_over() || is_settled {
                let mut report = report.clone();
                let may_know = solver_nodes > 0 || looked_up.is_some();
                if (sure.is_some() || (may_know && turn.settings.multi_pv == 1))
                    && let Some(line) = report.lines.first()
                    && let Some(better) = glance.salvage(turn, line, sure)
                {
                    let lines = &mut report.lines;
                    let count = lines.len();
                    lines.retain(|line| line.pv.first() != better.pv.first());
                    lines.insert(0, better);
                    lines.truncate(count);
                }
                return report;
            }
        }
    }
}
