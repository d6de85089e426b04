//! From the text of one position to a game that stands there.

use super::options::{Options, Place};
use super::spelling::{self, Spelling, is_separator};
use crate::error::{Error, Result};
use crate::games;
use crate::play::{Game, Settings};
use crate::rules::grid::Grid;
use crate::rules::{Move, notated::Notation};

pub(crate) struct Position {
    /// The name of the format that it was written in.
    pub(crate) form: &'static str,
    /// The `BOARD SIDE` that `moves` begin from, or `startpos`.
    pub(crate) start: std::borrow::Cow<'static, str>,
    pub(crate) moves: Vec<Move>,
    /// The game after `moves`.
    pub(crate) game: Box<dyn Game>,
    /// Whether it is legal, and yet not what turns in the usual order lead to.
    pub(super) is_odd: bool,
}

impl Position {
    pub(crate) fn write_moves(&self, notation: Notation, between: &str) -> String {
        let write = |&mv| self.game.write_move(mv, notation);
        Vec::from_iter(self.moves.iter().map(write)).join(between)
    }
}

pub(crate) struct Judge {
    pub(super) start: Box<dyn Game>,
    pub(super) grid: Grid,
    pub(super) has_columns: bool,
    /// The caller's, whose notation positions are written in.
    pub(super) settings: Settings,
    pub(super) options: Options,
}

impl Judge {
    pub(crate) fn new(game: &dyn Game, settings: &Settings, options: &Options) -> Self {
        let (mut start, mut options) = (game.fork(), options.clone());
        // The start position is never refused.
        let _ = start.set_position(None, "", settings);
        let usual = (options.format == "pons").then_some(Notation::One);
        options.notation = options.notation.or(usual);
        match (options.format, &mut options.said.place) {
            ("scored", place @ Place::Whole) => *place = Place::BeforeScores,
            ("pons", place @ Place::Whole) => *place = Place::Column("1".into()),
            _ => {}
        }
        Self {
            grid: start.grid(),
            has_columns: start.moves_are_columns(),
            start,
            settings: settings.clone(),
            options,
        }
    }

    /// A judge of the game `name` or of this one, with some of its parameters changed. `None` if
    /// that comes to this game.
    pub(super) fn of(&self, name: Option<&str>, sizes: &[(&str, u32)]) -> Result<Option<Self>> {
        let own = self.start.name();
        let named = (name.filter(|&it| it != own).map(games::open)).transpose()?;
        let game = named.as_deref().unwrap_or(&*self.start);
        let mut name = game.description().pattern.to_owned();
        let keys = game.description().parameters.iter().map(|it| it.name);
        for (key, value) in sizes.iter().copied().chain(keys.zip(game.parameters())) {
            name = name.replace(&format!("{{{key}}}"), &value.to_string());
        }
        if name == own {
            return Ok(None);
        } else if !self.options.any_game {
            let cause = format!("its game is {name}, not {own}; give --game '{name}'");
            return Err(Error::illegal(cause));
        }
        let game = games::open(&name)?;
        Ok(Some(Self::new(&*game, &self.settings, &self.options)))
    }

    pub(super) fn cells(&self) -> usize {
        (self.grid.columns * self.grid.rows) as usize
    }

    /// Whether each column has a single digit, so that moves need nothing between them.
    pub(super) fn packs(&self) -> bool {
        let first = u32::from(self.settings.notation == Notation::One);
        self.has_columns && self.grid.columns + first <= 10
    }

    /// Reads all of `text` as moves, or as `BOARD SIDE` and moves.
    pub(crate) fn read(&self, text: &str, notation: Option<Notation>) -> Result<Position> {
        let text = spelling::alone(text);
        let played = spelling::parse(text, &*self.start).and_then(|it| self.play(it, notation));
        let is_item = |item: &&str| item.contains(char::is_alphanumeric);
        let items = || text.split(is_separator).filter(is_item).count();
        let is_crowded = |it: &Position| (2..it.moves.len()).contains(&items());
        let cause = match &played {
            Ok(it) if text.starts_with(['[', '(']) && is_crowded(it) => "needs one position a line",
            Ok(_) => return played,
            _ if text.contains(['\u{fffd}', '\0']) => "is not UTF-8 text; save it as that",
            _ if text.contains("E+") => "is a spreadsheet's rounding; keep the moves as text",
            _ if text.contains('/') || !self.is_prose(text) => return played,
            _ => "is not a position (start a title or a remark with #)",
        };
        Err(Error::about(text, cause))
    }

    pub(super) fn holds(&self, text: &str) -> bool {
        self.read(text, None).is_ok()
    }

    pub(super) fn play(&self, spelling: Spelling, notation: Option<Notation>) -> Result<Position> {
        let ((form, board, moves), mut settings) = (spelling, self.settings.clone());
        settings.notation = match form {
            "address" => Notation::One,
            "numbered" => notation.unwrap_or(Notation::One),
            _ => notation.unwrap_or(settings.notation),
        };
        let (mut game, mut start) = (self.start.fork(), "startpos".into());
        if let Some(board) = board {
            let (text, side) = board.split_once(char::is_whitespace).unwrap_or_default();
            let name = match &*side.trim().to_lowercase() {
                "h" | "c" => Some("checkers"),
                side => (is_among(side, "x o") && !self.has_columns).then_some("connect4"),
            };
            let (columns, rows) = (Grid::measure(text).0, Grid::measure(text).1 as u32);
            let sizes = [("columns", columns), ("rows", rows), ("size", rows)];
            let other = self.options.any_game.then(|| self.of(name, &sizes));
            game = other.transpose()?.flatten().map_or(game, |it| it.start);
            game.set_position(Some(&board), "", &settings)?;
            start = game.fen().into();
        }
        Ok(Position {
            form,
            start,
            moves: game.play(&moves, &settings)?,
            game,
            is_odd: form == "swapped",
        })
    }

    /// `position` as the caller would write it.
    pub(super) fn write(&self, position: &Position) -> String {
        let packs = self.packs() && position.game.grid().columns == self.grid.columns;
        match position.write_moves(self.settings.notation, if packs { "" } else { " " }) {
            moves if moves.is_empty() => position.start.to_string(),
            moves if position.start == "startpos" => moves,
            moves => format!("{} moves {moves}", position.start),
        }
    }

    /// Whether `text` has a word that can't be moves.
    pub(super) fn is_prose(&self, text: &str) -> bool {
        let columns = self.grid.columns * u32::from(self.has_columns);
        let is_column = |letter: char| letter.to_digit(36).is_some_and(|n| n < 10 + columns);
        let is_keyword = |word: &str| is_among(&word.to_lowercase(), "position fen startpos moves");
        text.split(|letter: char| !letter.is_alphabetic())
            .any(|word| word.len() > 1 && !word.chars().all(is_column) && !is_keyword(word))
    }

    /// Whether `field` could be a score or a count of moves, which is at most the number of cells.
    pub(super) fn is_score(&self, field: &str) -> bool {
        let is_whole = field.bytes().all(|it| it.is_ascii_digit());
        let is_padded = is_whole && field.len() > 1 && field.starts_with('0');
        let is_moves = is_padded || (field.contains(',') && !field.starts_with(['-', '0']));
        let is_small = |it: f64| it <= self.cells() as f64 || !is_whole || !self.has_columns;
        let number = field.replace('−', "-").replace(',', ".").parse();
        !is_moves && number.is_ok_and(is_small)
    }
}

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
