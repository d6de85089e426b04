//! Positions like those that a search meets, labelled by the tables.

use std::path::Path;

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::games::checkers::Checkers;
use crate::games::checkers::board::{Position, decode};
use crate::games::checkers::tables::{Class, TableError, Tables};
use crate::rules::{Outcome, Rules, Verdict};

pub(super) type Sample = (Position<u64>, Verdict);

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

/// `count` positions in random order, from games whose players try random moves and mostly take
/// back those that give up the verdict. The moves taken back are samples too.
pub(super) fn from_tables(
    rules: &Checkers<u64>,
    count: usize,
    rng: &mut SmallRng,
) -> Result<Vec<Sample>, TableError> {
    let mut samples = Vec::with_capacity(count);
    while samples.len() < count {
        play_game(rules, &mut samples, rng);
        if let Some(fault) = rules.tables.take_faults().pop() {
            return Err(fault);
        }
    }
    samples.truncate(count);
    samples.shuffle(rng);
    Ok(samples)
}

fn play_game(rules: &Checkers<u64>, samples: &mut Vec<Sample>, rng: &mut SmallRng) -> Option<()> {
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

/// What to teach as the chances of a win and of a loss. A distant result counts a little less,
/// which gives the search a slope towards the end.
pub(super) fn targets(verdict: Verdict) -> [f32; 2] {
    let sure = |plies: u32| 1.0 - 0.002 * plies as f32;
    match verdict {
        Verdict::Win(plies) => [sure(plies), 0.0],
        Verdict::Draw => [0.0, 0.0],
        Verdict::Loss(plies) => [0.0, sure(plies)],
    }
}
