//! Simple, fallible opponents of three kinds, to measure traps against. They know no history.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::expert::{Expert, Turn};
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
pub(crate) fn minimax<G: Rules>(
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
pub(crate) fn best_moves<G: Rules>(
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
    search(turn, piece_count)
}

pub(super) fn piece_count<G: Expert>(rules: &G, position: &G::Position) -> i32 {
    100 * rules.material(position)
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

fn search<G: Expert>(turn: &mut Turn<G>, evaluate: fn(&G, &G::Position) -> i32) -> Report {
    let plies = turn.job.settings.lookahead;
    let choice = deepen(turn, turn.moves, (plies, u64::MAX), evaluate);
    choice.report(break_tie(turn, &choice.equals))
}

/// The moves that a simple player cannot tell apart.
#[derive(Default)]
pub(super) struct Choice {
    depth: u32,
    score: i32,
    pub(super) equals: Vec<Move>,
}

impl Choice {
    pub(super) fn report(&self, picked: Option<&Move>) -> Report {
        let line = |&mv| Report::single(self.depth, Score::Estimate(self.score), vec![mv]);
        picked.map_or_else(Report::default, line)
    }
}

/// Goes one ply deeper at a time, so that a limit leaves the last whole depth to play from. It
/// begins no further ply after `enough_nodes`.
pub(super) fn deepen<G: Expert>(
    turn: &Turn<G>,
    moves: &[Move],
    (most_plies, enough_nodes): (u32, u64),
    evaluate: fn(&G, &G::Position) -> i32,
) -> Choice {
    let (rules, position, monitor) = (turn.rules, turn.history.position(), turn.job.monitor);
    let limits = [monitor.budget().depth, rules.plies_left(position)];
    let deepest = limits.into_iter().flatten().fold(most_plies, u32::min);
    let (mut choice, mut nodes) = (Choice::default(), 0);
    for depth in 1..=deepest.max(1) {
        let mut judge = |position: &G::Position| {
            (!is_over(monitor, &mut nodes) || depth == 1).then(|| evaluate(rules, position))
        };
        let Some((value, equals)) = best_moves(rules, position, moves, depth, &mut judge) else {
            break;
        };
        choice = Choice {
            depth,
            score: value.clamp(-10_000, 10_000),
            equals,
        };
        if value.abs() >= WON || monitor.stats().nodes >= enough_nodes {
            break;
        }
    }
    monitor.count(nodes);
    choice
}

fn is_over(monitor: &Monitor, nodes: &mut u64) -> bool {
    *nodes += 1;
    *nodes >= NODES_PER_TICK && monitor.tick(std::mem::take(nodes))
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
    let choice = Choice {
        depth: 1,
        score: 100 * best / rounds as i32,
        equals,
    };
    choice.report(break_tie(turn, &choice.equals))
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
