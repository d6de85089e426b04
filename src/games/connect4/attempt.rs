//! The solver within a piece of work: what it can prove in its allowance, and the lines that follow.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::book::cold::{LEAF_NODES, as_held, table_for};
use super::position::{Connect4, Position};
use super::shape::Shape;
use super::solver::{Discs, GiveUp, Precision, Solver};
use crate::platform::sort::sort_few;
use crate::play::expert::Turn;
use crate::rules::{Move, Outcome, Rules, Solution, Verdict};
use crate::search::{Job, Line, Report, Score, Searchable};

/// On a game clock, the solver gives up at this multiple of an ordinary move's time.
const MOST_SPENT: f64 = 1.5;
/// The share of a fixed limit that may go to proving again what a book has promised.
const MOST_SPENT_ON_PROMISE: f64 = 0.8;
/// With a higher score, the search's move is played even if only another is proved not to lose.
const WORTH_A_RISK: i32 = 60;

/// A move, and what is proved of it.
type Proved = (Move, Solution);

/// A solver whose nodes the monitor counts, and which gives up after an allowance of them.
pub(super) struct Attempt<'a, S: Shape> {
    rules: &'a Connect4<S>,
    pub(super) solver: Solver<'a, S>,
    job: Job<'a>,
    allowance: u64,
    /// The share of the budget at which it gives up.
    most_spent: f64,
}

impl<'a, S: Shape> Attempt<'a, S> {
    pub(super) fn new(rules: &'a Connect4<S>, job: Job<'a>, allowance: u64) -> Self {
        Self {
            rules,
            solver: Solver::new(rules.shape, job.solver_memory)
                .with_pool(job.pool)
                .with_book(rules.shelf.as_deref()),
            job,
            allowance,
            most_spent: MOST_SPENT,
        }
    }

