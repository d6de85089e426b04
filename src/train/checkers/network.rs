//! Trains the 5x5 network in floating point, and rounds it to the form that the search uses.

use std::array::from_fn;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use rand::SeedableRng;
use rand::rngs::SmallRng;

use super::News;
use super::samples::{self, Sample};
use crate::games::checkers::network::{LINES, NARROW, Network, PATTERNS, SIZE, WIDE, patterns};
use crate::games::checkers::tables::TableError;
use crate::learn::layers::chance;
use crate::learn::weights;
use crate::platform::bits::Word;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::rules::{Outcome, Side};
use crate::train::adam::{Adam, Tuning};
use crate::train::float::{
    FloatDense, add_scaled, blame_rows, randomise, rectified, rectified_sum,
};

const BATCH: usize = 1024;
/// Samples drawn and shuffled at a time. None is used twice.
const ROUND: usize = 1024 * BATCH;
const RATE: f32 = 0.008;
const SQUARES: usize = (SIZE * SIZE) as usize;

// Beside the patterns, the first layer has a row for each piece on each square, which teaches rare
// patterns what common ones know, and one of biases. Both are folded into the patterns at the end.
const PIECE_ROWS: usize = LINES * PATTERNS;
const BIAS_ROW: usize = PIECE_ROWS + 2 * SQUARES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Student {
    first: [[f32; WIDE]; BIAS_ROW + 1],
    second: FloatDense<WIDE, NARROW>,
    last: FloatDense<NARROW, 2>,
}

/// The file of a network trained on `count` positions from the 5x5 tables in `folder`.
pub(crate) fn fit_network(folder: &Path, count: usize, news: News) -> Result<Vec<u8>, TableError> {
    let rules = samples::teacher(SIZE, folder)?;
    let rng = &mut SmallRng::seed_from_u64(1);
    let unseen = samples::from_tables(&rules, count.min(ROUND / 8), rng)?;
    let mut adam = untrained(rng);
    let mut network = round_off(&adam.parameters);
    for done in (0..count).step_by(ROUND) {
        let round = samples::from_tables(&rules, ROUND.min(count - done), rng)?;
        match Simd::detect() {
            Some(cpu) => train(cpu, &mut adam, &round, done, count),
            None => train(Portable, &mut adam, &round, done, count),
        }
        network = round_off(&adam.parameters);
        let right = 100.0 * accuracy(&network, &unseen);
        news(&format!(
            "{} positions: {right:.2}% of unseen verdicts right",
            done + round.len()
        ));
    }
    Ok(weights::encode(&*network))
}

fn untrained(rng: &mut SmallRng) -> Adam<Student> {
    let mut student: Box<Student> = bytemuck::zeroed_box();
    let numbers = bytemuck::cast_slice_mut(std::slice::from_mut(&mut *student));
    randomise(&mut numbers[PIECE_ROWS * WIDE..], 0.22, rng);
    Adam::new(student, Tuning::FREE)
}

fn accuracy(network: &Network, samples: &[Sample]) -> f32 {
    let is_right = |(position, verdict): &&Sample| {
        let (outlook, outcome) = (network.outlook(Portable, position), verdict.outcome());
        (outlook.win > 0.0, outlook.loss > 0.0)
            == (outcome == Outcome::Win, outcome == Outcome::Loss)
    };
    samples.iter().filter(is_right).count() as f32 / samples.len() as f32
}

fn train(cpu: impl Cpu, adam: &mut Adam<Student>, round: &[Sample], mut done: usize, count: usize) {
    cpu.run(
        #[inline(always)]
        || {
            for batch in round.chunks(BATCH) {
                for sample in batch {
                    add_gradient(&adam.parameters, &mut adam.gradient, sample);
                }
                done += batch.len();
                let warmed_up = (done as f32 / (100 * BATCH) as f32).min(1.0);
                adam.step(RATE * warmed_up * (1.0 - done as f32 / count as f32));
            }
        },
    );
}

