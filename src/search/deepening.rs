//! The root of the search: one ply deeper at a time, for one or more best lines.

use std::sync::atomic::AtomicBool;

use super::node::{StopRule, Window, Worker};
use super::score::{INFINITY, WIN, is_decisive};
use super::{Candidates, Job, Line, MAX_DEPTH, MAX_ESTIMATE, Report, Score, Searchable, Style};
use crate::platform::sort::sort_few;
use crate::rules::history::History;
use crate::rules::{Move, Verdict};

/// Shallower iterations end before a helper thread would have woken.
const FIRST_SHARED_DEPTH: u32 = 6;

#[derive(Clone)]
struct RootMove {
    mv: Move,
    /// Exact for the reported lines, and an upper bound for the rest.
    value: i32,
    continuation: Vec<Move>,
}

/// Which moves get exact scores: the best `lines`, as long as they are within `margin` of the best.
#[derive(Clone, Copy)]
struct Width {
    lines: usize,
    margin: i32,
}

/// A search in progress. Call [`Search::run`], or [`Search::deepen`] to act between iterations.
pub(crate) struct Search<'a, G: Searchable> {
    rules: &'a G,
    history: &'a History<G>,
    style: Style,
    job: Job<'a>,
    worker: Worker<'a, G>,
    /// Best first.
    moves: Vec<RootMove>,
    /// Verdicts that stand in for the estimates of these moves.
    known: Vec<(Move, Verdict)>,
    width: Width,
    max_depth: u32,
    share: f64,
    silent: bool,
    /// Iterations since the best move last changed.
    steady: u32,
    report: Report,
}

