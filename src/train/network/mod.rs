//! Trains a network. Each round plays games, or else drills and proofs, with the weights
//! so far, and then learns from the recent rounds. Every finished round is kept in a folder.

mod course;
mod games;
mod proofs;
mod sample;
mod student;
mod teacher;

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::{fs, io};

use bytemuck::fill_zeroes;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub(crate) use course::Role;
use course::{BOARDS, Share, Subject};
use sample::{Sample, Size};
pub(crate) use student::Errors;
use student::{Desk, Student};
use teacher::Teacher;

use crate::games::connect4::network::{FORECASTER, GAME_HEADS, Network, PLAYER};
use crate::games::connect4::position::Connect4;
use crate::games::connect4::shape::{Custom, Shape, Standard};
use crate::learn::weights::{self, Weights};
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::platform::memory::Bucket;
use crate::platform::threads::Pool;
use crate::train::adam::{Adam, Tuning};

const BATCH: usize = 2048;
const TUNING: Tuning = Tuning {
    damping: 0.1,
    decay: 0.02,
    limit: Student::LIMIT,
};
const SEARCH_BUCKETS: usize = 1 << 12;
const SOLVER_BUCKETS: usize = 1 << 16;

pub(crate) struct Training {
    role: Role,
    folder: PathBuf,
    /// The rounds that are finished.
    rounds: u32,
    /// The rounds that the weights from which it started count for.
    head_start: u32,
    student: Box<Student>,
    /// The samples of the latest rounds, oldest first.
    recent: VecDeque<Vec<Sample>>,
}

impl Training {
    /// Goes on from the last round that was finished in `folder`, or else from `start`.
    pub(crate) fn open(role: Role, folder: &Path, start: Option<&Network>) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let mut training = Self {
            role,
            folder: folder.to_owned(),
            rounds: 0,
            head_start: start.map_or(0, |_| course::HEAD_START),
            student: start.map_or_else(
                || Student::untrained(&mut Xoshiro256PlusPlus::seed_from_u64(0)),
                Student::of,
            ),
            recent: VecDeque::new(),
        };
        while training.path(training.rounds + 1, "weights").exists() {
            training.rounds += 1;
        }
        if training.rounds > 0 {
            let file = fs::read(training.path(training.rounds, "weights"))?;
            let foreign =
                || io::Error::other("its rounds are of another network; use a new folder");
            training.student = weights::decode(&file).ok_or_else(foreign)?;
        }
        for round in course::oldest(training.rounds + 1)..=training.rounds {
            let file = fs::read(training.path(round, "samples"))?;
            training
                .recent
                .push_back(bytemuck::pod_collect_to_vec(&file));
        }
        Ok(training)
    }

    pub(crate) fn rounds(&self) -> u32 {
        self.rounds
    }

    /// The file of the weights so far.
    pub(crate) fn weights(&self) -> Vec<u8> {
        // What the role has no use for is left as zeros, which cost nothing to download.
        let mut network = self.student.round();
        let (of_games, of_proofs) = network.heads.split_at_mut(GAME_HEADS);
        match self.role {
            Role::Player => fill_zeroes(of_proofs),
            Role::Forecaster => {
                fill_zeroes(of_games);
                fill_zeroes(&mut network.rankers);
            }
        }
        weights::encode(&*network)
    }

    /// Makes about `samples`, and learns. Returns its errors on the new samples before it had.
    pub(crate) fn round(&mut self, samples: usize, threads: usize) -> io::Result<Errors> {
        let round = self.rounds + 1;
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64((self.head_start + round).into());
        let network = Weights::InTraining(self.student.round().into());
        let shares = course::shares(self.role, self.head_start + round, samples);
        let samples = make_samples(&network, shares, threads, rng);
        fs::write(self.path(round, "samples"), bytemuck::cast_slice(&samples))?;

        // A fresh optimiser makes a round the same whether or not the run was resumed before it.
        let mut adam = Adam::new(self.student.clone(), TUNING);
        let (count, rate) = (
            samples.len(),
            course::learning_rate(self.head_start + round),
        );
        let errors = learn(
            &mut Adam::new(self.student.clone(), TUNING),
            &[&samples],
            count / 8,
            0.0,
            rng,
        );
        self.recent.push_back(samples);
        self.recent
            .drain(..self.recent.len() - (round + 1 - course::oldest(round)) as usize);
        let recent: Vec<&[Sample]> = self.recent.iter().map(Vec::as_slice).collect();
        learn(&mut adam, &recent, course::REPEATS * count, rate, rng);
        self.student = adam.parameters;

        let unfinished = self.path(round, "part");
        fs::write(&unfinished, weights::encode(&*self.student))?;
        fs::rename(unfinished, self.path(round, "weights"))?;
        self.rounds = round;
        Ok(errors)
    }

    fn path(&self, round: u32, extension: &str) -> PathBuf {
        let role = match self.role {
            Role::Player => "player",
            Role::Forecaster => "forecaster",
        };
        self.folder.join(format!("{role}-{round}.{extension}"))
    }
}

