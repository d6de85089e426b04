//! One record of the input before it is judged, and where each reading finds its position.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use csv::StringRecord;

use super::cells::{Cells, bare};
use super::fields::{self, SEPARATORS};
use super::judge::Judge;
use super::names::{self, Meaning, Name, is_among};
use super::options::{Format, Place};
use super::spelling;
use crate::error::{Error, Result};
use crate::rules::notated::Notation;
use crate::text::words;

/// A position in a line without a header may have this many fields before it.
const MOST_BESIDE: usize = 5;

#[derive(Default)]
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) offset: u64,
    pub(super) text: String,
    /// Empty for a line under no header, whose fields are found when they are needed.
    pub(super) names: Arc<[Name]>,
    pub(super) fields: OnceCell<StringRecord>,
    /// The name of the format, if the row has names.
    pub(super) form: &'static str,
    pub(super) details: Option<String>,
    pub(super) fault: Option<Error>,
}

impl Row {
    pub(super) fn new(text: impl Into<String>, fault: Option<Error>) -> Self {
        let mut row = Self::default();
        (row.text, row.fault) = (text.into(), fault);
        row
    }

    pub(super) fn with<N: AsRef<str>, V: AsRef<str>>(
        mut self,
        form: &'static str,
        fields: impl IntoIterator<Item = (N, V)>,
    ) -> Self {
        let (names, values): (Vec<N>, Vec<V>) = fields.into_iter().unzip();
        self.names = names.iter().map(|it| Name::new(it.as_ref())).collect();
        (self.fields, self.form) = (StringRecord::from(values).into(), form);
        self
    }

    pub(super) fn value(&self, place: usize) -> Option<&str> {
        self.fields.get()?.get(place).filter(|it| !it.is_empty())
    }

    pub(super) fn place_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it.text == name)
    }

    /// The fields that aren't empty.
    pub(super) fn named(&self) -> impl Iterator<Item = (&Name, &str)> {
        let values = self.fields.get().into_iter().flatten();
        self.names.iter().zip(values).filter(|it| !it.1.is_empty())
    }

    pub(super) fn values(&self, meaning: Meaning) -> impl Iterator<Item = &str> {
        self.named()
            .filter_map(move |it| (it.0.meaning == meaning).then_some(it.1))
    }

    /// What parts the fields of a line. After the word `moves`, blanks and commas only part moves.
    pub(super) fn separator(&self, judge: &Judge) -> Option<char> {
        let text = self.text.trim_matches(' ');
        let has_steps = !judge.has_columns && text.replace(",-", "").contains('-');
        let may_be_inside = text.contains(['"', '[', '(']);
        SEPARATORS.into_iter().find(|&separator| match separator {
            ',' if has_steps && !text.contains('"') => false,
            ',' | ' ' if text.contains("moves ") => false,
            _ if !text.contains(separator) => false,
            _ => !may_be_inside || fields::split(text, separator).0.len() > 1,
        })
    }

    /// The fields of a line. A board and its side are one.
    pub(super) fn split(&self, judge: &Judge) -> Vec<&str> {
        let text = &*self.text;
        let split = || match (self.separator(judge), spelling::start(text, &*judge.start)) {
            (Some(' '), Ok((rest, _))) => {
                let start = text[..text.len() - rest.len()].trim();
                [start].into_iter().chain(words(rest)).collect()
            }
            (Some(separator), _) => fields::split(text, separator).0,
            (None, _) => vec![spelling::alone(text)].into(),
        };
        self.fields.get_or_init(split).iter().collect()
    }

    /// The places of a position that the looks of this row suggest.
    pub(super) fn places(&self, judge: &Judge) -> Vec<Place> {
        if !self.names.is_empty() {
            return self.rivals(judge);
        }
        let (fields, format) = (self.split(judge), judge.options.format);
        let holds_cells = |&at: &usize| cells_from(&fields[at..], judge).is_some();
        let cells = (0..fields.len().min(MOST_BESIDE)).filter(holds_cells);
        let mut places: Vec<_> = cells.map(Place::Field).collect();
        let before = before_verdict(&fields);
        let ([first, next, ..], [.., last]) = (before, before) else {
            return places;
        };
        if format != Format::Auto {
            let is_scored = first.len() > 1 && before.len() == 2 && judge.is_score(next);
            places.extend((format == Format::Pons && !is_scored).then_some(Place::Whole));
            return places;
        }
        // `33 44` is only moves in pairs, and `4 4` after a board only moves.
        let goes_on = first.contains('/') && before.len() > 2 && next.len() == 1 && *next != "0";
        let is_move = last.len() < 2 || (!judge.packs(Notation::Zero) && judge.holds(last));
        let is_score = judge.is_score(last) && (!is_move || judge.start.repeats());
        if is_packed(first, judge) && (first.len() > 2 || judge.is_score(next)) && !goes_on {
            places.push(Place::BeforeScores);
        } else if is_score && !first.contains('.') {
            places.push(Place::BeforeLast);
        }
        // `Game 123` is a title.
        if self.separator(judge) == Some(' ') && judge.is_prose(&before.join(" ")) {
            return places;
        }
        for (at, field) in before.iter().enumerate().take(MOST_BESIDE).skip(1) {
            if is_packed(field, judge) && (field.len() > 2 || first.len() < 2) {
                places.push(Place::Field(at));
            }
        }
        places
    }

    /// Where named fields disagree, each may be the position. Moves go on from a `fen`, unless they
    /// are the number of its discs. Where no name tells, any field may be it.
    fn rivals(&self, judge: &Judge) -> Vec<Place> {
        let named = names::positions(&self.names);
        let count = named.first().and_then(|&at| self.value(at)?.parse().ok());
        let discs = |fen| Some(words(fen).next()?.matches(char::is_alphabetic).count());
        let is_rival = |&(name, value): &(&Name, _)| match named.len() {
            0 => is_packed(value, judge),
            _ if name.text == "fen" => count.is_some() && count == discs(value),
            count => count > 1 && matches!(name.meaning, Meaning::Moves | Meaning::Board),
        };
        let rivals = self.named().filter(is_rival);
        rivals.map(|it| Place::Named(it.0.text.clone())).collect()
    }

    /// The position in a line without a header, or `None` if that is all of it.
    pub(super) fn cut(&self, place: &Place, judge: &Judge) -> Result<Option<Cow<'_, str>>> {
        let (text, is_auto) = (&*self.text, judge.options.format == Format::Auto);
        let is_bare = !is_auto
            || text
                .bytes()
                .all(|it| it <= b'9' && it != b'"' && it != b'(');
        if *place == Place::Whole && is_bare {
            return Ok(None);
        } else if judge.options.format == Format::Pons {
            return Ok(Some(words(text).next().unwrap_or_default().into()));
        }
        let (fields, refuse) = (self.split(judge), |cause| Err(Error::about(text, cause)));
        let before = before_verdict(&fields);
        let separator = || self.separator(judge).unwrap_or(' ');
        let join = |fields: &[&str]| Some(fields.join(&separator().to_string()).into());
        let is_spread = |fields: &[&str]| !fields.iter().any(|field| is_packed(field, judge));
        let has_verdict = before.len() < fields.len();
        let per_column = before.len() == judge.grid.columns as usize + 1
            && (is_auto || text.matches('-').count() > 1);
        let is_remark = |next: &str| {
            let is_words = separator() != ' ' && judge.is_prose(next) && !next.contains('/');
            judge.is_score(next) || spelling::is_result(next) || "-".contains(next) || is_words
        };
        Ok(match (place, before) {
            (Place::Field(at), _) if *at < fields.len() => {
                match cells_from(&fields[*at..], judge) {
                    None if fields.len() < judge.cells() || fields[*at].len() > 1 => {
                        Some(fields[*at].into())
                    }
                    cells => cells.or(join(&fields[*at..])),
                }
            }
            (Place::Field(_) | Place::Named(_), _) => return refuse("has no such field"),
            (Place::Whole, [first, _, ..])
                if text.starts_with(['"', '[', '(']) && is_packed(first, judge) =>
            {
                return refuse("has more than a position");
            }
            (Place::Whole, _) | (_, []) if !has_verdict => None,
            _ if has_verdict && (*place == Place::Whole || is_spread(before)) => join(before),
            // Pons's solver answers the empty board with a blank and a score.
            (_, [score]) if text.starts_with(' ') && judge.is_score(score) => {
                Some("startpos".into())
            }
            (_, [only]) => Some((*only).into()),
            (Place::BeforeScores, [first, next, ..])
                if is_packed(first, judge) || before.len() == 2 || per_column =>
            {
                match is_remark(next) || !is_auto {
                    true => Some((*first).into()),
                    false => return refuse("has no score after its position"),
                }
            }
            (Place::BeforeScores, _) if is_auto => None,
            (_, [moves @ .., last]) if !is_auto || (judge.is_score(last) && is_spread(moves)) => {
                join(moves)
            }
            _ => return refuse("is not a move in each field and then a score"),
        })
    }
}

