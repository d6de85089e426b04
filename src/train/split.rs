//! Trains the judge of split boards on its own searches, which start from the lines of drills.

use std::sync::mpsc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::adam::{Adam, Tuning};
use super::drill::Kind;
use super::float::*;
use crate::games::connect4::shape::Custom;
use crate::games::connect4::solver::Solver;
use crate::games::connect4::solver::node::Node;
use crate::games::connect4::solver::split::facts::Task;
use crate::games::connect4::solver::split::judge::{
    ALL_ROWS, FIRST_HEAD, HIDDEN, Judge, SCALE, last_rows, rows,
};
use crate::games::connect4::solver::split::part::Part;
use crate::learn::layers::{chance, float_dot};
use crate::learn::weights;
use crate::platform::bits::Word;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::platform::memory::Bucket;

const WIDTHS: std::ops::RangeInclusive<u32> = 12..=16;
const SAMPLES_A_ROUND: usize = 100_000;
/// A round learns from its own samples, and from twice as many out of so many rounds.
const ROUNDS_KEPT: usize = 30;
const STAKE: u64 = 100_000;
const NODES_A_POSITION: u64 = 20_000;
/// Searches of fewer nodes are so many that they are kept only in proportion.
const TELLING: u64 = 12;
const BUCKETS: usize = 1 << 16;
const BATCH: usize = 256;
const RATE: f32 = 0.002;
const TUNING: Tuning = Tuning {
    damping: 0.1,
    decay: 0.01,
    limit: 127.0 / SCALE as f32,
};

type Student = [[f32; HIDDEN]; ALL_ROWS];
/// Whether the responder did that task in that part.
type Sample = (Part, Task, bool);

/// Returns the weights as the bytes of their file. `progress` is told each round and its loss.
pub(super) fn train(
    start: Option<&Judge>,
    rounds: usize,
    progress: impl Fn(usize, f32),
) -> Vec<u8> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(rounds as u64);
    let mut adam = student(start, rng);
    let mut kept: Vec<Sample> = Vec::new();
    for round in 0..rounds {
        let mut fresh = gather(&rounded(&adam.parameters), SAMPLES_A_ROUND, rng);
        fresh.shuffle(rng);
        let rate = RATE * (1.0 - round as f32 / rounds as f32);
        progress(round + 1, fit(&mut adam, &fresh, rate / 4.0));
        kept.drain(..kept.len().saturating_sub(ROUNDS_KEPT * SAMPLES_A_ROUND));
        kept.extend(fresh);
        let draw = |_| kept[rng.random_range(0..kept.len())];
        fit(
            &mut adam,
            &Vec::from_iter((0..2 * SAMPLES_A_ROUND).map(draw)),
            rate,
        );
    }
    weights::encode(&*rounded(&adam.parameters))
}

fn student(start: Option<&Judge>, rng: &mut Xoshiro256PlusPlus) -> Adam<Student> {
    let mut adam = Adam::<Student>::new(bytemuck::zeroed_box(), TUNING);
    for (row, weights) in adam.parameters.iter_mut().enumerate() {
        match start {
            Some(judge) => *weights = restored(&judge.0[row], SCALE as f32),
            None => randomise(weights, if row < FIRST_HEAD { 0.05 } else { 0.3 }, rng),
        }
    }
    adam
}

fn rounded(student: &Student) -> Box<Judge> {
    let mut judge: Box<Judge> = bytemuck::zeroed_box();
    for (bytes, weights) in judge.0.iter_mut().zip(student) {
        *bytes = round_to_bytes(weights, SCALE as f32);
    }
    judge
}

