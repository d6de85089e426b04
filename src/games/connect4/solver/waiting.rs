//! Moves that only pass the turn.
//!
//! A column in which no empty cell can join a line is a pool of waiting moves, and one of them
//! stands for all. Two of them change no outcome, since the better side answers one with the
//! other. So in an even pool they can only put off a loss.

use super::key::last_cells;
use super::node::{Node, UNBOUNDED};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};

/// Drops the moves of `node` that reach `target` only if another does. Returns a score that they
/// do not pass unless another move does.
#[inline(always)]
pub(crate) fn prune<S: Shape>(shape: &S, node: &mut Node<S::Word>, target: i32) -> i32 {
    let occupied = node.mover | node.other;
    let threats = [shape.threats(node.mover, occupied), node.other_threats];
    let reachable = shape.board() & !shape.at_or_above(last_cells(threats)).up(1);
    // Upright lines alone are always stopped in time, unless they are well begun. They can still
    // change how long the game lasts.
    let is_weak = (0..=1).contains(&target) && shape.run() > 2;
    let mut live = threats[0] | threats[1];
    let sides = [node.mover, node.other];
    for side in 0..2 {
        // A line through a threat adds nothing, since the threat would win first.
        let (own, open) = (sides[side], reachable & !(sides[1 - side] | threats[side]));
        let [_, slanted @ ..] = shape.steps();
        for step in slanted {
            live |= shape.line_cells(shape.line_starts(open, step), step);
        }
        let mut upright = shape.line_starts(open, 1);
        if is_weak {
            for depth in 0..shape.run() - 2 {
                upright &= own.down(depth);
            }
        }
        live |= upright.up(shape.run() - 1);
    }
    let alive = shape.whole_columns(shape.columns_of(live & !occupied));
    let pool = shape.board() & !(occupied | alive);
    let waiting = node.moves & pool;
    node.moves ^= waiting;
    if pool.count() % 2 == 1 || target < 0 || node.moves.is_empty() {
        node.moves |= waiting.lowest();
    }
    match waiting & !node.moves {
        dropped if dropped.is_empty() || target < 0 => -UNBOUNDED,
        _ if is_weak => target - 1,
        _ => -1,
    }
}
