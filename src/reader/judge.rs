//! From the text of one position to a game that stands there.

use nom::Parser;
use nom::character::complete::{alpha1, char, digit1, one_of};

use super::Options;
use super::cells::{self, Cells};
use super::fields::{is_separator, unquoted};
use super::record::{Form, Position, Record};
use super::spelling::{self, Dialect, Spelling};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::games;
use crate::play::{Game, Settings};
use crate::rules::grid::Grid;
use crate::rules::notated::Notation;
use crate::text::{whole, word, words};

const KEYWORDS: [&str; 4] = ["position", "fen", "startpos", "moves"];

pub(crate) struct Judge {
    start: Box<dyn Game>,
    pub(super) grid: Grid,
    pub(super) dialect: Dialect,
    /// How the input counts columns.
    pub(super) settings: Settings,
    /// How the caller counts them.
    written: Notation,
    pub(super) options: Options,
}

impl Judge {
    pub(crate) fn new(game: &dyn Game, settings: &Settings, options: &Options) -> Self {
        let mut start = game.fork();
        // The start position is never refused.
        let _ = start.set_position(None, "", settings);
        let grid = start.grid();
        Self {
            dialect: Dialect {
                moves_are_columns: start.moves_are_columns(),
                has_one_row: grid.rows == 1,
            },
            start,
            grid,
            settings: Settings {
                notation: options.notation.unwrap_or(settings.notation),
                ..settings.clone()
            },
            written: settings.notation,
            options: options.clone(),
        }
    }

    /// A judge for a record that says what its game is, and how it counts columns.
    pub(super) fn of(&self, name: Option<&str>, notation: Option<Notation>) -> Result<Self> {
        let own = self.start.name();
        let named = name
            .filter(|&name| name != own)
            .map(games::open)
            .transpose()?;
        let game = named
            .as_deref()
            .filter(|game| game.name() != own)
            .unwrap_or(&*self.start);
        let name = game.name();
        if name != own && !self.options.any_game {
            return Err(Error::illegal(format!(
                "its game is {name}, not {own}; give --game '{name}'"
            )));
        }
        let settings = Settings {
            notation: self.written,
            ..self.settings.clone()
        };
        let options = Options {
            notation: notation.or(self.options.notation),
            ..self.options.clone()
        };
        Ok(Self::new(game, &settings, &options))
    }

    /// Whether each column has a single digit, so that moves need nothing between them.
    pub(super) fn packs(&self, notation: Notation) -> bool {
        let first = u32::from(notation == Notation::One);
        self.dialect.moves_are_columns && self.grid.columns + first <= 10
    }

    /// Whether the input's columns mean the same to the caller.
    pub(super) fn keeps_spelling(&self) -> bool {
        self.settings.notation == self.written
    }

    /// Reads all of `text` as one position.
    pub(crate) fn read(&self, text: &str) -> Record {
        self.read_with_side(text, None)
    }

    /// `side` is to move on a board that doesn't say.
    pub(super) fn read_with_side(&self, text: &str, side: Option<&str>) -> Record {
        let text = spelling::alone(text);
        let side = side.or(self.options.side.as_deref());
        let attempt = spelling::parse(text, self.dialect).and_then(|found| self.play(&found));
        let position = match attempt.and_then(|position| self.one_move_an_item(text, position)) {
            Ok(position)
                if matches!(position.form, Form::Moves | Form::Board) && self.keeps_spelling() =>
            {
                return Record::new(single_spaced(text), Ok(position));
            }
            Ok(position) => Ok(position),
            Err(error) => match (cells::read(text, self.grid), side) {
                (Some(cells), _) => self.set_up(&cells, side),
                (None, Some(side)) if text.contains('/') && words(text).count() == 1 => self
                    .grid
                    .side(side)
                    .and_then(|side| self.set(&format!("{text} {}", self.grid.letter(side)), "")),
                (None, _) => Err(self.explained(text, error)),
            },
        };
        self.respelled(text, position)
    }

    /// A record whose text is the position as we write it, since `given` would not read back.
    pub(super) fn respelled(&self, given: &str, position: Result<Position>) -> Record {
        let Ok(found) = &position else {
            return Record::new(given, position);
        };
        let packs = self.packs(self.written) && found.game.grid().columns == self.grid.columns;
        let moves = found.write_moves(self.written, if packs { "" } else { " " });
        let text = match &found.board {
            _ if moves.is_empty() => found.start().to_owned(),
            Some(board) => format!("{board} moves {moves}"),
            None => moves,
        };
        Record::new(text, position)
    }

    pub(super) fn set(&self, board: &str, moves: &str) -> Result<Position> {
        self.play(&Spelling {
            form: Form::Board,
            board: Some(board.to_owned()),
            moves: moves.into(),
        })
    }