fn make_samples(
    network: &Weights<Network>,
    shares: Vec<Share>,
    threads: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Vec<Sample> {
    let seeded = shares.into_iter().map(|share| (share, rng.random::<u64>()));
    let mut made: Vec<_> = Pool::or_alone(threads).map(seeded, |(share, seed)| {
        let [columns, rows, run] = share.size.map(u32::from);
        let samples = match (
            Custom::<u64>::new(columns, rows, run),
            Custom::<u128>::new(columns, rows, run),
        ) {
            _ if share.size == [7, 6, 4] => teach(Standard, network, share, seed),
            (Some(shape), _) => teach(shape, network, share, seed),
            (_, Some(shape)) => teach(shape, network, share, seed),
            _ => Vec::new(),
        };
        (seed, samples)
    });
    made.sort_by_key(|&(seed, _)| seed);
    made.into_iter().flat_map(|(_, samples)| samples).collect()
}

fn teach<S: Shape>(shape: S, network: &Weights<Network>, share: Share, seed: u64) -> Vec<Sample> {
    if share.samples == 0 {
        return Vec::new();
    }
    let memory: Vec<Bucket> = (0..SEARCH_BUCKETS + SOLVER_BUCKETS)
        .map(|_| Bucket::default())
        .collect();
    let (search_memory, solver_memory) = memory.split_at(SEARCH_BUCKETS);
    let (player, forecaster) = match share.subject {
        Subject::Games => (network.clone(), &FORECASTER),
        Subject::Drills | Subject::Proofs => (Weights::BuiltIn(&PLAYER), &**network),
    };
    let mut teacher = Teacher {
        size: share.size,
        rules: Connect4 {
            network: player,
            ..Connect4::new(shape)
        },
        forecaster,
        search_memory,
        solver_memory,
        age: 0,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        samples: Vec::new(),
    };
    while teacher.samples.len() < share.samples {
        match share.subject {
            Subject::Games => teacher.teach_game(),
            Subject::Drills => teacher.teach_drills(),
            Subject::Proofs => teacher.teach_proofs(),
        }
    }
    teacher.samples
}

/// Learns from `count` samples drawn from `rounds`, at a rate that falls from `rate` to nothing.
fn learn(
    adam: &mut Adam<Student>,
    rounds: &[&[Sample]],
    count: usize,
    rate: f32,
    rng: &mut Xoshiro256PlusPlus,
) -> Errors {
    let desk = |(size, _): (Size, _)| {
        let [columns, rows, run] = size.map(u32::from);
        Some((size, Desk::new(Custom::new(columns, rows, run)?)))
    };
    let mut desks: HashMap<Size, Desk> = BOARDS.into_iter().filter_map(desk).collect();
    let (mut errors, steps) = (Errors::default(), count.div_ceil(BATCH));
    for step in 0..steps {
        // Later rounds had a better teacher, and are drawn more often.
        let draw = |_| {
            let age = rng.random::<f32>().powi(2) * rounds.len() as f32;
            rounds.iter().nth_back(age as usize)?.choose(rng).copied()
        };
        let mut batch: Vec<Sample> = (0..BATCH).filter_map(draw).collect();
        // Samples of one board pick much the same rows, which then stay in the cache.
        batch.sort_by_key(|sample| sample.size);
        let rate = rate * (1.0 - step as f32 / steps as f32).min((1 + step) as f32 / 20.0);
        match Simd::detect() {
            Some(cpu) => learn_batch(cpu, adam, &mut desks, &batch, rate, &mut errors),
            None => learn_batch(Portable, adam, &mut desks, &batch, rate, &mut errors),
        }
    }
    errors
}

fn learn_batch(
    cpu: impl Cpu,
    adam: &mut Adam<Student>,
    desks: &mut HashMap<Size, Desk>,
    batch: &[Sample],
    rate: f32,
    errors: &mut Errors,
) {
    cpu.run(
        #[inline(always)]
        || {
            for samples in batch.chunk_by(|left, right| left.size == right.size) {
                if let Some(desk) = desks.get_mut(&samples[0].size) {
                    for sample in samples {
                        adam.parameters
                            .learn(&mut adam.gradient, desk, sample, errors);
                    }
                }
            }
            adam.step(rate);
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_starts_from_the_very_weights_that_it_is_given() {
        for role in [Role::Player, Role::Forecaster] {
            let folder = tempfile::tempdir().unwrap();
            let training = Training::open(role, folder.path(), Some(role.built_in())).unwrap();
            assert!(training.weights() == weights::encode(role.built_in()));
        }
    }

    #[test]
    fn a_forecaster_learns_what_proofs_cost() {
        let teacher = Weights::BuiltIn(&FORECASTER);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        let [seen, unseen] = [(); 2].map(|()| {
            let share = Share {
                size: [7, 6, 4],
                subject: Subject::Drills,
                samples: 4000,
            };
            make_samples(&teacher, vec![share], 1, rng)
        });
        let mut adam = Adam::new(Student::untrained(rng), TUNING);
        let [.., before] = learn(&mut adam, &[&unseen], BATCH, 0.0, rng).means();
        learn(&mut adam, &[&seen], 40 * BATCH, 0.004, rng);
        let [.., after] = learn(&mut adam, &[&unseen], BATCH, 0.0, rng).means();
        assert!(after < before / 2.0, "{before} {after}");
    }

    #[test]
    fn it_learns_and_a_resumed_run_equals_an_unbroken_one() {
        for (role, error) in [(Role::Player, 0), (Role::Forecaster, 1)] {
            let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
            let mut unbroken = Training::open(role, folders[0].path(), None).unwrap();
            let errors = [(); 2].map(|()| unbroken.round(8000, 1).unwrap().means());
            assert!(errors[1][error] < errors[0][error], "{errors:?}");
            for rounds in 0..2 {
                let mut resumed = Training::open(role, folders[1].path(), None).unwrap();
                assert_eq!(resumed.rounds(), rounds);
                resumed.round(8000, 2).unwrap();
                assert_eq!(resumed.weights() == unbroken.weights(), rounds == 1);
                // What a kill in the middle of the next round leaves.
                fs::write(resumed.path(rounds + 2, "samples"), b"cut").unwrap();
            }
        }
    }
}
