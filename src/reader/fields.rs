//! A line as fields, which may stand in quotes or brackets.

use std::cell::LazyCell;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while};
use nom::character::complete::char;
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;

use crate::text::Parsed;

/// In the order in which they are tried, since a field may hold the later ones.
pub(super) const SEPARATORS: [char; 5] = ['\t', ';', '|', ',', BLANK];
/// Stands for any run of white space.
pub(super) const BLANK: char = ' ';

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

fn quoted(input: &str) -> Parsed<'_, &str> {
    let inside = many0_count(alt((is_not("\""), tag("\"\""))));
    recognize((char('"'), inside, char('"'))).parse(input)
}

fn bracketed(input: &str) -> Parsed<'_, &str> {
    // Stopping at the next opening bracket keeps a line of them from taking quadratic time.
    let list = |open, close| (char(open), opt(is_not("[]()")), char(close));
    recognize(alt((list('[', ']'), list('(', ')')))).parse(input)
}

/// The fields of `line` as they stand there, without the blanks around them.
pub(super) fn split(line: &str, separator: char) -> impl Iterator<Item = &str> {
    let ends =
        move |letter: char| letter == separator || (separator == BLANK && letter.is_whitespace());
    let pads = move |letter: char| letter.is_whitespace() && !ends(letter);
    let trimmed = move |text| match separator {
        BLANK => str::trim(text),
        _ => text,
    };
    let mut unread = Some(trimmed(line));
    std::iter::from_fn(move || {
        let enclosed = opt(alt((quoted, bracketed)));
        let (rest, field) = recognize((take_while(pads), enclosed, take_till(ends)))
            .parse(unread?)
            .ok()?;
        let mut rest = rest.chars();
        unread = rest.next().map(|_| trimmed(rest.as_str()));
        Some(field.trim())
    })
}

/// Whether a quoted field of `line` goes on in the next line.
pub(super) fn is_open(line: &str, separator: char) -> bool {
    line.contains('"')
        && split(line, separator).any(|field| field.starts_with('"') && quoted(field).is_err())
}

/// What a field says. A spreadsheet keeps leading zeros as `="0011"`.
pub(super) fn unquoted(field: &str) -> &str {
    let inside = |open, close| field.strip_prefix(open)?.strip_suffix(close);
    let inside = inside("\"", '"')
        .or(inside("=\"", '"'))
        .or(inside("'", '\''));
    inside
        .filter(|inside| !inside.contains(['"', '\'']) || inside.starts_with('['))
        .map_or(field, str::trim)
}

/// Whether `line` is a spreadsheet's empty row or its `sep=;`, or Markdown's rule or fence.
pub(super) fn is_empty_row(line: &str) -> bool {
    if line.starts_with("```") || (line.starts_with("sep=") && line.len() <= 5) {
        return true;
    }
    let is_rule = LazyCell::new(|| line.contains("---"));
    line.chars().all(|letter| {
        is_separator(letter) || "\"|".contains(letter) || ("-+:".contains(letter) && *is_rule)
    })
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(text, _)| text)
}