/// Back-propagates the cross-entropy of one sample.
#[inline(always)]
fn add_gradient(student: &Student, gradient: &mut Student, (position, verdict): &Sample) {
    let mut rows = arrayvec::ArrayVec::<u16, { LINES + 2 * SIZE as usize + 1 }>::new();
    rows.push(BIAS_ROW as u16);
    for (line, pattern) in patterns(position).into_iter().enumerate() {
        rows.push((line * PATTERNS + pattern) as u16);
    }
    for (owner, pieces) in [position.mover, position.other].into_iter().enumerate() {
        for square in pieces.ones() {
            let (row, column) = (square / SIZE, square % SIZE);
            let row = if position.side == Side::First {
                row
            } else {
                SIZE - 1 - row
            };
            rows.push((PIECE_ROWS + owner * SQUARES) as u16 + (row * SIZE + column) as u16);
        }
    }
    let wide = rectified_sum([0.0; WIDE], &student.first, &rows);
    let narrow = rectified(student.second.apply(&wide));
    let (log_odds, targets) = (student.last.apply(&narrow), samples::targets(*verdict));
    let errors = from_fn(|head| chance(log_odds[head]) - targets[head]);
    let (mut narrow_errors, mut wide_errors) = ([0.0; NARROW], [0.0; WIDE]);
    student
        .last
        .backward(&mut gradient.last, &narrow, errors, &mut narrow_errors);
    student
        .second
        .backward(&mut gradient.second, &wide, narrow_errors, &mut wide_errors);
    blame_rows(&mut gradient.first, &rows, wide_errors);
}

/// The first layer's row for a pattern on a line, with its share of the pieces and the bias.
fn folded(student: &Student, line: usize, pattern: usize) -> [f32; WIDE] {
    let (size, mut sum) = (SIZE as usize, student.first[line * PATTERNS + pattern]);
    add_scaled(&mut sum, 1.0 / LINES as f32, &student.first[BIAS_ROW]);
    for place in 0..size {
        let square = if line < size {
            line * size + place
        } else {
            place * size + line - size
        };
        if let Some(owner) = (pattern / 3usize.pow(place as u32) % 3).checked_sub(1) {
            // Each square lies on two lines.
            add_scaled(
                &mut sum,
                0.5,
                &student.first[PIECE_ROWS + owner * SQUARES + square],
            );
        }
    }
    sum
}

/// Scales each wide unit to fill a byte, and the second layer to 14 bits, so that no sum can wrap.
fn round_off(student: &Student) -> Box<Network> {
    let first: Vec<[f32; WIDE]> = (0..LINES * PATTERNS)
        .map(|index| folded(student, index / PATTERNS, index % PATTERNS))
        .collect();
    let largest = |weights: &mut dyn Iterator<Item = f32>| {
        weights.fold(1e-6, |most, weight| weight.abs().max(most))
    };
    let scales: [f32; WIDE] =
        from_fn(|unit| 127.0 / largest(&mut first.iter().map(|row| row[unit])));
    let second = student.second.weights.iter().zip(scales);
    let scale =
        16_000.0 / largest(&mut second.flat_map(|(row, scale)| row.map(|weight| weight / scale)));
    let mut network: Box<Network> = bytemuck::zeroed_box();
    for (rounded, row) in network.first.iter_mut().zip(&first) {
        *rounded = from_fn(|unit| (row[unit] * scales[unit]).round() as i8);
    }
    network.second = student.second.round(|unit| scales[unit], scale);
    network.last = from_fn(|head| student.last.weights.map(|row| row[head] / scale));
    network.last_bias[..2].copy_from_slice(&student.last.biases);
    network
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;

    use super::*;
    use crate::games::checkers::tables::{Class, Tables, build, tests::positions};

    #[test]
    fn training_learns_an_ending_and_survives_rounding() {
        let (folder, rng) = (
            tempfile::tempdir().unwrap(),
            &mut SmallRng::seed_from_u64(1),
        );
        build(folder.path(), 5, 4, 1, &|_| {}).unwrap();
        let tables = Tables::open(5, Some(folder.path()));
        let all = Class::up_to(5, 4).flat_map(positions);
        let mut samples: Vec<Sample> = all
            .map(|position| (position, tables.probe(&position).unwrap()))
            .collect();
        samples.shuffle(rng);
        let (unseen, seen) = samples.split_at(5000);
        let mut adam = untrained(rng);
        for epoch in 0..4 {
            train(
                Portable,
                &mut adam,
                seen,
                epoch * seen.len(),
                4 * seen.len(),
            );
        }
        let network = round_off(&adam.parameters);
        // Calling every position a draw would be right 65% of the time.
        assert!(
            accuracy(&network, unseen) > 0.9,
            "{}",
            accuracy(&network, unseen)
        );
    }
}
