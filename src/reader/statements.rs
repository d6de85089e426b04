//! A row's position under one reading, held to all that the row says of itself.

use std::borrow::Cow;

use super::cells::{self, Cells, bare};
use super::fields::without_comment;
use super::judge::{Judge, Position};
use super::names::{self, Meaning, Name, is_among, plain};
use super::options::{Format, Place, Reading};
use super::row::Row;
use super::spelling;
use crate::error::{Error, Result, quote};
use crate::games;
use crate::rules::Side::{self, First, Second};
use crate::rules::notated::Notation;

/// A row under a reading, with the judge of the game that it states.
struct Trial<'a> {
    row: &'a Row,
    reading: &'a Reading,
    judge: &'a Judge,
    notation: Option<Notation>,
}

/// The position, and its text: as given if that reads back, and as refused if there is none.
pub(super) fn read(row: &Row, reading: &Reading, judge: &Judge) -> (String, Result<Position>) {
    // A short cut for most lines of most files.
    let is_bare = row.names.is_empty() && row.fault.is_none() && *reading == Reading::default();
    if is_bare
        && judge
            .options
            .notation
            .is_none_or(|it| it == judge.settings.notation)
        && spelling::is_tidy_digits(&row.text)
        && let Ok(position) = judge.play(("moves", None, row.text.as_str().into()), None)
    {
        return (row.text.clone(), Ok(position));
    }
    let mut given = Cow::from(&row.text);
    let mut attempt = || {
        row.fault.clone().map_or(Ok(()), Err)?;
        let (other, stated) = (stated_game(row, judge)?, stated_notation(row)?);
        let notation = stated.or(reading.from_one.then_some(Notation::One));
        let notation = notation.or(judge.options.notation);
        let judge = other.as_ref().unwrap_or(judge);
        let (part, at) = part(row, &reading.place, judge)?;
        let is_cut = part.is_some() && judge.options.format != Format::Pons;
        given = part.unwrap_or(row.text.as_str().into());
        let trial = Trial {
            row,
            reading,
            judge,
            notation,
        };
        let mut position = trial.position(spelling::alone(&given), at)?;
        let reads_back = matches!((position.form, row.form), ("moves" | "board", "" | "table"));
        position.form = match (row.form, position.form) {
            ("" | "table", "cells") => "cells",
            ("", _) if is_cut => "scored",
            ("", "fairy") => "board",
            ("", form) | (form, _) => form,
        };
        let keeps_notation = notation.is_none_or(|it| it == judge.settings.notation);
        Ok((position, reads_back && keeps_notation))
    };
    let (found, text) = (attempt(), spelling::alone(&given));
    let is_tidy = text.bytes().all(|it| matches!(it, b' '..=b'~')) && !text.contains("  ");
    let text = match &found {
        Ok((position, false)) => judge.write(position),
        Ok(_) if !is_tidy => Vec::from_iter(text.split_whitespace()).join(" "),
        Err(_) if row.names.is_empty() => row.text.trim().to_owned(),
        _ => text.to_owned(),
    };
    (text, found.map(|it| it.0))
}

/// The text at `place` unless that is all of the line, and the number of its field if it has a name.
pub(super) fn part<'a>(
    row: &'a Row,
    place: &Place,
    judge: &Judge,
) -> Result<(Option<Cow<'a, str>>, usize)> {
    let at = match place {
        _ if row.names.is_empty() => return Ok((row.cut(place, judge)?, 0)),
        Place::Field(at) => {
            Some(*at).filter(|&at| at < row.names.len() && *place == judge.options.said.place)
        }
        Place::Named(name) => row.place_of(name),
        _ => names::positions(&row.names)
            .into_iter()
            .min_by_key(|&at| row.value(at).is_none()),
    };
    let at = at.ok_or_else(|| Error::syntax("the record has no field with the position"))?;
    let mut boards = row.values(Meaning::Start).chain(row.values(Meaning::Board));
    let no_moves = || boards.any(|it| is_board(it, judge)).then_some("[]");
    let name = &row.names[at].text;
    let empty = || Error::about(name, "is empty; the start position is 'startpos'");
    let text = row.value(at).or_else(no_moves).ok_or_else(empty)?;
    Ok((Some(without_comment(text).into()), at))
}

/// A field called `start` may also hold a date.
fn is_board(text: &str, judge: &Judge) -> bool {
    let has_side = spelling::start(text, &*judge.start).is_ok_and(|it| it.1.is_some());
    let is_date = text.matches('/').count() == 2 && !text.contains(['X', 'O', 'H', 'C', 'x', 'o']);
    text.starts_with('[') || ((has_side || text.contains('/')) && !is_date)
}

pub(super) fn stated_turn(row: &Row) -> Option<(&Name, &str)> {
    let turns = [Meaning::ToMove, Meaning::HasMoved, Meaning::Began];
    let stated = row.named().filter(|it| turns.contains(&it.0.meaning));
    stated.min_by_key(|it| it.0.rank)
}

