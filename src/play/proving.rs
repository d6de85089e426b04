//! `prove`: one yes-or-no question about a position, and what is then known of each move. Large
//! proofs are put together from these.

use super::expert::Expert;
use super::findings::{Aim, Findings, Prospect};
use super::solving::{self, Goal};
use crate::rules::Solution;
use crate::search::Job;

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
fn by_solving<G: Expert>(rules: &G, position: &G::Position, aim: Aim, job: Job) -> Findings {
    let (weak, every_move) = (true, true);
    let goal = Goal { weak, every_move };
    let (whole, moves) = solving::solve(rules, position, goal, job);
    let answer = |solution: Solution| Some(aim.is_met_by(solution.outcome()?));
    let prospect = |(mv, solution)| match answer(solution) {
        Some(answer) => (mv, Prospect::Settled(answer, 1.0)),
        None => (mv, Prospect::Open { yes: 1.0, no: 1.0 }),
    };
    Findings {
        answer: answer(whole),
        moves: moves.into_iter().map(prospect).collect(),
    }
}
