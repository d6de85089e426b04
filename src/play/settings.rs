//! The options that all games and players read.

use std::time::Duration;

use crate::rules::notated::Notation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Player {
    Best,
    Lookahead,
    Shortlist,
    Material,
    Mobility,
    MonteCarlo,
}

/// Which of several equal moves the look-ahead player takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tiebreak {
    Left,
    Right,
    Random,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) multi_pv: u32,
    pub(crate) ponder: bool,
    pub(crate) move_overhead: Duration,
    pub(crate) notation: Notation,
    pub(crate) player: Player,
    pub(crate) lookahead: u32,
    pub(crate) tiebreak: Tiebreak,
    pub(crate) level: u32,
    pub(crate) draw_rules: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            ponder: false,
            move_overhead: Duration::from_millis(10),
            notation: Notation::Zero,
            player: Player::Best,
            lookahead: 4,
            tiebreak: Tiebreak::Left,
            level: super::FULL_STRENGTH,
            draw_rules: true,
        }
    }
}
