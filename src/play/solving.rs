//! `solve` and `scores` for any game: its own solver where it has one, else the shared search.

use std::time::Duration;

use super::expert::{Expert, Turn, Uncovered};
use crate::rules::{Move, Outcome, Solution, Verdict};
use crate::search::{Budget, Job, MAX_DEPTH, Monitor, Prover, Report, Score};

/// How long the search tries to solve a position when the user has set no limit. It can seldom
/// prove a draw in a game that may go on for ever.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

/// When every move is asked for, they get at least one part in so many of a limit.
const MOVES_SHARE: u32 = 8;
/// The nodes of a move's first turn.
const FIRST_TURN: u64 = 1024;
/// The nodes for a move whose turn comes after the end: enough for a book, a table or a quick win.
const GLANCE: u64 = 16;

/// The most nodes that the solver gets of a `go` before the search begins.
const MOST_BEFORE_SEARCH: u64 = 4_000_000;

/// What a solve is to prove. The default is the exact verdict on the position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// Only who wins, and not how soon, which is quicker.
    pub weak: bool,
    /// Every legal move as well.
    pub every_move: bool,
}

/// The solution of a position, and with [`Goal::every_move`] those of its moves.
pub(crate) type Solutions = (Solution, Vec<(Move, Solution)>);

pub(super) fn solve<G: Expert>(
    rules: &G,
    position: &G::Position,
    goal: Goal,
    job: Job,
) -> Solutions {
    let mut task = Task {
        rules,
        weak: goal.weak,
        job,
        advice: None,
    };
    let found = match goal.every_move && rules.ending(position).is_none() {
        true => task.every_move(position),
        false => (task.position(position, job.monitor), Vec::new()),
    };
    let mut solutions = found.1.iter().map(|entry| entry.1).chain([found.0]);
    if let Some(advice) = &task.advice
        && !solutions.all(|solution| task.is_done(solution))
    {
        job.monitor.note(advice);
    }
    found
}

struct Task<'a, G> {
    rules: &'a G,
    weak: bool,
    job: Job<'a>,
    /// What the user is told if something stays unknown.
    advice: Option<String>,
}

impl<G: Expert> Task<'_, G> {
    fn is_done(&self, solution: Solution) -> bool {
        solution.verdict().is_some() || (self.weak && solution.outcome().is_some())
    }

    fn position(&mut self, position: &G::Position, monitor: &Monitor) -> Solution {
        let (rules, job) = (
            self.rules,
            Job {
                monitor,
                ..self.job
            },
        );
        if let Some(ending) = rules.ending(position) {
            return Solution::exactly(ending.verdict());
        }
        let solution = rules.solve(position, self.weak, job);
        solution.unwrap_or_else(|Uncovered { advice }| {
            self.advice = self.advice.take().or(advice);
            look_ever_further(rules, position, job)
        })
    }

    /// Under a limit the position comes first, just as if it alone were asked for. Then the moves
    /// take turns that grow, so that a hard one keeps no easy one waiting.
    fn every_move(&mut self, position: &G::Position) -> Solutions {
        let (rules, monitor) = (self.rules, self.job.monitor);
        if rules.plies_left(position).is_none() {
            monitor.give_up_after(PATIENCE);
        }
        let limits = monitor.left();
        let mut whole = Solution::beyond(0);
        let (mut turn, mut nodes_left) = (None, limits.nodes);
        if !limits.is_endless() {
            let time = limits.time.map(|time| time - time / MOVES_SHARE);
            let first = Budget { time, ..limits };
            whole = monitor.part(first, |part| self.position(position, part));
            let at_least = |nodes: u64| nodes / u64::from(MOVES_SHARE);
            nodes_left = monitor.left().nodes.max(limits.nodes.map(at_least));
            turn = Some(FIRST_TURN);
        }

        let moves = rules.moves(position);
        // A move may end the game.
        let mut found = vec![Solution::between(Verdict::Loss(0), Verdict::Win(0)); moves.len()];
        let mut open: Vec<usize> = (0..moves.len()).collect();
        let mut is_first_round = true;
        while !open.is_empty() {
            open.retain(|&index| {
                let (after, before) = (rules.play(position, moves[index]), monitor.stats().nodes);
                let nodes = turn.map(|turn: u64| turn.min(nodes_left.unwrap_or(turn)));
                let budget = Budget {
                    nodes,
                    ..monitor.left()
                };
                let mut try_move = |part: &Monitor| (self.position(&after, part), part.is_over());
                let is_late = nodes == Some(0)
                    || budget.time == Some(Duration::ZERO)
                    || monitor.control().is_stopped();
                let (solution, was_cut_short) = match is_late {
                    false => monitor.part(budget, try_move),
                    true if is_first_round => (monitor.glance(GLANCE, &mut try_move).0, false),
                    true => return false,
                };
                let spent = monitor.stats().nodes - before;
                nodes_left = nodes_left.map(|left| left.saturating_sub(spent));
                found[index] = found[index].and(solution);
                was_cut_short && !self.is_done(found[index])
            });
            (turn, is_first_round) = (turn.map(|turn| turn.saturating_mul(4)), false);
        }

        // No move is better than the position.
        let ceiling = Solution::between(Verdict::Loss(0), whole.at_most());
        let found = found
            .iter()
            .map(|after| after.one_ply_earlier().and(ceiling));
        let moves: Vec<_> = moves.into_iter().zip(found).collect();
        (best_of(moves.iter().map(|entry| entry.1)).and(whole), moves)
    }
}