/// A cell from each of the first `fields`, as a list.
fn cells_from(fields: &[&str], judge: &Judge) -> Option<Cow<'static, str>> {
    let beside = fields.len().checked_sub(judge.cells())?;
    let cells = Vec::from_iter(fields[..judge.cells()].iter().map(|it| bare(it)));
    let list = format!("[{}]", cells.join(","));
    (beside <= MOST_BESIDE && Cells::parse(&list, judge).is_some()).then_some(list.into())
}

/// No move can be mistaken for a verdict, so the position ends there, unless moves follow it.
fn before_verdict<'a, 'b>(fields: &'a [&'b str]) -> &'a [&'b str] {
    let name = |field: &str| words(field).next().unwrap_or_default().to_lowercase();
    let is_verdict = |it: &&str| it.len() > 2 && is_among(&name(it), "win loss draw unknown");
    let is_moves = |field: &&str| field.len() > 3 && field.bytes().all(|it| it.is_ascii_digit());
    match fields.iter().position(is_verdict) {
        Some(at @ 1..) if !fields[at..].iter().any(is_moves) => &fields[..at],
        _ => fields,
    }
}

/// Whether `field` looks like more than one move: a board, a list, an address or packed columns.
fn is_packed(field: &str, judge: &Judge) -> bool {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    match field.as_bytes() {
        [] | [_] | [b'-' | b'+', ..] => false,
        _ if is_number(field) => judge.packs(Notation::Zero),
        _ if field.contains(['/', '?', '[', '(']) => !spelling::is_result(field),
        _ if !judge.has_columns => field.matches('-').count() > 1,
        // A square, a decimal or a word is one thing.
        [_, rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit) => false,
        _ if spelling::is_result(field) || judge.is_score(field) || field == "startpos" => false,
        _ => !judge.is_prose(field) && (!field.contains('.') || field.contains(' ')),
    }
}
