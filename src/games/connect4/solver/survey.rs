//! A look at what a test has left in the tables, for those who build a larger proof from it.

use super::expansion::Candidates;
use super::forecast::Forecast;
use super::node::Node;
use super::{Discs, Solver};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::play::findings::Prospect;

impl<S: Shape> Solver<'_, S> {
    /// The prospects of a draw (`target` 0) or a win (1) after each move, from left to right. It
    /// searches nothing, and says nothing of use about a move that ends the game.
    pub(crate) fn survey(&self, discs: Discs<S::Word>, target: i32) -> Vec<Prospect> {
        let (driver, shape) = (&self.0, &self.0.shape);
        let mut lookahead = driver.lookahead();
        let occupied = discs.mover | discs.other;

        let prospect = |cell: u32| {
            if let Err(score) = Node::new(shape, discs.after(cell)) {
                return Prospect::Settled(-score >= target, 1.0);
            }
            let Ok(node) = Node::new(shape, discs) else {
                // A win at once was passed over, and a search knows no such position.
                return Prospect::Open { yes: 1e9, no: 1e9 };
            };
            let moves = S::Word::bit(cell);
            let (node, mut open) = (Node { moves, ..node }, Candidates::new());
            let score = lookahead.search.first_look(&node, target, false, &mut open);
            let Some(candidate) = open.first().filter(|_| score < target) else {
                return Prospect::Settled(score >= target, 1.0);
            };
            let (key, their_target) = (candidate.key, candidate.target(target));
            let answers = lookahead.forecast(&candidate.node, their_target);
            let ours = |forecast: Forecast| forecast.swapped_if(!candidate.same_side);
            if let Some(score) = lookahead.search.known(candidate).decides(target) {
                // The table's count leaves out what the proof found there already.
                let fresh = ours(Forecast::with_doubt(answers, 0.0));
                let cost = if score >= target {
                    fresh.reach
                } else {
                    fresh.miss
                };
                return Prospect::Settled(score >= target, cost.max(driver.table.cost(key)));
            }
            let refined = driver.forecasts.get(key, their_target);
            let Forecast { reach, miss } = ours(refined.unwrap_or(Forecast::new(answers)));
            Prospect::Open {
                yes: reach,
                no: miss,
            }
        };
        shape.playable(occupied).ones().map(prospect).collect()
    }
}
