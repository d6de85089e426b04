//! The tests of one position, and the network's guess at its score.

use super::driver::Driver;
use super::forecast::Forecast;
use super::node::{Bounds, Node};
use super::windows::Examiner;
use super::{GiveUp, Precision};
use crate::games::connect4::shape::Shape;

/// Many positions are solved before a guess would have paid for the network's start.
const NODES_UNGUESSED: u64 = 200;
/// Where a proof looks dearer than this, a guess at the distance is corrected...
const NODES_WORTH_A_LOOK: f32 = 200.0;
/// ...by a look through this many choices...
const CHOICES: u32 = 2;
/// ...and by at most this much, since nothing can stop the look.
const MOST_CORRECTION: i32 = 6;

pub(super) struct Inquiry<'a, 'b, S: Shape> {
    /// The driver's nodes before the first test.
    start: u64,
    driver: &'b mut Driver<'a, S>,
    node: Node<S::Word>,
    give_up: GiveUp<'b>,
}

impl<'a, 'b, S: Shape> Inquiry<'a, 'b, S> {
    pub(super) fn new(
        driver: &'b mut Driver<'a, S>,
        node: Node<S::Word>,
        give_up: GiveUp<'b>,
    ) -> Self {
        Self {
            start: driver.nodes,
            driver,
            node,
            give_up,
        }
    }
}

impl<S: Shape> Examiner for Inquiry<'_, '_, S> {
    fn test(&mut self, target: i32) -> Option<i32> {
        self.driver.test(&self.node, target, self.give_up)
    }

    /// The likely score's target for its winner, or else the likelier side of a draw.
    fn guess(&mut self, bounds: Bounds, precision: Precision) -> Option<i32> {
        if self.driver.nodes - self.start < NODES_UNGUESSED {
            return None;
        }
        let (node, is_swapped) = self.node.discs().settle(&self.driver.shape).ok()?;
        let (mut lookahead, bounds) = (self.driver.lookahead(), bounds.swapped_if(is_swapped));
        let mut score = lookahead.likely_score(&node, bounds);
        if precision == Precision::Exact
            && Forecast::new(lookahead.forecast(&node, score)).reach > NODES_WORTH_A_LOOK
        {
            let lowest = bounds.lower.max(score - MOST_CORRECTION);
            let highest = bounds.upper.min(score + MOST_CORRECTION);
            let mut reaches = |&target: &i32| lookahead.look(&node, target, CHOICES, [0, 1]).0 > 0;
            let higher = (score + 1..=highest).take_while(&mut reaches).last();
            score = (higher.or_else(|| (lowest + 1..=score).rfind(reaches))).unwrap_or(lowest);
        }
        let target = match score {
            // Whether the favourite wins may be all that is asked, and is half the proof of a draw.
            0 => {
                let odds = lookahead.forecast(&node, 0)[0] + lookahead.forecast(&node, 1)[0];
                ((odds >= 0) == (precision == Precision::Weak)).into()
            }
            _ => score + i32::from(score < 0),
        };
        Some(if is_swapped { 1 - target } else { target })
    }
}
