//! What a game tells front ends about itself and its moves, so that none needs to know it by name.

use std::ops::RangeInclusive;

use super::Move;
use super::grid::Square;

/// What holds for a game at every size.
pub(crate) struct Description {
    /// The word that `newgame` takes.
    pub(crate) kind: &'static str,
    pub(crate) title: &'static str,
    /// The game's name in full, with each parameter's name in braces.
    pub(crate) pattern: &'static str,
    pub(crate) parameters: &'static [Parameter],
    /// Paragraphs for a player, which may name parameters as the pattern does.
    pub(crate) rules: &'static [&'static str],
    pub(crate) pictures: &'static [Picture],
    pub(crate) piece: &'static str,
    pub(crate) entry: Entry,
    /// Whether a board and its left-right mirror image have the same value.
    pub(crate) mirror: bool,
    /// Whether each move adds a piece, so that the counts tell whose turn it is.
    pub(crate) counted: bool,
    pub(crate) scale: Scale,
    /// What the game's progress is counted in.
    pub(crate) progress: &'static str,
    /// Completes "X threatens to", said of a square.
    pub(crate) threat: &'static str,
    /// What it can keep on disk.
    pub(crate) files: Option<&'static str>,
    /// Two levels whose games against each other are natural and seldom drawn.
    pub(crate) puzzle_levels: [u32; 2],
}

/// A position that shows a rule.
pub(crate) struct Picture {
    /// The paragraph that it follows, from 0.
    pub(crate) rule: usize,
    pub(crate) game: &'static str,
    pub(crate) fen: &'static str,
    /// The move to show, or none for all the legal ones.
    pub(crate) play: Option<&'static str>,
}

/// A number that sizes a game.
pub(crate) struct Parameter {
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
    pub(crate) range: RangeInclusive<u32>,
    pub(crate) default: u32,
}

/// How a player enters a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// As a column, whose number from 0 is the move's code. The piece drops.
    Column,
    /// As a piece's square and then its destination.
    Step,
    /// By its name.
    #[cfg_attr(not(feature = "nim"), expect(dead_code))]
    Name,
}

/// What an estimate in `cp` stands for.
#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// The mover's share of the points.
    Share,
    /// The leader's chance of a win. The rest is a draw.
    Lead,
}

/// What a move does to the board.
#[derive(Default)]
pub(crate) struct Effect {
    pub(crate) from: Option<Square>,
    pub(crate) to: Option<Square>,
    /// The squares whose pieces leave the board.
    pub(crate) removes: Vec<Square>,
    /// From where to where each other piece is displaced.
    pub(crate) shifts: Vec<[Square; 2]>,
}

/// An array with an entry for each move, as a model's output has.
pub(crate) struct Actions {
    pub(crate) shape: Vec<u32>,
    /// Every move that can occur, with its index in the flattened array.
    pub(crate) indices: Vec<(Move, u32)>,
}