/// At least `count` samples.
fn gather(judge: &Judge, count: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<Sample> {
    let table = Vec::from_iter(std::iter::repeat_with(Bucket::default).take(BUCKETS));
    let (mut samples, (told, heard)) = (Vec::new(), mpsc::channel());
    let pupil =
        |part: &Part, task, succeeds, nodes| _ = told.send(((*part, task, succeeds), nodes));
    let shapes = WIDTHS.filter_map(|columns| Custom::<u128>::new(columns, 4, 4));
    for (shape, table) in shapes.zip(table.chunks(BUCKETS / WIDTHS.count())).cycle() {
        let solver = Solver::new(shape, table).0;
        let Some(mut splitter) = solver.splitter.filter(|_| samples.len() < count) else {
            break;
        };
        splitter.judge = judge;
        splitter.pupil = Some(&pupil);
        for exercise in solver.drill(Kind::OfTheBoard, 1, rng).iter().flatten() {
            // A proof tries to split after good and bad moves, most often after the second player's.
            let Ok(node) = Node::new(&shape, exercise.discs) else {
                continue;
            };
            let is_second = exercise.discs.empty_cells(&shape) % 2 == 1;
            for cell in node
                .moves
                .ones()
                .sample(rng, 1 + 3 * usize::from(is_second))
            {
                let (discs, mut nodes) = (exercise.discs.after(cell), 0..NODES_A_POSITION);
                let must_win = rng.random_ratio(7, 8);
                splitter.refutes(&shape, discs, (must_win, STAKE), &mut || {
                    nodes.next().is_none()
                });
                let telling = heard
                    .try_iter()
                    .filter(|&(_, nodes)| rng.random_range(0..TELLING) <= nodes);
                samples.extend(telling.map(|(sample, _)| sample));
            }
        }
    }
    samples
}

/// Goes through `samples` once, and returns their mean cross-entropy.
fn fit(adam: &mut Adam<Student>, samples: &[Sample], rate: f32) -> f32 {
    match Simd::detect() {
        Some(cpu) => fit_on(cpu, adam, samples, rate),
        None => fit_on(Portable, adam, samples, rate),
    }
}

fn fit_on(cpu: impl Cpu, adam: &mut Adam<Student>, samples: &[Sample], rate: f32) -> f32 {
    let (mut loss, mut chosen) = (0.0, Vec::new());
    for batch in samples.chunks(BATCH) {
        cpu.run(
            #[inline(always)]
            || {
                for (part, task, succeeds) in batch {
                    chosen.clear();
                    let [bias, head] = last_rows(part, *task);
                    chosen.push(bias as u16);
                    rows(part, task.lines, |row| chosen.push(row as u16));
                    let (weights, gradient) = (&*adam.parameters, &mut *adam.gradient);
                    let hidden = rectified_sum([0.0; HIDDEN], weights, &chosen);
                    let error = chance(float_dot(&hidden, &weights[head])) - f32::from(*succeeds);
                    loss -= (1.0 - error.abs()).max(1e-6).ln();
                    add_scaled(&mut gradient[head], error, &hidden);
                    let errors = weights[head].map(|weight| weight * error);
                    blame_rows(gradient, &chosen, where_active(errors, &hidden));
                }
                adam.step(rate);
            },
        );
    }
    loss / samples.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::solver::split::judge::BUILT_IN;

    #[test]
    fn a_fitted_judge_and_the_built_in_one_tell_more_than_the_share_of_successes() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1 << 40);
        let mut samples = gather(&BUILT_IN, 80_000, rng);
        samples.shuffle(rng);
        let (unseen, seen) = samples.split_at(20_000);
        let mut fitted = student(None, rng);
        for _ in 0..3 {
            fit(&mut fitted, seen, RATE);
        }
        let share = unseen.iter().filter(|sample| sample.2).count() as f32 / unseen.len() as f32;
        let blind = -share * share.ln() - (1.0 - share) * (1.0 - share).ln();
        for mut adam in [fitted, student(Some(&BUILT_IN), rng)] {
            let loss = fit(&mut adam, unseen, 0.0);
            assert!(loss < 0.8 * blind, "{loss} against {blind}");
        }
    }
}
