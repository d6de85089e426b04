//! The small network that orders moves for the solver. It never decides a value.
//!
//! It sees the position after a move as a few bitboards. Every column of each picks one row of
//! weights, the rows are summed into a hidden layer, and a head turns that into a priority. All
//! of it is integer arithmetic, so every processor searches the same tree.

use bytemuck::{Pod, Zeroable};

use super::children::Children;
use super::expansion::Candidate;
use super::node::win_score;
use super::pairing::Pairing;
use crate::games::connect4::shape::{Shape, Standard};
use crate::platform::bits::{Bits, Word};
use crate::platform::lanes::Lanes;

pub(super) const HIDDEN: usize = 32;
pub(super) const PLANES: usize = 6;
const COLUMNS: usize = 7;
const ROWS_SEEN: u32 = 6;
const PATTERNS: usize = 2 << ROWS_SEEN;
/// Rows from one plane's weights to the next. With a power of two, the same pattern in every
/// plane would fall into one set of the cache.
const SPACING: usize = PATTERNS + 6;
const HEADS: usize = 8;
const CONTEXT_ROWS: usize = 4;
const FIRST_HEAD: usize = (PLANES * COLUMNS + CONTEXT_ROWS) * SPACING;
pub(super) const ROWS: usize = FIRST_HEAD + HEADS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Network(pub(super) [[i8; HIDDEN]; ROWS]);

/// Made by `plyline fit order`.
pub(super) static EMBEDDED: Network = bytemuck::must_cast(*include_bytes!("order.weights"));

/// The boards that the network sees. Sides are told by who gets the last cell, not by who is to
/// move, because that is what makes a row good or bad for them.
#[inline(always)]
pub(super) fn planes<S: Shape, L: Lanes>(
    shape: &S,
    children: &Children<L>,
    pairing: &Pairing<L>,
) -> [L; PLANES] {
    let Children {
        mover,
        other,
        mover_threats,
        other_threats,
        empty,
        even,
        tops,
        ..
    } = *children;
    let (first, second) = (even.select(mover, other), even.select(other, mover));
    // Empty cells move up a row to make room for a bit that gives the column's height.
    [
        first | tops,
        even.select(mover_threats, other_threats).up(1) | tops,
        even.select(other_threats, mover_threats).up(1) | tops,
        half_made_lines(shape, first, empty).up(1) | tops,
        half_made_lines(shape, second, empty).up(1) | tops,
        (pairing.unstopped_cells(shape) & empty).up(1) | tops,
    ]
}

/// The empty cells of the open slanted lines of four that hold at least two of `discs`.
#[inline(always)]
fn half_made_lines<S: Shape, L: Lanes>(shape: &S, discs: L, empty: L) -> L {
    let [_, slanted @ ..] = shape.steps();
    let mut cells = discs;
    for step in slanted {
        let (both, either) = (discs & discs.down(step), discs | discs.down(step));
        let two = both | both.down(2 * step) | (either & either.down(2 * step));
        cells = cells | shape.line_cells(shape.line_starts(discs | empty, step) & two, step);
    }
    cells & empty
}

/// One move, as the rows of weights that it picks.
#[derive(Clone, Copy)]
pub(super) struct Input<S: Shape> {
    shape: S,
    pub(super) planes: [S::Word; PLANES],
    context: [u8; CONTEXT_ROWS],
    head: u8,
}

impl<S: Shape> Input<S> {
    /// `empty` and `target` are those of the node that the move is made in.
    #[inline(always)]
    pub(super) fn new(
        shape: &S,
        planes: [S::Word; PLANES],
        candidate: &Candidate<S::Word>,
        empty: i32,
        target: i32,
    ) -> Self {
        let left = candidate.node.discs().empty_cells(shape);
        let attacking = (target > 0) == candidate.same_side;
        let role = (left & 1) * 2 + i32::from(attacking);
        let head = role * 2 + i32::from(candidate.same_side);
        let goal = target.max(1 - target);
        let moves_in_hand = (win_score(left) - goal).clamp(0, 15);
        let off_centre =
            seen_column(shape, u32::from(candidate.column)).abs_diff(COLUMNS / 2) as i32;
        let context = [
            head * 16 + moves_in_hand,
            role * 32 + goal.min(18),
            head * 8 + candidate.node.moves.count().min(7) as i32,
            head * 16 + off_centre * 4 + ((empty - 1 - left) / 2).min(3),
        ];
        Self {
            shape: *shape,
            planes,
            context: context.map(|row| row as u8),
            head: head as u8,
        }
    }

