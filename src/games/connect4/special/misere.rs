//! The exact solver of misère: null-window searches that end wherever a pairing settles them.
//!
//! A score is [`DRAW`], plus for a win or minus for a loss the empty cells before the last move.

use arrayvec::ArrayVec;

use super::ledger::{Ledger, key};
use crate::games::connect4::description::SPECIAL_COLUMNS;
use crate::games::connect4::shape::{Custom, Shape};
use crate::platform::bits::{Bits, Word};
use crate::platform::sort::sort_few;
use crate::rules::{Move, Outcome, Solution, Verdict};
use crate::search::Job;

const DRAW: u8 = 127;

/// The score for the other side.
fn flipped(score: u8) -> u8 {
    2 * DRAW - score
}

/// `discs` are the mover's and the other side's, in an unfinished game.
pub(super) fn solve(shape: &Custom<u128>, discs: [u128; 2], weak: bool, job: Job) -> Solution {
    let empty = (shape.cells() - (discs[0] | discs[1]).count()) as u8;
    let (mut lower, mut upper) = (DRAW - empty, DRAW + empty - 1);
    let mut ledger = Ledger::new(job);
    while lower < upper && !(weak && (lower > DRAW || upper < DRAW)) {
        let target = match (lower..=upper).contains(&DRAW) {
            true => DRAW + u8::from(upper > DRAW),
            false => lower + (upper - lower).div_ceil(2),
        };
        let score = test(shape, discs, target, &mut ledger);
        match score >= target {
            _ if ledger.is_over => break,
            true => lower = score,
            false => upper = score,
        }
    }
    let verdict = |score: u8| {
        let plies = u32::from(empty + 1 - score.abs_diff(DRAW));
        match score.cmp(&DRAW) {
            std::cmp::Ordering::Less => Verdict::Loss(plies),
            std::cmp::Ordering::Equal => Verdict::Draw,
            std::cmp::Ordering::Greater => Verdict::Win(plies),
        }
    };
    Solution::between(verdict(lower), verdict(upper))
}

/// A lower bound on the score if that reaches `target`, and otherwise an upper bound.
fn test(shape: &Custom<u128>, [mover, other]: [u128; 2], target: u8, ledger: &mut Ledger) -> u8 {
    ledger.count_node();
    let occupied = mover | other;
    let empty = (shape.cells() - occupied.count()) as u8;
    let moves = shape.playable(occupied) & !shape.completions(mover);
    if moves.is_empty() {
        return DRAW - empty;
    }
    let key = key(shape, [mover, other], 0);
    let mut bounds = ledger.recall(key);
    bounds.lower = bounds.lower.max(DRAW - empty.saturating_sub(2));
    bounds.upper = bounds.upper.min(DRAW + empty - 1);
    if bounds.lower >= target {
        return bounds.lower;
    } else if bounds.upper < target {
        return bounds.upper;
    }

    let barred = shape.threats(other, occupied);
    let mut ranked = ArrayVec::<_, { SPECIAL_COLUMNS as usize }>::new();
    for cell in moves.ones() {
        let (mv, after) = (Move(cell as u16), mover | u128::bit(cell));
        let paired = (target <= DRAW + 1).then(|| by_pairing(shape, [other, after]));
        match paired {
            Some(Outcome::Win) => return DRAW + 1,
            Some(Outcome::Draw) if target <= DRAW => return DRAW,
            _ => {}
        }
        // A cell that the other side can't take will keep, and one's own threats are cells lost.
        let cost = 2 * u32::from(barred.has(cell)) + shape.threats(after, after | other).count();
        ranked.push((mv != bounds.best, cost, mv, after));
    }
    sort_few(&mut ranked, |&it| it);
    let mut score = 0;
    for (_, _, mv, after) in ranked {
        let found = test(shape, [other, after], flipped(target) + 1, ledger);
        score = score.max(flipped(found));
        if score >= target || ledger.is_over {
            bounds.best = mv;
            break;
        }
    }
    match score >= target {
        true => bounds.lower = score,
        false => bounds.upper = score,
    }
    ledger.record(key, empty, bounds);
    score
}

/// What the side that has just moved, the follower, is sure of if it answers each move with the
/// other cell of a pair. The idea is Steele and Larremore's (arXiv 2410.05551).
///
/// A column's empty cells are paired from the top down. That may leave its lowest one loose, and
/// the loose cells are paired from the left. If none is over, the follower gets the upper cell of
/// each pair. If one is, it is the leader's, after which the follower must open a pair itself.
fn by_pairing(shape: &Custom<u128>, [leader, follower]: [u128; 2]) -> Outcome {
    let (occupied, uppers) = (leader | follower, shape.top_parity());
    let (empty, playable) = (shape.board() & !occupied, shape.playable(occupied));
    let loose = playable & uppers;
    // The cells that the follower may get, those of them that can stand in a vertical line, and
    // the cells that the leader must get.
    let (possible, stacked, certain) = if loose.count().is_multiple_of(2) {
        let possible = follower | (empty & uppers);
        (possible, possible, leader | (empty & !uppers))
    } else if shape.run() > 2 {
        let possible = follower | (empty ^ u128::bit(loose.ilog2()));
        (
            possible,
            possible & (follower | playable | loose.up(1)),
            leader,
        )
    } else {
        return Outcome::Loss;
    };
    for (cells, step) in [stacked, possible, possible, possible]
        .into_iter()
        .zip(shape.steps())
    {
        // A line does no harm if the leader must finish the one just below it first.
        let mut lines = shape.line_starts(cells, step) & !shape.line_starts(certain, step).up(1);
        let mut unpaired = loose.ones();
        while lines.any() {
            let (Some(left), Some(right)) = (unpaired.next(), unpaired.next()) else {
                return Outcome::Loss;
            };
            let without = |cell| shape.line_starts(cells & !u128::bit(cell), step);
            lines &= without(left) | without(right);
        }
    }
    match shape.has_line(certain) {
        true => Outcome::Win,
        false => Outcome::Draw,
    }
}
