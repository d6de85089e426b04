//! `solve` and `scores` for any game: its own solver where it has one, else the shared search.

use std::time::Duration;

use super::Settings;
use super::expert::{Expert, Uncovered};
use crate::rules::{Move, Outcome, Solution, Verdict};
use crate::search::{Job, Prover};

/// How long the search tries to solve a position when the user has set no limit. It can seldom
/// prove a draw in a game that may go on for ever.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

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
    settings: &Settings,
    job: Job,
) -> Solutions {
    let ask = |position: &G::Position| match rules.ending(position) {
        Some(ending) => Ok(Solution::exactly(ending.verdict())),
        None if job.monitor.is_over() => Ok(Solution::beyond(0)),
        None => rules.solve(position, goal.weak, settings, job),
    };
    if !goal.every_move || rules.ending(position).is_some() {
        let solution = ask(position).unwrap_or_else(|Uncovered { advice }| {
            // The first win found is the quickest, and makes the other moves irrelevant.
            let is_done = |found: &[_]| best_of(found).verdict().is_some();
            best_of(&prove(
                rules,
                position,
                &rules.moves(position),
                advice,
                job,
                is_done,
            ))
        });
        return (solution, Vec::new());
    }

    let (mut moves, mut uncovered, mut advice) = (Vec::new(), Vec::new(), None);
    for mv in rules.moves(position) {
        let solution = ask(&rules.play(position, mv)).unwrap_or_else(|beyond| {
            uncovered.push(mv);
            advice = advice.take().or(beyond.advice);
            Solution::beyond(0)
        });
        moves.push((mv, solution.one_ply_earlier()));
    }
    if !uncovered.is_empty() {
        let is_done =
            |found: &[(_, Solution)]| found.iter().all(|(_, one)| one.verdict().is_some());
        let found = prove(rules, position, &uncovered, advice, job, is_done);
        let unsolved = moves.iter_mut().filter(|(mv, _)| uncovered.contains(mv));
        unsolved
            .zip(found)
            .for_each(|(entry, found)| *entry = found);
    }
    (best_of(&moves), moves)
}

/// The classroom scores at `plies`: `None` for a listed move that cannot be played, and for the
/// whole if the monitor ended the work.
pub(super) fn scores<G: Expert>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    settings: &Settings,
    job: Job,
) -> Option<Vec<(Move, Option<Outcome>)>> {
    let outcomes: Vec<_> = if rules.plies_left(position).is_some_and(|left| plies >= left) {
        let (weak, every_move) = (true, true);
        let (_, moves) = solve(rules, position, Goal { weak, every_move }, settings, job);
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

/// Looks ever further ahead until `is_done` or a limit.
fn prove<G: Expert>(
    rules: &G,
    position: &G::Position,
    moves: &[Move],
    advice: Option<String>,
    job: Job,
    is_done: impl Fn(&[(Move, Solution)]) -> bool,
) -> Vec<(Move, Solution)> {
    job.monitor.give_up_after(PATIENCE);
    let mut prover = Prover::new(rules, *position, moves, job);
    loop {
        let open = Solution::beyond(prover.plies());
        let solution = |&(mv, verdict): &(Move, Option<Verdict>)| {
            (mv, verdict.map_or(open, Solution::exactly))
        };
        let found: Vec<_> = prover.verdicts().iter().map(solution).collect();
        if is_done(&found) {
            return found;
        }
        if !prover.deepen() {
            advice.inspect(|advice| job.monitor.note(advice));
            return found;
        }
    }
}

fn best_of(moves: &[(Move, Solution)]) -> Solution {
    let solutions = moves.iter().map(|&(_, solution)| solution);
    solutions
        .reduce(Solution::or)
        .unwrap_or(Solution::beyond(0))
}
