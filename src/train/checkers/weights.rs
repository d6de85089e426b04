//! Fits the feature weights by logistic regression: first to the tables, then also to the results
//! of quick games on the boards that no table covers.

use std::array::from_fn;
use std::path::Path;

use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::{News, samples};
use crate::games::checkers::Checkers;
use crate::games::checkers::board::Position;
use crate::games::checkers::evaluation::Model;
use crate::games::checkers::features::{FEATURES, Features, Weights};
use crate::games::checkers::tables::TableError;
use crate::learn::layers::chance;
use crate::learn::weights::{self, Weights::InTraining};
use crate::platform::memory::Bucket;
use crate::play::expert::Expert;
use crate::play::sparring::best_moves;
use crate::rules::history::History;
use crate::rules::{Move, Outcome, Rules, Side};
use crate::search::{Budget, Control, Job, Monitor, Search, Style, Table};
use crate::train::adam::{Adam, Tuning};

/// The place of the count of pieces among the features.
const PIECES: usize = 1;

const ROUNDS: usize = 4;
/// The board whose tables set the level of the odds.
const SOLVED_SIZE: u32 = 5;
const PLAYED_SIZES: [u32; 3] = [6, 7, 8];
const LONGEST_GAME: usize = 400;
const NODES_A_MOVE: u64 = 400;
/// The share of careless moves, which look two plies ahead and count only the pieces.
const LEARNER_LAPSES: f32 = 0.05;
const OPPONENT_LAPSES: f32 = 0.9;
const BATCH: usize = 256;
const EPOCHS: usize = 8;
const RATE: f32 = 0.03;

struct Lesson {
    own: Features,
    enemy: Features,
    /// The chance that `own` wins.
    target: f32,
    size: u32,
}

/// The file of weights fitted to about `count` positions, a fifth of them from the 5x5 tables in
/// `folder` and the rest from self-play.
pub(crate) fn fit_weights(folder: &Path, count: usize, news: News) -> Result<Vec<u8>, TableError> {
    let rng = &mut SmallRng::seed_from_u64(1);
    let share = count.div_ceil(ROUNDS + 1);
    let mut lessons = Vec::new();
    let rules = samples::teacher(SOLVED_SIZE, folder)?;
    for (position, verdict) in samples::from_tables(&rules, share, rng)? {
        let [win, loss] = samples::targets(verdict);
        lessons.extend(lesson(&rules, &position, position.side, win));
        lessons.extend(lesson(&rules, &position, !position.side, loss));
    }
    let mut weights = regress(&mut lessons, rng);
    for round in 1..=ROUNDS {
        let (enough, mut games, mut won) = (lessons.len() + share, 0, 0);
        while lessons.len() < enough {
            let mut rules = Checkers::new(PLAYED_SIZES[games % PLAYED_SIZES.len()]);
            rules.model = Model::Features(InTraining(weights.into()));
            won += usize::from(play_game(&rules, &mut lessons, rng));
            games += 1;
        }
        weights = regress(&mut lessons, rng);
        news(&format!(
            "round {round} of {ROUNDS}: the learner won {won} of {games} games"
        ));
    }
    Ok(weights::encode(&weights))
}

/// What `position` teaches about the chance of `side`. The search asks only about calm positions,
/// and the rules already tell when a side cannot win.
fn lesson(
    rules: &Checkers<u64>,
    position: &Position<u64>,
    side: Side,
    target: f32,
) -> Option<Lesson> {
    let [mut own, mut enemy] = rules.both_features(position);
    let (mut hunters, mut prey) = (position.mover, position.other);
    if side != position.side {
        (own, enemy, hunters, prey) = (enemy, own, prey, hunters);
    }
    let is_open =
        rules.after_capture(position).is_none() && !rules.cannot_lose(prey, hunters, !side);
    is_open.then_some(Lesson {
        own,
        enemy,
        target,
        size: rules.size,
    })
}

/// One game of a learner against a careless copy of itself, and whether the learner won. Only the
/// learner's chances are taught, or the fit would learn to tell the players apart.
fn play_game(rules: &Checkers<u64>, lessons: &mut Vec<Lesson>, rng: &mut SmallRng) -> bool {
    let learner = if rng.random() {
        Side::First
    } else {
        Side::Second
    };
    let memory: Vec<Bucket> = (0..1024).map(|_| Bucket::default()).collect();
    let (mut history, mut seen) = (History::new(rules.start()), Vec::new());
    let mut won = false;
    while history.plies() < LONGEST_GAME {
        let position @ Position { mover, other, side } = *history.position();
        if let Some(ending) = history.ending(rules, true) {
            won = ending.outcome
                == if side == learner {
                    Outcome::Win
                } else {
                    Outcome::Loss
                };
            break;
        }
        if side == learner && rules.cannot_lose(other, mover, !side) {
            break;
        }
        let lapses = if side == learner {
            LEARNER_LAPSES
        } else {
            OPPONENT_LAPSES
        };
        let chosen = if rng.random::<f32>() < lapses {
            careless_move(rules, &position, rng)
        } else {
            careful_move(rules, &history, &memory)
        };
        let Some(mv) = chosen else { break };
        // Neighbouring positions teach much the same.
        seen.extend(rng.random_ratio(1, 2).then_some(position));
        history.push(rules, mv);
    }
    let target = f32::from(u8::from(won));
    lessons.extend(
        seen.iter()
            .filter_map(|position| lesson(rules, position, learner, target)),
    );
    won
}

