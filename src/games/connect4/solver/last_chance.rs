//! The end of a test of the distance, where the winner has only two discs left to do it with. A
//! direct look settles that sooner than ranking the moves and looking them up would.

use super::children::{safe_moves, spread};
use super::node::Node;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};
use crate::platform::lanes::Lanes;

/// Whether the mover can keep the other side from winning with either of its next two discs. At
/// least four cells must be empty.
#[inline(always)]
pub(super) fn survives<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    node: &Node<S::Word>,
) -> bool {
    let (mut untried, mut cell) = (node.moves, node.moves.lowest());
    while cell.any() {
        let fork = fork::<S, L>(cpu, shape, node.other, node.mover | cell);
        if fork.is_empty() {
            return true;
        }
        untried ^= cell;
        // Taking the fork's own cell is the likeliest cure.
        cell = if (untried & fork).any() {
            fork
        } else {
            untried.lowest()
        };
    }
    false
}

/// A move of `mover`, if there is one, after which every reply loses at once.
#[inline(always)]
fn fork<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    mover: S::Word,
    other: S::Word,
) -> S::Word {
    let occupied = mover | other;
    let (playable, dangers) = (shape.playable(occupied), shape.threats(other, occupied));
    let urgent = playable & dangers;
    if urgent.without_lowest().any() {
        return S::Word::ZERO;
    }
    let mut moves = if urgent.any() { urgent } else { playable } & !dangers.down(1);
    let (board, bottom) = (L::splat(cpu, shape.board()), L::splat(cpu, shape.bottom()));
    while moves.any() {
        let cells: L = spread(cpu, &mut moves);
        let occupied = L::splat(cpu, occupied) | cells;
        let threats = shape.completions(L::splat(cpu, mover) | cells) & board & !occupied;
        let replies = safe_moves(cpu, occupied.plus(bottom) & board, threats);
        let forks = cells.occupied_lanes() & !replies.occupied_lanes();
        if forks != 0 {
            return cells.lane(forks.trailing_zeros() as usize);
        }
    }
    S::Word::ZERO
}
