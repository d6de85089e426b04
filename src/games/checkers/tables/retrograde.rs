//! Solves a class and its twin, one slice at a time, backwards from the moves that leave it.

use super::class::Class;
use super::error::TableError;
use super::layout::Slice;
use super::value::{Tally, Value};
use super::workspace::{Dense, Successors, Workspace};
use crate::games::checkers::board::{Board, Position};
use crate::platform::bits::Word;
use crate::platform::threads::Pool;

/// Fills in the tables of `class.pair()` and gives their tallies. `workspace` must hold them,
/// empty, and `class.after_removal()`, solved. `advance` is told of slots as they are done.
pub(super) fn solve(
    workspace: &Workspace,
    class: Class,
    pool: &Pool,
    advance: &(dyn Fn(usize) + Sync),
) -> Result<[Tally; 2], TableError> {
    let tables = [workspace.get(class)?, workspace.get(class.twin())?];
    let successors = [
        workspace.successors(class)?,
        workspace.successors(class.twin())?,
    ];
    let (layout, twin_layout) = (&tables[0].layout, &tables[1].layout);
    let own_twin = class == class.twin();

    let mut jobs: Vec<(usize, [&Slice; 2])> = Vec::new();
    for (number, slice) in layout.slices.iter().enumerate() {
        let facing = twin_layout.facing(slice);
        if slice.len > 0 && !(own_twin && facing < number) {
            jobs.push((
                layout.steps_left(slice),
                [slice, &twin_layout.slices[facing]],
            ));
        }
    }
    // Slices with equally many steps left cannot reach each other. Large ones go first, so that
    // the threads finish together.
    jobs.sort_by_key(|&(steps_left, [slice, _])| (steps_left, std::cmp::Reverse(slice.len)));

    let mut tallies = [Tally::default(); 2];
    for layer in jobs.chunk_by(|one, next| one.0 == next.0) {
        let solved: Vec<_> = pool.map(layer.iter(), |&(_, slices)| {
            let sides = if std::ptr::eq(slices[0], slices[1]) {
                1
            } else {
                2
            };
            let halves: Vec<Half> = (0..sides)
                .map(|side| Half {
                    table: tables[side],
                    successors: &successors[side],
                    slice: slices[side],
                    first_node: side * slices[0].len,
                })
                .collect();
            let tallies = solve_slices(&halves);
            advance(halves.iter().map(|half| half.slice.len).sum());
            tallies
        });
        for (side, tally) in solved
            .into_iter()
            .flat_map(|halves| halves.into_iter().enumerate())
        {
            tallies[if own_twin { 0 } else { side }].add(tally);
        }
        if tallies.iter().any(|tally| tally.longest > Value::MAX_PLIES) {
            return Err(TableError::TooLong(class));
        }
    }
    Ok(tallies)
}

/// One side's turn in a closed set of sideways moves: a slice, and where its nodes start.
struct Half<'a> {
    table: &'a Dense,
    successors: &'a Successors<'a>,
    slice: &'a Slice,
    first_node: usize,
}

#[derive(Clone, Copy)]
struct Node {
    /// The best of the moves whose value is known.
    best: Value,
    /// Sideways moves not known to lose.
    open: u8,
    /// The positions that the slot stands for: none if a piece is flanked.
    positions: u8,
}

impl Node {
    /// A win stands unless a quicker one turns up. A loss stands once no move is left open.
    #[inline(always)]
    fn value(self) -> Value {
        if self.best.is_win() || self.open == 0 {
            self.best
        } else {
            Value::DRAW
        }
    }
}

/// Nodes by the length of their result.
struct Queue(Vec<Vec<usize>>);

impl Queue {
    #[inline(always)]
    fn push(&mut self, value: Value, node: usize) {
        if value != Value::DRAW {
            self.0[usize::from(value.plies())].push(node);
        }
    }
}

