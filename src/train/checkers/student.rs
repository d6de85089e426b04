//! The network in floating point: what one sample teaches it, and its rounding to integers.

use std::array::from_fn;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, must_cast, zeroed_box};
use rand::Rng;

use crate::games::checkers::board::Position;
use crate::games::checkers::network::{
    Armies, HIDDEN, MOST_PIECES, Network, OUTPUTS, Piece, ROWS, UNITS,
};
use crate::learn::layers::chance;
use crate::platform::bits::Word;
use crate::rules::Side;
use crate::train::float::*;

/// Rows are finer than bytes, as the moves of a position often differ by little.
const ROW_SCALE: f32 = 512.0;
const WEIGHT_SCALE: f32 = 1024.0;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    armies: Armies,
    size: u8,
    mover: Side,
    /// The chance that each output should give, where the sample knows it.
    targets: [Option<f32>; OUTPUTS],
}

impl Sample {
    pub(super) fn new<W: Word>(
        size: u32,
        position: &Position<W>,
        targets: [Option<f32>; OUTPUTS],
    ) -> Self {
        Self {
            armies: position.armies(),
            size: size as u8,
            mover: position.side,
            targets,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Student {
    rows: [[f32; UNITS]; ROWS],
    hidden: FloatDense<{ 2 * UNITS }, HIDDEN>,
    last: FloatDense<HIDDEN, OUTPUTS>,
    padding: [f32; 16 - OUTPUTS],
}

/// The rows that one piece picks.
type Picked = ArrayVec<u16, { 2 * MOST_PIECES + 3 }>;

/// Room for each piece's rows and units, between the two passes over a sample.
pub(super) type Desk = Vec<(Picked, [f32; UNITS])>;

impl Student {
    /// No weight may grow beyond this, which keeps the integers from overflowing.
    pub(super) const LIMIT: f32 = 4.0;

    pub(super) fn untrained(rng: &mut impl Rng) -> Box<Self> {
        let mut student: Box<Self> = zeroed_box();
        randomise(student.rows.as_flattened_mut(), 0.05, rng);
        randomise(student.hidden.weights.as_flattened_mut(), 0.15, rng);
        randomise(student.last.weights.as_flattened_mut(), 0.2, rng);
        student.last.biases = [-1.0; OUTPUTS];
        student
    }

    /// Back-propagates the cross-entropy of one sample.
    #[inline(always)]
    pub(super) fn learn(&self, gradient: &mut Self, desk: &mut Desk, sample: &Sample) {
        let (size, mover) = (u32::from(sample.size), sample.mover as usize);
        let mut pieces = ArrayVec::<(usize, Piece), { 2 * MOST_PIECES }>::new();
        for (side, &squares) in sample.armies.iter().enumerate() {
            Piece::each(size, side, squares, |it| pieces.push((side ^ mover, it)));
        }
        desk.resize(2 * MOST_PIECES, (Picked::new(), [0.0; UNITS]));
        let mut totals = [[0.0; UNITS]; 2];
        for ((owner, piece), (rows, units)) in pieces.iter().zip(&mut *desk) {
            rows.clear();
            rows.extend(piece.own_rows(size));
            for (_, seen) in &pieces {
                rows.push(piece.row_for(seen));
            }
            *units = rectified_sum([0.0; UNITS], &self.rows, rows);
            add_scaled(&mut totals[*owner], 1.0, units);
        }
        let totals: [f32; 2 * UNITS] = must_cast(totals);
        let hidden = rectified(self.hidden.apply(&totals));
        let log_odds = self.last.apply(&hidden);

        let error = |at: usize| sample.targets[at].map_or(0.0, |it| chance(log_odds[at]) - it);
        let (mut hidden_errors, mut total_errors) = ([0.0; HIDDEN], [0.0; 2 * UNITS]);
        let errors = from_fn(error);
        (self.last).backward(&mut gradient.last, &hidden, errors, &mut hidden_errors);
        (self.hidden).backward(
            &mut gradient.hidden,
            &totals,
            hidden_errors,
            &mut total_errors,
        );
        let total_errors: [[f32; UNITS]; 2] = must_cast(total_errors);
        for ((owner, _), (rows, units)) in pieces.iter().zip(&*desk) {
            let errors = where_active(total_errors[*owner], units);
            blame_rows(&mut gradient.rows, rows, errors);
        }
    }

    pub(super) fn round(&self) -> Box<Network> {
        let (mut network, scale) = (zeroed_box::<Network>(), ROW_SCALE * WEIGHT_SCALE);
        for (rounded, exact) in network.rows.iter_mut().zip(&self.rows) {
            *rounded = round_to_words(exact, ROW_SCALE);
        }
        network.hidden = self.hidden.round(|_| ROW_SCALE, scale);
        network.last = from_fn(|output| self.last.weights.map(|row| row[output] / scale));
        network.last_biases[..OUTPUTS].copy_from_slice(&self.last.biases);
        network
    }
}
