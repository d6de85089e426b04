//! The one reader of positions, as people keep them. protocol.md lists the formats.
//!
//! Bytes become [`lines`] and then [`rows`]. A [`survey`] of the first ones finds a header or a
//! [`layout`], and so the [`plan`] of where each row has its position. The [`judge`] reads that by
//! the grammar in [`spelling`], and has the game play it.

mod cells;
mod clue;
mod columns;
mod drawing;
mod fields;
mod json;
mod judge;
mod layout;
mod lines;
mod object;
mod plan;
mod pons;
mod record;
mod replay;
mod rows;
mod spelling;
mod survey;
mod table;

use std::collections::VecDeque;
use std::io::Read;

pub(crate) use judge::Judge;
pub(crate) use lines::Lines;
pub(crate) use record::{Form, Position, Record};

use crate::error::{Error, Result};
use crate::play::{Game, Settings};
use crate::rules::notated::Notation;
use layout::Layout;
use plan::Plan;
use rows::{Kind, Row, Rows};

/// The bytes at the beginning of a file that decide how all of it is read.
pub(crate) const SURVEYED: usize = 1 << 20;
/// Bounds the survey's memory and time where lines are very short.
const MOST_ROWS_SURVEYED: usize = 50_000;

/// What the caller knows of the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Auto,
    /// All of a line is the position.
    Moves,
    /// Something follows the position on each line.
    Scored,
    /// All of the input is one drawn board.
    Grid,
    Pons,
    /// As `Moves`, with one record for each line whatever the others hold.
    Protocol,
}

impl Format {
    /// Whether the input's beginning has a say in how each line is read.
    pub(crate) fn looks_ahead(self) -> bool {
        matches!(self, Self::Auto | Self::Moves | Self::Scored)
    }
}

pub(crate) const FORMATS: &[(&str, Format)] = &[
    ("auto", Format::Auto),
    ("moves", Format::Moves),
    ("scored", Format::Scored),
    ("grid", Format::Grid),
    ("pons", Format::Pons),
    ("protocol", Format::Protocol),
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) format: Format,
    /// How the input counts columns, if the user has said.
    pub(crate) notation: Option<Notation>,
    /// The name of the field that holds the position, or its number from 1.
    pub(crate) column: Option<String>,
    /// Who is to move on a board that doesn't say.
    pub(crate) side: Option<String>,
    /// Whether a position may be of another game than the caller's.
    pub(crate) any_game: bool,
}

/// The records of an input, in order. An error refuses the rest of it.
pub(crate) struct Reader<'a> {
    judge: Judge,
    /// `None` once nothing more can be read.
    rows: Option<Rows<'a>>,
    surveyed: VecDeque<Row>,
    /// What ended the survey early.
    fault: Option<Error>,
    ready: VecDeque<Record>,
    plan: Plan,
}

impl<'a> Reader<'a> {
    /// Reads a file or a pipe. `beginning` is what can be had of it without a long wait, and
    /// `rest` is `None` if that is all.
    pub(crate) fn new(
        game: &dyn Game,
        settings: &Settings,
        options: &Options,
        beginning: &[u8],
        rest: Option<Box<dyn Read + Send + 'a>>,
    ) -> Result<Self> {
        let mut options = options.clone();
        if options.format == Format::Pons {
            if !game.moves_are_columns() {
                return Err(Error::syntax("Pons's format is for Connect Four alone"));
            }
            options.notation = options.notation.or(Some(Notation::One));
        }
        let mut reader = Self {
            judge: Judge::new(game, settings, &options),
            rows: None,
            surveyed: VecDeque::new(),
            fault: None,
            ready: VecDeque::new(),
            plan: Plan::default(),
        };
        let lines = Lines::new(beginning, rest);
        if options.format == Format::Grid {
            reader.ready.push_back(read_grid(lines, &reader.judge)?);
        } else {
            reader.rows = Some(Rows::new(lines));
        }
        if options.format.looks_ahead() {
            reader.survey()?;
        }
        Ok(reader)
    }

