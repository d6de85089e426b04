//! CSV and its kin: a header that names the fields, and the rows under it.

use super::columns::{self, Columns, plain};
use super::fields::{self, BLANK, SEPARATORS, unquoted, without_comment};
use super::judge::Judge;
use super::record::{Form, Record};
use crate::error::Error;

/// Bounds the time spent on a line that only might be a header.
const LONGEST_HEADER: usize = 64 << 10;

#[derive(Clone)]
pub(super) struct Table {
    /// `None` if there is one column, so that moves may hold any separator.
    pub(super) separator: Option<char>,
    /// How many fields the header has, if there is one.
    width: Option<usize>,
    columns: Columns,
}

impl Table {
    /// The table that `line` is the header of.
    pub(super) fn headed_by(line: &str, judge: &Judge) -> Option<Self> {
        if line.len() > LONGEST_HEADER
            || judge.options.place().is_some()
            || !line.contains(char::is_alphabetic)
        {
            return None;
        }
        let wanted = judge.options.column.as_deref();
        let with = |separator: Option<char>| {
            let names: Vec<String> = match separator {
                Some(separator) => fields::split(line, separator).map(plain).collect(),
                None => vec![plain(without_comment(line))],
            };
            // A title such as `Opening moves` is no header of two columns.
            let is_named = |name: &String| {
                columns::is_known(name) || wanted.is_some_and(|wanted| plain(wanted) == *name)
            };
            let is_title = || {
                let about_positions =
                    |name| Columns::find(std::slice::from_ref(name), None).is_some();
                !names.iter().all(is_named) || names.iter().all(about_positions)
            };
            if separator.is_some() && names.len() < 2 || separator == Some(BLANK) && is_title() {
                return None;
            }
            Some(Self {
                columns: Columns::find(&names, wanted)?,
                separator,
                width: Some(names.len()),
            })
        };
        let is_in_line = |separator: &char| line.contains(*separator);
        let table = SEPARATORS
            .into_iter()
            .filter(is_in_line)
            .map(Some)
            .chain([None])
            .find_map(with)?;
        // A row may hold such a word too, as `3344,opening` and `position startpos moves 9` do.
        let is_data = |field: &str| {
            let has_digit = field.contains(|letter: char| letter.is_ascii_digit());
            (has_digit
                && (field.contains('/') || field.len() > 1 && judge.read(field).position.is_ok()))
                || field.eq_ignore_ascii_case("startpos")
        };
        let has_data = fields::split(line, table.separator.unwrap_or(BLANK)).any(is_data);
        // On the widest boards, `id,moves,score` is a legal game too.
        let names = line
            .split(fields::is_separator)
            .filter(|name| columns::is_known(&plain(name)));
        let is_header = names.count() > 1 || judge.read(without_comment(line)).position.is_err();
        (!has_data && is_header).then_some(table)
    }

    /// The table whose position is in the field at `place`, if `line` can be a row of it.
    pub(super) fn with_row(line: &str, place: usize, judge: &Judge) -> Option<Self> {
        let with = |separator| Self {
            separator: Some(separator),
            width: None,
            columns: Columns::numbered(place),
        };
        let is_in_line = |separator: &char| line.contains(*separator) || *separator == BLANK;
        let mut tables = SEPARATORS.into_iter().filter(is_in_line).map(with);
        tables.find(|table| table.read(line, judge).position.is_ok())
    }

    /// Whether `line` is a remark, where a row could begin with `#` too.
    pub(super) fn is_comment(&self, line: &str) -> bool {
        let is_row = |separator| {
            let mut fields = fields::split(line, separator);
            let is_number = |first: &str| {
                first.len() > 1 && first[1..].bytes().all(|byte| byte.is_ascii_digit())
            };
            self.columns.position > 0
                && fields.next().is_some_and(is_number)
                && fields.next().is_some()
        };
        line.trim_start().starts_with('#') && !self.separator.is_some_and(is_row)
    }

    pub(super) fn read(&self, line: &str, judge: &Judge) -> Record {
        let mut fields: Vec<&str> = match self.separator {
            Some(BLANK) => fields::split(without_comment(line), BLANK).collect(),
            Some(separator) => fields::split(line, separator).map(unquoted).collect(),
            None => vec![line],
        };
        while fields.pop_if(|last| last.is_empty()).is_some() {}
        if let Some(width) = self.width.filter(|&width| fields.len() > width) {
            let count = fields.len();
            let cause = format!(
                "the row has {count} fields and the header {width}; put quotes around a field that holds the separator"
            );
            return Record::new(line.trim(), Err(Error::syntax(cause)));
        }
        let field = |place| fields.get(place).copied().map(without_comment);
        self.columns.read(field, judge).found_in(Form::Table)
    }
}
