//! Lines as rows. A JSON value or a quoted field may take several.

use std::collections::VecDeque;

use super::fields::{self, without_comment};
use super::header::Header;
use super::judge::Judge;
use super::lines::{LONGEST, Lines};
use super::options::{Format, Place};
use super::row::Row;
use super::spelling::is_tidy_digits;
use super::{address, drawing, json};
use crate::error::{Error, Result};

const DEEPEST: usize = 32;
/// A header is looked for under this many other lines.
const MOST_TITLES: usize = 20;
const WORKBOOK: &str = "a workbook or an archive; save its table as CSV, or unpack it";
const ARRAYS: &str = "a NumPy file; write its boards as text with numpy.savetxt, one a line";
const PICTURE: &str = "a picture or a PDF; type its moves, or draw its board in letters";
/// How files that are no text begin, once they are decoded as if they were.
const BINARY: [(&str, &str); 11] = [
    ("PK\x03\x04", WORKBOOK),
    ("\u{fffd}\u{fffd}\x11", WORKBOOK),
    ("\x1f\u{fffd}", WORKBOOK),
    ("\u{fffd}NUMPY", ARRAYS),
    ("\u{fffd}PNG", PICTURE),
    ("\u{fffd}\u{fffd}\u{fffd}\u{fffd}", PICTURE),
    ("GIF8", PICTURE),
    ("RIFF", PICTURE),
    ("%PDF", PICTURE),
    ("PAR1", "a Parquet file; save its table as CSV"),
    (
        "",
        "no UTF-8 text; save it as that, or as UTF-16 with a byte order mark",
    ),
];

