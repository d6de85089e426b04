//! The limits that a user asks for, and the budget that follows from them.

use std::time::Duration;

use crate::rules::Side;

/// A `go` without limits answers within a second, with room for a slow pipe.
const BARE_GO: Duration = Duration::from_millis(950);
/// How many more moves a clock is spread over when nothing says otherwise.
const USUAL_MOVES_TO_GO: u32 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) remaining: Option<Duration>,
    pub(crate) increment: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) movetime: Option<Duration>,
    /// Indexed by [`Side`].
    pub(crate) clocks: [Clock; 2],
    pub(crate) moves_to_go: Option<u32>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    /// Look for a win within this many moves.
    pub(crate) mate: Option<u32>,
    /// Having no limit means just that, and not a quick answer.
    pub(crate) unhurried: bool,
}

/// What one piece of work may spend. The default is without limit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// The time that must not be exceeded.
    pub(crate) time: Option<Duration>,
    /// On a game clock, the time that an ordinary move should take.
    pub(crate) target: Option<Duration>,
    pub(crate) infinite: bool,
    pub(crate) ponder: bool,
    /// No forced result within `depth` may be missed, whatever other limits there are.
    pub(crate) thorough: bool,
}

impl Limits {
    /// The budget of a `go`. `overhead` is kept back from the clock, and `plies_left` bounds
    /// the rest of the game.
    pub(crate) fn budget(&self, side: Side, overhead: Duration, plies_left: Option<u32>) -> Budget {
        let to_mate = self
            .mate
            .map(|moves| moves.saturating_mul(2).saturating_sub(1));
        let mut budget = Budget {
            depth: self.depth.into_iter().chain(to_mate).min(),
            thorough: self.mate.is_some(),
            nodes: self.nodes,
            time: self.movetime,
            target: None,
            infinite: self.infinite,
            ponder: self.ponder,
        };
        let clock = self.clocks[side as usize];
        if let Some(remaining) = clock.remaining {
            // The solver takes over well before the board is full.
            let to_the_end = plies_left.map_or(u32::MAX, |plies| plies / 4 + 2);
            let moves = self.moves_to_go.unwrap_or(u32::MAX);
            let moves = moves.min(to_the_end).clamp(1, USUAL_MOVES_TO_GO);
            let usable = remaining.saturating_sub(overhead);
            let target = usable / moves + clock.increment.min(usable) / 4 * 3;
            // The increment comes only after the move, so the cap leaves it out.
            let most = target.saturating_mul(3).min(usable / 5 * 3);
            let most = most.min(self.movetime.unwrap_or(Duration::MAX));
            budget.time = Some(most);
            budget.target = Some(target.min(most));
        }
        if budget.is_endless() && budget.depth.is_none() && !self.infinite && !self.unhurried {
            budget.time = Some(BARE_GO);
        }
        budget
    }
}

impl Budget {
    /// Whether neither time nor nodes can run out.
    pub(crate) fn is_endless(&self) -> bool {
        self.nodes.is_none() && self.time.is_none()
    }

    /// Whether it asks for the plain look-ahead, as depth does when it is the only limit.
    pub(crate) fn is_plain(&self) -> bool {
        self.thorough || (self.depth.is_some() && self.is_endless() && !self.infinite)
    }

    pub(crate) fn is_on_clock(&self) -> bool {
        self.target.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Limits {
        let clock = Clock {
            remaining: Some(Duration::from_millis(remaining)),
            increment: Duration::from_millis(increment),
        };
        Limits {
            clocks: [clock, Clock::default()],
            moves_to_go,
            ..Limits::default()
        }
    }

    #[test]
    fn no_budget_exceeds_the_clock_less_the_overhead() {
        for remaining in [0, 1, 10, 20, 32, 1000, 60_000, i64::MAX as u64] {
            for increment in [0, 10, 5000, i64::MAX as u64] {
                for moves_to_go in [None, Some(0), Some(1), Some(40)] {
                    let limits = on_clock(remaining, increment, moves_to_go);
                    let budget = limits.budget(Side::First, Duration::from_millis(10), Some(1));
                    let usable = Duration::from_millis(remaining.saturating_sub(10));
                    assert!(budget.time.unwrap() <= usable);
                    assert!(budget.target.unwrap() <= budget.time.unwrap());
                }
            }
        }
    }

    #[test]
    fn the_opponents_clock_is_no_limit() {
        let mut limits = on_clock(100, 0, None);
        let budget = |limits: Limits| limits.budget(Side::Second, Duration::ZERO, None);
        assert_eq!(budget(limits).time, Some(BARE_GO));
        limits.depth = Some(3);
        assert!(budget(limits).is_plain());
    }
}
