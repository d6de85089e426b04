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
/// Nor are wins looked for that are fewer than this many moves quicker than the guess.
const NEAR_THE_GUESS: i32 = 5;

/// Answers questions about the score of one position.
pub(crate) trait Examiner {
    /// A lower bound that reaches `target`, or an upper bound that does not. `None` on giving up.
    fn test(&mut self, target: i32) -> Option<i32>;
    /// The target at which to begin, or `None` if it is too soon to guess.
    fn guess(&mut self, bounds: Bounds, precision: Precision) -> Option<i32>;
}

/// A bare test never guesses.
impl<F: FnMut(i32) -> Option<i32>> Examiner for F {
    fn test(&mut self, target: i32) -> Option<i32> {
        self(target)
    }

    fn guess(&mut self, _: Bounds, _: Precision) -> Option<i32> {
        None
    }
}

/// Closes `bounds` on the score, as far as `examiner` will go.
///
/// A test for a quick win is shallow, so those come first, for both sides. The others start from
/// the guess and follow the bounds returned, which makes the last proof reuse the one before.
pub(crate) fn narrow(
    mut bounds: Bounds,
    precision: Precision,
    mut examiner: impl Examiner,
) -> Bounds {
    let quickest = bounds.upper.max(-bounds.lower);
    let slow = (quickest - QUICK_MOVES).clamp(QUICK_SCORE, HIGH_SCORE);
    let quick = (slow + 1..=quickest).rev();
    let mut quick = quick.flat_map(|score| [score, 1 - score]);
    let is_open = |Bounds { lower, upper }| match precision {
        Precision::Weak => lower.signum() < upper.signum(),
        Precision::Exact => lower < upper,
    };
    let distance = |target: i32| target.max(1 - target);
    let mut guess = None;
    while is_open(bounds) {
        guess = guess.or_else(|| examiner.guess(bounds, precision));
        let aim = match precision {
            Precision::Weak => guess.unwrap_or(0).clamp(0, 1),
            Precision::Exact => guess.unwrap_or(0),
        };
        let open = bounds.lower + 1..=bounds.upper;
        let is_wanted = |target: &i32| {
            open.contains(target) && distance(*target) >= distance(aim) + NEAR_THE_GUESS
        };
        let target = quick
            .find(is_wanted)
            .unwrap_or(aim.clamp(*open.start(), *open.end()));
        match examiner.test(target) {
            Some(score) if score >= target => bounds.lower = score,
            Some(score) => bounds.upper = score,
            None => break,
        }
    }
    bounds
}