impl<'a, G: Searchable> Search<'a, G> {
    /// A search for the best of `moves`, which must be legal.
    pub(crate) fn new(
        rules: &'a G,
        history: &'a History<G>,
        moves: &[Move],
        style: Style,
        job: Job<'a>,
    ) -> Self {
        let mut worker = Worker::new(rules, history, style, job);
        let mut ranked = Candidates::new();
        if rules.known(history.position()).is_none() {
            rules.candidates(history.position(), &mut ranked);
            worker.rank(&mut ranked);
        }
        let rank = |mv| {
            ranked
                .iter()
                .find(|ranked| ranked.mv == mv)
                .map(|ranked| ranked.rank)
        };
        let root_move = |&mv| RootMove {
            mv,
            value: 0,
            continuation: Vec::new(),
        };
        let mut moves: Vec<RootMove> = moves.iter().map(root_move).collect();
        sort_few(&mut moves, |root| {
            std::cmp::Reverse((worker.is_proved_draw(root.mv), rank(root.mv)))
        });
        let asked_depth = job.monitor.budget().depth;
        Self {
            rules,
            history,
            style,
            job,
            worker,
            moves,
            known: Vec::new(),
            width: Width {
                lines: 1,
                margin: 2 * INFINITY,
            },
            max_depth: asked_depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH),
            share: f64::INFINITY,
            silent: false,
            steady: 0,
            report: Report::default(),
        }
    }

    /// Scores the best `lines` moves exactly.
    pub(crate) fn lines(mut self, lines: usize) -> Self {
        self.width.lines = lines.max(1);
        self
    }

    /// Reports these verdicts on moves wherever it has only an estimate.
    pub(crate) fn knowing(mut self, known: Vec<(Move, Verdict)>) -> Self {
        self.known = known;
        self
    }

    /// Leaves out the lines that are worse than the best by `margin` or more.
    pub(crate) fn margin(mut self, margin: i32) -> Self {
        self.width.margin = margin.max(1);
        self
    }

    /// Goes no deeper than `depth`.
    pub(crate) fn depth(mut self, depth: u32) -> Self {
        self.max_depth = self.max_depth.min(depth.max(1));
        self
    }

    /// Ends once [`Monitor::spent`] reaches `share`, to leave the rest for other work.
    pub(crate) fn share(mut self, share: f64) -> Self {
        self.share = share;
        self
    }

    /// Passes no reports to the monitor.
    pub(crate) fn silent(mut self) -> Self {
        self.silent = true;
        self
    }

    /// Deepens for as long as the limits allow.
    pub(crate) fn run(mut self) -> Report {
        while self.deepen() {}
        self.report
    }

    /// The findings so far. After the first [`Search::deepen`], which no limit cuts short, it
    /// has a line.
    pub(crate) fn report(&self) -> &Report {
        &self.report
    }

    /// Searches one ply deeper, and returns whether going on is worthwhile.
    pub(crate) fn deepen(&mut self) -> bool {
        let depth = self.report.depth + 1;
        let previous = self.report.best_move();
        self.worker.stop_rule = if depth == 1 {
            StopRule::Never
        } else {
            StopRule::Budget(self.share)
        };
        self.worker.aborted = false;
        let mut moves = self.moves.clone();
        let finished = self.iterate_with_helpers(&mut moves, depth);
        if finished < moves.len() {
            self.salvage(moves, finished);
            return false;
        }

        self.moves = moves;
        let settled = self.is_settled(depth);
        // A deeper plain search would find just the same.
        let depth = if settled && self.style.plain {
            self.max_depth
        } else {
            depth
        };
        self.report = self.describe(depth, self.is_exhaustive(depth));
        self.steady = if previous == self.report.best_move() {
            self.steady + 1
        } else {
            0
        };
        let monitor = self.job.monitor;
        if !self.silent && !monitor.is_over() {
            monitor.report(&self.report);
        }
        !settled && depth < self.max_depth && !monitor.is_over() && !self.should_save_time()
    }

    /// The line of `mv` at the depth reached, if it scores at least `floor`. It may use the whole
    /// budget, and gives `None` once that is spent.
    pub(crate) fn line_if_worth(&mut self, mv: Move, floor: i32) -> Option<Line> {
        let (depth, alpha) = (self.report.depth, floor - 1);
        self.worker.stop_rule = StopRule::Budget(1.0);
        self.worker.aborted = self.job.monitor.spent() >= 1.0;
        let mut value = alpha;
        for window in [
            Window::null(alpha),
            Window {
                alpha,
                beta: INFINITY,
            },
        ] {
            if !self.worker.aborted {
                value = self.worker.search_move(mv, depth, window);
            }
            if self.worker.aborted || value <= alpha {
                return None;
            }
        }
        let continuation = self.worker.continuation().to_vec();
        let score = Score::from_value(value, false);
        let pv = self.playable_line(
            &RootMove {
                mv,
                value,
                continuation,
            },
            score,
        );
        Some(Line { score, pv })
    }

    /// Lazy SMP: helpers search the same tree in other orders, and speak only through the table.
    fn iterate_with_helpers(&mut self, moves: &mut [RootMove], depth: u32) -> usize {
        let Self {
            rules,
            history,
            style,
            job,
            width,
            ..
        } = *self;
        if depth < FIRST_SHARED_DEPTH || job.pool.spare() == 0 {
            return iterate(&mut self.worker, moves, depth, width);
        }
        let first_order = moves.to_vec();
        let help = |helper: usize, done: &AtomicBool| {
            let (mut worker, mut moves) =
                (Worker::new(rules, history, style, job), first_order.clone());
            worker.stop_rule = StopRule::Helper(done);
            let others = moves.len().saturating_sub(1).max(1);
            moves[1.min(others - 1)..].rotate_left(helper % others);
            let last = if style.plain { depth } else { MAX_DEPTH };
            for depth in (depth + helper as u32 % 2).min(last)..=last {
                if iterate(&mut worker, &mut moves, depth, width) < moves.len() {
                    break;
                }
            }
        };
        job.pool
            .with_helpers(help, || iterate(&mut self.worker, moves, depth, width))
    }

    /// Keeps what an interrupted iteration learned from its first `finished` moves.
    fn salvage(&mut self, mut moves: Vec<RootMove>, finished: usize) {
        if finished == 0 || self.width.lines > 1 {
            return;
        }
        if moves[0].value < -MAX_ESTIMATE {
            // All moves tried so far lose, which proves nothing about the position.
            if moves[finished].value < -MAX_ESTIMATE || is_decisive(self.moves[0].value) {
                return;
            }
            moves[..=finished].rotate_right(1);
        }
        self.moves = moves;
        self.report = self.describe(self.report.depth, false);
    }

    fn best_moves(&self) -> impl Iterator<Item = &RootMove> {
        let within_margin = |root: &&RootMove| root.value > self.moves[0].value - self.width.margin;
        self.moves
            .iter()
            .take(self.width.lines)
            .filter(within_margin)
    }

    fn is_exhaustive(&self, depth: u32) -> bool {
        self.rules
            .plies_left(self.history.position())
            .is_some_and(|left| depth >= left)
    }

    /// Whether no deeper search could change the lines.
    fn is_settled(&self, depth: u32) -> bool {
        // Reductions may hide a quicker end for a few more plies.
        let margin = if self.style.plain { 0 } else { 4 };
        let ends_in_sight = |root: &RootMove| WIN - root.value.abs() + margin <= depth as i32;
        let is_known = |root: &RootMove| ends_in_sight(root) || self.worker.is_proved_draw(root.mv);
        self.is_exhaustive(depth) || self.best_moves().all(is_known)
    }

    /// Whether the next iteration should be left unstarted.
    fn should_save_time(&self) -> bool {
        let monitor = self.job.monitor;
        let spent = monitor.spent();
        // A best move that has just changed deserves a longer look.
        let enough = match self.steady {
            _ if !monitor.budget().is_on_clock() => f64::INFINITY,
            _ if self.moves.len() == 1 => f64::MIN_POSITIVE,
            0 => 1.2,
            1..=3 => 0.75,
            _ => 0.5,
        };
        spent >= enough.min(self.share)
    }

    fn describe(&self, depth: u32, exhaustive: bool) -> Report {
        let line = |root: &RootMove| {
            let is_proof = exhaustive || self.worker.is_proved_draw(root.mv);
            let score = Score::from_value(root.value, is_proof);
            let pv = self.playable_line(root, score);
            let known = self.known.iter().find(|(mv, _)| *mv == root.mv);
            let score = match (score, known) {
                (Score::Estimate(_), Some(&(_, verdict))) => Score::Proven(verdict),
                _ => score,
            };
            Line { score, pv }
        };
        let mut lines: Vec<_> = self.best_moves().map(line).collect();
        if !self.known.is_empty() {
            sort_few(&mut lines, |line| std::cmp::Reverse(line.score.value()));
        }
        Report {
            depth,
            seldepth: self.worker.seldepth as u32,
            lines,
        }
    }

    /// The move's line, cut where a draw rule ends the game, and carried on to the end where
    /// the search stopped at a known result.
    fn playable_line(&self, root: &RootMove, score: Score) -> Vec<Move> {
        let longest = match score {
            Score::Proven(verdict) => verdict.plies(),
            Score::Estimate(_) => None,
        };
        let mut history = self.history.recent();
        let mut searched = std::iter::once(&root.mv).chain(&root.continuation).copied();
        let mut pv = Vec::new();
        while history.ending(self.rules, self.style.draw_rules).is_none()
            && longest.is_none_or(|longest| pv.len() < longest as usize)
            && let Some(mv) = searched
                .next()
                .or_else(|| longest.and(self.known_best(history.position())))
        {
            history.push(self.rules, mv);
            pv.push(mv);
        }
        pv
    }

    /// A move that keeps the verdict of a position that needs no search.
    fn known_best(&self, position: &G::Position) -> Option<Move> {
        let rules = self.rules;
        let probe = |position: &G::Position| {
            if self.style.plain {
                None
            } else {
                rules.probe(position)
            }
        };
        let known = |position: &G::Position| rules.known(position).or_else(|| probe(position));
        let verdict = known(position)?;
        let keeps = |&mv: &Move| {
            known(&rules.play(position, mv)).map(Verdict::one_ply_earlier) == Some(verdict)
        };
        rules.moves(position).into_iter().find(keeps)
    }
}

