//! The neural network that judges every board.
//!
//! Each piece looks around: its place and its offset to each other piece pick rows of weights, and
//! the rows are summed. The positive parts are added up for each side, and two small layers turn
//! those totals into an [`Outlook`]. No weight belongs to one square, so all sizes share them.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::outlook::Outlook;
use crate::learn::layers::{Dense, float_dot};
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::rules::Side;

pub(crate) const UNITS: usize = 64;
pub(crate) const HIDDEN: usize = 32;
/// In the order of an [`Outlook`]'s fields.
pub(crate) const OUTPUTS: usize = 4;
/// Of one side.
pub(crate) const MOST_PIECES: usize = 16;

/// Longer offsets count as this long.
const REACH: usize = 7;
const SPAN: usize = 2 * REACH + 1;
/// The distances that are told apart: to a side edge, to either end, and to home on one size.
const FROM_EDGE: usize = 4;
const FROM_END: usize = 10;
const FROM_HOME: usize = 5;
/// The largest size of each class but the last.
const SIZE_CLASSES: [u32; 5] = [4, 5, 6, 8, 11];

const PAIR_ROWS: usize = 2 * SPAN * SPAN;
pub(crate) const ROWS: usize =
    PAIR_ROWS + FROM_EDGE * (2 * FROM_END + FROM_HOME * (SIZE_CLASSES.len() + 1));

/// What a row and being an enemy add to a piece's code. A column adds 1.
const ROW_CODE: i32 = 32;
const ENEMY_CODE: i32 = ROW_CODE * ROW_CODE;
const LONGEST_OFFSET: usize = MOST_PIECES - 1;
const CODES: usize = 2 * ENEMY_CODE as usize;

/// The row of weights for each difference of codes, counted from the lowest.
static PAIR_ROW: [u16; CODES] = {
    const fn clipped(offset: usize) -> usize {
        match offset.saturating_sub(LONGEST_OFFSET - REACH) {
            SPAN.. => SPAN - 1,
            near => near,
        }
    }
    let (mut rows, mut code, across) = ([0; CODES], 0, ROW_CODE as usize);
    while code < CODES {
        let (owner, row, column) = (
            code / across / across,
            code / across % across,
            code % across,
        );
        rows[code] = ((owner * SPAN + clipped(row)) * SPAN + clipped(column)) as u16;
        code += 1;
    }
    rows
};

/// The squares of H's pieces and of C's, on a board of any size.
pub(crate) type Armies = [[u64; 4]; 2];

/// A piece faces its own way forward, with the nearer edge on one hand. So there are four views.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    /// Where it is in each view.
    codes: [i16; 4],
    view: u8,
    square: u8,
    /// From its home row.
    advance: u8,
    from_edge: u8,
}

impl Piece {
    /// Calls `visit` with a piece of `side`'s on each of `squares`.
    #[inline(always)]
    pub(crate) fn each(size: u32, side: usize, squares: [u64; 4], mut visit: impl FnMut(Self)) {
        for (limb, squares) in (0..).zip(squares) {
            for bit in squares.ones() {
                visit(Self::new(size, side, 64 * limb + bit));
            }
        }
    }

    #[inline(always)]
    fn new(size: u32, side: usize, square: u32) -> Self {
        let (row, column, last) = (square / size, square % size, size - 1);
        let (down, right) = (row as i32 * ROW_CODE, column as i32);
        let for_h = down + side as i32 * ENEMY_CODE;
        let for_c = -down + (1 - side as i32) * ENEMY_CODE;
        let codes = [for_h + right, for_h - right, for_c + right, for_c - right];
        Self {
            codes: codes.map(|code| code as i16),
            view: 2 * side as u8 + u8::from(2 * column > last),
            square: square as u8,
            advance: [row, last - row][side] as u8,
            from_edge: column.min(last - column) as u8,
        }
    }

    /// The row that `seen` picks for this piece, which also sees itself.
    #[inline(always)]
    pub(crate) fn row_for(&self, seen: &Self) -> u16 {
        let view = usize::from(self.view) % 4;
        let offset = i32::from(seen.codes[view] - self.codes[view]);
        PAIR_ROW[(offset + LONGEST_OFFSET as i32 * (ROW_CODE + 1)) as usize % CODES]
    }