/// For [`Expert::choose`]: the solver has up to half of the limit, and the search then chooses
/// among the moves that it leaves.
pub(crate) fn solve_and_search<G: Expert>(turn: &Turn<G>) -> Report {
    let (history, monitor) = (turn.history, turn.job.monitor);
    // The solver looks at the board alone, so a draw rule could spoil its win.
    let is_late = history.quiet_plies() + MAX_DEPTH > G::NO_PROGRESS_PLIES;
    let is_repeated = |stood| history.times_stood(stood) > 1;
    let is_near_a_draw = G::REPEATS && (is_late || history.repeatable().any(is_repeated));
    if turn.settings.multi_pv > 1 || (is_near_a_draw && turn.settings.draw_rules) {
        return turn.search().run();
    }
    let solve_within = |parts: u32, nodes: u64, every_move| {
        let whole = monitor.budget();
        let budget = Budget {
            nodes: Some(
                whole
                    .nodes
                    .map_or(nodes, |all| nodes.min(all / u64::from(parts))),
            ),
            time: whole.target.or(whole.time).map(|all| all / parts),
            ..Budget::default()
        };
        let goal = Goal {
            weak: false,
            every_move,
        };
        monitor.part(budget, |monitor| {
            solve(
                turn.rules,
                history.position(),
                goal,
                Job {
                    monitor,
                    ..turn.job
                },
            )
        })
    };
    // The moves of an easy position get little, as those that don't matter may be hard.
    solve_within(3, MOST_BEFORE_SEARCH, false);
    let (_, mut solved) = solve_within(6, monitor.stats().nodes + 16 * FIRST_TURN, true);
    solved.retain(|(mv, _)| turn.moves.contains(mv));

    let best = best_of(solved.iter().map(|entry| entry.1));
    let is_settled = best.verdict().is_some() || best.at_least() > Verdict::Draw;
    solved.retain(
        |(_, solution)| match is_settled || best.at_least() == Verdict::Draw {
            true => solution.at_least() == best.at_least(),
            false => solution.at_most().outcome() >= best.at_most().outcome().min(Outcome::Draw),
        },
    );
    let moves: Vec<Move> = solved.iter().map(|entry| entry.0).collect();
    let mut report = turn.search_among(&moves, false).run();
    if let Some(line) = report.lines.first_mut()
        && is_settled
        && matches!(line.score, Score::Estimate(_))
    {
        line.score = Score::Proven(best.at_least());
    }
    report
}

/// The classroom scores at `plies`: `None` for a listed move that cannot be played, and for the
/// whole if the monitor ended the work.
pub(super) fn scores<G: Expert>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    job: Job,
) -> Option<Vec<(Move, Option<Outcome>)>> {
    let outcomes: Vec<_> = if rules.plies_left(position).is_some_and(|left| plies >= left) {
        let (weak, every_move) = (true, true);
        let (_, moves) = solve(rules, position, Goal { weak, every_move }, job);
        let outcome = |(mv, solution): (Move, Solution)| Some((mv, solution.outcome()?));
        moves.into_iter().map(outcome).collect::<Option<_>>()?
    } else {
        let mut prover = Prover::new(rules, *position, &rules.legal_moves(position), job);
        prover.look(plies).then_some(())?;
        let outcome = |&(mv, verdict): &(Move, Option<Verdict>)| {
            (mv, verdict.map_or(Outcome::Draw, Verdict::outcome))
        };
        prover.verdicts().iter().map(outcome).collect()
    };
    let finished = rules.ending(position).map(|ending| ending.outcome);
    let entry = |(mv, open): (Move, bool)| {
        let found = outcomes.iter().find(|entry| entry.0 == mv);
        (mv, finished.or(found.map(|entry| entry.1)).filter(|_| open))
    };
    Some(rules.score_sheet(position).into_iter().map(entry).collect())
}

/// Until the verdict or a limit. The first win found is the quickest, and settles the position.
fn look_ever_further<G: Expert>(rules: &G, position: &G::Position, job: Job) -> Solution {
    job.monitor.give_up_after(PATIENCE);
    let mut prover = Prover::new(rules, *position, &rules.moves(position), job);
    loop {
        let open = Solution::beyond(prover.plies());
        let verdicts = prover.verdicts().iter();
        let best = best_of(verdicts.map(|entry| entry.1.map_or(open, Solution::exactly)));
        if best.verdict().is_some() || !prover.deepen() {
            return best;
        }
    }
}

fn best_of(moves: impl Iterator<Item = Solution>) -> Solution {
    moves.reduce(Solution::or).unwrap_or(Solution::beyond(0))
}
