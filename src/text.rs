//! The nom parsers that commands, options, moves and boards are built from.

use std::ops::RangeInclusive;

use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{all_consuming, opt, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::error::{Error, Result, quote};

/// Failures carry nothing: the caller knows better what was expected.
pub(crate) type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub(crate) fn blanks(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace)(input)
}

/// The next run of characters between blanks.
pub(crate) fn word(input: &str) -> Parsed<'_, &str> {
    preceded(blanks, take_till1(char::is_whitespace)).parse(input)
}

/// The whole word `name`, in any letter case.
pub(crate) fn keyword<'a>(name: &str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    verify(word, move |found: &str| found.eq_ignore_ascii_case(name))
}

/// The words before the first one for which `is_end` holds.
pub(crate) fn words_until<'a>(
    is_end: impl Fn(&str) -> bool,
) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    recognize(many0_count(verify(word, move |found: &str| !is_end(found)))).map(str::trim)
}

/// Digits. A number too large to hold becomes the largest, which no range accepts.
pub(crate) fn unsigned(input: &str) -> Parsed<'_, u32> {
    digit1
        .map(|digits: &str| digits.parse().unwrap_or(u32::MAX))
        .parse(input)
}

/// Digits with an optional sign, saturating like [`unsigned`].
pub(crate) fn signed(input: &str) -> Parsed<'_, i64> {
    let (rest, (sign, digits)) = (opt(one_of("+-")), digit1).parse(input)?;
    let size: i64 = digits.parse().unwrap_or(i64::MAX);
    Ok((rest, if sign == Some('-') { -size } else { size }))
}

/// What `parser` makes of all of `text`, blanks at its ends aside.
pub(crate) fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = ()>,
    text: &'a str,
) -> Option<T> {
    let mut parser = all_consuming(preceded(blanks, terminated(parser, blanks)));
    parser.parse(text).ok().map(|(_, value)| value)
}

pub(crate) fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (rest, found) = word(text).ok()?;
        text = rest;
        Some(found)
    })
}

/// `token` as the number that `name` takes.
pub(crate) fn integer(name: &str, token: &str) -> Result<i64> {
    whole(signed, token)
        .ok_or_else(|| Error::syntax(format!("{name} takes a whole number, not {}", quote(token))))
}

pub(crate) fn integer_within(name: &str, token: &str, range: RangeInclusive<u32>) -> Result<u32> {
    let number = u32::try_from(integer(name, token)?).ok();
    number
        .filter(|number| range.contains(number))
        .ok_or_else(|| {
            let (token, least, most) = (quote(token), range.start(), range.end());
            Error::range(format!("{name} is from {least} to {most}, not {token}"))
        })
}

/// The entry of `choices` that `token` spells, in any letter case.
pub(crate) fn choice<T: Copy>(name: &str, token: &str, choices: &[(&str, T)]) -> Result<T> {
    let spelled = |(spelling, _): &&(&str, T)| whole(keyword(spelling), token).is_some();
    let found = choices.iter().find(spelled);
    found.map(|&(_, value)| value).ok_or_else(|| {
        let spellings: Vec<&str> = choices.iter().map(|&(spelling, _)| spelling).collect();
        let (spellings, token) = (spellings.join(", "), quote(token));
        Error::syntax(format!("{name} is one of {spellings}, not {token}"))
    })
}
