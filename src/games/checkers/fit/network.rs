//! Trains the 5x5 network in floating point, and rounds it to the form that the search uses.

use std::array::from_fn;
use std::path::Path;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::News;
use super::adam::Adam;
use super::samples::{self, Sample};
use crate::games::checkers::network::{
    LINES, NARROW, Network, PATTERNS, SIZE, Vector, WIDE, patterns,
};
use crate::games::checkers::outlook::{chance, dot};
use crate::games::checkers::tables::TableError;
use crate::platform::bits::Word;
use crate::platform::cpu::{Avx2, Cpu, Portable};
use crate::rules::{Outcome, Side};

const BATCH: usize = 1024;
/// Samples drawn and shuffled at a time. None is used twice.
const ROUND: usize = 1024 * BATCH;
const RATE: f32 = 0.008;
const SQUARES: usize = (SIZE * SIZE) as usize;

// Where each kind of parameter starts. Beside the patterns, the first layer has a vector for each
// piece on each square, which teaches rare patterns what common ones know, and one of biases.
// Both are folded into the patterns at the end.
const PIECE_VECTORS: usize = LINES * PATTERNS;
const BIAS_VECTOR: usize = PIECE_VECTORS + 2 * SQUARES;
const SECOND: usize = (BIAS_VECTOR + 1) * WIDE;
const SECOND_BIAS: usize = SECOND + WIDE * NARROW;
const LAST: usize = SECOND_BIAS + NARROW;
const LAST_BIAS: usize = LAST + 2 * NARROW;

