//! The last plies of a test of the distance, where the winner has at most three discs left to
//! play. Trying the moves settles those sooner than ranking them and looking them up would.

use super::children::{safe_moves, spread};
use super::node::{Node, win_score};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::lanes::Lanes;

/// Whether `node` reaches `target`, if that is so near.
#[inline(always)]
pub(crate) fn reaches<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    node: &Node<S::Word>,
    target: i32,
) -> Option<bool> {
    let empty = node.discs().empty_cells(shape);
    if target < 0 && target == -win_score(empty - 5) {
        let sides = [node.mover, node.other];
        return Some(defence::<S, L>(cpu, shape, sides, node.moves, S::Word::ZERO).any());
    }
    if target <= 1 || target != win_score(empty - 4) {
        return None;
    }
    let mut cure = S::Word::ZERO;
    for cell in node.moves.ones() {
        let sides = [node.other, node.mover | S::Word::bit(cell)];
        cure = defence::<S, L>(cpu, shape, sides, moves(shape, sides), cure);
        if cure.is_empty() {
            return Some(true);
        }
    }
    Some(false)
}

/// The moves of the first of `sides` that do not lose at once. It must not have a win at once.
#[inline(always)]
fn moves<S: Shape>(shape: &S, [mover, other]: [S::Word; 2]) -> S::Word {
    shape.safe_cells(mover | other, shape.threats(other, mover | other))
}

/// One of the `untried` moves, if there is one, that leaves the other side no fork. `likely` is
/// tried first.
#[inline(always)]
fn defence<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    [mover, other]: [S::Word; 2],
    mut untried: S::Word,
    mut likely: S::Word,
) -> S::Word {
    while untried.any() {
        let cell = if (untried & likely).any() {
            likely
        } else {
            untried.lowest()
        };
        // Taking the fork's own cell is the likeliest cure.
        likely = fork::<S, L>(cpu, shape, [other, mover | cell]);
        if likely.is_empty() {
            return cell;
        }
        untried ^= cell;
    }
    S::Word::ZERO
}

/// A move, if there is one, after which every reply loses at once.
#[inline(always)]
fn fork<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    [mover, other]: [S::Word; 2],
) -> S::Word {
    let (board, bottom) = (L::splat(cpu, shape.board()), L::splat(cpu, shape.bottom()));
    let mut moves = moves(shape, [mover, other]);
    while moves.any() {
        let cells: L = spread(cpu, &mut moves);
        let occupied = L::splat(cpu, mover | other) | cells;
        let threats = shape.completions(L::splat(cpu, mover) | cells) & board & !occupied;
        let replies = safe_moves(cpu, occupied.plus(bottom) & board, threats);
        let forks = cells.occupied_lanes() & !replies.occupied_lanes();
        if forks != 0 {
            return cells.lane(forks.trailing_zeros() as usize);
        }
    }
    S::Word::ZERO
}
