//! Lines as rows. A JSON value or a quoted field may take several.

use super::Format;
use super::fields::{self, without_comment};
use super::judge::Judge;
use super::lines::{LONGEST, Lines};
use super::object::{DEEPEST, Nesting};
use super::table::Table;
use crate::error::{Error, Result};

/// Enough of a refused line to know it again.
const KEPT_OF_REFUSED: usize = 4096;

#[derive(Clone)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) offset: u64,
    pub(super) text: String,
    pub(super) kind: Kind,
}

#[derive(Clone)]
pub(super) enum Kind {
    /// A blank line, a comment or a title.
    Nothing,
    Text,
    Json,
    Header(Box<Table>),
    Refused(Error),
}

pub(super) struct Rows<'a> {
    lines: Lines<'a>,
    /// A line that was read to find the end of the row before it.
    held: Option<String>,
    table: Option<Table>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        Self {
            lines,
            held: None,
            table: None,
        }
    }

    pub(super) fn has_arrived(&self) -> bool {
        self.held.is_some() || self.lines.has_arrived()
    }

    /// After an error, nothing more can be read.
    pub(super) fn next(&mut self, judge: &Judge) -> Result<Option<Row>> {
        let Some(mut text) = self
            .held
            .take()
            .map_or_else(|| self.lines.next(), |line| Ok(Some(line)))?
        else {
            return Ok(None);
        };
        let line = self.lines.number;
        let kind = if text.len() > LONGEST {
            text = shortened(&text);
            Kind::Refused(Error::range("the line is longer than 1 MiB"))
        } else {
            self.complete(&mut text, judge)
                .map_err(|error| error.at(format_args!("line {line}")))?
        };
        let offset = self.lines.offset;
        Ok(Some(Row {
            line,
            offset,
            text,
            kind,
        }))
    }

    /// Says what `text` begins, and adds the lines that belong to it.
    fn complete(&mut self, text: &mut String, judge: &Judge) -> Result<Kind> {
        let (content, format) = (without_comment(text).trim(), judge.options.format);
        if !format.looks_ahead() {
            // To Pons's solver an empty line is the empty board.
            let is_start = format == Format::Pons && !text.contains('#');
            return Ok(if content.is_empty() && !is_start {
                Kind::Nothing
            } else {
                Kind::Text
            });
        }
        let is_empty = match &self.table {
            Some(table) => table.is_comment(text) || fields::is_empty_row(text),
            None => fields::is_empty_row(content),
        };
        // A column of row numbers is often headed `#`.
        let is_numbered = || {
            ["#,", "#;", "#\t"]
                .iter()
                .any(|start| text.starts_with(start))
        };
        if format != Format::Moves
            && (!is_empty || is_numbered())
            && let Some(table) = self.header(text, judge)
        {
            self.table = Some(table.clone());
            return Ok(Kind::Header(Box::new(table)));
        } else if is_empty {
            return Ok(Kind::Nothing);
        } else if begins_json(content) {
            return self.complete_json(text);
        }
        let is_open = |&separator: &char| fields::is_open(text, separator);
        let has_open_field = match &self.table {
            Some(table) => table.separator.iter().any(is_open),
            None => judge.options.column.is_some() && fields::SEPARATORS.iter().any(is_open),
        };
        if has_open_field {
            self.complete_field(text)?;
        }
        Ok(Kind::Text)
    }

    /// Files that were joined repeat their header, but a bad row must not pass for one.
    fn header(&self, line: &str, judge: &Judge) -> Option<Table> {
        let is_row = |table: &Table| {
            let is_number = |field: &str| {
                fields::unquoted(field).starts_with(|first: char| first.is_ascii_digit())
            };
            line.split(fields::is_separator).any(is_number)
                || table.read(line, judge).position.is_ok()
        };
        if begins_json(line.trim()) || self.table.as_ref().is_some_and(is_row) {
            return None;
        }
        Table::headed_by(line, judge)
    }

    fn complete_field(&mut self, text: &mut String) -> Result<()> {
        let unclosed = || Error::syntax("a quoted field is never closed");
        loop {
            let line = self.lines.next()?.ok_or_else(unclosed)?;
            text.extend(["\n", &line]);
            if text.len() > LONGEST {
                return Err(Error::range("a quoted field is not closed within 1 MiB"));
            } else if line.matches('"').count() % 2 == 1 {
                return Ok(());
            }
        }
    }

    fn complete_json(&mut self, text: &mut String) -> Result<Kind> {
        *text = text.trim().to_owned();
        let mut nesting = Nesting::default();
        let mut is_open = nesting.stays_open(text);
        let is_one_of_many = text.starts_with('{') && text.len() > 1;
        let too_deep = || Error::range(format!("the JSON is nested more than {DEEPEST} deep"));
        if nesting.deepest > DEEPEST {
            *text = shortened(text);
            return Ok(Kind::Refused(too_deep()));
        }
        while is_open && let Some(line) = self.lines.next()? {
            // The line before was cut short, and this is the next record.
            if is_one_of_many && line.starts_with('{') {
                self.held = Some(line);
                break;
            }
            is_open = nesting.stays_open(&line);
            text.extend([" ", line.trim()]);
            if nesting.deepest > DEEPEST {
                return Err(too_deep());
            } else if text.len() > LONGEST || line.len() > LONGEST {
                return Err(Error::range(
                    "the JSON is longer than 1 MiB; write one object a line",
                ));
            }
        }
        Ok(if text.contains('{') {
            Kind::Json
        } else {
            Kind::Text
        })
    }
}

/// A list of moves that is left open is not taken for JSON, or it would swallow the lines after it.
fn begins_json(line: &str) -> bool {
    let is_nested = |rest: &str| rest.is_empty() || rest.trim_start().starts_with(['{', '[']);
    line.starts_with('{') || line.strip_prefix('[').is_some_and(is_nested)
}

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(KEPT_OF_REFUSED).collect()
}
