//! `prove` for Connect Four. It uses no book, so that no proof rests on one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::position::{Connect4, Position};
use super::shape::Shape;
use super::solver::{Discs, Solver, target};
use crate::play::findings::{Aim, Findings};
use crate::rules::{Outcome, Rules};
use crate::search::Job;

pub(super) fn prove<S: Shape>(
    rules: &Connect4<S>,
    position: &Position<S::Word>,
    aim: Aim,
    job: Job,
) -> Findings {
    let discs = Discs::from(position);
    let outcome = match aim {
        Aim::Draw => Outcome::Draw,
        Aim::Win => Outcome::Win,
    };
    let mut solver = Solver::new(rules.shape, job.solver_memory).with_pool(job.pool);
    let counted = AtomicU64::new(0);
    let tick = |nodes: u64| {
        let before = counted.fetch_max(nodes, Relaxed);
        job.monitor.tick(nodes.saturating_sub(before))
    };
    let answer = solver.secures(discs, outcome, &tick);
    tick(solver.nodes());
    let moves = rules.moves(position).into_iter();
    Findings {
        answer,
        moves: moves.zip(solver.survey(discs, target(outcome))).collect(),
    }
}
