//! Solves the two plies in which a steal is still to come. After them the game is Connect Four.

use super::position::{Connect4, Position, STEAL};
use super::shape::Shape;
use crate::play::expert::Expert;
use crate::play::findings::{Aim, Findings};
use crate::play::proving::by_solving;
use crate::rules::{Rules, Solution, Verdict};
use crate::search::Job;

pub(super) fn solve<S: Shape>(
    rules: &Connect4<S>,
    position: &Position<S::Word>,
    weak: bool,
    job: Job,
) -> Solution {
    let after = |mv| {
        let next = rules.play(position, mv);
        match rules.ending(&next) {
            Some(ending) => Solution::exactly(ending.verdict()),
            None => rules.solve(&next, weak, job).unwrap_or(Solution::beyond(0)),
        }
    };
    if position.steal_plies == 1 {
        // A steal hands the other side the very position that the mover would have kept.
        let kept = after(STEAL);
        let is_no_loss = Solution::between(Verdict::Draw, Verdict::Win(0));
        return kept.or(kept.one_ply_earlier()).and(is_no_loss);
    }
    // So the first player can hope for no more than a draw.
    let mut best = Solution::exactly(Verdict::Loss(0));
    for mv in rules.moves(position) {
        if best.at_least() < Verdict::Draw {
            best = best.or(after(mv).one_ply_earlier());
        }
    }
    best
}

/// Like any proof, it uses no book.
pub(super) fn prove<S: Shape>(
    rules: &Connect4<S>,
    position: &Position<S::Word>,
    aim: Aim,
    job: Job,
) -> Findings {
    let mut rules = rules.clone();
    rules.shelf = None;
    by_solving(&rules, position, aim, job)
}
