//! The options that games and players read.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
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
    pub(crate) book: bool,
    /// The books of `BookPath`, in a form that only their game reads.
    pub(crate) books: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) draw_rules: bool,
    pub(crate) traps: bool,
    /// `None` for the default folder.
    pub(crate) table_path: Option<PathBuf>,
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
            book: true,
            books: None,
            draw_rules: true,
            traps: true,
            table_path: None,
        }
    }
}
