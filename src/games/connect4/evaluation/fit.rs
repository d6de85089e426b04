//! Fits the evaluation from nothing: each round plays games with the weights so far, and then
//! trains on the positions of all rounds.

use std::sync::Arc;

use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::super::position::Connect4;
use super::super::shape::{Custom, Shape, Standard};
use super::network::{Block, CELL_ROWS, HIDDEN, Network, add_scaled};
use super::samples::{Sample, Sampler, expected_points};
use crate::platform::memory::HashMemory;

/// Columns, rows and run of the boards that the general network learns from, in equal shares.
const GENERAL_BOARDS: [[u32; 3]; 10] = [
    [8, 7, 4],
    [9, 7, 4],
    [8, 7, 4],
    [9, 7, 4],
    [8, 8, 4],
    [9, 6, 4],
    [7, 7, 4],
    [11, 10, 4],
    [9, 6, 5],
    [11, 9, 5],
];

/// The standard network also sees every cell, so it has more to learn.
const STANDARD_BLOCKS: usize = 4;

const EPOCHS: usize = 12;
const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.006;
const WEIGHT_DECAY: f32 = 0.01;

pub(crate) struct Fitting {
    standard: bool,
    network: Network,
    samples: Vec<Sample>,
    memory: HashMemory,
    rng: StdRng,
}

/// Mean squared errors in expected points, on a round's new positions.
pub(crate) struct Round {
    pub(crate) positions: usize,
    /// Of the weights that had never seen them.
    pub(crate) error_before: f32,
    pub(crate) error_after: f32,
}

impl Fitting {
    /// For the network of the standard board, or else the one for all other boards.
    pub(crate) fn new(standard: bool, seed: u64, memory: HashMemory) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut network = Network::zeroed(if standard { STANDARD_BLOCKS } else { 1 });
        for block in &mut network.blocks {
            for weight in block.rows[..CELL_ROWS].as_flattened_mut() {
                *weight = rng.random_range(-0.1..0.1);
            }
        }
        Self {
            standard,
            network,
            samples: Vec::new(),
            memory,
            rng,
        }
    }

    /// The weights file.
    pub(crate) fn weights(&self) -> Vec<u8> {
        self.network.encode()
    }

    pub(crate) fn round(&mut self, positions: usize) -> Round {
        let old = self.samples.len();
        if self.standard {
            self.sample(Standard, positions);
        } else {
            for [columns, rows, run] in GENERAL_BOARDS {
                let share = positions.div_ceil(GENERAL_BOARDS.len());
                if let Some(shape) = Custom::<u64>::new(columns, rows, run) {
                    self.sample(shape, share);
                } else if let Some(shape) = Custom::<u128>::new(columns, rows, run) {
                    self.sample(shape, share);
                }
            }
        }
        let fresh = self.samples[old..].to_vec();
        let error_before = self.error(&fresh);
        self.train();
        Round {
            positions: self.samples.len(),
            error_before,
            error_after: self.error(&fresh),
        }
    }

    fn sample<S: Shape>(&mut self, shape: S, count: usize) {
        self.memory.clear();
        let network = Arc::new(self.network.clone());
        let mut sampler = Sampler {
            rules: Connect4 { shape, network },
            memory: self.memory.buckets(),
            rng: &mut self.rng,
            samples: &mut self.samples,
        };
        sampler.add(count);
    }

    fn error(&self, samples: &[Sample]) -> f32 {
        let miss =
            |sample: &Sample| expected_points(self.network.logit(&sample.features)) - sample.target;
        samples
            .iter()
            .map(|sample| miss(sample).powi(2))
            .sum::<f32>()
            / samples.len().max(1) as f32
    }

    /// AdamW on the cross-entropy, with a rate that falls to nothing.
    fn train(&mut self) {
        let [mut mean, mut square, mut gradient] =
            [self.network.blocks.len(); 3].map(Network::zeroed);
        let steps = (EPOCHS * self.samples.len().div_ceil(BATCH)) as f32;
        let mut step = 0;
        for _ in 0..EPOCHS {
            self.samples.shuffle(&mut self.rng);
            for batch in self.samples.chunks(BATCH) {
                gradient.weights_mut().fill(0.0);
                for &(mut sample) in batch {
                    if self.standard && self.rng.random() {
                        sample.features.planes =
                            sample.features.planes.map(|cells| Standard.mirror(cells));
                    }
                    add_gradient(&self.network, &sample, &mut gradient);
                }
                step += 1;
                let rate = LEARNING_RATE * (1.0 - step as f32 / steps);
                let unbias = (1.0 - 0.999f32.powi(step)).sqrt() / (1.0 - 0.9f32.powi(step));
                let moments = mean.weights_mut().iter_mut().zip(square.weights_mut());
                let weights = self.network.weights_mut().iter_mut();
                for ((weight, slope), (mean, square)) in
                    weights.zip(&*gradient.weights_mut()).zip(moments)
                {
                    // The tiny terms keep the moments of idle weights out of the slow subnormals.
                    *mean = 0.9 * *mean + 0.1 * slope + 1e-30;
                    *square = 0.999 * *square + 0.001 * slope * slope + 1e-12;
                    let change = unbias * *mean / square.sqrt() + WEIGHT_DECAY * *weight;
                    *weight = if (*weight - rate * change).abs() < 1e-12 {
                        0.0
                    } else {
                        *weight - rate * change
                    };
                }
            }
        }
    }
}

fn add_gradient(network: &Network, sample: &Sample, gradient: &mut Network) {
    let features = &sample.features;
    let (mut hidden, mut logit) = ([[0.0; HIDDEN]; STANDARD_BLOCKS], 0.0);
    for (block, hidden) in network.blocks.iter().zip(&mut hidden) {
        *hidden = block.hidden(features);
        logit += block.output(features, hidden);
    }
    let miss = expected_points(logit) - sample.target;
    let output_row = Block::output_row(features);
    for ((block, hidden), slopes) in network.blocks.iter().zip(hidden).zip(&mut gradient.blocks) {
        add_scaled(&mut slopes.rows[output_row], &hidden, miss);
        let mut blame = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            blame[unit] = if hidden[unit] > 0.0 {
                miss * block.rows[output_row][unit]
            } else {
                0.0
            };
        }
        Block::each_input(features, |row, input| {
            add_scaled(&mut slopes.rows[row], &blame, input)
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_predicts_positions_that_it_has_not_seen() {
        let mut fitting = Fitting::new(true, 1, HashMemory::new(4).unwrap());
        let untrained = fitting.round(3000).error_before;
        let trained = fitting.round(500).error_before;
        assert!(trained < 0.8 * untrained, "{trained} against {untrained}");
    }
}
