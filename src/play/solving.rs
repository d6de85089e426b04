//! `solve` and `scores` for any game: its own solver where it has one, else the shared search.

use std::time::Duration;

use super::expert::{Expert, Job, Solution, Unsolved};
use crate::rules::{Move, Outcome, Verdict};
use crate::search::Prover;

/// How long the search tries to solve a position when the user has set no limit. It can seldom
/// prove a draw in a game that may go on for ever.
const PATIENCE: Duration = Duration::from_secs(10);

/// `None` stands wherever a limit came first.
pub(crate) struct MoveSolutions {
    /// For each legal move, counted from the position before it.
    pub(crate) moves: Vec<(Move, Option<Solution>)>,
    pub(crate) position: Option<Solution>,
}

pub(super) fn solve<G: Expert>(
    rules: &G,
    position: &G::Position,
    weak: bool,
    job: Job,
) -> Option<Solution> {
    let solution = match ask(rules, position, weak, job) {
        Ok(solution) => Some(solution),
        Err(Unsolved::Interrupted) => None,
        Err(Unsolved::Uncovered { advice }) => {
            // The first win found is the quickest, and makes the other moves irrelevant.
            let best = |prover: &Prover<G>| {
                prover
                    .verdicts()
                    .iter()
                    .filter_map(|&(_, verdict)| verdict)
                    .max()
            };
            let is_done = |prover: &Prover<G>| {
                prover.is_complete() || matches!(best(prover), Some(Verdict::Win(_)))
            };
            let prover = prove(
                rules,
                position,
                &rules.moves(position),
                advice,
                job,
                is_done,
            );
            best(&prover)
                .filter(|_| is_done(&prover))
                .map(Solution::Exact)
        }
    };
    solution.map(|solution| as_asked(solution, weak))
}

pub(super) fn solve_moves<G: Expert>(
    rules: &G,
    position: &G::Position,
    weak: bool,
    job: Job,
) -> MoveSolutions {
    let (mut moves, mut uncovered, mut advice) = (Vec::new(), Vec::new(), None);
    for mv in rules.legal_moves(position) {
        let answer = ask(rules, &rules.play(position, mv), weak, job);
        moves.push((
            mv,
            answer
                .as_ref()
                .ok()
                .map(|&solution| one_ply_earlier(solution)),
        ));
        if let Err(Unsolved::Uncovered { advice: given }) = answer {
            uncovered.push(mv);
            advice = advice.or(given);
        }
    }
    let mut horizon = 0;
    if !uncovered.is_empty() {
        let prover = prove(
            rules,
            position,
            &uncovered,
            advice,
            job,
            Prover::is_complete,
        );
        let unsolved = moves.iter_mut().filter(|(mv, _)| uncovered.contains(mv));
        for ((_, solution), (_, verdict)) in unsolved.zip(prover.verdicts()) {
            *solution = verdict.map(Solution::Exact);
        }
        horizon = prover.plies();
    }
    let whole = match rules.ending(position) {
        Some(ending) => Some(Solution::Exact(ending.verdict())),
        None => best_of(&moves, weak, horizon),
    };
    let shown = |solution: Option<Solution>| solution.map(|solution| as_asked(solution, weak));
    MoveSolutions {
        moves: moves
            .into_iter()
            .map(|(mv, solution)| (mv, shown(solution)))
            .collect(),
        position: shown(whole),
    }
}

/// The classroom scores at `plies`: `None` for a listed move that cannot be played, and for the
/// whole if the monitor ended the work.
pub(super) fn scores<G: Expert>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    job: Job,
) -> Option<Vec<(Move, Option<Outcome>)>> {
    let finished = rules.ending(position).map(|ending| ending.outcome);
    let outcomes: Vec<(Move, Outcome)> =
        if rules.plies_left(position).is_some_and(|left| plies >= left) {
            let solved = solve_moves(rules, position, true, job).moves.into_iter();
            solved
                .map(|(mv, solution)| Some((mv, solution?.outcome())))
                .collect::<Option<_>>()?
        } else {
            let mut prover = Prover::new(
                rules,
                *position,
                &rules.legal_moves(position),
                job.resources::<G>(),
            );
            prover.look(plies).then_some(())?;
            let outcome =
                |verdict: Option<Verdict>| verdict.map_or(Outcome::Draw, Verdict::outcome);
            prover
                .verdicts()
                .iter()
                .map(|&(mv, verdict)| (mv, outcome(verdict)))
                .collect()
        };
    let outcome = |mv| {
        outcomes
            .iter()
            .find(|entry| entry.0 == mv)
            .map(|entry| entry.1)
    };
    let sheet = rules.score_sheet(position).into_iter();
    Some(
        sheet
            .map(|(mv, open)| (mv, finished.or(outcome(mv)).filter(|_| open)))
            .collect(),
    )
}

fn ask<G: Expert>(
    rules: &G,
    position: &G::Position,
    weak: bool,
    job: Job,
) -> Result<Solution, Unsolved> {
    match rules.ending(position) {
        Some(ending) => Ok(Solution::Exact(ending.verdict())),
        None if job.monitor.is_over() => Err(Unsolved::Interrupted),
        None => rules.solve(position, weak, job),
    }
}

/// Looks ever further ahead until `is_done` or a limit.
fn prove<'a, G: Expert>(
    rules: &'a G,
    position: &G::Position,
    moves: &[Move],
    advice: Option<String>,
    job: Job<'a>,
    is_done: impl Fn(&Prover<'a, G>) -> bool,
) -> Prover<'a, G> {
    job.monitor.give_up_after(PATIENCE);
    let mut prover = Prover::new(rules, *position, moves, job.resources::<G>());
    while !is_done(&prover) && prover.deepen() {}
    if let Some(advice) = advice.filter(|_| !is_done(&prover)) {
        job.monitor.note(&advice);
    }
    prover
}

/// The position's solution, given that no unsolved move ends the game within `horizon` plies.
fn best_of(moves: &[(Move, Option<Solution>)], weak: bool, horizon: u32) -> Option<Solution> {
    let order = |solution: &Solution| match *solution {
        Solution::Exact(verdict) => (verdict.outcome(), Some(verdict)),
        Solution::Weak(outcome) => (outcome, None),
    };
    let best = moves
        .iter()
        .filter_map(|&(_, solution)| solution)
        .max_by_key(order)?;
    let unbeatable = match best {
        Solution::Exact(Verdict::Win(plies)) if plies <= horizon + 1 => true,
        _ => weak && best.outcome() == Outcome::Win,
    };
    (unbeatable || moves.iter().all(|(_, solution)| solution.is_some())).then_some(best)
}

fn one_ply_earlier(solution: Solution) -> Solution {
    match solution {
        Solution::Exact(verdict) => Solution::Exact(verdict.one_ply_earlier()),
        Solution::Weak(outcome) => Solution::Weak(!outcome),
    }
}

fn as_asked(solution: Solution, weak: bool) -> Solution {
    if weak {
        Solution::Weak(solution.outcome())
    } else {
        solution
    }
}