    pub(super) fn ask<T>(
        &mut self,
        question: impl FnOnce(&mut Solver<'a, S>, GiveUp) -> Option<T>,
    ) -> Option<T> {
        let (monitor, allowance, most_spent) = (self.job.monitor, self.allowance, self.most_spent);
        if monitor.is_over() {
            return None;
        }
        let counted = AtomicU64::new(self.solver.nodes());
        let fresh = |nodes: u64| nodes.saturating_sub(counted.fetch_max(nodes, Relaxed));
        let answer = question(&mut self.solver, &|nodes| {
            monitor.tick(fresh(nodes)) || nodes >= allowance || monitor.spent() >= most_spent
        });
        monitor.count(fresh(self.solver.nodes()));
        answer
    }

    /// The exact lines that `turn` asks for. Among equals it prefers what the search liked, unless
    /// it `keeps_to_book`: a later move may be unable to prove again a draw that lies off it.
    pub(super) fn best_lines(
        &mut self,
        turn: &Turn<Connect4<S>>,
        searched: &Report,
        keeps_to_book: bool,
    ) -> Option<Vec<Line>> {
        let (rules, position) = (self.rules, turn.history.position());
        let wanted = turn.settings.multi_pv as usize;
        let liked = searched.best_move()?;
        let mut solved = Vec::new();
        if wanted == 1 && turn.moves.len() == rules.moves(position).len() {
            let best = self.best_move(position)?;
            // Any drawing move is exact, and the search knows which one presses hardest.
            let holds = best.1 == Verdict::Draw
                && !keeps_to_book
                && self.verdict_on(position, liked) == Some(Verdict::Draw);
            solved.push(if holds { (liked, Verdict::Draw) } else { best });
        } else {
            for &mv in turn.moves {
                solved.push((mv, self.verdict_on(position, mv)?));
            }
            sort_few(&mut solved, |&(mv, verdict)| {
                (std::cmp::Reverse(verdict), mv != liked)
            });
        }
        let line = |(mv, verdict)| Line {
            score: Score::Proven(verdict),
            pv: self.line_after(position, mv),
        };
        Some(solved.into_iter().take(wanted).map(line).collect())
    }

    /// Proves `outcome` again, and gives the move that keeps it. `leaf` is where the game left the book.
    pub(super) fn keep_promise(
        &mut self,
        turn: &Turn<Connect4<S>>,
        outcome: Outcome,
        leaf: Option<Discs<S::Word>>,
    ) -> Option<Proved> {
        let (position, budget) = (turn.history.position(), self.job.monitor.budget());
        if budget.infinite || turn.moves.len() < self.rules.moves(position).len() {
            return None;
        }
        self.most_spent = match budget.is_on_clock() {
            true => f64::INFINITY,
            false => MOST_SPENT_ON_PROMISE,
        };
        if let Some(leaf) = leaf {
            // Beyond the leaf, earlier moves have left most of the proof in the table.
            if leaf != position.into()
                && (self.secures(position.into(), outcome, LEAF_NODES / 2)).is_some()
            {
                return self.surest(turn);
            }
            // It repeats the search that priced the leaf. The large table could lead the solver
            // astray, and its first use waits for the system's pages.
            let table = table_for(LEAF_NODES);
            let solver = Solver::new(self.rules.shape, &table);
            let mut repeat = Attempt { solver, ..*self };
            let mut secures = |discs| repeat.secures(discs, outcome, LEAF_NODES * 5 / 4);
            if secures(leaf).and_then(|_| secures(position.into())) == Some(true)
                && let Some(proved) = repeat.surest(turn)
                && proved.1.at_least().outcome() >= outcome
            {
                return Some(proved);
            }
        }
        self.secures(position.into(), outcome, u64::MAX);
        self.surest(turn)
    }

    /// Whether the mover gets `outcome`. `None` if that takes more `nodes`.
    fn secures(&mut self, discs: Discs<S::Word>, outcome: Outcome, nodes: u64) -> Option<bool> {
        let discs = as_held(&self.rules.shape, discs);
        self.allowance = self.solver.nodes().saturating_add(nodes);
        self.ask(|solver, give_up| solver.secures(discs, outcome, give_up))
    }

    /// What the book and the table say of each move that does not lose at once. `discs` is the
    /// position or its mirror image, in which the solver's shortcuts may see more.
    fn recall(&self, turn: &Turn<Connect4<S>>, discs: Discs<S::Word>) -> Vec<Proved> {
        let is_mirrored = discs != turn.history.position().into();
        let column = |mv: Move| match is_mirrored {
            true => self.rules.shape.columns() - 1 - u32::from(mv.0),
            false => mv.0.into(),
        };
        let recall = |&mv: &Move| Some((mv, self.solver.recall(discs, column(mv))?));
        turn.moves.iter().filter_map(recall).collect()
    }

    /// The best of the moves that are known not to lose.
    pub(super) fn surest(&self, turn: &Turn<Connect4<S>>) -> Option<Proved> {
        let discs = as_held(&self.rules.shape, turn.history.position().into());
        let moves = self.recall(turn, discs).into_iter();
        let safe = moves.filter(|(_, solution)| solution.at_least() >= Verdict::Draw);
        safe.max_by_key(|(_, solution)| solution.at_least())
    }

    /// A line to play in place of the search's, if an unfinished solve has shown one. Who wins is
    /// known long before how soon. What a `sure` move keeps is never risked.
    pub(super) fn salvage(
        &self,
        turn: &Turn<Connect4<S>>,
        searched: &Line,
        sure: Option<Proved>,
    ) -> Option<Line> {
        let (rules, position) = (self.rules, turn.history.position());
        let (liked, hope) = match searched.score {
            Score::Estimate(hope) => (*searched.pv.first()?, hope),
            // That this move draws is no proof that none wins.
            Score::Proven(Verdict::Draw) => (*searched.pv.first()?, 0),
            Score::Proven(_) => return None,
        };
        let mut known = self.recall(turn, position.into());
        known.extend(sure);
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
        let takes_risk = may_hold && hope > WORTH_A_RISK && sure.is_none();
        let is_draw = self.solver.look_up(position.into()).verdict() == Some(Verdict::Draw);
        match solution.at_least() {
            win @ Verdict::Win(_) => line(mv, Score::Proven(win)),
            _ if searched.score == Score::Proven(Verdict::Draw) => None,
            Verdict::Draw if sure.is_some() && is_draw => line(mv, Score::Proven(Verdict::Draw)),
            Verdict::Draw if mv != liked && !takes_risk => line(mv, Score::Estimate(0)),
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
            self.ask(|solver, give_up| solver.best_move(position.into(), give_up))?;
        Some((Move(column as u16), verdict))
    }

    fn verdict_on(&mut self, position: &Position<S::Word>, mv: Move) -> Option<Verdict> {
        let child = self.rules.play(position, mv);
        let after = self.rules.known(&child).or_else(|| {
            self.ask(|solver, give_up| {
                solver
                    .solve((&child).into(), Precision::Exact, give_up)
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
