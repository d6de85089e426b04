//! Gradient descent on the move-order network: among a node's moves, favour the cheapest proof.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::samples::Choice;
use crate::games::connect4::shape::{Shape, Standard};
use crate::games::connect4::solver::network::{HIDDEN, Input, Network, ROWS};
use crate::platform::cpu::Cpu;

const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.003;
const WEIGHT_DECAY: f32 = 0.03;
/// Integer steps to one unit of weight, for the hidden layer and for the heads.
const HIDDEN_SCALE: f32 = 110.0;
const HEAD_SCALE: f32 = 48.0;

type Row = [f32; HIDDEN];

struct Trainer {
    weights: Vec<Row>,
    gradients: Vec<Row>,
    /// The running mean of each squared gradient, which scales its steps.
    squares: Vec<Row>,
    touched: Vec<bool>,
}

pub(super) fn fit<C: Cpu>(cpu: C, choices: &mut [&Choice], epochs: usize) -> Box<Network> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut trainer = Trainer::new(&mut rng);
    let steps = epochs * choices.len().div_ceil(BATCH);
    let mut remaining = steps;
    for _ in 0..epochs {
        choices.shuffle(&mut rng);
        for batch in choices.chunks(BATCH) {
            let rate = LEARNING_RATE * remaining as f32 / steps as f32;
            remaining -= 1;
            cpu.run(
                #[inline(always)]
                || {
                    for choice in batch {
                        trainer.learn(choice, rng.random());
                    }
                    trainer.step(rate);
                },
            );
        }
    }
    trainer.quantise()
}

impl Trainer {
    fn new(rng: &mut Xoshiro256PlusPlus) -> Self {
        let spread = |row| {
            if Network::is_head(row) {
                -0.5..0.5
            } else {
                -0.02..0.025
            }
        };
        Self {
            weights: (0..ROWS)
                .map(|row| std::array::from_fn(|_| rng.random_range(spread(row))))
                .collect(),
            gradients: vec![[0.0; HIDDEN]; ROWS],
            squares: vec![[0.0; HIDDEN]; ROWS],
            touched: vec![false; ROWS],
        }
    }

    /// Adds the gradient of the cross-entropy between the network's softmax and the wanted shares.
    #[inline(always)]
    fn learn(&mut self, choice: &Choice, mirrored: bool) {
        let mut passes = arrayvec::ArrayVec::<_, 7>::new();
        let mut total = 0.0;
        for &(mut input, share) in &choice.moves {
            if mirrored {
                for plane in &mut input.planes {
                    *plane = Standard.mirror(*plane);
                }
            }
            let (hidden, output) = self.forward(&input);
            let odds = output.clamp(-40.0, 40.0).exp();
            total += odds;
            passes.push((input, hidden, odds, share));
        }
        for (input, hidden, odds, share) in &passes {
            let error = (odds / total - share) * choice.weight;
            if error.abs() > 0.003 {
                self.backward(input, hidden, error);
            }
        }
    }

    #[inline(always)]
    fn forward(&self, input: &Input<Standard>) -> (Row, f32) {
        let mut hidden = [0.0; HIDDEN];
        for row in input.rows() {
            add(&mut hidden, &self.weights[row], 1.0);
        }
        let head = &self.weights[input.head_row()];
        let mut partial = [0.0; 8];
        for unit in 0..HIDDEN {
            hidden[unit] = hidden[unit].max(0.0);
            partial[unit % 8] += hidden[unit] * head[unit];
        }
        (hidden, partial.iter().sum())
    }

    #[inline(always)]
    fn backward(&mut self, input: &Input<Standard>, hidden: &Row, error: f32) {
        let head = input.head_row();
        let mut slopes = self.weights[head];
        for unit in 0..HIDDEN {
            slopes[unit] *= if hidden[unit] > 0.0 { error } else { 0.0 };
        }
        add(&mut self.gradients[head], hidden, error);
        self.touched[head] = true;
        for row in input.rows() {
            add(&mut self.gradients[row], &slopes, 1.0);
            self.touched[row] = true;
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        for row in 0..ROWS {
            if !std::mem::take(&mut self.touched[row]) {
                continue;
            }
            let gradients = std::mem::take(&mut self.gradients[row]);
            let (weights, squares) = (&mut self.weights[row], &mut self.squares[row]);
            for unit in 0..HIDDEN {
                squares[unit] += 0.005 * (gradients[unit] * gradients[unit] - squares[unit]);
                weights[unit] -= rate
                    * (gradients[unit] / (squares[unit] + 1.0).sqrt()
                        + WEIGHT_DECAY * weights[unit]);
            }
        }
    }

    fn quantise(&self) -> Box<Network> {
        let mut network: Box<Network> = bytemuck::zeroed_box();
        for (row, weights) in self.weights.iter().enumerate() {
            let scale = if Network::is_head(row) {
                HEAD_SCALE
            } else {
                HIDDEN_SCALE
            };
            network.0[row] = weights.map(|weight| (weight * scale).round() as i8);
        }
        network
    }
}

#[inline(always)]
fn add(sum: &mut Row, row: &Row, factor: f32) {
    for unit in 0..HIDDEN {
        sum[unit] += factor * row[unit];
    }
}