    pub(super) fn set_up(&self, cells: &Cells, side: Option<&str>) -> Result<Position> {
        let position = self.set(&cells.write(self.grid, side)?, "")?;
        Ok(Position {
            form: Form::Cells,
            ..position
        })
    }

    pub(super) fn play(&self, spelling: &Spelling) -> Result<Position> {
        let notation = match spelling.form {
            Form::Address => Notation::One,
            Form::Numbered => self.options.notation.unwrap_or(Notation::One),
            _ => self.settings.notation,
        };
        self.play_in(spelling, notation).map_err(|error| {
            let is_miscounted =
                |other| error.kind() == ErrorKind::Range && self.play_in(spelling, other).is_ok();
            match notation {
                Notation::Zero if is_miscounted(Notation::One) => {
                    error.advising("if the file counts from 1, give --notation one")
                }
                Notation::One
                    if spelling.form != Form::Address && is_miscounted(Notation::Zero) =>
                {
                    error.advising("if the file counts from 0, give --notation zero")
                }
                _ => error,
            }
        })
    }

    fn play_in(&self, spelling: &Spelling, notation: Notation) -> Result<Position> {
        let other;
        let settings = if notation == self.settings.notation {
            &self.settings
        } else {
            other = Settings {
                notation,
                ..self.settings.clone()
            };
            &other
        };
        let mut game = match spelling
            .board
            .as_deref()
            .and_then(|board| self.game_on(board))
        {
            Some(name) => games::open(&name)?,
            None => self.start.fork(),
        };
        let mut board = None;
        if let Some(text) = &spelling.board {
            game.set_position(Some(text), "", settings)?;
            board = Some(game.fen());
        }
        let has_numbers = words(&spelling.moves).any(|word| word.as_bytes()[0].is_ascii_digit());
        Ok(Position {
            form: spelling.form,
            counted: (has_numbers && game.moves_are_columns()).then_some(notation),
            board,
            moves: game.play(&spelling.moves, settings)?,
            game,
            details: None,
        })
    }

    /// The other game that `board` belongs to, if the caller takes any.
    fn game_on(&self, board: &str) -> Option<String> {
        let (_, (rows, side)) = (word, word)
            .parse(board)
            .ok()
            .filter(|_| self.options.any_game)?;
        let ((columns, rows), letters) = (Grid::measure(rows), cells::letters(side)?);
        let (own, grid) = (self.start.name(), self.grid);
        if (columns, rows, letters) == (grid.columns, grid.rows as usize, grid.letters) {
            return None;
        } else if letters == cells::CHECKERS {
            return Some(format!("checkers {rows}"));
        }
        let run = own.find(" connect ").map_or("", |at| &own[at..]);
        Some(format!("connect4 {columns}x{rows}{run}"))
    }

    /// `["3344", "2233"]` is no list of moves, but perhaps of positions.
    fn one_move_an_item(&self, text: &str, position: Position) -> Result<Position> {
        let items = || {
            text.split(is_separator)
                .filter(|item| item.contains(char::is_alphanumeric))
        };
        let is_list = text.starts_with(['[', '(']) && position.board.is_none();
        if is_list && (2..position.moves.len()).contains(&items().count()) {
            return Err(Error::syntax(format!(
                "{} has several moves in one item; write one position a line",
                quote(text)
            )));
        }
        Ok(position)
    }

    /// Whether `text` has a word that can't be moves.
    pub(super) fn is_prose(&self, text: &str) -> bool {
        let columns = self.grid.columns * u32::from(self.dialect.moves_are_columns);
        let is_column = |letter: char| letter.to_digit(36).is_some_and(|n| n < 10 + columns);
        let is_keyword = |word: &str| KEYWORDS.iter().any(|name| name.eq_ignore_ascii_case(word));
        text.split(|letter: char| !letter.is_alphabetic())
            .any(|word| word.len() > 1 && !word.chars().all(is_column) && !is_keyword(word))
    }

    /// Names the likelier cause, where `text` was never meant as moves.
    fn explained(&self, text: &str, error: Error) -> Error {
        let rounded = (digit1, one_of(".,"), digit1, alpha1, char('+'), digit1);
        let shown = quote(text);
        Error::syntax(if text.contains(['\u{fffd}', '\0']) {
            "the line is not UTF-8 text; save it as that, or as UTF-16 with a byte order mark"
                .into()
        } else if whole(rounded.map(|_| ()), unquoted(text)).is_some() {
            format!("a spreadsheet has rounded the moves to {shown}; keep their column as text")
        } else if text.contains('/') {
            return error;
        } else if self.grid.columns > 2 && text.contains("..") && !text.starts_with("1.") {
            format!("{shown} is not a position; for a board drawn in rows, give --format grid")
        } else if self.is_prose(text) {
            format!("{shown} is not a position (start a title or a remark with #)")
        } else {
            return error;
        })
    }
}

fn single_spaced(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ") {
        return text.to_owned();
    }
    words(text).collect::<Vec<_>>().join(" ")
}