pub(super) struct Rows<'a> {
    lines: Lines<'a>,
    /// A line that was read to find the end of the row before it.
    held: Option<String>,
    ready: VecDeque<Row>,
    header: Option<Header>,
    /// The names that ARFF has declared so far.
    attributes: String,
    /// How many rows have been given, while none of them holds a position.
    at_top: Option<usize>,
    /// How many of those stand above a header.
    pub(super) titles: usize,
    /// All lines so far, while they could be one drawing.
    pub(super) text: Option<String>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(lines: Lines<'a>) -> Self {
        Self {
            lines,
            held: None,
            ready: VecDeque::new(),
            header: None,
            attributes: String::new(),
            at_top: Some(0),
            titles: 0,
            text: Some(String::new()),
        }
    }

    /// The drawing that the lines so far make.
    pub(super) fn drawing(&self, judge: &Judge) -> Result<Option<Row>> {
        let may_be = matches!(judge.options.format, Format::Auto | Format::Grid);
        match &self.text {
            Some(text) if may_be && judge.options.said.place == Place::Whole => {
                drawing::row(text, judge)
            }
            _ => Ok(None),
        }
    }

    pub(super) fn has_arrived(&self) -> bool {
        !self.ready.is_empty() || self.held.is_some() || self.lines.has_arrived()
    }

    /// The next row; `None` at the end, or where it `may_stop` rather than wait.
    pub(super) fn next(&mut self, judge: &Judge, may_stop: bool) -> Result<Option<Row>> {
        while self.ready.is_empty() && (!may_stop || self.has_arrived()) {
            let Some(text) = self.line()? else { break };
            let line = self.lines.number;
            let added = self.add(text, judge);
            added.map_err(|error| error.at(format_args!("line {line}")))?;
            for row in &mut self.ready {
                (row.line, row.offset) = (line, self.lines.offset);
            }
        }
        if let (Some(count), Some(row)) = (self.at_top, self.ready.front()) {
            let (fields, holds) = (row.split(judge), |field: &&str| judge.holds(field));
            let is_title =
                fields.first().is_some_and(|it| judge.is_prose(it)) || !fields.iter().any(holds);
            let is_line = row.names.is_empty() && row.fault.is_none();
            self.at_top = (is_line && is_title && count < MOST_TITLES).then_some(count + 1);
        }
        Ok(self.ready.pop_front())
    }

    fn line(&mut self) -> Result<Option<String>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let line = self.lines.next()?;
        if let Some(first) = line.as_ref().filter(|_| self.lines.number == 1) {
            let mut kinds = BINARY.into_iter().filter(|it| first.starts_with(it.0));
            if let Some((_, kind)) = kinds.find(|it| !it.0.is_empty() || first.contains('\0')) {
                let kind = if first.contains(".npy") { ARRAYS } else { kind };
                return Err(Error::syntax(format!("the input is {kind}")));
            }
        }
        match (&mut self.text, &line) {
            _ if self.lines.offset > drawing::LARGEST => self.text = None,
            (Some(text), Some(line)) => text.extend([line, "\n"]),
            _ => {}
        }
        Ok(line)
    }

    /// Adds the rows that begin with the line `text`.
    fn add(&mut self, mut text: String, judge: &Judge) -> Result<()> {
        // A short cut for most lines of most files.
        if text.len() < 2 * judge.cells() && self.header.is_none() && is_tidy_digits(&text) {
            self.ready.push_back(Row::new(text, None));
            return Ok(());
        }
        let (format, length) = (judge.options.format, without_comment(&text).len());
        let content = text[..length].trim();
        let is_empty = match &self.header {
            Some(header) => header.is_comment(&text) || fields::is_empty_row(&text),
            None if format.looks_ahead() => fields::is_empty_row(content),
            // To Pons's solver an empty line is the empty board.
            None => content.is_empty() && (format != Format::Pons || length < text.len()),
        };
        // A column of row numbers is often headed `#`.
        let is_numbered = ["#,", "#;", "#\t"].iter().any(|it| text.starts_with(it));
        let is_nested = |rest: &str| rest.is_empty() || rest.trim_start().starts_with(['{', '[']);
        let is_json = content.starts_with('{') || content.strip_prefix('[').is_some_and(is_nested);
        let may_head = matches!(format, Format::Auto | Format::Scored) && !is_json;
        if text.len() > LONGEST {
            let error = Error::range("the line is longer than 1 MiB");
            self.ready.push_back(Row::new(text, Some(error)));
        } else if let Some(row) = address::row(&text) {
            self.ready.push_back(row);
        } else if may_head && (!is_empty || is_numbered) && self.takes_header(&text, judge) {
            self.titles = self.at_top.unwrap_or(self.titles);
        } else if is_json && format.looks_ahead() {
            self.add_json(text.trim().to_owned(), judge)?;
        } else if !is_empty {
            let separator = match &self.header {
                _ if !text.contains('"') => None,
                Some(header) => header.separator,
                None if !matches!(judge.options.said.place, Place::Field(_)) => None,
                None => Row::new(&text, None).separator(judge),
            };
            if separator.is_some_and(|it| fields::split(&text, it).1) {
                self.complete_field(&mut text)?;
            }
            let named = self.header.as_ref().map(|header| header.row(&text));
            text.truncate(length);
            self.ready.push_back(named.unwrap_or(Row::new(text, None)));
        }
        Ok(())
    }

    /// ARFF has a line for each name, and remarks after `%`.
    fn takes_header(&mut self, line: &str, judge: &Judge) -> bool {
        let mut words = line.split_whitespace();
        let is_arff = line.starts_with(['@', '%']) && line.len() + self.attributes.len() < LONGEST;
        let first = is_arff
            .then(|| words.next())
            .flatten()
            .map(str::to_lowercase);
        let line = match first.as_deref() {
            Some("@attribute") => {
                self.attributes.extend([words.next().unwrap_or("?"), ","]);
                return true;
            }
            Some("@data") => &std::mem::take(&mut self.attributes),
            Some(_) => return true,
            None if self.header.as_ref().is_some_and(|it| it.line == line) => return true,
            None => line,
        };
        let header = Header::of(line, judge, self.at_top.is_some());
        header.map(|header| self.header = Some(header)).is_some() || is_arff
    }

    fn complete_field(&mut self, text: &mut String) -> Result<()> {
        let unclosed = || Error::syntax("a quoted field is never closed");
        loop {
            let line = self.line()?.ok_or_else(unclosed)?;
            text.extend(["\n", &line]);
            if text.len() > LONGEST {
                return Err(Error::range("a quoted field is not closed within 1 MiB"));
            } else if line.matches('"').count() % 2 == 1 {
                return Ok(());
            }
        }
    }

    fn add_json(&mut self, mut text: String, judge: &Judge) -> Result<()> {
        let (mut depth, is_one_of_many) = (0, text.starts_with('{') && text.len() > 1);
        let mut is_open = match stays_open(&text, &mut depth) {
            Err(error) => {
                self.ready.push_back(Row::new(text, Some(error)));
                return Ok(());
            }
            is_open => is_open?,
        };
        while is_open && let Some(line) = self.line()? {
            // The line before was cut short, and this is the next record.
            if is_one_of_many && line.starts_with('{') {
                self.held = Some(line);
                break;
            }
            is_open = stays_open(&line, &mut depth)?;
            text.extend([" ", line.trim()]);
            if text.len() > LONGEST || line.len() > LONGEST {
                let cause = "the JSON is longer than 1 MiB; write one object a line";
                return Err(Error::range(cause));
            }
        }
        if text.contains('{') {
            self.text = None;
            self.ready.extend(json::rows(&text, judge));
        } else {
            self.ready.push_back(Row::new(text, None));
        }
        Ok(())
    }
}

/// Whether JSON that is `depth` deep before `line` goes on after it.
fn stays_open(line: &str, depth: &mut usize) -> Result<bool> {
    let (mut in_string, mut is_escaped) = (false, false);
    for byte in line.bytes() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' if *depth < DEEPEST => *depth += 1,
            b'[' | b'{' => return Err(Error::range("the JSON is nested more than 32 deep")),
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(*depth > 0 && !in_string)
}