    /// Calls `visit` with the rows that each column picks, one for each plane.
    ///
    /// Other boards borrow the weights of 7x6. A column is seen through a window of six rows,
    /// which follows its discs upwards two rows at a time so that parity is kept.
    #[inline(always)]
    fn each_column(&self, mut visit: impl FnMut([usize; PLANES])) {
        let shape = &self.shape;
        let mask = (2 << shape.rows()) - 1;
        let mut planes = self.planes;
        for column in 0..shape.columns() {
            let (mut lift, mut drop) = (ROWS_SEEN.saturating_sub(shape.rows()), 0);
            if shape.rows() > ROWS_SEEN {
                lift = shape.rows() % 2;
                let height = planes[1].limb(0).trailing_zeros() + lift;
                drop = (height & !1).min(shape.rows() + lift - ROWS_SEEN);
            }
            let first = seen_column(shape, column) * PLANES * SPACING;
            let mut rows = [0; PLANES];
            for plane in 0..PLANES {
                let pattern = (planes[plane].limb(0) & mask) << lift >> drop;
                rows[plane] = first + plane * SPACING + pattern as usize % PATTERNS;
                planes[plane] = planes[plane].down(shape.stride());
            }
            visit(rows);
        }
    }

    #[inline(always)]
    fn context_row(&self, index: usize) -> usize {
        (PLANES * COLUMNS + index) * SPACING + usize::from(self.context[index]) % PATTERNS
    }

    #[inline(always)]
    pub(super) fn head_row(&self) -> usize {
        FIRST_HEAD + usize::from(self.head) % HEADS
    }
}

impl Input<Standard> {
    /// Every row that feeds the hidden layer.
    #[inline(always)]
    pub(super) fn rows(&self) -> [usize; PLANES * COLUMNS + CONTEXT_ROWS] {
        let mut rows = [0; PLANES * COLUMNS + CONTEXT_ROWS];
        let mut filled = 0;
        self.each_column(
            #[inline(always)]
            |picked| {
                rows[filled..][..PLANES].copy_from_slice(&picked);
                filled += PLANES;
            },
        );
        for index in 0..CONTEXT_ROWS {
            rows[PLANES * COLUMNS + index] = self.context_row(index);
        }
        rows
    }
}

/// The column of 7x6 that lies as far from the nearer edge, or else the middle one.
#[inline(always)]
fn seen_column(shape: &impl Shape, column: u32) -> usize {
    let (left, right) = (column as usize, (shape.columns() - 1 - column) as usize);
    if left <= right {
        left.min(COLUMNS / 2)
    } else {
        COLUMNS - 1 - right.min(COLUMNS / 2)
    }
}

impl Network {
    pub(super) fn is_head(row: usize) -> bool {
        row >= FIRST_HEAD
    }

    #[inline(always)]
    pub(super) fn priority<S: Shape>(&self, input: &Input<S>) -> i32 {
        let mut hidden = [0_i16; HIDDEN];
        // A column's rows are summed in bytes, which halves the work and seldom saturates.
        input.each_column(
            #[inline(always)]
            |rows| {
                let mut sum = [0_i8; HIDDEN];
                for row in rows {
                    add(&mut sum, &self.0[row]);
                }
                widen(&mut hidden, &sum);
            },
        );
        for index in 0..CONTEXT_ROWS {
            widen(&mut hidden, &self.0[input.context_row(index)]);
        }
        let head = &self.0[input.head_row()];
        let mut priority = 0;
        for unit in 0..HIDDEN {
            priority += i32::from(hidden[unit].max(0)) * i32::from(head[unit]);
        }
        priority
    }
}

#[inline(always)]
fn add(sum: &mut [i8; HIDDEN], row: &[i8; HIDDEN]) {
    for unit in 0..HIDDEN {
        sum[unit] = sum[unit].saturating_add(row[unit]);
    }
}

#[inline(always)]
fn widen(hidden: &mut [i16; HIDDEN], row: &[i8; HIDDEN]) {
    for unit in 0..HIDDEN {
        hidden[unit] += i16::from(row[unit]);
    }
}
