//! What the evaluation believes of a position: how likely a win is, and how likely a loss.

/// Log-odds for the side to move. Two numbers tell a tense position from a dead one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outlook {
    pub(crate) win: f32,
    pub(crate) loss: f32,
}

impl Outlook {
    /// The log-odds of a result that the rules exclude.
    pub(super) const NEVER: f32 = -60.0;

    /// The same position for the other side.
    #[inline(always)]
    pub(super) fn flipped(self) -> Self {
        Self {
            win: self.loss,
            loss: self.win,
        }
    }

    /// One number for the search: 100 is an even chance of a win with none of a loss. It keeps
    /// growing as a win gets surer, and still ranks remote chances, so the search always has a
    /// slope to climb.
    #[inline(always)]
    pub(super) fn score(self) -> i32 {
        let ramp = |log_odds: f32| log_odds + (log_odds * log_odds + 4.0).sqrt();
        (50.0 * (ramp(self.win) - ramp(self.loss))) as i32
    }
}