fn stated_notation(row: &Row) -> Result<Option<Notation>> {
    let read = |value| match &*plain(value).replace("based", "").replace("indexed", "") {
        "zero" | "0" | "false" => Ok(Notation::Zero),
        "one" | "1" | "true" => Ok(Notation::One),
        "letter" | "letters" => Ok(Notation::Letter),
        _ => Err(unlike("notation", value, "zero, one or letter")),
    };
    row.values(Meaning::Numbering).next().map(read).transpose()
}

fn unlike(name: &str, value: &str, wanted: &str) -> Error {
    Error::about(name, &format!("is {}, not {wanted}", quote(value)))
}

/// The judge of another game, if `row` names one or gives other sizes.
pub(super) fn stated_game(row: &Row, judge: &Judge) -> Result<Option<Judge>> {
    let (mut name, mut sizes) = (None, Vec::new());
    for (field, value) in row.named() {
        let is_name = || value.starts_with(char::is_alphabetic) && games::open(value).is_ok();
        match (field.meaning, value.trim_end_matches(".0").parse()) {
            (Meaning::Size(key), Ok(size)) => sizes.push((key, size)),
            (Meaning::Game, Ok(size)) if field.text != "game" => sizes.push(("size", size)),
            (Meaning::Game, _) if value == judge.start.description().kind => {}
            (Meaning::Game, _) if is_name() => name = Some(value),
            (Meaning::Game, _) => sizes.extend(sizes_in(value, judge)),
            _ => {}
        }
    }
    if !judge.has_columns && sizes.iter().any(|size| size.0 == "connect") {
        name = name.or(Some("connect4"));
    } else if name.is_none() && sizes.is_empty() {
        return Ok(None);
    }
    judge.of(name, &sizes)
}

/// What words such as `8x7`, `Connect Five` or `5 in a row` say. Many put the rows first.
fn sizes_in(text: &str, judge: &Judge) -> Vec<(&'static str, u32)> {
    let (mut text, mut sizes) = (text.to_lowercase().replace(['-', '_'], " "), Vec::new());
    if text.starts_with('[') {
        text = text.replace(' ', "").replace(',', "x");
    }
    let spellings = "three=3,four=4,five=5,six=6,×=x, x =x,connect =connect, in a =ina";
    for (old, new) in spellings.split(',').filter_map(|it| it.split_once('=')) {
        text = text.replace(old, new);
    }
    // `2X4` may be a row of a board.
    let lines = text.lines().filter(|line| !line.contains('/'));
    for word in lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())) {
        if let Some((Ok(columns), Ok(rows))) =
            word.split_once('x').map(|it| (it.0.parse(), it.1.parse()))
            && (columns, rows) != (judge.grid.rows, judge.grid.columns)
        {
            sizes.extend([("columns", columns), ("rows", rows)]);
        }
        let run = word.strip_prefix("connect").or(word.strip_suffix("inarow"));
        sizes.extend(run.and_then(|run| Some(("connect", run.parse().ok()?))));
    }
    // In `connect4 9x7 connect 5` the last one counts.
    sizes.reverse();
    sizes
}