fn solve_slices(halves: &[Half]) -> Vec<Tally> {
    let unused = Node {
        best: Value::DRAW,
        open: 0,
        positions: 0,
    };
    let mut nodes = vec![unused; halves.iter().map(|half| half.slice.len).sum()];
    let mut queue = Queue(vec![Vec::new(); usize::from(Value::MAX_PLIES) + 2]);
    for half in halves {
        judge_exits(half, &mut nodes, &mut queue);
    }
    for plies in 0..=Value::MAX_PLIES {
        for node in std::mem::take(&mut queue.0[usize::from(plies)]) {
            // A win that has since been shortened was passed on at its new length.
            if nodes[node].best.plies() == plies {
                pass_back(halves, node, &mut nodes, &mut queue);
            }
        }
    }
    let store = |half: &Half| {
        let mut tally = Tally::default();
        for (offset, node) in nodes[half.first_node..][..half.slice.len]
            .iter()
            .enumerate()
        {
            half.table.set(half.slice.base + offset, node.value());
            tally.count(node.value(), u64::from(node.positions));
        }
        tally
    };
    halves.iter().map(store).collect()
}

/// Gives each node the best of its forward steps and removals, which lead to solved slices.
fn judge_exits(half: &Half, nodes: &mut [Node], queue: &mut Queue) {
    let board = half.successors.board;
    half.table
        .layout
        .for_each_slot(half.slice, |offset, position, positions| {
            if !board.is_possible(position) {
                return;
            }
            let Position { mover, other, side } = *position;
            let empty = board.empty(position);
            let removing = empty & board.flanked_by(other) | board.capture_squares(mover, other);
            let calm = empty & !removing;
            let open = (board.left(mover) & calm).count() + (board.right(mover) & calm).count();
            let mut best = Value::loss(0);
            let mut weigh =
                |from, to| best = best.or_better(half.successors.move_value(position, from, to));
            for to in (board.forward(mover, side) & calm).ones() {
                weigh(to - board.size, to);
            }
            if (board.steps(mover, side) & removing).any() {
                board.each_move(position, removing, |from, to, _| weigh(from, to));
            }
            let node = Node {
                best,
                open: open as u8,
                positions: positions as u8,
            };
            nodes[half.first_node + offset] = node;
            queue.push(node.value(), half.first_node + offset);
        });
}

/// Tells the positions one sideways move before `solved` what that move is worth.
fn pass_back(halves: &[Half], solved: usize, nodes: &mut [Node], queue: &mut Queue) {
    let side = usize::from(solved >= halves[0].slice.len);
    let (half, facing) = (&halves[side], &halves[(side + 1) % halves.len()]);
    let position = half
        .table
        .layout
        .position_at(half.slice, solved - half.first_node);
    let worth = nodes[solved].best.before();
    // A slot that also stands for a mirror image answers for the moves into that image too.
    let images = &[false, true][..usize::from(nodes[solved].positions)];
    let layout = &facing.table.layout;
    each_sideways_unmove(&half.successors.board, &position, |before| {
        let digits = layout.digits(layout.class.size, before);
        for &mirrored in images
            .iter()
            .filter(|&&mirrored| facing.slice.holds(&digits, mirrored))
        {
            let index =
                facing.first_node + facing.slice.offset(layout.class.size, &digits, mirrored);
            let node = &mut nodes[index];
            let known = node.value();
            node.open -= u8::from(worth.is_loss());
            node.best = node.best.or_better(worth);
            if node.value() != known {
                queue.push(node.value(), index);
            }
        }
    });
}

/// Calls `visit` with each position from which a sideways move that removes nothing leads here.
#[inline(always)]
fn each_sideways_unmove(
    board: &Board<u64>,
    position: &Position<u64>,
    mut visit: impl FnMut(&Position<u64>),
) {
    let Position { mover, other, side } = *position;
    let empty = board.empty(position);
    // A step is the two neighbouring bits of its origin and its destination.
    let from_left = (board.left(other) & empty).ones().map(|from| 3 << from);
    let from_right = (board.right(other) & empty)
        .ones()
        .map(|from| 3 << (from - 1));
    for step in from_left.chain(from_right) {
        let before = Position {
            mover: other ^ step,
            other: mover,
            side: !side,
        };
        if board.is_possible(&before) {
            visit(&before);
        }
    }
}