    /// Reads what was typed or pasted, which may also be one drawn board.
    pub(crate) fn of_text(
        game: &dyn Game,
        settings: &Settings,
        options: &Options,
        text: &'a str,
    ) -> Result<Self> {
        let is_drawn = options.format == Format::Auto
            && text.trim().contains(['\n', '\r'])
            && drawing::read(text, &Judge::new(game, settings, options)).is_some();
        let options = Options {
            format: if is_drawn {
                Format::Grid
            } else {
                options.format
            },
            ..options.clone()
        };
        let (beginning, rest) = text.as_bytes().split_at(text.len().min(SURVEYED));
        let rest = (!rest.is_empty()).then(|| Box::new(rest) as Box<dyn Read + Send>);
        Self::new(game, settings, &options, beginning, rest)
    }

    /// The input's record, if it has exactly one, and that holds a position.
    pub(crate) fn only(mut self) -> Result<Record> {
        let record = self
            .next()
            .ok_or_else(|| Error::syntax("the text holds no position"))??;
        record.position.as_ref().map_err(Error::clone)?;
        match self.next().transpose()? {
            None => Ok(record),
            Some(second) => Err(Error::syntax(format!(
                "one position is expected, and line {} has more",
                second.line
            ))),
        }
    }

    /// Whether the next record can probably be had without waiting for input.
    pub(crate) fn has_arrived(&self) -> bool {
        !self.ready.is_empty()
            || !self.surveyed.is_empty()
            || self.rows.as_ref().is_none_or(Rows::has_arrived)
    }

    fn survey(&mut self) -> Result<()> {
        let mut rows = Vec::new();
        while rows.len() < MOST_ROWS_SURVEYED && self.rows.as_ref().is_some_and(Rows::has_arrived) {
            match self.next_row() {
                Ok(row) => rows.extend(row),
                Err(error) => self.fault = Some(error),
            }
            if rows.last().is_some_and(|row| row.offset >= SURVEYED as u64) {
                break;
            }
        }
        let judge = &self.judge;
        self.plan.table = survey::find_top(&mut rows, judge)?;
        if self.plan.table.is_none() && judge.options.format == Format::Auto {
            let headless = rows
                .iter()
                .take_while(|row| !matches!(row.kind, Kind::Header(_)));
            let texts = headless.filter(|row| matches!(row.kind, Kind::Text));
            let lines = texts.map(|row| (row.line, fields::without_comment(&row.text)));
            self.plan.layout = Layout::of(lines, judge)?;
        }
        if rows.len() > 1 {
            let mut trial = self.plan.clone();
            let records = rows.iter().flat_map(|row| {
                let mut records = VecDeque::new();
                trial.read(row, judge, &mut records);
                records
            });
            survey::check_counts_from_zero(records, judge)?;
        }
        self.surveyed = rows.into();
        Ok(())
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        let row = self
            .rows
            .as_mut()
            .map_or(Ok(None), |rows| rows.next(&self.judge));
        if !matches!(row, Ok(Some(_))) {
            self.rows = None;
        }
        row
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let row = match self
                .surveyed
                .pop_front()
                .map_or_else(|| self.next_row(), |row| Ok(Some(row)))
            {
                Ok(Some(row)) => row,
                Ok(None) => return self.fault.take().map(Err),
                Err(error) => return Some(Err(error)),
            };
            self.plan.read(&row, &self.judge, &mut self.ready);
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Options {
    /// The place of `column` among the fields, if it is a number.
    fn place(&self) -> Option<usize> {
        self.column.as_ref()?.parse::<usize>().ok()?.checked_sub(1)
    }
}

fn read_grid(mut lines: Lines, judge: &Judge) -> Result<Record> {
    let mut text = String::new();
    while let Some(line) = lines.next()? {
        text.extend([&line, "\n"]);
        if text.len() > drawing::LARGEST {
            return Err(Error::range("a drawing is at most 64 KiB"));
        }
    }
    let mut record = drawing::read(&text, judge).ok_or_else(|| {
        Error::syntax("this is no drawn board: rows from the top, of '.' and the sides' letters, or of 0, 1 and 2")
    })?;
    record.line = 1;
    Ok(record)
}
