//! Whether the lines of a file without a header hold more than a position. One line may be
//! read in two ways, so the beginning of the file decides for all of it.

use std::collections::{BTreeMap, BTreeSet};

use super::clue::{self, Clue, Kind, Shape};
use super::judge::Judge;
use super::record::{Form, Record};
use super::spelling::alone;
use crate::error::{Error, Result, quote};

const SCORED: &str = "if the last number is a score, give --format scored";
/// With this many doubtful lines for each clear one, the clear ones might be slips.
const DOUBTFUL_FOR_EACH_CLEAR: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Layout {
    by_separator: BTreeMap<char, Habit>,
    /// Lines of these shapes have had a score after their first field.
    scored_shapes: BTreeSet<Shape>,
    /// Lines of these shapes have been answered as moves.
    whole_shapes: BTreeSet<Shape>,
    /// Spares the work of finding doubts that will not be told.
    pub(super) has_doubted: bool,
}

/// What is known of the lines that have one separator.
#[derive(Clone, Copy, Default)]
struct Habit {
    position_is_first: bool,
    score_is_last: bool,
    /// Whether that is well enough shown to need no warning.
    is_certain: bool,
    /// Whether other lines have a move in each field.
    has_lists: bool,
    has_answered_in_doubt: bool,
}

#[derive(Default)]
struct Tally {
    /// Lines that can only be a position and a score, and those that can also be moves.
    clear: usize,
    doubtful: usize,
    /// Spread moves, then a number that can only be a score.
    ending_in_score: usize,
    spread: BTreeSet<Shape>,
    /// Lines with a position among other fields; and of those that can't be moves, the first.
    among: usize,
    witness: Option<(usize, usize)>,
}