fn careless_move(
    rules: &Checkers<u64>,
    position: &Position<u64>,
    rng: &mut SmallRng,
) -> Option<Move> {
    let mut judge = |leaf: &Position<u64>| Some(rules.material(leaf));
    let (_, equals) = best_moves(rules, position, &rules.moves(position), 2, &mut judge)?;
    equals.choose(rng).copied()
}

fn careful_move(
    rules: &Checkers<u64>,
    history: &History<Checkers<u64>>,
    memory: &[Bucket],
) -> Option<Move> {
    let (budget, control) = (
        Budget {
            nodes: Some(NODES_A_MOVE),
            ..Budget::default()
        },
        Control::default(),
    );
    let monitor = Monitor::new(budget, &control, &|_| {});
    let job = Job::alone(&monitor, Table::new(memory, history.plies() as u8));
    let style = Style {
        plain: false,
        draw_rules: true,
    };
    let moves = rules.moves(history.position());
    Search::new(rules, history, &moves, style, job)
        .silent()
        .run()
        .best_move()
}

/// Wins are far commoner against a careless player than with best play. So each played size gets
/// a bias of its own, which is dropped at the end, and the odds stay those of the tables.
fn regress(lessons: &mut [Lesson], rng: &mut SmallRng) -> Weights {
    const PARAMETERS: usize = 2 * FEATURES + PLAYED_SIZES.len();
    let weights = |adam: &Adam<[f32; PARAMETERS]>| Weights {
        own: from_fn(|index| adam.parameters[index]),
        enemy: from_fn(|index| adam.parameters[FEATURES + index]),
    };
    let mut adam = Adam::new(Box::new([0.0; PARAMETERS]), Tuning::FREE);
    lessons.shuffle(rng);
    let steps = EPOCHS * lessons.len().div_ceil(BATCH);
    for (step, batch) in lessons.chunks(BATCH).cycle().take(steps).enumerate() {
        let current = weights(&adam);
        for Lesson {
            own,
            enemy,
            target,
            size,
        } in batch
        {
            let bias = PLAYED_SIZES
                .iter()
                .position(|played| played == size)
                .map(|index| 2 * FEATURES + index);
            let log_odds =
                current.log_odds(own, enemy) + bias.map_or(0.0, |bias| adam.parameters[bias]);
            let error = chance(log_odds) - target;
            for (gradient, feature) in adam.gradient.iter_mut().zip(own.iter().chain(enemy)) {
                *gradient += error * feature;
            }
            bias.into_iter()
                .for_each(|bias| adam.gradient[bias] += error);
        }
        adam.step(RATE * (1.0 - step as f32 / steps as f32));
        // On boards too large to fit on, one piece hardly moves the share, and must still count.
        adam.parameters[PIECES] = adam.parameters[PIECES].max(0.2);
        adam.parameters[FEATURES + PIECES] = adam.parameters[FEATURES + PIECES].min(-0.2);
    }
    weights(&adam)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Searchable;

    #[test]
    fn weights_fitted_from_nothing_value_a_piece() {
        let rng = &mut SmallRng::seed_from_u64(1);
        let (mut rules, mut lessons) = (Checkers::new(6), Vec::new());
        let won = (0..60)
            .filter(|_| play_game(&rules, &mut lessons, rng))
            .count();
        assert!((10..60).contains(&won), "{won}");
        let weights = regress(&mut lessons, rng);
        let mean = |target: f32| {
            let those = lessons.iter().filter(|lesson| lesson.target == target);
            let log_odds: Vec<f32> = those
                .map(|lesson| weights.log_odds(&lesson.own, &lesson.enemy))
                .collect();
            log_odds.iter().sum::<f32>() / log_odds.len() as f32
        };
        assert!(mean(1.0) > mean(0.0) + 0.3);
        rules.model = Model::Features(InTraining(weights.into()));
        let start = rules.start();
        assert!(
            rules.evaluate(&Position {
                other: start.other & (start.other - 1),
                ..start
            }) > 0
        );
    }
}
