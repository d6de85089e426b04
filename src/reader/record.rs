//! What the reader makes of its input.

use crate::error::Result;
use crate::play::Game;
use crate::rules::Move;
use crate::rules::notated::Notation;

/// How a position was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Moves,
    Board,
    Numbered,
    Address,
    Scored,
    Table,
    Cells,
    Grid,
    Json,
    Label,
    Match,
    Replay,
}

/// One position of the input, or the reason why a line holds none.
pub(crate) struct Record {
    /// Where it begins, from 1.
    pub(crate) line: usize,
    /// How many bytes of text have been read with it.
    pub(crate) offset: u64,
    /// The position alone, which reads back as itself; or what was refused.
    pub(crate) text: String,
    pub(crate) position: Result<Position>,
    /// Only the input's first doubt is told.
    pub(crate) doubt: Option<Box<Doubt>>,
}

pub(crate) struct Position {
    pub(crate) form: Form,
    /// How the input counted columns, if it had any numbers for them.
    pub(crate) counted: Option<Notation>,
    /// The `BOARD SIDE` that `moves` begin from, unless that is the start position.
    pub(crate) board: Option<String>,
    pub(crate) moves: Vec<Move>,
    /// The game after `moves`.
    pub(crate) game: Box<dyn Game>,
    /// Who played a recorded game and how it ended, as a JSON object.
    pub(crate) details: Option<String>,
}

/// A second way to read a position.
pub(crate) struct Doubt {
    pub(crate) text: String,
    /// The option that picks the other reading, such as `format scored`.
    pub(crate) option: String,
    pub(crate) other: Position,
}

impl Record {
    pub(super) fn new(text: impl Into<String>, position: Result<Position>) -> Self {
        Self {
            line: 0,
            offset: 0,
            text: text.into(),
            position,
            doubt: None,
        }
    }

    pub(super) fn found_in(mut self, form: Form) -> Self {
        if let Ok(position) = &mut self.position {
            position.form = form;
        }
        self
    }

    /// Adds a doubt, if both readings hold and they differ.
    pub(super) fn or_else(mut self, other: Self, text: String, option: &str) -> Self {
        if let (Ok(taken), Ok(other)) = (&self.position, other.position)
            && taken.game.fen() != other.game.fen()
        {
            let option = option.to_owned();
            self.doubt = Some(Box::new(Doubt {
                text,
                option,
                other,
            }));
        }
        self
    }

    pub(super) fn advising(mut self, advice: &str) -> Self {
        self.position = self.position.map_err(|error| error.advising(advice));
        self
    }
}

impl Position {
    pub(crate) fn start(&self) -> &str {
        self.board.as_deref().unwrap_or("startpos")
    }

    pub(crate) fn write_moves(&self, notation: Notation, between: &str) -> String {
        let write = |&mv| self.game.write_move(mv, notation);
        self.moves
            .iter()
            .map(write)
            .collect::<Vec<_>>()
            .join(between)
    }
}
