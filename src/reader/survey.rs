//! What the beginning of a file shows about all of it: its title, its header, its numbering.

use super::Format;
use super::clue;
use super::fields::{self, SEPARATORS, without_comment};
use super::judge::Judge;
use super::record::{Form, Record};
use super::rows::{Kind, Row};
use super::table::Table;
use crate::error::{Error, Result, quote};
use crate::rules::Move;
use crate::rules::notated::Notation;

/// A header is looked for under this many other lines.
const MOST_TITLES: usize = 20;

/// Passes over the titles in `rows`. Gives the table that `--column N` asks for.
pub(super) fn find_top(rows: &mut [Row], judge: &Judge) -> Result<Option<Table>> {
    let is_content = |row: &&mut Row| !matches!(row.kind, Kind::Nothing);
    let mut top: Vec<&mut Row> = rows
        .iter_mut()
        .filter(is_content)
        .take(MOST_TITLES + 2)
        .collect();
    let (mut table, column) = (None, judge.options.column.as_deref());
    let body = if let Some(place) = judge.options.place() {
        let with_row = |(index, row): (usize, &&mut Row)| {
            Some((index, Table::with_row(&row.text, place, judge)?))
        };
        let missing = || {
            Error::syntax(format!(
                "no row at the top has a position in field {}",
                place + 1
            ))
        };
        let Some((index, found)) = top.iter().enumerate().find_map(with_row) else {
            return if top.iter().all(|row| is_wordy(row, judge)) && top.len() < 2 {
                Ok(None)
            } else {
                Err(missing())
            };
        };
        table = Some(found);
        index
    } else if let Some(header) = top
        .iter()
        .position(|row| matches!(row.kind, Kind::Header(_)))
    {
        header
    } else if let Some(column) =
        column.filter(|_| top.len() > 1 && !top.iter().any(|row| matches!(row.kind, Kind::Json)))
    {
        return Err(Error::syntax(format!(
            "no header has a column {}",
            quote(column)
        )));
    } else {
        let Some(first) = top
            .iter()
            .position(|row| !is_wordy(row, judge) || holds_position(row, judge))
        else {
            return Ok(None);
        };
        let Some(header) = first
            .checked_sub(1)
            .map(|above| &top[above])
            .filter(|above| heads(&above.text, &top[first].text))
        else {
            return Ok(None);
        };
        let holds_cells = judge
            .read(&top[first].text)
            .position
            .is_ok_and(|position| position.form == Form::Cells);
        if !holds_cells && judge.options.format == Format::Auto {
            return Err(Error::syntax(format!(
                "line {} is a header with no column called moves, position, board or fen; name one with --column",
                header.line
            )));
        }
        first
    };
    for row in &mut top[..body] {
        if matches!(row.kind, Kind::Text)
            && (table.is_none() || is_wordy(row, judge))
            && !holds_position(row, judge)
        {
            row.kind = Kind::Nothing;
        }
    }
    Ok(table)
}

/// Whether `row` is a position, alone or with something after it.
fn holds_position(row: &Row, judge: &Judge) -> bool {
    let holds = |text: &str| judge.read(text).position.is_ok();
    let line = without_comment(&row.text);
    holds(line)
        || clue::find(line, judge).is_some_and(|clue| {
            matches!(clue.kind, clue::Kind::Verdict | clue::Kind::First) && holds(clue.part)
        })
}

/// Whether `row` is made of words, as a title or a header is.
fn is_wordy(row: &Row, judge: &Judge) -> bool {
    let is_row_of_data = row
        .text
        .trim_start_matches(['"', ' '])
        .starts_with(|first: char| first.is_ascii_digit());
    let has_names = judge.is_prose(&row.text)
        || row.text.to_lowercase().contains("moves")
        || row.text.to_lowercase().starts_with("a1");
    matches!(row.kind, Kind::Text) && has_names && !is_row_of_data
}

fn heads(header: &str, row: &str) -> bool {
    let count = |line, separator| fields::split(line, separator).count();
    let divides_both = |&separator: &char| {
        count(header, separator) > 1 && count(header, separator) == count(row, separator)
    };
    SEPARATORS
        .iter()
        .filter(|&&separator| separator != fields::BLANK)
        .any(divides_both)
}

/// Refuses a file that names the column past the edge and never column 0.
pub(super) fn check_counts_from_zero(
    records: impl Iterator<Item = Record>,
    judge: &Judge,
) -> Result<()> {
    if judge.options.notation.is_some()
        || judge.settings.notation != Notation::Zero
        || !judge.dialect.moves_are_columns
    {
        return Ok(());
    }
    let from_one = judge.of(None, Some(Notation::One))?;
    let (mut counted, mut witness) = (0, None);
    for record in records {
        match &record.position {
            Ok(position) if position.counted != Some(Notation::Zero) => continue,
            Ok(position) if has_column_zero(&record.text, &position.moves, judge) => return Ok(()),
            Ok(_) => {}
            Err(_)
                if from_one
                    .read(&record.text)
                    .position
                    .is_ok_and(|position| position.counted.is_some())
                    && names_edge(&record.text, judge) =>
            {
                witness = witness.or(Some(record.line));
            }
            Err(_) => continue,
        }
        counted += 1;
    }
    // A line on its own gets the same advice, and leaves a pipe open.
    match witness.filter(|_| counted > 1) {
        None => Ok(()),
        Some(line) => Err(Error::range(format!(
            "the input seems to count columns from 1: line {line} has column {}, and none has column 0; give --notation one, or --notation zero if that is a mistake",
            judge.grid.columns
        ))),
    }
}

/// The 0 of `3344 0` may be a score.
fn has_column_zero(text: &str, moves: &[Move], judge: &Judge) -> bool {
    let is_in_doubt = || {
        clue::find(text, judge)
            .is_some_and(|clue| clue.kind == clue::Kind::First && !clue.part.contains('0'))
    };
    moves.contains(&Move(0)) && !is_in_doubt()
}

fn names_edge(text: &str, judge: &Judge) -> bool {
    text.contains(&judge.grid.columns.to_string())
}
