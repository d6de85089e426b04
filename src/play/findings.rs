//! What `prove` asks, and what it finds.

use crate::rules::{Move, Outcome};

/// What the side to move is to be sure of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// A draw or better. Endless play counts.
    Draw,
    Win,
}

impl Aim {
    pub(super) fn is_met_by(self, outcome: Outcome) -> bool {
        outcome == Outcome::Win || (outcome, self) == (Outcome::Draw, Self::Draw)
    }
}

/// Whether a move reaches the aim. The costs are forecasts in nodes, and decide nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Prospect {
    /// With the cost of proving that again.
    Settled(bool, f32),
    /// The cost of proving either answer. An unlikely one is priced higher.
    Open { yes: f32, no: f32 },
}

pub(crate) struct Findings {
    /// `None` if a limit came first.
    pub(crate) answer: Option<bool>,
    /// Every legal move.
    pub(crate) moves: Vec<(Move, Prospect)>,
}