/// The file of a network trained on `count` positions from the 5x5 tables in `folder`.
pub(crate) fn fit_network(folder: &Path, count: usize, news: News) -> Result<Vec<u8>, TableError> {
    let rules = samples::teacher(SIZE, folder)?;
    let rng = &mut SmallRng::seed_from_u64(1);
    let unseen = samples::from_tables(&rules, count.min(ROUND / 8), rng)?;
    let mut adam = untrained(rng);
    let mut network = round_off(&adam.parameters);
    for done in (0..count).step_by(ROUND) {
        let round = samples::from_tables(&rules, ROUND.min(count - done), rng)?;
        match Avx2::detect() {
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
    Ok(network.to_bytes())
}

fn untrained(rng: &mut SmallRng) -> Adam {
    let start = |index: usize| {
        if index < PIECE_VECTORS * WIDE {
            0.0
        } else {
            rng.random_range(-0.22..0.22)
        }
    };
    Adam::new((0..LAST_BIAS + 2).map(start).collect())
}

fn accuracy(network: &Network, samples: &[Sample]) -> f32 {
    let is_right = |(position, verdict): &&Sample| {
        let (outlook, outcome) = (network.outlook(position), verdict.outcome());
        (outlook.win > 0.0, outlook.loss > 0.0)
            == (outcome == Outcome::Win, outcome == Outcome::Loss)
    };
    samples.iter().filter(is_right).count() as f32 / samples.len() as f32
}

fn train(cpu: impl Cpu, adam: &mut Adam, round: &[Sample], mut done: usize, count: usize) {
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

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32], scale: f32, terms: &[f32]) {
    for (sum, term) in sums[..N].iter_mut().zip(&terms[..N]) {
        *sum += scale * term;
    }
}

/// Back-propagates the cross-entropy of one sample.
#[inline(always)]
fn add_gradient(parameters: &[f32], gradient: &mut [f32], (position, verdict): &Sample) {
    let mut vectors = arrayvec::ArrayVec::<usize, { LINES + 2 * SIZE as usize + 1 }>::new();
    vectors.push(BIAS_VECTOR);
    vectors.extend(
        patterns(position)
            .into_iter()
            .enumerate()
            .map(|(line, pattern)| line * PATTERNS + pattern),
    );
    for (owner, pieces) in [position.mover, position.other].into_iter().enumerate() {
        for square in pieces.ones() {
            let (row, column) = (square / SIZE, square % SIZE);
            let row = if position.side == Side::First {
                row
            } else {
                SIZE - 1 - row
            };
            vectors.push(PIECE_VECTORS + owner * SQUARES + (row * SIZE + column) as usize);
        }
    }

    let mut wide = [0.0; WIDE];
    for &vector in &vectors {
        add_scaled::<WIDE>(&mut wide, 1.0, &parameters[vector * WIDE..]);
    }
    // Most units are off, and skipping them saves most of the work.
    let on = (0..WIDE).fold(0u64, |on, unit| on | u64::from(wide[unit] > 0.0) << unit);
    let mut narrow: [f32; NARROW] = from_fn(|unit| parameters[SECOND_BIAS + unit]);
    for unit in on.ones().map(|unit| unit as usize) {
        add_scaled::<NARROW>(
            &mut narrow,
            wide[unit],
            &parameters[SECOND + unit * NARROW..],
        );
    }
    let narrow = narrow.map(|sum| sum.max(0.0));

    let mut narrow_error = [0.0; NARROW];
    for (head, target) in samples::targets(*verdict).into_iter().enumerate() {
        let last = LAST + head * NARROW;
        let error =
            chance(parameters[LAST_BIAS + head] + dot(&narrow, &parameters[last..])) - target;
        gradient[LAST_BIAS + head] += error;
        add_scaled::<NARROW>(&mut gradient[last..], error, &narrow);
        add_scaled::<NARROW>(&mut narrow_error, error, &parameters[last..]);
    }
    let narrow_error: [f32; NARROW] = from_fn(|unit| {
        if narrow[unit] > 0.0 {
            narrow_error[unit]
        } else {
            0.0
        }
    });
    add_scaled::<NARROW>(&mut gradient[SECOND_BIAS..], 1.0, &narrow_error);
    let mut wide_error = [0.0; WIDE];
    for unit in on.ones().map(|unit| unit as usize) {
        let second = SECOND + unit * NARROW;
        add_scaled::<NARROW>(&mut gradient[second..], wide[unit], &narrow_error);
        wide_error[unit] = dot(&narrow_error, &parameters[second..]);
    }
    for &vector in &vectors {
        add_scaled::<WIDE>(&mut gradient[vector * WIDE..], 1.0, &wide_error);
    }
}

/// The first layer's vector for a pattern on a line, with its share of the pieces and the bias.
fn folded(parameters: &[f32], line: usize, pattern: usize) -> [f32; WIDE] {
    let size = SIZE as usize;
    let mut sum = [0.0; WIDE];
    add_scaled::<WIDE>(
        &mut sum,
        1.0,
        &parameters[(line * PATTERNS + pattern) * WIDE..],
    );
    add_scaled::<WIDE>(
        &mut sum,
        1.0 / LINES as f32,
        &parameters[BIAS_VECTOR * WIDE..],
    );
    for place in 0..size {
        let square = if line < size {
            line * size + place
        } else {
            place * size + line - size
        };
        if let Some(owner) = (pattern / 3usize.pow(place as u32) % 3).checked_sub(1) {
            // Each square lies on two lines.
            add_scaled::<WIDE>(
                &mut sum,
                0.5,
                &parameters[(PIECE_VECTORS + owner * SQUARES + square) * WIDE..],
            );
        }
    }
    sum
}

/// Scales each wide unit to fill a byte, and the second layer to 14 bits, so that no sum can wrap.
fn round_off(parameters: &[f32]) -> Network {
    let first: Vec<[f32; WIDE]> = (0..LINES * PATTERNS)
        .map(|index| folded(parameters, index / PATTERNS, index % PATTERNS))
        .collect();
    let largest = |weights: &mut dyn Iterator<Item = f32>| {
        weights.fold(1e-6, |most, weight| weight.abs().max(most))
    };
    let scales: [f32; WIDE] =
        from_fn(|unit| 127.0 / largest(&mut first.iter().map(|vector| vector[unit])));
    let second: [[f32; WIDE]; NARROW] = from_fn(|narrow| {
        from_fn(|wide| parameters[SECOND + wide * NARROW + narrow] / scales[wide])
    });
    let scale = 16_000.0 / largest(&mut second.iter().flatten().copied());
    Network {
        first: first
            .iter()
            .map(|vector| Vector(from_fn(|unit| (vector[unit] * scales[unit]).round() as i8)))
            .collect(),
        second: second.map(|weights| weights.map(|weight| (weight * scale).round() as i16)),
        second_bias: from_fn(|unit| (parameters[SECOND_BIAS + unit] * scale).round() as i32),
        last: from_fn(|head| from_fn(|unit| parameters[LAST + head * NARROW + unit] / scale)),
        last_bias: from_fn(|head| parameters[LAST_BIAS + head]),
        vectors: Avx2::detect(),
    }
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
        let network = Network::read(&round_off(&adam.parameters).to_bytes()).unwrap();
        // Calling every position a draw would be right 65% of the time.
        assert!(
            accuracy(&network, unseen) > 0.9,
            "{}",
            accuracy(&network, unseen)
        );
    }
}
