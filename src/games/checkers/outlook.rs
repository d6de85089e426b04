//! What the evaluation believes of a position, with best play and against a fallible opponent.

/// Log-odds for the side to move. A distant result counts a little less than a near one, which
/// gives the search a slope towards the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Outlook {
    /// That it can force a win.
    pub(crate) win: f32,
    /// That the other side can.
    pub(crate) loss: f32,
    /// That it would beat a fallible opponent.
    pub(crate) hope: f32,
    /// That the other side would.
    pub(crate) fear: f32,
}

/// What the side to move can expect of an [`Outlook`], as chances.
#[derive(Clone, Copy)]
pub(crate) struct Odds {
    pub(crate) win: f32,
    pub(crate) loss: f32,
    pub(crate) hope: f32,
}

impl From<[f32; 4]> for Outlook {
    #[inline(always)]
    fn from([win, loss, hope, fear]: [f32; 4]) -> Self {
        Self {
            win,
            loss,
            hope,
            fear,
        }
    }
}

impl Outlook {
    /// The log-odds of a result that the rules exclude.
    pub(super) const NEVER: f32 = -60.0;

    /// The same position for the other side.
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        Self::from([self.loss, self.win, self.fear, self.hope])
    }

    /// One number for the search: 100 is an even chance of a win with none of a loss. It keeps
    /// growing as a win gets surer, and still ranks remote chances, so the search always has a
    /// slope to climb.
    #[inline(always)]
    pub(super) fn score(self) -> i32 {
        let ramp = |log_odds: f32| log_odds + (log_odds * log_odds + 4.0).sqrt();
        (50.0 * (ramp(self.win) - ramp(self.loss))) as i32
    }

    /// A few points for the side with more to hope for. They tell apart positions that are all
    /// drawn, so that a plain look-ahead does not give pieces away there.
    #[inline(always)]
    pub(super) fn leaning(self) -> i32 {
        let points = |log_odds: f32| 4.0 * log_odds.clamp(-4.0, 4.0);
        (points(self.hope) - points(self.fear)) as i32
    }

    /// It takes powers by squaring, since `exp` is slow and differs between systems.
    #[inline(always)]
    pub(crate) fn odds(self) -> Odds {
        const SQUARINGS: u32 = 10;
        let root = |log_odds: f32| 1.0 - log_odds.clamp(-40.0, 40.0) / (1 << SQUARINGS) as f32;
        let mut against = [root(self.win), root(self.loss), root(self.hope)];
        for _ in 0..SQUARINGS {
            against = [0, 1, 2].map(|index| against[index] * against[index]);
        }
        let [win, loss, hope] = against.map(|against| 1.0 / (1.0 + against));
        Odds { win, loss, hope }
    }
}
