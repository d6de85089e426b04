//! Gradient descent on the move-order network: among a node's moves, favour the cheapest proof.

use arrayvec::ArrayVec;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::samples::Choice;
use crate::games::connect4::shape::MAX_SIDE;
use crate::games::connect4::solver::order::{FIRST_HEAD, HIDDEN, Order, ROWS, mirrored};
use crate::learn::layers::float_dot;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::train::adam::{Adam, Tuning};
use crate::train::float::*;

const BATCH: usize = 512;
/// Integer steps to one unit of weight, for the hidden layer and for the heads.
const HIDDEN_SCALE: f32 = 110.0;
const HEAD_SCALE: f32 = 48.0;
const TUNING: Tuning = Tuning {
    damping: 1.0,
    decay: 0.03,
    limit: 127.0 / HEAD_SCALE,
};

pub(super) type Student = [[f32; HIDDEN]; ROWS];

pub(super) fn untrained() -> Box<Student> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut student: Box<Student> = bytemuck::zeroed_box();
    for (row, weights) in student.iter_mut().enumerate() {
        let spread = if row >= FIRST_HEAD { 0.5 } else { 0.02 };
        randomise(weights, spread, &mut rng);
    }
    student
}

/// The student that rounds to `order`.
pub(super) fn student_of(order: &Order) -> Box<Student> {
    let mut student: Box<Student> = bytemuck::zeroed_box();
    for (row, weights) in student.iter_mut().enumerate() {
        *weights = restored(&order.0[row], scale(row));
    }
    student
}

fn scale(row: usize) -> f32 {
    if row >= FIRST_HEAD {
        HEAD_SCALE
    } else {
        HIDDEN_SCALE
    }
}

pub(super) fn round(student: &Student) -> Box<Order> {
    let mut order: Box<Order> = bytemuck::zeroed_box();
    for (row, weights) in student.iter().enumerate() {
        order.0[row] = round_to_bytes(weights, scale(row));
    }
    order
}

/// Goes through `choices` `epochs` times, at a rate that falls from `rate` to nothing.
pub(super) fn fit(
    student: Box<Student>,
    choices: &mut [&Choice],
    epochs: usize,
    rate: f32,
) -> Box<Student> {
    match Simd::detect() {
        Some(cpu) => fit_on(cpu, student, choices, epochs, rate),
        None => fit_on(Portable, student, choices, epochs, rate),
    }
}

fn fit_on(
    cpu: impl Cpu,
    student: Box<Student>,
    choices: &mut [&Choice],
    epochs: usize,
    rate: f32,
) -> Box<Student> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(choices.len() as u64);
    let mut adam = Adam::new(student, TUNING);
    let steps = epochs * choices.len().div_ceil(BATCH);
    let (mut remaining, mut rows) = (steps, Vec::new());
    for _ in 0..epochs {
        choices.shuffle(&mut rng);
        for batch in choices.chunks(BATCH) {
            let rate = rate * remaining as f32 / steps as f32;
            remaining -= 1;
            cpu.run(
                #[inline(always)]
                || {
                    for choice in batch {
                        learn(&mut adam, choice, rng.random(), &mut rows);
                    }
                    adam.step(rate);
                },
            );
        }
    }
    adam.parameters
}

/// Adds the gradient of the cross-entropy between the network's softmax and the wanted shares.
#[inline(always)]
fn learn(adam: &mut Adam<Student>, choice: &Choice, is_mirrored: bool, mirror: &mut Vec<u16>) {
    let (weights, gradient) = (&*adam.parameters, &mut *adam.gradient);
    let mut passes = ArrayVec::<_, { MAX_SIDE as usize }>::new();
    let mut shares = ArrayVec::<_, { MAX_SIDE as usize }>::new();
    mirror.clear();
    for (rows, _, _) in choice.moves() {
        mirror.extend(
            rows.iter()
                .map(|&row| if is_mirrored { mirrored(row) } else { row }),
        );
    }
    let each = mirror.chunks(mirror.len() / choice.shares.len());
    for (rows, (_, head, wanted)) in each.zip(choice.moves()) {
        let hidden = rectified_sum([0.0; HIDDEN], weights, rows);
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
