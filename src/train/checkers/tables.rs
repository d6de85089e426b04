//! Positions like those that a search meets, labelled by the tables.

use std::path::Path;
use std::sync::Arc;

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;

use super::student::Sample;
use crate::games::checkers::Checkers;
use crate::games::checkers::board::{Position, decode};
use crate::games::checkers::network::Network;
use crate::games::checkers::tables::{Class, TableError, Tables};
use crate::learn::weights::Weights;
use crate::rules::{Outcome, Rules, Verdict};

type Judged = (Position<u64>, Verdict);

/// What is left of a forced win for each ply that it lies ahead.
pub(super) const FORCED_DISCOUNT: f32 = 0.998;
/// The positions on which accuracy is measured.
const EXAM: usize = 20_000;
/// A game ends after this many plies, or sooner once it is decided or one side is safe.
const PLIES: i32 = 100;

/// The game at `size` with all its tables.
pub(super) fn teacher(size: u32, folder: &Path) -> Result<Checkers<u64>, TableError> {
    let mut rules = Checkers::new(size);
    rules.tables = Tables::open(size as usize, Some(folder));
    let mut classes = Class::up_to(size as usize, usize::MAX);
    let missing = classes.find(|class| !rules.tables.has(class.mover as u32, class.other as u32));
    missing.map_or(Ok(rules), |class| Err(TableError::Missing(class)))
}

pub(super) fn samples(
    rules: &Checkers<u64>,
    count: usize,
    rng: &mut SmallRng,
) -> Result<Vec<Sample>, TableError> {
    let sample = |(position, verdict): Judged| {
        let sure = verdict
            .plies()
            .map_or(0.0, |plies| FORCED_DISCOUNT.powi(plies as i32));
        let target = |outcome| {
            Some(if verdict.outcome() == outcome {
                sure
            } else {
                0.0
            })
        };
        let targets = [target(Outcome::Win), target(Outcome::Loss), None, None];
        Sample::new(rules.size, &position, targets)
    };
    Ok(judged(rules, count, rng)?.into_iter().map(sample).collect())
}

/// How many of a hundred fresh positions get the right verdict from `network`.
pub(super) fn accuracy(
    rules: &Checkers<u64>,
    network: Arc<Network>,
    rng: &mut SmallRng,
) -> Result<f32, TableError> {
    let mut student = rules.clone();
    student.network = Weights::InTraining(network);
    let is_right = |(position, verdict): &Judged| {
        let (outlook, outcome) = (student.outlook(position), verdict.outcome());
        (outlook.win > 0.0, outlook.loss > 0.0)
            == (outcome == Outcome::Win, outcome == Outcome::Loss)
    };
    let right = judged(rules, EXAM, rng)?.into_iter().filter(is_right);
    Ok(100.0 * right.count() as f32 / EXAM as f32)
}

/// `count` positions from games whose players try random moves, and mostly take back those that
/// give up the verdict. The moves taken back count too.
fn judged(
    rules: &Checkers<u64>,
    count: usize,
    rng: &mut SmallRng,
) -> Result<Vec<Judged>, TableError> {
    let mut samples = Vec::with_capacity(count);
    while samples.len() < count {
        play_game(rules, &mut samples, rng);
        if let Some(fault) = rules.tables.take_faults().pop() {
            return Err(fault);
        }
    }
    samples.truncate(count);
    Ok(samples)
}

fn play_game(rules: &Checkers<u64>, samples: &mut Vec<Judged>, rng: &mut SmallRng) -> Option<()> {
    let carelessness = 0.5 * rng.random::<f32>() * rng.random::<f32>();
    let boldness = [(); 2].map(|()| 0.15 + rng.random::<f32>());
    let (mut position, mut outcome, mut plies) = (rules.start(), Outcome::Draw, PLIES);
    while plies > 0 {
        let moves = rules.moves(&position);
        (position, outcome) = loop {
            let mv = *moves.choose(rng)?;
            let (next, (from, to)) = (rules.play(&position, mv), decode(mv));
            let appeal = match from.abs_diff(to) {
                _ if next.other.count_ones() < position.mover.count_ones() => 0.2,
                1 => 1.0,
                _ => boldness[position.side as usize],
            };
            if rng.random::<f32>() > appeal {
                continue;
            }
            if rules.ending(&next).is_some() || rules.is_dead_draw(&next) {
                return None;
            }
            let verdict = rules.verdict(&next)?;
            // Draws are plentiful.
            if verdict != Verdict::Draw || rng.random() {
                samples.push((next, verdict));
            }
            if !verdict.outcome() >= outcome || rng.random::<f32>() < carelessness {
                break (next, verdict.outcome());
            }
        };
        let Position { mover, other, side } = position;
        let one_is_safe =
            rules.cannot_lose(mover, other, side) || rules.cannot_lose(other, mover, !side);
        plies -= if outcome == Outcome::Draw && !one_is_safe {
            1
        } else {
            4
        };
    }
    Some(())
}
