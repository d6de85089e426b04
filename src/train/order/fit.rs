//! Gradient descent on the move-order network: among a node's moves, favour the cheapest proof.

use arrayvec::ArrayVec;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::samples::Choice;
use crate::games::connect4::shape::{Shape, Standard};
use crate::games::connect4::solver::order::{FIRST_HEAD, HIDDEN, Order, ROWS};
use crate::learn::layers::float_dot;
use crate::platform::cpu::Cpu;
use crate::train::adam::{Adam, Tuning};
use crate::train::float::*;

const BATCH: usize = 256;
const LEARNING_RATE: f32 = 0.003;
/// Integer steps to one unit of weight, for the hidden layer and for the heads.
const HIDDEN_SCALE: f32 = 110.0;
const HEAD_SCALE: f32 = 48.0;
const TUNING: Tuning = Tuning {
    damping: 1.0,
    decay: 0.03,
    limit: 127.0 / HEAD_SCALE,
};

type Student = [[f32; HIDDEN]; ROWS];

pub(super) fn fit<C: Cpu>(cpu: C, choices: &mut [&Choice], epochs: usize) -> Box<Order> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut adam = Adam::<Student>::new(bytemuck::zeroed_box(), TUNING);
    for (row, weights) in adam.parameters.iter_mut().enumerate() {
        randomise(
            weights,
            if row >= FIRST_HEAD { 0.5 } else { 0.02 },
            &mut rng,
        );
    }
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
                        learn(&mut adam, choice, rng.random());
                    }
                    adam.step(rate);
                },
            );
        }
    }
    let mut order: Box<Order> = bytemuck::zeroed_box();
    for (row, weights) in adam.parameters.iter().enumerate() {
        order.0[row] = round_to_bytes(
            weights,
            if row >= FIRST_HEAD {
                HEAD_SCALE
            } else {
                HIDDEN_SCALE
            },
        );
    }
    order
}

/// Adds the gradient of the cross-entropy between the network's softmax and the wanted shares.
#[inline(always)]
fn learn(adam: &mut Adam<Student>, choice: &Choice, mirrored: bool) {
    let (weights, gradient) = (&*adam.parameters, &mut *adam.gradient);
    let (mut passes, mut shares) = (ArrayVec::<_, 7>::new(), ArrayVec::<_, 7>::new());
    for &(mut input, wanted) in &choice.moves {
        if mirrored {
            input.planes = input.planes.map(|plane| Standard.mirror(plane));
        }
        let (rows, head) = (input.rows(), input.head_row());
        let hidden = rectified_sum([0.0; HIDDEN], weights, &rows);
        shares.push(float_dot(&hidden, &weights[head]));
        passes.push((rows, head, hidden, wanted));
    }
    softmax(&mut shares);
    for ((rows, head, hidden, wanted), share) in passes.iter().zip(shares) {
        let error = (share - wanted) * choice.weight;
        if error.abs() > 0.003 {
            add_scaled(&mut gradient[*head], error, hidden);
            let errors = weights[*head].map(|weight| weight * error);
            blame_rows(gradient, rows, where_active(errors, hidden));
        }
    }
}
