//! What the looks of a line without a header suggest: is all of it the position?

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, digit1, one_of, satisfy};
use nom::combinator::{not, opt, recognize};
use nom::sequence::terminated;

use super::fields::{self, BLANK, SEPARATORS, unquoted};
use super::judge::Judge;
use super::spelling;
use crate::text::{Parsed, signed, whole};

/// A line is cut into no more fields than this. It is above a score for each of 20 columns.
pub(super) const MOST_FIELDS: usize = 32;

/// How a line is divided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub(super) separator: char,
    pub(super) fields: usize,
}

pub(super) struct Clue<'a> {
    pub(super) kind: Kind,
    pub(super) shape: Shape,
    /// The part that might be the position.
    pub(super) part: &'a str,
    pub(super) first_field: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// `3 3 win 41`: no move can be mistaken for a verdict.
    Verdict,
    /// `3344 1`: several moves or a board, and then what looks like a score.
    First,
    /// `7,3344,1`: several moves in the field at this place, among fields that are no scores.
    Among(usize),
    /// `3 3 4 4 1`: a move in each field, though the last could be a score.
    Spread,
}

/// `None` for a line of one field.
pub(super) fn find<'a>(line: &'a str, judge: &Judge) -> Option<Clue<'a>> {
    let mut fallback: Option<Clue> = None;
    // After this keyword, blanks and commas can only part moves.
    let says_moves = line.contains("moves");
    for separator in SEPARATORS.into_iter().filter(|&separator| {
        line.contains(separator) && !(says_moves && matches!(separator, BLANK | ','))
    }) {
        let fields = fields_of(line, separator, judge);
        let [first_field, ref tail @ ..] = fields[..] else {
            continue;
        };
        if tail.is_empty() {
            continue;
        }
        let shape = Shape {
            separator,
            fields: fields.len(),
        };
        let clue = |kind, part| Clue {
            kind,
            shape,
            part,
            first_field,
        };
        let packed = |field: &&str| holds_several_moves(field, judge);
        if let Some(part) = before_verdict(line, separator)
            && (part == first_field || !fields::split(part, separator).any(|field| packed(&field)))
        {
            return Some(clue(Kind::Verdict, part));
        }
        if packed(&first_field) && is_remark(first_field, tail, shape, judge) {
            return Some(clue(Kind::First, first_field));
        }
        let longest = fields
            .iter()
            .enumerate()
            .rev()
            .max_by_key(|(_, field)| field.len());
        fallback = fallback.or(Some(match longest {
            Some((place, field)) if field.len() > 2 && packed(field) && !judge.is_prose(field) => {
                clue(Kind::Among(place), field)
            }
            _ => clue(
                Kind::Spread,
                line.rsplit_once(separator).map_or(line, |(part, _)| part),
            ),
        }));
    }
    fallback
}

/// A board and its side are one field.
fn fields_of<'a>(line: &'a str, separator: char, judge: &Judge) -> Vec<&'a str> {
    let start = (separator == BLANK).then(|| spelling::start(line, judge.dialect).ok());
    let (first, rest) = match start.flatten() {
        Some((rest, _)) => (Some(line[..line.len() - rest.len()].trim()), rest),
        None => (None, line),
    };
    let fields = first.into_iter().chain(fields::split(rest, separator));
    fields
        .filter(|field| !field.is_empty())
        .take(MOST_FIELDS)
        .collect()
}

fn verdict(input: &str) -> Parsed<'_, &str> {
    let [win, loss, draw, unknown] = ["win", "loss", "draw", "unknown"].map(tag_no_case);
    let name = terminated(alt((win, loss, draw, unknown)), not(alpha1));
    recognize((opt(char('"')), name)).parse(input)
}

fn before_verdict(line: &str, separator: char) -> Option<&str> {
    let mut ends = line
        .match_indices(separator)
        .map(|(at, _)| line.split_at(at));
    let is_verdict =
        |rest: &str| verdict(rest[1..].strip_prefix(' ').unwrap_or(&rest[1..])).is_ok();
    ends.find(|(_, rest)| is_verdict(rest))
        .map(|(part, _)| part.trim())
}

/// By its looks alone: a board, a list, an address or packed columns.
pub(super) fn holds_several_moves(field: &str, judge: &Judge) -> bool {
    let field = unquoted(field);
    if field.len() < 2 || field.starts_with(['-', '+']) {
        return false;
    } else if field.contains(['/', '?', '[', '(']) || !judge.dialect.moves_are_columns {
        return field.contains(['/', '?', '[', '(', '-']);
    }
    let square = (satisfy(|letter| letter.is_ascii_alphabetic()), digit1);
    let is_number = field.bytes().all(|byte| byte.is_ascii_digit());
    field
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .nth(1)
        .is_some()
        && (!field.contains('.') || field.contains(' '))
        && !field.eq_ignore_ascii_case("startpos")
        && whole(square, field).is_none()
        && (!is_number || judge.packs(judge.settings.notation))
}

/// Whether `field` could be a score or a count of moves, which is at most the number of cells.
pub(super) fn is_score(field: &str, judge: &Judge) -> bool {
    let field = unquoted(field).replace('−', "-");
    let cells = i64::from(judge.grid.columns * judge.grid.rows);
    let digits = field.trim_start_matches(['-', '+']);
    let is_tidy = field == "0" || !digits.starts_with('0');
    let is_small = |number: i64| number <= cells || !judge.dialect.moves_are_columns;
    let decimal = (opt(one_of("+-")), digit1, char('.'), digit1);
    whole(signed, &field).is_some_and(|number| is_tidy && is_small(number))
        || whole(decimal, &field).is_some()
}

/// Whether the fields after a position look like something said about it.
fn is_remark(position: &str, tail: &[&str], shape: Shape, judge: &Judge) -> bool {
    let (first, is_blank) = (unquoted(tail[0]), shape.separator == BLANK);
    if !is_score(first, judge) {
        let is_text = first.len() > 2 && judge.is_prose(first) && !first.contains('/');
        let is_result = whole(spelling::result, first).is_some();
        // With a comma for the decimal point, the separator is another.
        let is_decimal = !is_blank
            && first.contains(',')
            && first.starts_with(['-', '0'])
            && is_score(&first.replace(',', "."), judge);
        return first == "-" || is_result || is_decimal || (!is_blank && is_text);
    }
    let scores_each_column = tail.len() == judge.grid.columns as usize;
    let has_counters = position.contains('/') && tail.len() == 2 && first == "0";
    !is_blank
        || tail.len() == 1
        || first.starts_with('-')
        || has_counters
        || (scores_each_column && tail.iter().all(|field| is_score(field, judge)))
}
