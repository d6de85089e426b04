//! The small network that orders moves at every node of a proof. It never decides a value.
//!
//! It sees the position after a move as a few bitboards. Every column of each picks one row of
//! weights, the rows are summed into a hidden layer, and a head turns that into a priority. All
//! of it is integer arithmetic, so every processor searches the same tree.

use bytemuck::{Pod, Zeroable};

use super::children::Children;
use super::node::{Candidate, win_score};
use super::pairing::Pairing;
use crate::games::connect4::shape::{MAX_SIDE, Shape};
use crate::learn::layers::{add_row, rectified_dot};
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::bits::{Bits, Word};
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;

pub(crate) const HIDDEN: usize = 32;
pub(super) const PLANES: usize = 6;
const COLUMNS: usize = 7;
const ROWS_SEEN: u32 = 6;
const PATTERNS: usize = 2 << ROWS_SEEN;
/// Rows from one plane's weights to the next. With a power of two, the same pattern in every
/// plane would fall into one set of the cache.
const SPACING: usize = PATTERNS + 6;
const HEADS: usize = 8;
const CONTEXT_ROWS: usize = 5;
pub(crate) const FIRST_HEAD: usize = (PLANES * COLUMNS + CONTEXT_ROWS) * SPACING;
pub(crate) const ROWS: usize = FIRST_HEAD + HEADS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Order(pub(crate) [[i8; HIDDEN]; ROWS]);

impl Model for Order {
    const NAME: &str = "connect4 order 2";
}

/// Made by `plyline-train order`.
pub(crate) static BUILT_IN: BuiltIn<Order> = built_in!("games/connect4/solver/order.weights");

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
pub(crate) struct Input<W> {
    pub(crate) planes: [W; PLANES],
    context: [i32; CONTEXT_ROWS],
    head: i32,
}

impl<W: Word> Input<W> {
    /// `empty` and `target` are those of the node that the move is made in.
    #[inline(always)]
    pub(super) fn new(
        shape: &impl Shape<Word = W>,
        planes: [W; PLANES],
        candidate: &Candidate<W>,
        outlook: u32,
        empty: i32,
        target: i32,
    ) -> Self {
        let left = candidate.node.discs().empty_cells(shape);
        let attacking = (target > 0) == candidate.same_side;
        let role = (left & 1) * 2 + i32::from(attacking);
        let head = role * 2 + i32::from(candidate.same_side);
        let goal = target.max(1 - target);
        let moves_in_hand = (win_score(left) - goal).clamp(0, 15);
        let column = u32::from(candidate.cell) / shape.stride();
        let off_centre = 3 - column.min(shape.columns() - 1 - column).min(3) as i32;
        let context = [
            head * 16 + moves_in_hand,
            role * 32 + goal.min(18),
            head * 8 + candidate.node.moves.count().min(7) as i32,
            head * 16 + off_centre * 4 + ((empty - 1 - left) / 2).min(3),
            head * 16 + outlook as i32,
        ];
        Self {
            planes,
            context,
            head,
        }
    }

    #[inline(always)]
    fn context_row(&self, index: usize) -> usize {
        (PLANES * COLUMNS + index) * SPACING + self.context[index] as usize % PATTERNS
    }

    #[inline(always)]
    pub(crate) fn head_row(&self) -> usize {
        FIRST_HEAD + self.head as usize % HEADS
    }
}

/// Where one column's pattern lies in a plane.
#[derive(Clone, Copy, Default)]
struct Window {
    /// The half-word of the plane that it starts in.
    half: u8,
    /// Turning the word from there to the right by this, and masking, gives the pattern in bytes.
    turn: u8,
    mask: u16,
    /// The one of the order's seven columns whose weights it uses.
    seen_as: u8,
}

/// How the order sees each column.
///
/// The middle columns of a wide board share their weights. A column is seen through a window of six
/// rows, which follows its discs upwards two rows at a time so that parity is kept.
#[derive(Clone, Copy)]
pub(crate) struct View([Window; MAX_SIDE as usize]);

impl View {
    pub(crate) fn new<S: Shape>(shape: &S) -> Self {
        Self(std::array::from_fn(|column| {
            Window::new(shape, (column as u32).min(shape.columns() - 1), 0)
        }))
    }

    /// Moves the windows of a tall board up to the discs of a node.
    #[inline(always)]
    pub(super) fn follow<S: Shape>(&mut self, shape: &S, mut occupied: S::Word) {
        if shape.rows() > ROWS_SEEN {
            for (column, window) in (0..shape.columns()).zip(&mut self.0) {
                let Window { turn, mask, .. } =
                    Window::new(shape, column, occupied.limb(0).trailing_ones());
                (window.turn, window.mask) = (turn, mask);
                occupied = occupied.down(shape.stride());
            }
        }
    }

    /// Of a column's window, only what the compiler cannot know is read from memory.
    #[inline(always)]
    fn window<S: Shape>(&self, shape: &S, column: u32) -> Window {
        let (stored, known) = (self.0[column as usize], Window::new(shape, column, 0));
        match shape.rows() {
            _ if S::IS_STANDARD => known,
            ..=ROWS_SEEN => Window {
                seen_as: stored.seen_as,
                ..known
            },
            _ => Window {
                half: known.half,
                ..stored
            },
        }
    }
}

