//! What is proved about a position, which may be less than all.

use super::{Outcome, Verdict};

/// The worst and the best [`Verdict`] that a position can still have, as far as a solve got.
///
/// "At least a draw" has [`Verdict::Draw`] as its worst. A win whose distance is open has a win
/// at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    at_least: Verdict,
    at_most: Verdict,
}

impl Solution {
    pub(crate) fn between(at_least: Verdict, at_most: Verdict) -> Self {
        Self { at_least, at_most }
    }

    pub(crate) fn exactly(verdict: Verdict) -> Self {
        Self::between(verdict, verdict)
    }

    /// Neither side can force the end within `plies`, and no more is known.
    pub(crate) fn beyond(plies: u32) -> Self {
        Self::between(Verdict::Loss(plies + 1), Verdict::Win(plies + 1))
    }

    /// The exact result, if it is proved.
    pub fn verdict(self) -> Option<Verdict> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    /// Who wins, if that is proved.
    pub fn outcome(self) -> Option<Outcome> {
        Some(self.at_least.outcome()).filter(|&outcome| outcome == self.at_most.outcome())
    }

    /// The side to move can do this well.
    pub fn at_least(self) -> Verdict {
        self.at_least
    }

    /// The side to move can do no better than this.
    pub fn at_most(self) -> Verdict {
        self.at_most
    }

    /// The solution of the move that led here, for the side that made it.
    pub(crate) fn one_ply_earlier(self) -> Self {
        Self::between(
            self.at_most.one_ply_earlier(),
            self.at_least.one_ply_earlier(),
        )
    }

    /// What two solutions of one position say together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self::between(
            self.at_least.max(other.at_least),
            self.at_most.min(other.at_most),
        )
    }

    /// The solution of a choice between two moves.
    pub(crate) fn or(self, other: Self) -> Self {
        Self::between(
            self.at_least.max(other.at_least),
            self.at_most.max(other.at_most),
        )
    }
}
