//! The bulk of the work in every node, compiled apart for each common height of board.

use super::expansion::{Candidates, Expander};
use super::node::{Node, UNBOUNDED};
use super::order::{Input, Order, View};
use super::{guard, horizon, waiting};
use crate::games::connect4::shape::{Shape, WithRows};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;

/// As [`Expander::expand`] for a node and a target, after dropping the moves that need no look of
/// their own. Without an order, the moves are not ranked.
pub(super) type FirstLook<S, L> = fn(
    &Expander<S, L>,
    Option<&Order>,
    &Node<<S as Shape>::Word>,
    i32,
    &mut Candidates<<S as Shape>::Word>,
) -> i32;

/// Constant shifts save a sixth of a solve's instructions. A web page would rather be small.
pub(super) fn compiled_for<S: Shape, L: Lanes<Word = S::Word>>(shape: &S) -> FirstLook<S, L> {
    if const { S::FIXED_ROWS || L::COUNT == 1 || cfg!(target_family = "wasm") } {
        return look::<S, L, S>;
    }
    match (shape.run(), shape.rows()) {
        (4, 4) => look::<S, L, WithRows<S, 4>>,
        (4, 5) => look::<S, L, WithRows<S, 5>>,
        (4, 6) => look::<S, L, WithRows<S, 6>>,
        (4, 7) => look::<S, L, WithRows<S, 7>>,
        (4, 8) => look::<S, L, WithRows<S, 8>>,
        _ => look::<S, L, S>,
    }
}

fn look<S: Shape, L: Lanes<Word = S::Word>, Known: Shape<Word = S::Word> + From<S>>(
    expander: &Expander<S, L>,
    order: Option<&Order>,
    node: &Node<S::Word>,
    target: i32,
    candidates: &mut Candidates<S::Word>,
) -> i32 {
    let cpu = expander.cpu;
    cpu.run(
        #[inline(always)]
        move || {
            let shape = &Known::from(expander.shape);
            if let Some(reaches) = horizon::reaches::<_, L>(cpu, shape, node, target) {
                return target - i32::from(!reaches);
            }
            let (mut node, mut dropped) = (*node, -UNBOUNDED);
            if target > 0 {
                dropped = guard::prune(shape, &mut node, target);
                if node.moves.is_empty() {
                    return dropped;
                }
            }
            dropped = dropped.max(waiting::prune(shape, &mut node, target));
            let rank = order.map(|order| {
                #[inline(always)]
                move |view: &View, input: &Input<S::Word>| order.priority(cpu, shape, view, input)
            });
            dropped.max(expander.expand(shape, &node, target, candidates, rank))
        },
    )
}
