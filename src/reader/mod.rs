//! The one reader of positions, as people keep them. It never guesses.
//!
//! Bytes become [`lines`], and those [`rows`]. Each [`row`] suggests how to read the input, and the
//! [`survey`] keeps the readings under which the rows are legal and agree with their [`statements`].

mod cells;
mod drawing;
mod fields;
mod json;
mod judge;
mod lines;
mod options;
mod row;
mod rows;
mod spelling;
mod statements;
mod survey;

pub(crate) use {judge::Judge, lines::Lines, options::Options, survey::Record};
#[cfg(feature = "cli")]
pub(crate) use {judge::Position, survey::SURVEYED};

use crate::error::{Error, Result};
use options::{Place, offer};
use {lines::Source, rows::Rows, survey::Survey};

/// The records of an input, in order. An error refuses the rest of it, and drops its lines.
pub(crate) struct Reader<'a>(Judge, Option<Lines<'a>>, Rows, Survey);

impl<'a> Reader<'a> {
    /// Reads a text, a file or a pipe. `beginning` is what can be had of it without a long wait,
    /// and `rest` is `None` if that is all.
    pub(crate) fn new(judge: Judge, beginning: &[u8], rest: Option<Source<'a>>) -> Result<Self> {
        let (format, mut lines) = (judge.options.format, Lines::new(beginning, rest));
        let (mut rows, mut survey): (Rows, Survey) = Default::default();
        let mut is_drawn = format == "grid";
        while format != "protocol" && survey.has_room() {
            match rows.next(&mut lines, &judge, is_drawn)? {
                Some(row) => survey.rows.push(row),
                None if is_drawn || drawing::row(&rows.text, &judge)?.is_none() => break,
                None => is_drawn = true,
            }
        }
        let (top, said) = (&mut survey.rows, &judge.options.said.place);
        top.drain(..rows.titles.min(top.len()));
        let lacks_place = top.iter().all(|row| row.at(said, &judge).is_none());
        if let Some(row) = drawing::row(&rows.text, &judge)?.filter(|_| is_drawn) {
            (*top, rows.text) = (vec![row], String::new());
        } else if format == "grid" {
            return Err(Error::syntax("this is no drawn board"));
        } else if let (Place::Column(name), true) = (said, lacks_place && !top.is_empty()) {
            return Err(Error::about(name, "is no column of the input"));
        }
        survey.learn(0, &judge)?;
        Ok(Self(judge, Some(lines), rows, survey))
    }

    /// The input's record, if it has exactly one, and that holds a position.
    pub(crate) fn only(mut self) -> Result<Record> {
        let record = self.next().ok_or(Error::syntax("there is no position"))??;
        record.position.as_ref().map_err(Error::clone)?;
        let more = |line| Error::syntax(format!("line {line} has a second position"));
        (self.next()).map_or(Ok(record), |next| Err(more(next?.place.0)))
    }

    /// Whether the next record can probably be had without waiting for input.
    #[cfg(feature = "cli")]
    pub(crate) fn has_arrived(&self) -> bool {
        let is_ready = self.3.done < self.3.rows.len() || !self.2.ready.is_empty();
        is_ready || self.1.as_ref().is_none_or(Lines::has_arrived)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self(judge, lines, rows, survey) = self;
        let from = lines.as_mut()?;
        let added = match (survey.done == survey.rows.len()).then(|| rows.next(from, judge, true)) {
            None => Ok(()),
            Some(Ok(Some(row))) => survey.add(row, judge),
            Some(Err(error)) => Err(error),
            Some(Ok(None)) => {
                let is_drawn = !matches!(drawing::row(&rows.text, judge), Ok(None));
                let mut error = Error::syntax("the end shows that the answers may be wrong");
                error.readings.push(offer("format", "grid"));
                Err((is_drawn && survey.answered > 0).then_some(error)?)
            }
        };
        lines.take_if(|_| added.is_err());
        Some(added.map(|()| survey.next_record(judge)))
    }
}
