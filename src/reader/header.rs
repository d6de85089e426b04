//! The line that names the fields of a table.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::cells::bare;
use super::fields::{self, SEPARATORS, without_comment};
use super::judge::Judge;
use super::names::{self, plain};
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
    names: Arc<Vec<String>>,
    /// The fields that hold a cell each.
    cells: Option<Range<usize>>,
}

impl Header {
    /// Below the top, only the header of a file that was joined on. A bad row must not pass for one.
    pub(super) fn of(line: &str, judge: &Judge, at_top: bool) -> Option<Self> {
        let wanted = match &judge.options.said.place {
            Place::Named(name) => Some(name),
            _ => None,
        };
        let is_known = |name: &String| names::is_known(name) || wanted == Some(name);
        let holds_position = |name: &String| {
            wanted == Some(name) || !names::positions(std::slice::from_ref(name)).is_empty()
        };
        // A row may hold a name too, as `3344,opening` and `startpos moves 9` do.
        let is_data = |field: &str| {
            let is_number = field.starts_with(|it: char| it.is_ascii_digit() || it == '-');
            is_number
                || field.contains(['[', '?'])
                || field.eq_ignore_ascii_case("startpos")
                || (field.contains(char::is_numeric) && judge.holds(field))
        };
        let with = |separator: Option<char>| {
            let whole = || vec![without_comment(line).trim()].into();
            let fields = separator.map_or_else(whole, |it| fields::split(line, it).0);
            let mut names: Vec<String> = fields.iter().map(plain).collect();
            let is_game = |cells: &Range<usize>| judge.holds(&names[cells.clone()].join(" "));
            let cells = at_top
                .then(|| cells_among(&names, judge))
                .flatten()
                .filter(|it| !is_game(it));
            let (known, positions) = (
                names.iter().filter(|it| is_known(it)).count(),
                names.iter().filter(|it| holds_position(it)).count(),
            );
            let is_header = match separator {
                _ if cells.is_some() => true,
                _ if fields.iter().any(is_data) => false,
                None => positions == 1,
                // A title such as `Opening moves` is no header of two columns.
                Some(' ') => known == names.len() && (1..known).contains(&positions),
                _ if names.len() < 2 => false,
                _ if !at_top => positions > 0 && (known > 1 || names.contains(&"moves".into())),
                _ => {
                    positions > 0
                        || (judge.options.format == Format::Auto
                            && judge.is_prose(line)
                            && !fields.iter().any(|it| judge.holds(it)))
                }
            };
            // On the widest boards, `id,moves,score` is a legal game too.
            (is_header && (known > 1 || !judge.holds(without_comment(line)))).then_some(())?;
            names.extend(cells.as_ref().map(|_| "board".to_owned()));
            Some(Self {
                line: line.to_owned(),
                separator,
                names: Arc::new(names),
                cells,
            })
        };
        let may_be = line.len() < LONGEST && (at_top || line.contains(char::is_alphabetic));
        let separators = SEPARATORS.into_iter().filter(|&it| line.contains(it));
        may_be.then(|| separators.map(Some).chain([None]).find_map(with))?
    }

    /// Whether `line` is a remark, where a row could begin with `#1` too.
    pub(super) fn is_comment(&self, line: &str) -> bool {
        let rest = line.trim_start().strip_prefix('#');
        let is_row = |rest: &str| rest.starts_with(|it: char| it.is_ascii_digit());
        rest.is_some_and(|rest| {
            !is_row(rest) || !self.separator.is_some_and(|it| rest.contains(it))
        })
    }

    pub(super) fn row(&self, line: &str) -> Row {
        let mut fields = match self.separator {
            Some(' ') => fields::split(without_comment(line), ' ').0,
            Some(separator) => fields::split(line, separator).0,
            None => vec![line.trim()].into(),
        };
        let (count, width) = (
            fields.len(),
            self.names.len() - usize::from(self.cells.is_some()),
        );
        if count > width {
            let advice = "put quotes around a field that holds the separator";
            let cause = format!("the row has {count} fields and the header {width}; {advice}");
            return Row::new(line, Some(Error::syntax(cause)));
        } else if let Some(cells) = self.cells.clone() {
            fields.extend(std::iter::repeat_n("", width - count));
            let cells: Vec<&str> = cells.map(|at| bare(&fields[at])).collect();
            fields.push_field(&format!("[{}]", cells.join(",")));
        }
        let mut row = Row::new(line, None);
        (row.names, row.fields, row.form) = (Arc::clone(&self.names), fields.into(), "table");
        row
    }
}

/// A run of different names such as `a1`, `cell_7` or `41`, enough for a board.
fn cells_among(names: &[String], judge: &Judge) -> Option<Range<usize>> {
    let is_enough = |names: &[String]| BTreeSet::from_iter(names).len() >= judge.cells().max(4);
    let stem = |name: &String| match name.replace(char::is_numeric, "") {
        _ if name.is_empty() || names::is_known(name) => None,
        stem if stem == *name => Some("?".to_owned()),
        stem => Some(if stem.len() == 1 { "a".into() } else { stem }),
    };
    is_enough(names).then_some(())?;
    let (stems, mut end) = (Vec::from_iter(names.iter().map(stem)), 0);
    stems.chunk_by(|one, other| one == other).find_map(|run| {
        let cells = end..end + run.len();
        end = cells.end;
        let numbers = names[cells.clone()]
            .iter()
            .filter_map(|name| name.parse::<u32>().ok());
        (run[0].is_some() && is_enough(&names[cells.clone()]) && numbers.is_sorted())
            .then_some(cells)
    })
}
