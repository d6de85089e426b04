//! The line that names the fields of a table.

use std::collections::BTreeSet;
use std::sync::Arc;

use csv::StringRecord;

use super::cells::bare;
use super::fields::{self, SEPARATORS, without_comment};
use super::judge::Judge;
use super::names::{self, Meaning, Name};
use super::options::{Format, Place};
use super::row::Row;
use crate::error::Error;

/// Bounds the time spent on a line that only might be a header.
const LONGEST: usize = 64 << 10;

pub(super) struct Header {
    pub(super) line: String,
    /// `None` if there is one column, so that moves may hold any separator.
    pub(super) separator: Option<char>,
    /// Those of the fields, and then `board` if there are `cells`.
    names: Arc<[Name]>,
    /// The fields that hold a cell each, in the order of their names.
    cells: Option<Vec<usize>>,
}

impl Header {
    /// Below the top, only the header of a file that was joined on. A bad row must not pass for one.
    pub(super) fn of(line: &str, judge: &Judge, at_top: bool) -> Option<Self> {
        if line.len() > LONGEST || !(at_top || line.contains(char::is_alphabetic)) {
            return None;
        }
        let separators = SEPARATORS.into_iter().filter(|&it| line.contains(it));
        let mut separators = separators.map(Some).chain([None]);
        separators.find_map(|separator| Self::parted_by(separator, line, judge, at_top))
    }

    fn parted_by(separator: Option<char>, line: &str, judge: &Judge, at_top: bool) -> Option<Self> {
        let whole = || vec![without_comment(line).trim()].into();
        let fields = separator.map_or_else(whole, |it| fields::split(line, it).0);
        let mut names: Vec<Name> = fields.iter().map(Name::new).collect();
        let cells = at_top
            .then(|| cells_among(&fields, &names, judge))
            .flatten();

        let (mut known, mut positions, mut is_sure) = (0, 0, false);
        for name in &names {
            let is_wanted =
                matches!(&judge.options.said.place, Place::Named(it) if *it == name.text);
            let is_position = !names::positions(std::slice::from_ref(name)).is_empty();
            known += usize::from(is_wanted || name.meaning != Meaning::Unknown);
            positions += usize::from(is_wanted || is_position);
            is_sure |= is_wanted || matches!(name.meaning, Meaning::Moves | Meaning::Board);
        }
        // A row may hold a name too, as `3344,opening` does.
        let is_number =
            |field: &str| field.starts_with(char::is_numeric) && (field.len() > 1 || !at_top);
        let has_position = || {
            fields
                .iter()
                .any(|it| !is_sure && it.len() > 2 && judge.holds(it))
        };
        let is_header = match separator {
            _ if cells.is_some() => true,
            _ if (positions == 0 && !at_top) || fields.iter().any(is_number) || has_position() => {
                false
            }
            None => positions == 1,
            // A title such as `Opening moves` is no header of two columns.
            Some(' ') => known == names.len() && (1..known).contains(&positions),
            _ if names.len() < 2 => false,
            _ if !at_top => is_sure || known == names.len(),
            _ if positions > 0 => true,
            _ => {
                let is_words = fields
                    .iter()
                    .all(|it| !it.contains(['/', '[']) && !judge.holds(it));
                judge.options.format == Format::Auto && is_words && judge.is_prose(line)
            }
        };
        // On the widest boards, `id,moves,score` is a legal game too.
        (is_header && (known > 1 || !judge.holds(without_comment(line)))).then_some(())?;
        names.extend(cells.is_some().then(|| Name::new("board")));
        Some(Self {
            line: line.to_owned(),
            separator,
            names: names.into(),
            cells,
        })
    }

    /// Whether `line` is a remark, where a row could begin with `#1` or `#N/A` too.
    pub(super) fn is_comment(&self, line: &str) -> bool {
        let first = self
            .separator
            .and_then(|it| line.split_once(it))
            .map_or(" ", |it| it.0);
        let is_id =
            first.ends_with(char::is_numeric) && names::positions(&self.names[..1]).is_empty();
        let is_row = !first.contains(' ') && (is_id || first.contains(['/', '!']));
        line.trim_start().starts_with('#') && !is_row
    }

    pub(super) fn row(&self, line: &str) -> Row {
        let mut fields = match self.separator {
            Some(' ') => fields::split(without_comment(line), ' ').0,
            Some(separator) => fields::split(line, separator).0,
            None => vec![line.trim()].into(),
        };
        let count = fields.len();
        let width = self.names.len() - usize::from(self.cells.is_some());
        if count > width {
            let advice = "put quotes around a field that holds the separator";
            let cause = format!("the row has {count} fields and the header {width}; {advice}");
            return Row::new(line, Some(Error::syntax(cause)));
        } else if let Some(cells) = &self.cells {
            fields.extend(std::iter::repeat_n("", width - count));
            let cells: Vec<&str> = cells.iter().map(|&at| bare(&fields[at])).collect();
            fields.push_field(&format!("[{}]", cells.join(",")));
        }
        let mut row = Row::new(line, None);
        (row.names, row.fields, row.form) = (Arc::clone(&self.names), fields.into(), "table");
        row
    }
}

/// A run of different names such as `a1`, `cell_7` or `41`, enough for a board.
fn cells_among(fields: &StringRecord, names: &[Name], judge: &Judge) -> Option<Vec<usize>> {
    let stem = |name: &Name| match name.text.replace(char::is_numeric, "") {
        _ if name.text.is_empty() || name.meaning != Meaning::Unknown => None,
        stem if stem == name.text => Some("?".to_owned()),
        stem => Some(if stem.len() == 1 { "a".into() } else { stem }),
    };
    let order = |&at: &usize| {
        let numbers = fields[at].split(|it: char| !it.is_ascii_digit());
        let numbers: Vec<usize> = numbers.filter_map(|it| it.parse().ok()).collect();
        (
            names[at]
                .text
                .chars()
                .find(|it| it.is_alphabetic() && !numbers.is_empty()),
            numbers,
        )
    };
    let places = Vec::from_iter(0..names.len());
    let mut runs = places.chunk_by(|&a, &b| stem(&names[a]) == stem(&names[b]));
    let run = runs.find(|run| {
        let texts = Vec::from_iter(run.iter().map(|&at| &*names[at].text));
        let is_far = |text: &&str| text.parse().is_ok_and(|it: usize| it > names.len());
        let is_enough = BTreeSet::from_iter(&texts).len() >= judge.cells().max(4);
        is_enough
            && stem(&names[run[0]]).is_some()
            && !texts.iter().any(is_far)
            && !judge.holds(&texts.join(" "))
    });
    let mut cells = run?.to_vec();
    cells.sort_by_cached_key(order);
    Some(cells)
}
