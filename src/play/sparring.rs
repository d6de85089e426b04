//! Simple, fallible opponents of three kinds, to measure traps against. They know no history.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::expert::{Expert, Turn};
use crate::rules::{Move, Outcome, Rules};
use crate::search::{Monitor, Report, Score};

/// Above any evaluation.
const WON: i32 = 1_000_000;
/// The random games for each move, for each step of `Lookahead`, and their longest length.
const PLAYOUTS: u32 = 8;
const PLAYOUT_PLIES: u32 = 60;

/// The plain minimax value within `window`, or a bound on it outside. Quicker wins count more.
/// `judge` values a position at the horizon, and ends the search by giving `None`.
pub(crate) fn minimax<G: Rules>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    (mut alpha, beta): (i32, i32),
    judge: &mut impl FnMut(&G::Position) -> Option<i32>,
) -> Option<i32> {
    // The judge hears of finished games too, since the last ply of a board has nothing else.
    let guess = if plies == 0 { judge(position)? } else { 0 };
    if let Some(ending) = rules.ending(position) {
        return Some(sign(ending.outcome) * (WON + plies as i32));
    }
    if plies == 0 {
        return Some(guess);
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

/// How a simple player values a position at its horizon.
pub(super) struct Judge<G: Rules> {
    value: fn(&G, &G::Position) -> i32,
    /// Well under a millisecond's worth on the largest board.
    nodes_per_tick: u64,
}

impl<G: Expert> Judge<G> {
    /// By the count of pieces.
    pub(super) fn material() -> Self {
        Self {
            value: |rules, position| 100 * rules.material(position),
            nodes_per_tick: 64,
        }
    }

    /// By freedom: the mover's moves, less the fewest that one of them leaves the other side.
    pub(super) fn mobility() -> Self {
        let value = |rules: &G, position: &G::Position| {
            let moves = rules.moves(position);
            let replies = moves
                .iter()
                .map(|&mv| rules.legal_moves(&rules.play(position, mv)).len());
            30 * (moves.len() as i32 - replies.min().unwrap_or(0) as i32)
        };
        Self {
            value,
            nodes_per_tick: 1,
        }
    }
}

/// Plays by minimax to the `Lookahead` option.
pub(super) fn search<G: Expert>(turn: &mut Turn<G>, judge: Judge<G>) -> Report {
    let choice = deepen(turn, turn.moves, (turn.lookahead(), u64::MAX), judge);
    choice.report(turn.break_tie(&choice.equals))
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
    judge: Judge<G>,
) -> Choice {
    let (rules, position, monitor) = (turn.rules, turn.history.position(), turn.job.monitor);
    let limits = [monitor.budget().depth, rules.plies_left(position)];
    let deepest = limits.into_iter().flatten().fold(most_plies, u32::min);
    let (mut choice, mut nodes) = (Choice::default(), 0);
    for depth in 1..=deepest.max(1) {
        let mut judge = |position: &G::Position| {
            nodes += 1;
            let is_over = nodes >= judge.nodes_per_tick && monitor.tick(std::mem::take(&mut nodes));
            (!is_over || depth == 1).then(|| (judge.value)(rules, position))
        };
        let Some((value, equals)) = best_moves(rules, position, moves, depth, &mut judge) else {
            break;
        };
        choice = Choice {
            depth,
            score: value.clamp(-10_000, 10_000),
            equals,
        };
        if value.abs() >= WON || monitor.is_over() || monitor.stats().nodes >= enough_nodes {
            break;
        }
    }
    monitor.count(nodes);
    choice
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
    while rounds < PLAYOUTS * turn.lookahead().max(1) {
        // Only whole rounds count, so that every move has had as many games.
        let play = |(total, &mv): (&i32, &Move)| {
            let after = rules.play(history.position(), mv);
            Some(total - playout(rules, after, turn.rng, job.monitor)?)
        };
        let Some(sums) = totals.iter().zip(moves).map(play).collect() else {
            break;
        };
        (totals, rounds) = (sums, rounds + 1);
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
        score: 100 * best / rounds.max(1) as i32,
        equals,
    };
    choice.report(turn.break_tie(&choice.equals))
}

/// 1, 0 or -1 for the side to move. A game that runs too long goes to the side with more pieces.
/// `None` if the monitor ended the work.
fn playout<G: Expert>(
    rules: &G,
    mut position: G::Position,
    rng: &mut StdRng,
    monitor: &Monitor,
) -> Option<i32> {
    let (mut view, mut plies) = (1, 0);
    while plies < PLAYOUT_PLIES
        && let Some(&mv) = rules.legal_moves(&position).choose(rng)
    {
        (position, view, plies) = (rules.play(&position, mv), -view, plies + 1);
    }
    let lead = rules.material(&position).signum();
    let result = rules
        .ending(&position)
        .map_or(lead, |ending| sign(ending.outcome));
    (!monitor.tick(plies.into())).then_some(view * result)
}
