//! Trains the checkers network from nothing. Each round takes samples from the exact tables and from
//! games with the weights so far, and then learns from the recent rounds.

mod fallible;
mod hunts;
mod student;
mod tables;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use hunts::Teacher;
use student::{Desk, Sample, Student};

use crate::games::checkers::Checkers;
use crate::games::checkers::network::Network;
use crate::games::checkers::tables::TableError;
use crate::learn::weights::{self, Weights};
use crate::platform::bits::{U256, Word};
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::train::adam::{Adam, Tuning};

/// What a round takes from one size of board, in hundreds of samples.
struct Share {
    size: u32,
    tables: usize,
    /// From games against fallible opponents.
    hopes: usize,
    /// From games against the best defence.
    forced: usize,
}

const fn share(size: u32, tables: usize, hopes: usize, forced: usize) -> Share {
    Share {
        size,
        tables,
        hopes,
        forced,
    }
}

const COURSE: [Share; 10] = [
    share(4, 5, 5, 0),
    share(5, 150, 40, 0),
    share(6, 0, 70, 80),
    share(7, 0, 15, 20),
    share(8, 0, 55, 55),
    share(9, 0, 8, 8),
    share(10, 0, 45, 35),
    share(11, 0, 4, 4),
    share(13, 0, 4, 3),
    share(16, 0, 3, 2),
];
/// A novice learns sooner on small boards, so each row beyond five waits this many rounds.
const ROUNDS_A_ROW: u32 = 4;
const RECENT_SAMPLES: usize = 1_000_000;
const BATCH: usize = 512;
const BATCHES_A_ROUND: u32 = 160;
const RATE: f32 = 0.0025;
const TUNING: Tuning = Tuning {
    decay: 0.01,
    limit: Student::LIMIT,
    ..Tuning::FREE
};
const ROUNDS_A_REPORT: u32 = 50;

/// The file of a network trained for so many `rounds`, with the 5x5 tables in `folder`.
pub(crate) fn train(
    folder: &Path,
    rounds: u32,
    news: &dyn Fn(&str),
) -> Result<Vec<u8>, TableError> {
    let solved = [tables::teacher(4, folder)?, tables::teacher(5, folder)?];
    let rng = &mut SmallRng::seed_from_u64(1);
    let mut adam = Adam::new(Student::untrained(rng), TUNING);
    let (mut recent, mut tallies) = (VecDeque::new(), [Tally::default(); COURSE.len()]);
    for round in 1..=rounds {
        let (network, mut samples) = (Arc::from(adam.parameters.round()), Vec::new());
        for (share, tally) in COURSE.iter().zip(&mut tallies) {
            if let Some(rules) = solved.iter().find(|rules| rules.size == share.size) {
                samples.extend(tables::samples(rules, 100 * share.tables, rng)?);
            }
            let teach = match share.size * share.size {
                _ if share.size > 5 + round / ROUNDS_A_ROW => continue,
                ..=u64::BITS => teach::<u64>,
                squares if squares <= u128::BITS => teach::<u128>,
                _ => teach::<U256>,
            };
            teach(&network, share, tally, &mut samples, rng);
        }
        recent.extend(samples);
        recent.drain(..recent.len().saturating_sub(RECENT_SAMPLES));
        let rate = RATE * (1.0 - (round - 1) as f32 / rounds as f32);
        learn(&mut adam, &recent, BATCHES_A_ROUND, rate, rng);
        if round % ROUNDS_A_REPORT == 0 {
            let unseen = tables::accuracy(&solved[1], adam.parameters.round().into(), rng)?;
            let won = COURSE.iter().zip(&mut tallies);
            let won =
                won.map(|(share, tally)| format!("{}: {:.0}%", share.size, tally.take_share_won()));
            news(&format!(
                "Round {round}: {unseen:.1}% of 5x5 verdicts right; games won by size, {}",
                won.collect::<Vec<_>>().join(", ")
            ));
        }
    }
    Ok(weights::encode(&*adam.parameters.round()))
}

