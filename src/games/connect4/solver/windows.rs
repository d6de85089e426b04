//! The sequence of null-window tests that closes in on a score.

use super::Precision;
use super::node::Bounds;

/// Quick wins are looked for up to this many moves ahead...
const QUICK_MOVES: i32 = 8;
/// ...as long as they score more than this. Nearer a draw, looking costs as much as solving.
const QUICK_SCORE: i32 = 7;
/// Wins that score more than this are looked for however far ahead they are. That matters only
/// with more empty cells than 7x6 has, where the test for a draw costs far more.
const HIGH_SCORE: i32 = 12;

/// Closes `bounds` on the score. `test` is given a target and returns a lower bound that reaches
/// it or an upper bound that does not; its `None` leaves the bounds as far as they have come. A
/// weak solve is the beginning of the exact one, so it never costs more.
///
/// A test for a quick win is shallow, so those come first, for both sides. The others start from
/// a draw and follow the bounds returned, which makes the last proof reuse the one before.
pub(super) fn narrow(
    mut bounds: Bounds,
    precision: Precision,
    mut test: impl FnMut(i32) -> Option<i32>,
) -> Bounds {
    let quickest = bounds.upper.max(-bounds.lower);
    let slow = (quickest - QUICK_MOVES).clamp(QUICK_SCORE, HIGH_SCORE);
    let quick = (slow + 1..=quickest).rev();
    let mut quick = quick.flat_map(|score| [score, 1 - score]);
    let is_open = |Bounds { lower, upper }| match precision {
        Precision::Weak => lower.signum() < upper.signum(),
        Precision::Exact => lower < upper,
    };
    while is_open(bounds) {
        let open = bounds.lower + 1..=bounds.upper;
        let nearest_draw = 0.clamp(*open.start(), *open.end());
        let target = quick
            .find(|target| open.contains(target))
            .unwrap_or(nearest_draw);
        match test(target) {
            Some(score) if score >= target => bounds.lower = score,
            Some(score) => bounds.upper = score,
            None => break,
        }
    }
    bounds
}
