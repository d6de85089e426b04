//! One hidden layer from features to the odds of winning, and the format of its weights.
//!
//! A weights file is `PLYEVAL` and a version byte, then rows of [`HIDDEN`] little-endian 16-bit
//! integers in units of 1/4096, block after block. Rows that it leaves off the end are zero.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::super::shape::Shape;
use super::features::{COUNTS, Features, PLANES, is_standard};
use crate::platform::bits::Word;

pub(super) const HIDDEN: usize = 32;
pub(super) type Row = [f32; HIDDEN];

/// The rows: for each side to move the output weights, then the hidden biases, the weights of
/// each count, and those of each cell of each plane.
const OUTPUT_ROWS: usize = 0;
const BIAS_ROWS: usize = 2;
const COUNT_ROWS: usize = 4;
pub(super) const CELL_ROWS: usize = COUNT_ROWS + COUNTS;
const ROWS: usize = CELL_ROWS + PLANES * 64;

/// Keeps the counts near the size of the other inputs, which are 0 or 1.
const COUNT_SCALE: f32 = 0.25;

const HEADER: &[u8] = b"PLYEVAL\x01";
const UNIT: f32 = 1.0 / 4096.0;

/// As many hidden units as vector registers hold at once, with all their weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub(super) rows: [Row; ROWS],
}

#[derive(Clone)]
pub(crate) struct Network {
    pub(super) blocks: Vec<Block>,
}

impl Network {
    pub(super) fn zeroed(blocks: usize) -> Self {
        Self {
            blocks: vec![Block::zeroed(); blocks],
        }
    }

    pub(super) fn weights_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.blocks)
    }

    pub(crate) fn built_in(shape: &impl Shape) -> Arc<Self> {
        let bytes: &[u8] = match is_standard(shape) {
            true => include_bytes!("standard.weights"),
            false => include_bytes!("general.weights"),
        };
        Arc::new(Self::decode(bytes).unwrap_or_else(|| Self::zeroed(0)))
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (pairs, _) = bytes.strip_prefix(HEADER)?.as_chunks();
        let mut network = Self::zeroed(pairs.len().div_ceil(ROWS * HIDDEN));
        for (weight, &pair) in network.weights_mut().iter_mut().zip(pairs) {
            *weight = f32::from(i16::from_le_bytes(pair)) * UNIT;
        }
        Some(network)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let rows: &[Row] = bytemuck::cast_slice(&self.blocks);
        let used = rows
            .iter()
            .rposition(|row| *row != [0.0; HIDDEN])
            .map_or(0, |last| last + 1);
        let weights = rows[..used].as_flattened().iter();
        let bytes = weights.flat_map(|weight| ((weight / UNIT).round() as i16).to_le_bytes());
        HEADER.iter().copied().chain(bytes).collect()
    }

    /// The log of the odds that the side to move wins, with a draw as half a win.
    #[inline(always)]
    pub(super) fn logit(&self, features: &Features) -> f32 {
        let mut logit = 0.0;
        for block in &self.blocks {
            logit += block.output(features, &block.hidden(features));
        }
        logit
    }
}

impl Block {
    /// Calls `visit` with the row and the value of every input to the hidden layer.
    #[inline(always)]
    pub(super) fn each_input(features: &Features, mut visit: impl FnMut(usize, f32)) {
        visit(BIAS_ROWS + usize::from(features.leader_moves), 1.0);
        for (index, &count) in features.counts.iter().enumerate() {
            visit(COUNT_ROWS + index, f32::from(count) * COUNT_SCALE);
        }
        for (plane, cells) in features.planes.iter().enumerate() {
            for cell in cells.ones() {
                visit(CELL_ROWS + 64 * plane + cell as usize % 64, 1.0);
            }
        }
    }

    #[inline(always)]
    pub(super) fn output_row(features: &Features) -> usize {
        OUTPUT_ROWS + usize::from(features.leader_moves)
    }

    #[inline(always)]
    pub(super) fn hidden(&self, features: &Features) -> Row {
        let mut hidden = [0.0; HIDDEN];
        Self::each_input(
            features,
            #[inline(always)]
            |row, input| add_scaled(&mut hidden, &self.rows[row], input),
        );
        for unit in &mut hidden {
            *unit = if *unit > 0.0 { *unit } else { 0.0 };
        }
        hidden
    }

    /// The sums are in a fixed order, so every processor gives the same bits.
    #[inline(always)]
    pub(super) fn output(&self, features: &Features, hidden: &Row) -> f32 {
        let weights = &self.rows[Self::output_row(features)];
        let mut sums = [0.0; 8];
        for unit in 0..HIDDEN {
            sums[unit % 8] += hidden[unit] * weights[unit];
        }
        sums.iter().sum()
    }
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    for unit in 0..HIDDEN {
        sum[unit] += row[unit] * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_weights_are_of_this_version_and_layout() {
        let (standard, general): (&[u8], &[u8]) = (
            include_bytes!("standard.weights"),
            include_bytes!("general.weights"),
        );
        assert_eq!(general.len(), HEADER.len() + 2 * HIDDEN * CELL_ROWS);
        for bytes in [standard, general] {
            assert_eq!(Network::decode(bytes).unwrap().encode(), bytes);
        }
    }
}