impl Layout {
    /// Decides from the numbered `lines` that a file begins with.
    pub(super) fn of<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        judge: &Judge,
    ) -> Result<Self> {
        let (mut layout, mut count) = (Self::default(), 0);
        let mut tallies: BTreeMap<char, Tally> = BTreeMap::new();
        for (number, line) in lines {
            count += 1;
            let line = alone(line);
            let Some(clue) = clue::find(line, judge) else {
                continue;
            };
            let tally = tallies.entry(clue.shape.separator).or_default();
            let whole = judge.read(line).position.map(|position| position.form);
            let part_holds = || judge.read(clue.part).position.is_ok();
            match (clue.kind, whole) {
                (Kind::Verdict, _) | (_, Ok(Form::Cells | Form::Numbered)) => {}
                (Kind::First, whole) if part_holds() => {
                    let is_clear = whole.is_err() || is_enclosed(&clue);
                    *(if is_clear {
                        &mut tally.clear
                    } else {
                        &mut tally.doubtful
                    }) += 1;
                    layout.scored_shapes.insert(clue.shape);
                }
                (Kind::Among(place), whole)
                    if (place > 0 || clue.shape.separator != ' ') && part_holds() =>
                {
                    tally.among += 1;
                    tally.witness = tally.witness.or(whole.err().map(|_| (number, place)));
                }
                (Kind::Spread, Ok(_)) => drop(tally.spread.insert(clue.shape)),
                (Kind::Spread, Err(_)) if ends_in_score(line, &clue, judge) && part_holds() => {
                    tally.ending_in_score += 1;
                }
                _ => {}
            }
        }
        for (separator, tally) in tallies {
            if let Some((number, place)) = tally
                .witness
                .filter(|_| tally.among > 1 && 2 * tally.among > count)
            {
                return Err(Error::syntax(format!(
                    "line {number} has other fields beside a position, and no header names them; give --column {}, or --format moves if all of a line is moves",
                    place + 1
                )));
            }
            let has_lists = tally
                .spread
                .difference(&layout.scored_shapes)
                .next()
                .is_some();
            // Nobody parts moves as `3344,1` row after row, though some do as `3344 1`.
            let are_rows =
                separator != ' ' && tally.doubtful > 1 && 2 * tally.doubtful > count && !has_lists;
            let habit = Habit {
                position_is_first: tally.clear > 0 || are_rows,
                score_is_last: tally.ending_in_score > 1 && tally.clear == 0,
                is_certain: tally.clear > 0
                    && tally.clear * DOUBTFUL_FOR_EACH_CLEAR >= tally.doubtful,
                has_lists,
                has_answered_in_doubt: false,
            };
            layout.by_separator.insert(separator, habit);
        }
        Ok(layout)
    }

    pub(super) fn read(&mut self, given: &str, judge: &Judge) -> Record {
        if let Some(record) = self.read_plain(given, judge) {
            return record;
        }
        let line = alone(given);
        let Some(clue) = clue::find(line, judge) else {
            return self.read_one_field(given, judge);
        };
        let whole = judge.read(line);
        let is_unmistakable = |form| matches!(form, Form::Cells | Form::Numbered);
        if whole
            .position
            .as_ref()
            .is_ok_and(|found| is_unmistakable(found.form))
        {
            return whole;
        }
        let part = |text| judge.read(text).found_in(Form::Scored);
        let habit = self.by_separator.entry(clue.shape.separator).or_default();
        let has_scored_shape = habit.position_is_first && self.scored_shapes.contains(&clue.shape);
        let position = match clue.kind {
            Kind::Verdict => return part(clue.part),
            Kind::First if habit.position_is_first || is_enclosed(&clue) => clue.part,
            Kind::First if whole.position.is_err() => {
                let first = part(clue.part);
                if first.position.is_err() {
                    return first;
                } else if habit.has_answered_in_doubt || self.whole_shapes.contains(&clue.shape) {
                    return whole.advising(&format!(
                        "earlier lines like it were read as moves; {SCORED}"
                    ));
                }
                habit.position_is_first = true;
                self.scored_shapes.insert(clue.shape);
                return first;
            }
            Kind::Spread if has_scored_shape && habit.has_lists && whole.position.is_ok() => {
                return self.doubted(whole, line, clue.first_field, judge);
            }
            Kind::Spread | Kind::Among(0) if has_scored_shape => clue.first_field,
            Kind::Spread if habit.score_is_last => clue.part,
            _ => return self.read_whole(whole, line, &clue, judge),
        };
        if habit.is_certain || self.has_doubted || is_enclosed(&clue) {
            return part(position);
        }
        let doubt = format!(
            "{} is read as a position and a score, like other lines, but may be all moves",
            quote(line)
        );
        part(position).or_else(whole, doubt, "format moves")
    }

    /// A short cut for most lines of most files, which are `3344` or `3 3 4 4` and leave no doubt.
    fn read_plain(&mut self, line: &str, judge: &Judge) -> Option<Record> {
        let bytes = line.as_bytes();
        if bytes.iter().all(u8::is_ascii_digit) {
            return Some(judge.read(line));
        }
        let is_column = |pair: &[u8]| matches!(pair, [b'0'..=b'9'] | [b'0'..=b'9', b' ']);
        let is_scored = |habit: &Habit| habit.position_is_first || habit.score_is_last;
        if !bytes.chunks(2).all(is_column) || self.by_separator.get(&' ').is_some_and(is_scored) {
            return None;
        }
        let record = Some(judge.read(line)).filter(|record| record.position.is_ok())?;
        let fields = bytes.len().div_ceil(2).min(clue::MOST_FIELDS);
        self.whole_shapes.insert(Shape {
            separator: ' ',
            fields,
        });
        Some(record)
    }

    /// Pons's solver answers the empty board with a blank and a score.
    fn read_one_field(&self, line: &str, judge: &Judge) -> Record {
        let shape = Shape {
            separator: ' ',
            fields: 2,
        };
        let is_scored =
            |habit: &Habit| habit.position_is_first && self.scored_shapes.contains(&shape);
        if line.starts_with(' ')
            && self.by_separator.get(&' ').is_some_and(is_scored)
            && clue::is_score(line.trim(), judge)
        {
            return judge.read("startpos").found_in(Form::Scored);
        }
        judge.read(line)
    }

    fn read_whole(&mut self, whole: Record, line: &str, clue: &Clue, judge: &Judge) -> Record {
        if whole.position.is_err() {
            return match clue.kind {
                _ if judge.read(clue.part).position.is_err() => whole,
                Kind::Among(place) => whole.advising(&format!(
                    "if only field {0} is the position, give --column {0}",
                    place + 1
                )),
                _ if ends_in_score(line, clue, judge) => whole.advising(SCORED),
                _ => whole,
            };
        }
        self.whole_shapes.insert(clue.shape);
        match clue.kind {
            Kind::First => {
                self.by_separator
                    .entry(clue.shape.separator)
                    .or_default()
                    .has_answered_in_doubt = true;
                self.doubted(whole, line, clue.part, judge)
            }
            Kind::Among(place)
                if place > 0
                    && clue.first_field.len() < 3
                    && clue.shape.separator != ' '
                    && !self.has_doubted =>
            {
                let doubt = format!(
                    "{} is read as moves, but may be a position among other fields",
                    quote(line)
                );
                whole.or_else(
                    judge.read(clue.part),
                    doubt,
                    &format!("column {}", place + 1),
                )
            }
            _ => whole,
        }
    }

    fn doubted(&self, whole: Record, line: &str, part: &str, judge: &Judge) -> Record {
        if self.has_doubted {
            return whole;
        }
        let other = if part.contains('/') {
            "a board and a counter"
        } else {
            "a position and a score"
        };
        let doubt = format!(
            "{} is read with its last number as a move, but may be {other}",
            quote(line)
        );
        whole.or_else(judge.read(part), doubt, "format scored")
    }
}

/// Reads a line that is known to hold something after its position.
pub(super) fn read_scored(line: &str, judge: &Judge) -> Record {
    let line = alone(line);
    let part = clue::find(line, judge).map_or(line, |clue| {
        let scores_each_column =
            clue.shape.fields == judge.grid.columns as usize + 1 && line.matches('-').count() > 1;
        let is_first = clue::holds_several_moves(clue.first_field, judge) || scores_each_column;
        if is_first && clue.kind != Kind::Verdict {
            clue.first_field
        } else if matches!(clue.kind, Kind::Among(_)) {
            line
        } else {
            clue.part
        }
    });
    judge.read(part).found_in(Form::Scored)
}

/// Quotes or brackets show where the position ends.
fn is_enclosed(clue: &Clue) -> bool {
    clue.kind == Kind::First && clue.part.ends_with(['"', ']', ')'])
}

/// Whether the last field is a score, and unlike any column that was mistyped.
fn ends_in_score(line: &str, clue: &Clue, judge: &Judge) -> bool {
    let last = line.get(clue.part.len() + 1..).unwrap_or_default().trim();
    clue::is_score(last, judge)
        && (last.contains(['-', '.']) || clue::holds_several_moves(last, judge))
}
