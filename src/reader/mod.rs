//! The one reader of positions, as people keep them. It never guesses.
//!
//! Bytes become [`lines`], and those [`rows`]. Each [`row`] has [`suggestions`] of how to read the
//! input, and the [`survey`] keeps those under which the rows are legal and agree with their own
//! [`statements`].

mod address;
mod cells;
mod drawing;
mod fields;
mod header;
mod json;
mod judge;
mod lines;
mod names;
mod options;
mod row;
mod rows;
mod spelling;
mod statements;
mod suggestions;
mod survey;

use std::io::Read;
use std::ops::Range;

pub(crate) use judge::Judge;
#[cfg(feature = "cli")]
pub(crate) use judge::Position;
pub(crate) use lines::Lines;
pub(crate) use options::{Format, Options};
pub(crate) use survey::{Record, SURVEYED};

use crate::error::{Error, Result, quote};
use options::Place;
use rows::Rows;
use survey::Survey;

/// The records of an input, in order. An error refuses the rest of it.
pub(crate) struct Reader<'a> {
    judge: Judge,
    /// Or what ended them; `None` once that has been told.
    rows: Option<Result<Rows<'a>>>,
    survey: Survey,
    /// The rows of the survey that are yet to be answered.
    waiting: Range<usize>,
}

impl<'a> Reader<'a> {
    /// Reads a text, a file or a pipe. `beginning` is what can be had of it without a long wait,
    /// and `rest` is `None` if that is all.
    pub(crate) fn new(
        judge: Judge,
        beginning: &[u8],
        rest: Option<Box<dyn Read + Send + 'a>>,
    ) -> Result<Self> {
        let (format, mut rows) = (judge.options.format, Rows::new(Lines::new(beginning, rest)));
        if format == Format::Pons && !judge.has_columns {
            return Err(Error::syntax("Pons's format is for Connect Four alone"));
        }
        let (mut top, mut fault, mut is_drawn) = (Vec::new(), Ok(()), format == Format::Grid);
        while format != Format::Protocol && Survey::has_room(&top) && fault.is_ok() {
            match rows.next(&judge, !is_drawn) {
                Ok(Some(row)) => top.push(row),
                Ok(None) if !is_drawn && rows.drawing(&judge)?.is_some() => is_drawn = true,
                Ok(None) => break,
                Err(error) => fault = Err(error),
            }
        }
        if let Some(row) = rows.drawing(&judge)?.filter(|_| is_drawn) {
            (top, rows.text) = (vec![row], None);
        } else if format == Format::Grid {
            let cause = "this is no drawn board: up to 64 KiB, of rows of '.' and two letters";
            return fault.and(Err(Error::syntax(cause)));
        } else {
            top.drain(..rows.titles.min(top.len()));
        }
        if let Place::Named(name) = &judge.options.said.place
            && (top.len() > 1 || top.iter().any(|row| row.form == "table"))
            && !top.iter().any(|row| row.place_of(name).is_some())
        {
            return Err(Error::syntax(format!(
                "no header has a column {}",
                quote(name)
            )));
        }
        Ok(Self {
            waiting: 0..top.len(),
            rows: Some(fault.map(|()| rows)),
            survey: Survey::new(top, &judge)?,
            judge,
        })
    }

    pub(crate) fn of_text(judge: Judge, text: &'a str) -> Result<Self> {
        let (beginning, rest) = text.as_bytes().split_at(text.len().min(SURVEYED));
        let rest = (!rest.is_empty()).then(|| Box::new(rest) as Box<dyn Read + Send>);
        Self::new(judge, beginning, rest)
    }

    /// The input's record, if it has exactly one, and that holds a position.
    pub(crate) fn only(mut self) -> Result<Record> {
        let nothing = || Error::syntax("the text holds no position");
        let record = self.next().ok_or_else(nothing)??;
        record.position.as_ref().map_err(Error::clone)?;
        let more = |line| {
            Error::syntax(format!(
                "one position is expected, and line {line} has more"
            ))
        };
        self.next().map_or(Ok(record), |next| Err(more(next?.line)))
    }

    /// Whether the next record can probably be had without waiting for input.
    #[cfg(feature = "cli")]
    pub(crate) fn has_arrived(&self) -> bool {
        !self.waiting.is_empty() || self.rows.iter().flatten().all(Rows::has_arrived)
    }

    fn read_on(&mut self) -> Result<Option<Record>> {
        let (judge, survey) = (&self.judge, &mut self.survey);
        let rows = match (self.waiting.next(), &mut self.rows) {
            (Some(at), _) => return Ok(Some(survey.record(&survey.rows[at], judge))),
            (None, None) => return Ok(None),
            (None, Some(rows)) => rows.as_mut().map_err(|error| error.clone())?,
        };
        match rows.next(judge, false)? {
            // Each line is an input of its own, and a refusal of it only a bad line.
            Some(row) if judge.options.format == Format::Protocol => {
                let mut record = survey.record(&row, judge);
                if !record.position.as_ref().is_ok_and(|it| it.form != "cells") {
                    match Survey::new(vec![row], judge) {
                        Ok(alone) => record = alone.record(&alone.rows[0], judge),
                        Err(error) => record.position = Err(error),
                    }
                }
                Ok(Some(record))
            }
            Some(row) => survey.add(row, judge).map(Some),
            None if survey.answered > 0 && !matches!(rows.drawing(judge), Ok(None)) => {
                let error = Error::syntax("the end shows that the answers may be wrong");
                Err(error.offering("--format grid", drawing::LABEL))
            }
            None => Ok(None),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.read_on().transpose();
        match &next {
            Some(Ok(record)) if record.position.is_ok() => self.survey.answered = record.line,
            Some(Ok(_)) => {}
            _ => self.rows = None,
        }
        next
    }
}