impl Window {
    #[inline(always)]
    fn new<S: Shape>(shape: &S, column: u32, height: u32) -> Self {
        let (mut lift, mut drop) = (ROWS_SEEN.saturating_sub(shape.rows()), 0);
        if shape.rows() > ROWS_SEEN {
            lift = shape.rows() % 2;
            drop = ((height + lift) & !1).min(shape.rows() + lift - ROWS_SEEN);
        }
        let start = column * shape.stride();
        let half = if S::Word::LIMBS == 1 { 0 } else { start / 32 };
        let cells = ((2 << shape.rows()) - 1) << lift >> drop;
        Self {
            half: half as u8,
            turn: (start - 32 * half + drop).wrapping_sub(lift + HIDDEN.ilog2()) as u8,
            mask: (cells % PATTERNS * HIDDEN) as u16,
            seen_as: seen_column(shape, column) as u8,
        }
    }

    /// The bytes from the plane's first row of weights to the row that it picks.
    #[inline(always)]
    fn offset(self, word: u64) -> usize {
        (word.rotate_right(self.turn.into()) as usize & usize::from(self.mask))
            & ((PATTERNS - 1) * HIDDEN)
    }
}

#[cfg(feature = "train")]
impl<W: Word> Input<W> {
    /// Every row that feeds the hidden layer.
    pub(crate) fn rows(&self, shape: &impl Shape, view: &View) -> Vec<u16> {
        let mut rows = Vec::from_iter((0..CONTEXT_ROWS).map(|row| self.context_row(row) as u16));
        for window in &view.0[..shape.columns() as usize] {
            let first = usize::from(window.seen_as) * PLANES;
            for (index, &plane) in (first..).zip(&self.planes) {
                let word = (plane >> (32 * u32::from(window.half))).limb(0);
                rows.push((index * SPACING + window.offset(word) / HIDDEN) as u16);
            }
        }
        rows
    }
}

/// The row that the mirror image picks in place of `row`.
#[cfg(feature = "train")]
#[inline(always)]
pub(crate) fn mirrored(row: u16) -> u16 {
    const COLUMN_ROWS: u16 = (PLANES * SPACING) as u16;
    let column = (COLUMNS as u16 - 1).checked_sub(row / COLUMN_ROWS);
    column.map_or(row, |column| column * COLUMN_ROWS + row % COLUMN_ROWS)
}

/// The one of seven columns that lies as far from the nearer edge, or else the middle one.
#[inline(always)]
fn seen_column(shape: &impl Shape, column: u32) -> usize {
    let (left, right) = (column as usize, (shape.columns() - 1 - column) as usize);
    if left <= right {
        left.min(COLUMNS / 2)
    } else {
        COLUMNS - 1 - right.min(COLUMNS / 2)
    }
}

impl Order {
    #[inline(always)]
    pub(crate) fn priority<S: Shape>(
        &self,
        cpu: impl Cpu,
        shape: &S,
        view: &View,
        input: &Input<S::Word>,
    ) -> i32 {
        // The word at each half of the planes, so that every column lies wholly in one of them.
        let (mut words, mut planes) = ([[0; PLANES]; 16], input.planes);
        for words in &mut words[..2 * S::Word::LIMBS] {
            for (word, plane) in words.iter_mut().zip(&mut planes) {
                (*word, *plane) = (plane.limb(0), plane.down(32));
            }
        }
        let mut hidden = [0; HIDDEN];
        // With the columns spelled out, the compiler can work out where each of them lies.
        macro_rules! add_columns {
            ($($column:literal)+) => {$(
                if ($column + 1) * shape.stride() <= S::Word::BITS && $column < shape.columns() {
                    self.add_column::<S>(cpu, &mut hidden, view.window(shape, $column), &words);
                }
            )+};
        }
        if S::FIXED_ROWS {
            add_columns!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
        } else {
            for &window in &view.0[..shape.columns() as usize] {
                self.add_column::<S>(cpu, &mut hidden, window, &words);
            }
        }
        for index in 0..CONTEXT_ROWS {
            add_row(cpu, &mut hidden, &self.0[input.context_row(index)]);
        }
        rectified_dot(cpu, hidden, &self.0[input.head_row()])
    }

    #[inline(always)]
    fn add_column<S: Shape>(
        &self,
        cpu: impl Cpu,
        hidden: &mut [i16; HIDDEN],
        window: Window,
        words: &[[u64; PLANES]; 16],
    ) {
        let half = match S::Word::LIMBS {
            1 => 0,
            limbs => usize::from(window.half) % (2 * limbs).next_power_of_two(),
        };
        let first = usize::from(window.seen_as).min(COLUMNS - 1) * PLANES * SPACING;
        let weights = self.0[first..][..PLANES * SPACING].as_flattened();
        // A column's rows are summed in bytes, which halves the work and seldom saturates.
        let mut sum = [0_i8; HIDDEN];
        for (plane, &word) in words[half].iter().enumerate() {
            let row = &weights[plane * SPACING * HIDDEN + window.offset(word)..][..HIDDEN];
            for unit in 0..HIDDEN {
                sum[unit] = sum[unit].saturating_add(row[unit]);
            }
        }
        add_row(cpu, hidden, &sum);
    }
}