/// Searches `moves` in turn, keeping the finished ones at the front with the best of them in
/// order. Returns how many were finished.
fn iterate<G: Searchable>(
    worker: &mut Worker<G>,
    moves: &mut [RootMove],
    depth: u32,
    width: Width,
) -> usize {
    for index in 0..moves.len() {
        let mv = moves[index].mv;
        let alpha = match index {
            0 => -INFINITY,
            _ if index < width.lines => (moves[0].value - width.margin).max(-INFINITY),
            _ => (moves[0].value - width.margin).max(moves[width.lines - 1].value),
        };
        let mut value = INFINITY;
        if alpha > -INFINITY && !worker.aborted {
            value = worker.search_move(mv, depth, Window::null(alpha));
        }
        if value > alpha && !worker.aborted {
            value = worker.search_move(
                mv,
                depth,
                Window {
                    alpha,
                    beta: INFINITY,
                },
            );
        }
        if worker.aborted {
            return index;
        }
        moves[index].value = value;
        moves[index].continuation.clear();
        if value > alpha {
            moves[index].continuation.extend(worker.continuation());
        }
        if value > alpha || index < width.lines {
            let better =
                moves[..index.min(width.lines)].partition_point(|root| root.value >= value);
            moves[better..=index].rotate_right(1);
        }
    }
    moves.len()
}
