//! The tests of one position, and the network's guess at its score.

use super::driver::Driver;
use super::node::{Bounds, Node};
use super::windows::Examiner;
use super::{GiveUp, Precision};
use crate::games::connect4::network::ANSWER_BITS;
use crate::games::connect4::shape::Shape;
use crate::platform::cpu::Portable;

/// Many positions are solved before a guess would have paid for the network's start.
const NODES_UNGUESSED: u64 = 200;
/// The log-odds from which a target counts as likely. Guessing too low costs less than too high.
const LIKELY: i32 = (3 << ANSWER_BITS) / 10;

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

    /// The quickest win that either side is likely to have, or else the likelier side of a draw.
    fn guess(&mut self, bounds: Bounds, precision: Precision) -> Option<i32> {
        let driver = &*self.driver;
        if driver.nodes - self.start < NODES_UNGUESSED {
            return None;
        }
        // The network knows only positions in which there is a choice.
        let (choice, is_swapped) = self.node.discs().settle(&driver.shape).ok()?;
        let (mut evaluator, discs) = (driver.evaluator(), [choice.mover, choice.other]);
        let mut odds = |target: i32| {
            let (sign, target) = if is_swapped {
                (-1, 1 - target)
            } else {
                (1, target)
            };
            sign * evaluator.forecast(Portable, driver.network, discs, target)[0]
        };
        let wins = (1..=bounds.upper).take_while(|&target| odds(target) > LIKELY);
        if let Some(target) = wins.last() {
            return Some(target);
        }
        let losses = (bounds.lower + 1..=0).rev();
        if let Some(target) = losses.take_while(|&target| odds(target) < -LIKELY).last() {
            return Some(target);
        }
        // Whether the favourite wins may be all that is asked, and is half the proof of a draw.
        let is_favourite = odds(0) + odds(1) >= 0;
        Some((is_favourite == (precision == Precision::Weak)).into())
    }
}
