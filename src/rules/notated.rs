//! How a game's moves and boards are read and written.

use super::description::{Actions, Description, Effect};
use super::grid::{Grid, Setup, Square};
use crate::error::Result;
use crate::rules::{Move, Rules, Side};

/// How Connect Four columns are printed, and how digits are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    Zero,
    One,
    Letter,
}

pub(crate) const NOTATIONS: &[(&str, Notation)] = &[
    ("zero", Notation::Zero),
    ("one", Notation::One),
    ("letter", Notation::Letter),
];

pub(crate) trait Notated: Rules {
    fn description(&self) -> &'static Description;
    /// The value of each of the description's parameters.
    fn parameters(&self) -> Vec<u32>;
    /// The name for people, with the size.
    fn title(&self) -> String;
    fn effect(&self, position: &Self::Position, legal: Move) -> Effect;
    fn actions(&self) -> Actions;
    fn grid(&self) -> Grid;
    fn piece_at(&self, position: &Self::Position, square: Square) -> Option<Side>;
    /// The position that `setup` shows, unless the rules forbid it.
    fn set_up(&self, setup: &Setup) -> Result<Self::Position>;

    /// Reads the first move of `token`, legal or not, and returns it with the rest of the token.
    fn read_move<'a>(
        &self,
        position: &Self::Position,
        token: &'a str,
        notation: Notation,
    ) -> Result<(Move, &'a str)>;
    fn write_move(&self, mv: Move, notation: Notation) -> String;
    /// Why a move that could be read is not legal in an unfinished game.
    fn why_illegal(&self, position: &Self::Position, mv: Move) -> String;

    fn column_name(&self, column: u32, _notation: Notation) -> String {
        column.to_string()
    }

    /// How many pieces in a line win; 0 if lines don't count.
    fn line_length(&self) -> u32 {
        0
    }

    /// The squares that show how the game was won.
    fn winning_squares(&self, _position: &Self::Position) -> Vec<Square> {
        Vec::new()
    }

    /// The squares that a side threatens in an unfinished game, whoever is to move, in any order.
    fn threats(&self, _position: &Self::Position, _side: Side) -> Vec<Square> {
        Vec::new()
    }

    /// The moves that `scores` lists, each with whether it gets a score.
    fn score_sheet(&self, position: &Self::Position) -> Vec<(Move, bool)> {
        self.legal_moves(position)
            .into_iter()
            .map(|mv| (mv, true))
            .collect()
    }
}