/// The games of one size.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// The samples of each kind that are due. A long game is paid for over several rounds.
    hopes_due: isize,
    forced_due: isize,
    games: u32,
    wins: u32,
}

impl Tally {
    fn take_share_won(&mut self) -> f32 {
        let [wins, games] = [&mut self.wins, &mut self.games].map(std::mem::take);
        100.0 * wins as f32 / games.max(1) as f32
    }
}

fn teach<W: Word>(
    network: &Arc<Network>,
    share: &Share,
    tally: &mut Tally,
    samples: &mut Vec<Sample>,
    rng: &mut SmallRng,
) {
    let mut rules = Checkers::<W>::new(share.size);
    rules.network = Weights::InTraining(network.clone());
    let mut teacher = Teacher {
        rules: &rules,
        sums: Default::default(),
        rng,
        samples,
    };
    tally.hopes_due += 100 * share.hopes as isize;
    tally.forced_due += 100 * share.forced as isize;
    let mut positions = Vec::new();
    while tally.hopes_due > 0 {
        let (game, is_won) = teacher.teach_hope();
        tally.hopes_due -= game.len() as isize;
        (tally.games, tally.wins) = (tally.games + 1, tally.wins + u32::from(is_won));
        positions.extend(game);
    }
    for _ in 0..positions.len() {
        let before = teacher.samples.len();
        if tally.forced_due > 0 {
            teacher.teach_forced(&positions);
        }
        tally.forced_due -= (teacher.samples.len() - before) as isize;
    }
}

fn learn(
    adam: &mut Adam<Student>,
    samples: &VecDeque<Sample>,
    batches: u32,
    rate: f32,
    rng: &mut SmallRng,
) {
    let desk = &mut Desk::new();
    for _ in 0..batches {
        let draw = |_| samples[rng.random_range(0..samples.len())];
        let batch: Vec<Sample> = (0..BATCH).map(draw).collect();
        match Simd::detect() {
            Some(cpu) => learn_batch(cpu, adam, desk, &batch, rate),
            None => learn_batch(Portable, adam, desk, &batch, rate),
        }
    }
}

fn learn_batch(
    cpu: impl Cpu,
    adam: &mut Adam<Student>,
    desk: &mut Desk,
    batch: &[Sample],
    rate: f32,
) {
    cpu.run(
        #[inline(always)]
        || {
            for sample in batch {
                adam.parameters.learn(&mut adam.gradient, desk, sample);
            }
            adam.step(rate);
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_the_tables_and_survives_rounding() {
        let rng = &mut SmallRng::seed_from_u64(1);
        let rules = tables::teacher(4, Path::new("")).unwrap();
        let samples = tables::samples(&rules, 50_000, rng).unwrap().into();
        let mut adam = Adam::new(Student::untrained(rng), TUNING);
        let errors = [0, 400].map(|batches| {
            learn(&mut adam, &samples, batches, RATE, rng);
            100.0 - tables::accuracy(&rules, adam.parameters.round().into(), rng).unwrap()
        });
        assert!(
            errors[1] < errors[0] / 3.0 && errors[1] < 12.0,
            "{errors:?}"
        );
    }

    #[test]
    fn its_games_are_won_by_the_built_in_network_and_not_by_a_novice() {
        let rng = &mut SmallRng::seed_from_u64(1);
        let networks = [
            Student::untrained(rng).round(),
            Box::new(*Checkers::<u64>::new(6).network),
        ];
        let [novice, expert] = networks.map(|network| {
            let (mut tally, mut samples) = (Tally::default(), Vec::new());
            teach::<u64>(
                &network.into(),
                &share(6, 0, 100, 20),
                &mut tally,
                &mut samples,
                rng,
            );
            assert!(samples.len() >= 12_000);
            tally.take_share_won()
        });
        assert!(novice < 15.0 && expert > 30.0, "{novice} {expert}");
    }
}
