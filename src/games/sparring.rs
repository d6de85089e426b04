//! Simple, fallible opponents of three kinds, to measure traps against. They know no history.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::hooks::{Expert, Turn};
use super::players::break_tie;
use crate::rules::{Move, Outcome, Rules};
use crate::search::{Monitor, Report, Score};

/// Above any evaluation.
const WON: i32 = 1_000_000;
/// The random games for each move, for each step of `Lookahead`, and their longest length.
const PLAYOUTS: u32 = 8;
const PLAYOUT_PLIES: u32 = 60;
const NODES_PER_TICK: u64 = 1024;

/// The plain minimax value within `window`, or a bound on it outside. Quicker wins count more.
/// `judge` values a position at the horizon, and ends the search by giving `None`.
pub(super) fn minimax<G: Rules>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    (mut alpha, beta): (i32, i32),
    judge: &mut impl FnMut(&G::Position) -> Option<i32>,
) -> Option<i32> {
    if let Some(ending) = rules.ending(position) {
        return Some(sign(ending.outcome) * (WON + plies as i32));
    }
    if plies == 0 {
        return judge(position);
    }
    let mut best = -i32::MAX;
    for mv in rules.moves(position) {
        best = best.max(-minimax(
            rules,
            &rules.play(position, mv),
            plies - 1,
            (-beta, -alpha),
            judge,
        )?);
        alpha = alpha.max(best);
        if alpha >= beta {
            break;
        }
    }
    Some(best)
}

/// The best value of `moves` at `plies`, and all the moves that have it.
pub(super) fn best_moves<G: Rules>(
    rules: &G,
    position: &G::Position,
    moves: &[Move],
    plies: u32,
    judge: &mut impl FnMut(&G::Position) -> Option<i32>,
) -> Option<(i32, Vec<Move>)> {
    let (mut best, mut equals) = (-2 * WON, Vec::new());
    for &mv in moves {
        let window = (-i32::MAX, 1 - best);
        let value = -minimax(rules, &rules.play(position, mv), plies - 1, window, judge)?;
        if value > best {
            (best, equals) = (value, Vec::new());
        }
        equals.extend((value == best).then_some(mv));
    }
    Some((best, equals))
}

fn sign(outcome: Outcome) -> i32 {
    outcome as i32 - Outcome::Draw as i32
}

/// Minimax on the count of pieces.
pub(super) fn material<G: Expert>(turn: &mut Turn<G>) -> Report {
    search(turn, |rules, position| 100 * rules.material(position))
}

/// Minimax on freedom: the mover's moves, less the fewest that one of them leaves the other side.
pub(super) fn mobility<G: Expert>(turn: &mut Turn<G>) -> Report {
    search(turn, |rules, position| {
        let moves = rules.moves(position);
        let replies = moves
            .iter()
            .map(|&mv| rules.legal_moves(&rules.play(position, mv)).len());
        30 * (moves.len() as i32 - replies.min().unwrap_or(0) as i32)
    })
}

/// Deepens to `Lookahead`, so that a limit leaves the last whole depth to play from.
fn search<G: Expert>(turn: &mut Turn<G>, evaluate: fn(&G, &G::Position) -> i32) -> Report {
    let Turn {
        rules,
        history,
        moves,
        job,
        ..
    } = *turn;
    let deepest = job
        .monitor
        .budget()
        .depth
        .unwrap_or(u32::MAX)
        .min(job.settings.lookahead)
        .max(1);
    let (mut found, mut nodes) = ((0, 0, Vec::new()), 0);
    for plies in 1..=deepest {
        let mut judge = |position: &G::Position| {
            (!is_over(job.monitor, &mut nodes) || plies == 1).then(|| evaluate(rules, position))
        };
        let Some((value, equals)) = best_moves(rules, history.position(), moves, plies, &mut judge)
        else {
            break;
        };
        found = (plies, value, equals);
        if value.abs() >= WON
            || rules
                .plies_left(history.position())
                .is_some_and(|left| plies >= left)
        {
            break;
        }
    }
    job.monitor.count(nodes);
    let (plies, value, equals) = found;
    answer(turn, plies, value.clamp(-10_000, 10_000), &equals)
}

fn is_over(monitor: &Monitor, nodes: &mut u64) -> bool {
    *nodes += 1;
    *nodes >= NODES_PER_TICK && monitor.tick(std::mem::take(nodes))
}

fn answer<G: Expert>(turn: &mut Turn<G>, depth: u32, score: i32, equals: &[Move]) -> Report {
    let line = |&mv| Report::single(depth, Score::Estimate(score), vec![mv]);
    break_tie(turn, equals).map_or_else(Report::default, line)
}

/// Plays the move after which random games go best.
pub(super) fn monte_carlo<G: Expert>(turn: &mut Turn<G>) -> Report {
    let Turn {
        rules,
        history,
        moves,
        job,
        ..
    } = *turn;
    let (mut totals, mut rounds) = (vec![0; moves.len()], 0);
    while rounds < PLAYOUTS * job.settings.lookahead.max(1) {
        let mut plies = 0;
        for (total, &mv) in totals.iter_mut().zip(moves) {
            *total -= playout(
                rules,
                rules.play(history.position(), mv),
                turn.rng,
                &mut plies,
            );
        }
        rounds += 1;
        if job.monitor.tick(plies) {
            break;
        }
    }
    let best = totals.iter().copied().max().unwrap_or(0);
    let equals: Vec<Move> = moves
        .iter()
        .zip(totals)
        .filter(|&(_, total)| total == best)
        .map(|(&mv, _)| mv)
        .collect();
    answer(turn, 1, 100 * best / rounds as i32, &equals)
}

/// 1, 0 or -1 for the side to move. A game that runs too long goes to the side with more pieces.
fn playout<G: Expert>(
    rules: &G,
    mut position: G::Position,
    rng: &mut StdRng,
    plies: &mut u64,
) -> i32 {
    let mut view = 1;
    for _ in 0..PLAYOUT_PLIES {
        let Some(&mv) = rules.legal_moves(&position).choose(rng) else {
            break;
        };
        (position, view) = (rules.play(&position, mv), -view);
        *plies += 1;
    }
    view * rules
        .ending(&position)
        .map_or(rules.material(&position).signum(), |ending| {
            sign(ending.outcome)
        })
}