    /// The rows that its place picks.
    #[inline(always)]
    pub(crate) fn own_rows(&self, size: u32) -> [u16; 3] {
        let (advance, edge) = (usize::from(self.advance), usize::from(self.from_edge));
        let class = SIZE_CLASSES.iter().filter(|&&most| size > most).count();
        let kinds = [
            advance.min(FROM_END - 1),
            FROM_END + (size as usize - 1 - advance).min(FROM_END - 1),
            2 * FROM_END + FROM_HOME * class + advance.min(FROM_HOME - 1),
        ];
        kinds.map(|kind| (PAIR_ROWS + FROM_EDGE * kind + edge.min(FROM_EDGE - 1)) as u16)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    pub(crate) rows: [[i16; UNITS]; ROWS],
    /// Reads the mover's totals and then the other side's.
    pub(crate) hidden: Dense<UNITS, HIDDEN>,
    pub(crate) last: [[f32; HIDDEN]; OUTPUTS],
    /// One for each output, and zeros to fill the cache line.
    pub(crate) last_biases: [f32; 16],
}

impl Model for Network {
    const NAME: &str = "checkers network of pieces";
}

/// Made by `plyline-train checkers`.
pub(super) static BUILT_IN: BuiltIn<Network> = built_in!("games/checkers/network.weights");

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sum([i16; UNITS]);

/// Each piece's sum in the position that was judged last. The next one seldom differs much.
#[derive(Default)]
pub(crate) struct Sums {
    armies: Armies,
    pieces: [ArrayVec<Piece, MOST_PIECES>; 2],
    sums: [ArrayVec<Sum, MOST_PIECES>; 2],
}

type Pieces = ArrayVec<Piece, { 2 * MOST_PIECES }>;

impl Sums {
    /// Lists the pieces of `armies`, with those that have no sum yet last. Returns the pieces that
    /// have gone, and those that have come.
    #[inline(always)]
    fn relist(&mut self, size: u32, armies: &Armies) -> [Pieces; 2] {
        let (mut gone, mut come) = (Pieces::new(), Pieces::new());
        for (side, now) in armies.iter().enumerate() {
            let (pieces, sums) = (&mut self.pieces[side], &mut self.sums[side]);
            for index in (0..pieces.len()).rev() {
                let square = usize::from(pieces[index].square);
                if now[square / 64] >> (square % 64) & 1 == 0 {
                    gone.push(pieces.swap_remove(index));
                    sums.swap_remove(index);
                }
            }
            let fresh = std::array::from_fn(|limb| now[limb] & !self.armies[side][limb]);
            Piece::each(size, side, fresh, |piece| {
                pieces.push(piece);
                come.push(piece);
            });
        }
        self.armies = *armies;
        [gone, come]
    }
}

impl Network {
    /// `sums` must come from this network and this size.
    #[inline(always)]
    pub(super) fn outlook(
        &self,
        cpu: impl Cpu,
        sums: &mut Sums,
        (size, armies, mover): (u32, &Armies, Side),
    ) -> Outlook {
        let [gone, come] = sums.relist(size, armies);
        let mut totals = [[0; UNITS]; 2];
        for side in 0..2 {
            let mut total = [0_i16; UNITS];
            for (index, piece) in sums.pieces[side].iter().enumerate() {
                let sum = match sums.sums[side].get_mut(index) {
                    Some(kept) => {
                        *kept = self.corrected(*kept, piece, &gone, &come);
                        *kept
                    }
                    None => {
                        let sum = self.fresh(size, piece, &sums.pieces);
                        sums.sums[side].push(sum);
                        sum
                    }
                };
                for (total, sum) in total.iter_mut().zip(&sum.0) {
                    *total = total.saturating_add(*sum.max(&0));
                }
            }
            totals[side ^ mover as usize] = total;
        }
        let totals: &[i16; 2 * UNITS] = bytemuck::must_cast_ref(&totals);
        let mut hidden = [0.0; HIDDEN];
        for (unit, sum) in hidden.iter_mut().zip(self.hidden.apply(cpu, totals)) {
            *unit = sum.max(0) as f32;
        }
        let mut outputs = [0.0; OUTPUTS];
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = self.last_biases[index] + float_dot(&hidden, &self.last[index]);
        }
        Outlook::from(outputs)
    }

    #[inline(always)]
    fn corrected(&self, mut sum: Sum, piece: &Piece, gone: &[Piece], come: &[Piece]) -> Sum {
        for seen in gone {
            self.combine(&mut sum, piece.row_for(seen), i16::wrapping_sub);
        }
        for seen in come {
            self.combine(&mut sum, piece.row_for(seen), i16::wrapping_add);
        }
        sum
    }

    #[inline(always)]
    fn fresh(&self, size: u32, piece: &Piece, all: &[ArrayVec<Piece, MOST_PIECES>; 2]) -> Sum {
        let mut sum = Sum([0; UNITS]);
        for row in piece.own_rows(size) {
            self.combine(&mut sum, row, i16::wrapping_add);
        }
        for army in all {
            sum = self.corrected(sum, piece, &[], army);
        }
        sum
    }

    /// Sums wrap, so that taking a row away always undoes adding it.
    #[inline(always)]
    fn combine(&self, sum: &mut Sum, row: u16, operation: impl Fn(i16, i16) -> i16) {
        for (sum, &weight) in sum.0.iter_mut().zip(&self.rows[usize::from(row)]) {
            *sum = operation(*sum, weight);
        }
    }
}
