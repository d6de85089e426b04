//! How a game's moves and boards are read and written.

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
    /// Whether a move is a column, whose number from 0 is then its code.
    const MOVES_ARE_COLUMNS: bool = false;

    /// The name in full, as `newgame` takes it.
    fn name(&self) -> String;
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

    /// The squares that show how the game was won.
    fn winning_squares(&self, _position: &Self::Position) -> Vec<Square> {
        Vec::new()
    }

    /// The square that a move would clear of a piece.
    fn removed_by(&self, _position: &Self::Position, _legal: Move) -> Option<Square> {
        None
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
