//! `prove`: one yes-or-no question about a position, and what is then known of each move. Large
//! proofs are put together from these.

use super::expert::Expert;
use super::findings::{Aim, Findings, Prospect};
use super::solving::{self, Goal};
use crate::rules::Solution;
use crate::search::{Budget, Job, Monitor};

const FEWEST_FOR_MOVES: u64 = 1024;

/// As [`Expert::prove`], for any position. Only a move that ends the game costs nothing.
pub(super) fn prove<G: Expert>(rules: &G, position: &G::Position, aim: Aim, job: Job) -> Findings {
    if let Some(ending) = rules.ending(position) {
        let (answer, moves) = (Some(aim.is_met_by(ending.outcome)), Vec::new());
        return Findings { answer, moves };
    }
    let found = rules.prove(position, aim, job);
    let mut found = found.unwrap_or_else(|| by_solving(rules, position, aim, job));
    for (mv, prospect) in &mut found.moves {
        *prospect = match (rules.ending(&rules.play(position, *mv)), *prospect) {
            (Some(ending), _) => Prospect::Settled(aim.is_met_by(!ending.outcome), 0.0),
            (None, Prospect::Settled(answer, cost)) => Prospect::Settled(answer, cost.max(1.0)),
            (None, open) => open,
        };
    }
    found
}

/// For a game that has no prover of its own, and so no forecasts.
pub(crate) fn by_solving<G: Expert>(
    rules: &G,
    position: &G::Position,
    aim: Aim,
    job: Job,
) -> Findings {
    let solve = |every_move, monitor: &Monitor| {
        let goal = Goal {
            weak: true,
            every_move,
        };
        solving::solve(rules, position, goal, Job { monitor, ..job })
    };
    let answer = |solution: Solution| {
        let [worst, best] =
            [solution.at_least(), solution.at_most()].map(|it| aim.is_met_by(it.outcome()));
        (worst == best).then_some(best)
    };
    let whole = answer(solve(false, job.monitor).0);
    // A move that doesn't matter may be far harder than the position, so the moves get only as
    // many nodes as it takes to find one that bears out a yes.
    let mut budget = Budget {
        nodes: Some(job.monitor.stats().nodes / 8 + FEWEST_FOR_MOVES),
        ..job.monitor.left()
    };
    loop {
        let (_, moves) = job.monitor.part(budget, |part| solve(true, part));
        let is_reached = moves.iter().any(|entry| answer(entry.1) == Some(true));
        if is_reached || whole != Some(true) || job.monitor.tick(0) {
            let refuted = whole.filter(|&yes| !yes);
            let prospect = |(mv, solution)| match answer(solution).or(refuted) {
                Some(answer) => (mv, Prospect::Settled(answer, 1.0)),
                None => (mv, Prospect::Open { yes: 1.0, no: 1.0 }),
            };
            return Findings {
                answer: is_reached.then_some(true).or(refuted),
                moves: moves.into_iter().map(prospect).collect(),
            };
        }
        budget.nodes = budget.nodes.map(|nodes| nodes.saturating_mul(4));
        budget.time = job.monitor.left().time;
    }
}
