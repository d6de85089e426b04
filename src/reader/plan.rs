//! From a row to its records, by what is known of the rows before and after it.

use std::collections::VecDeque;

use super::judge::Judge;
use super::layout::{self, Layout};
use super::record::Record;
use super::rows::{self, Kind, Row};
use super::table::Table;
use super::{Format, fields, json, pons};
use crate::error::Error;

/// Where the position is in the rows to come.
#[derive(Clone, Default)]
pub(super) struct Plan {
    pub(super) table: Option<Table>,
    pub(super) layout: Layout,
}

impl Plan {
    /// Adds the records of `row`.
    pub(super) fn read(&mut self, row: &Row, judge: &Judge, records: &mut VecDeque<Record>) {
        let before = records.len();
        match &row.kind {
            Kind::Nothing => {}
            Kind::Header(table) => self.table = Some(Table::clone(table)),
            Kind::Refused(error) => records.push_back(Record::new(&row.text, Err(error.clone()))),
            Kind::Text => records.push_back(self.read_text(&row.text, judge)),
            Kind::Json => match json::objects(&row.text) {
                Ok(objects) => records.extend(objects.iter().map(|text| json::read(text, judge))),
                Err(error) => records.push_back(Record::new(&row.text, Err(error))),
            },
        }
        for record in records.range_mut(before..) {
            (record.line, record.offset) = (row.line, row.offset);
            if record.position.is_err() {
                record.text = rows::shortened(&record.text);
            }
            record.doubt = record.doubt.take().filter(|_| !self.layout.has_doubted);
            self.layout.has_doubted |= record.doubt.is_some();
        }
    }

    fn read_text(&mut self, line: &str, judge: &Judge) -> Record {
        let content = fields::without_comment(line);
        // Where a pipe's first row came too late for the survey.
        if let (None, Some(place)) = (&self.table, judge.options.place()) {
            self.table = Table::with_row(line, place, judge);
            if self.table.is_none() {
                let cause = format!("field {} is not a position", place + 1);
                return Record::new(content.trim(), Err(Error::syntax(cause)));
            }
        }
        match (&self.table, judge.options.format) {
            (Some(table), _) => table.read(line, judge),
            (None, Format::Auto) => self.layout.read(content, judge),
            (None, Format::Scored) => layout::read_scored(content, judge),
            (None, Format::Pons) => pons::read(line, judge),
            (None, Format::Moves | Format::Protocol | Format::Grid) => judge.read(content),
        }
    }
}
