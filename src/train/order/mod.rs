//! Trains the move-order network from nothing, on positions that it makes up itself.

mod fit;
mod samples;

use std::io;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::games::connect4::solver::order::Order;
use crate::learn::weights;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One, Vectorise};
use crate::platform::memory::Bucket;
use crate::platform::threads::Pool;
use samples::Choice;

/// Each round proves positions with the last round's order, and learns from those proofs.
/// The early rounds only have to make the last one cheap, so they get these fractions of it.
const ROUND_DIVISORS: [u64; 4] = [100, 25, 6, 1];
const EPOCHS: usize = 4;

/// Returns the weights as the bytes of their file. They depend on `games` alone, which is the
/// number of random games in the last round. `progress` is told the games done and planned.
pub(crate) fn train(
    games: u64,
    threads: usize,
    progress: impl Fn(u64, u64) + Sync,
) -> io::Result<Vec<u8>> {
    type Simd = <u64 as Vectorise>::Simd;
    type Widest = <u64 as Vectorise>::Widest;
    if let Some(cpu) = Widest::cpu() {
        train_in::<Widest>(cpu, games, threads, &progress)
    } else if let Some(cpu) = Simd::cpu() {
        train_in::<Simd>(cpu, games, threads, &progress)
    } else {
        train_in::<One<u64>>(Portable, games, threads, &progress)
    }
}

fn train_in<L: Lanes<Word = u64>>(
    cpu: L::Cpu,
    games: u64,
    threads: usize,
    progress: &(dyn Fn(u64, u64) + Sync),
) -> io::Result<Vec<u8>> {
    let rounds = ROUND_DIVISORS.map(|divisor| games.div_ceil(divisor));
    let planned = rounds.iter().sum();
    let mut order: Box<Order> = bytemuck::zeroed_box();
    let (mut first_seed, mut last_round) = (0, Vec::new());
    for count in rounds {
        let seeds = first_seed..first_seed + count;
        first_seed = seeds.end;
        let round = play::<L>(cpu, &order, seeds, threads, |seed| progress(seed, planned))?;
        let mut choices: Vec<&Choice> = last_round.iter().chain(&round).collect();
        log::info!("fitting to {} choices", choices.len());
        order = fit::fit(cpu, &mut choices, EPOCHS);
        last_round = round;
    }
    Ok(weights::encode(&*order))
}

/// The choices from each seed's game, in the order of the seeds.
fn play<L: Lanes<Word = u64>>(
    cpu: L::Cpu,
    order: &Order,
    seeds: Range<u64>,
    threads: usize,
    progress: impl Fn(u64) + Sync,
) -> io::Result<Vec<Choice>> {
    thread_local! {
        static SCRATCH: Vec<Bucket> = std::iter::repeat_with(Bucket::default).take(samples::SCRATCH_BUCKETS).collect();
    }
    let games = Mutex::new(Vec::new());
    Pool::or_alone(threads).try_map(seeds, |seed| {
        let choices = SCRATCH.with(|scratch| samples::from_seed::<L>(cpu, order, scratch, seed));
        games
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((seed, choices));
        progress(seed);
        io::Result::Ok(())
    })?;
    let mut games = games.into_inner().unwrap_or_else(PoisonError::into_inner);
    games.sort_unstable_by_key(|&(seed, _)| seed);
    Ok(games.into_iter().flat_map(|(_, choices)| choices).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::shape::Standard;
    use crate::games::connect4::solver::order::{BUILT_IN, View};

    #[test]
    fn fitting_finds_cheap_moves_in_unseen_games() {
        let games = |seeds| play::<One<u64>>(Portable, &BUILT_IN, seeds, 1, |_| {}).unwrap();
        let (seen, unseen) = (
            games(1 << 40..(1 << 40) + 60),
            games(1 << 41..(1 << 41) + 30),
        );
        let trained = fit::fit(Portable, &mut seen.iter().collect::<Vec<_>>(), 30);
        let share_of_first_choices = |order: &Order| -> f32 {
            let first = |choice: &Choice| {
                choice
                    .moves
                    .iter()
                    .max_by_key(|(input, _)| {
                        order.priority(Portable, &Standard, &View::new(&Standard), input)
                    })
                    .unwrap()
                    .1
            };
            unseen.iter().map(first).sum()
        };
        let by_chance: f32 = unseen
            .iter()
            .map(|choice| 1.0 / choice.moves.len() as f32)
            .sum();
        assert!(share_of_first_choices(&trained) > 1.3 * by_chance);
        assert!(share_of_first_choices(&BUILT_IN) > share_of_first_choices(&trained));
    }
}