impl Trial<'_> {
    /// `text` is in the field `at`, if the row has names.
    fn position(&self, text: &str, at: usize) -> Result<Position> {
        let Self { row, judge, .. } = *self;
        let Some(name) = row.names.get(at) else {
            return self.board(text, "");
        };
        let is_picked = matches!(self.reading.place, Place::Named(_) | Place::Field(_));
        let is_start = |it: &&str| is_board(it, judge);
        let (start, board) = (
            row.values(Meaning::Start).next(),
            row.values(Meaning::Board).find(is_start),
        );
        let mut position = match (start.filter(is_start), board.filter(|_| is_picked)) {
            _ if matches!(name.meaning, Meaning::Board | Meaning::Start) => {
                self.board(text, &name.text)?
            }
            (Some(start), _) => self.joined(start, text)?,
            (None, Some(board)) => match self.board(text, &name.text) {
                // Picked by the user, moves may also be those that led to the board.
                Ok(led) if *self.reading == judge.options.said && self.shows(board, &led) => led,
                _ => self.joined(board, text)?,
            },
            (None, None) => self.board(text, &name.text)?,
        };
        let is_unclear = |it: &&str| {
            judge
                .read(it, None)
                .is_ok_and(|it| it.form == "moves" && !it.moves.is_empty())
        };
        if let Some(start) =
            start.filter(|it| !is_picked && name.meaning == Meaning::Moves && is_unclear(it))
        {
            return Err(unlike("start", start, "a board"));
        }
        for other in names::positions(&row.names) {
            let value = row.value(other).filter(|_| other != at && !is_picked);
            let value = value.filter(|it| is_start(it) || judge.holds(it));
            if let Some(value) = value.filter(|it| !self.shows(it, &position)) {
                let wanted = format!("what '{}' gives", name.text);
                return Err(unlike(&row.names[other].text, value, &wanted));
            }
        }
        if position.form != "cells" {
            position = self.with_stated_turn(position)?;
        }
        Ok(position)
    }

    fn joined(&self, board: &str, moves: &str) -> Result<Position> {
        let begun = self.board(board, "board")?;
        let text = format!("{} moves {moves}", begun.game.fen());
        let mut position = self.judge.read(&text, self.notation)?;
        (position.form, position.is_odd) = ("joined", begun.is_odd);
        Ok(position)
    }

    /// Whether `text` has the pieces of `position`.
    fn shows(&self, text: &str, position: &Position) -> bool {
        let pieces = |it: &Position| it.game.fen().split(' ').next().map(str::to_owned);
        self.board(text, "position")
            .is_ok_and(|it| pieces(&it) == pieces(position))
    }

    /// Reads `text` by the grammar, or else as cells. `name` is its field's.
    fn board(&self, text: &str, name: &str) -> Result<Position> {
        let (judge, said) = (self.judge, self.judge.options.side.as_deref());
        let spelled = if is_among(name, "board grid cells") && text.starts_with('[') {
            let (rows, columns) = (judge.grid.rows, judge.grid.columns);
            let cause = format!("the board is not {rows} rows of {columns} cells of three kinds");
            Err(Error::illegal(cause))
        } else if judge.options.format == Format::Pons && self.reading.place != Place::Whole {
            let moves = spelling::unpacked(&text.to_lowercase().replace("startpos", ""));
            return judge.play(("moves", None, moves.into()), self.notation);
        } else {
            judge.read(text, self.notation)
        };
        let is_fen = text.contains('/');
        let may_be_cells = spelled.is_err() && !(is_fen && name.is_empty() && said.is_none());
        let Some(cells) = may_be_cells.then(|| Cells::parse(text, judge)).flatten() else {
            return spelled;
        };
        let option = Name::new("side");
        let stated = stated_turn(self.row).or(said.map(|side| (&option, side)));
        let [first, second] = cells.counts();
        let side = self.to_move(stated, first + second, |it| cells.side_called(it))?;
        let is_second = first > second || (first == second && self.reading.turn == "second");
        let side = side.unwrap_or(if is_second { Second } else { First });
        let order = if is_fen { "rows" } else { self.reading.order };
        let board = Some(cells.write(order, side, judge.grid)?);
        let mut position = judge.play(("cells", board, "".into()), None)?;
        let is_counted = position.game.description().counted;
        let [own, other] = [side, !side].map(|it| [first, second][it as usize]);
        if stated.is_none() && !is_counted {
            let [first, second] = position.game.grid().letters;
            let cause = format!("the board needs '{first} to move' or '{second} to move'");
            return Err(Error::syntax(cause));
        }
        position.is_odd = is_counted && own != other && own + 1 != other;
        Ok(position)
    }

    /// The side to move after `plies`, if the `stated` field tells it.
    fn to_move(
        &self,
        stated: Option<(&Name, &str)>,
        plies: usize,
        side_called: impl Fn(&str) -> Option<Side>,
    ) -> Result<Option<Side>> {
        let Some((name, given)) = stated else {
            return Ok(None);
        };
        let (turn, value) = (self.reading.turn, bare(given).to_lowercase());
        let is_count = |count| name.text.contains("turn") && (plies..plies + 2).contains(&count);
        let is_count = value.parse().is_ok_and(is_count);
        let side = match (turn, &*value) {
            ("first" | "second", _) if is_count || turn == self.judge.options.said.turn => {
                return Ok(None);
            }
            ("zero", "0") => Some(First),
            ("zero", "1") => Some(Second),
            ("zero" | "first" | "second", _) => None,
            _ => side_called(&value.replace(' ', "")),
        };
        let side = side.ok_or_else(|| unlike(&name.text, given, "one of the two sides"))?;
        let is_other = match name.meaning {
            Meaning::Began => plies % 2 == 1,
            meaning => meaning == Meaning::HasMoved || turn == "last",
        };
        Ok(Some(if is_other { !side } else { side }))
    }

    /// Holds moves or `BOARD SIDE` to a field about the turn. Moves tell by it who began.
    fn with_stated_turn(&self, position: Position) -> Result<Position> {
        // Such a field may hold a person's name.
        let side_called = |it: &str| cells::side_called(&bare(it).to_lowercase().replace(' ', ""));
        let stated = stated_turn(self.row).filter(|it| it.1 == "0" || side_called(it.1).is_some());
        let (plies, now) = (position.moves.len(), position.game.side());
        let side = self.to_move(stated, plies, side_called)?;
        // Beside a board and moves, it may be said of either end.
        let is_from_board = position.start != "startpos";
        let agrees = side != Some(!now) || (is_from_board && plies % 2 == 1);
        let Some((name, value)) = stated.filter(|_| !agrees) else {
            return Ok(position);
        };
        if is_from_board || !position.game.description().counted {
            return Err(unlike(&name.text, value, "the side that the position has"));
        }
        let board = self.judge.grid.write(|_| None, Second);
        let moves = position.write_moves(Notation::Letter, " ").into();
        let mut position = self.judge.play(("joined", Some(board), moves), None)?;
        position.is_odd = true;
        Ok(position)
    }
}
