//! The input of `plyline book import`: a position and a claim on each line.

use std::io::Read;

use crate::error::{Error, Result, quote};
use crate::games::connect4::import::{Claim, Claimed};
use crate::reader::{Judge, Lines};

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];

/// A title or a header may come first.
pub(super) fn read(
    input: Box<dyn Read + Send>,
    judge: &Judge,
) -> impl Iterator<Item = Result<Claimed>> {
    let (mut lines, mut has_begun) = (Lines::new(&[], Some(input)), false);
    let lines = std::iter::from_fn(move || lines.next().transpose());
    lines.zip(1..).filter_map(move |(text, line)| {
        let read = text.and_then(|text| read_line(&text, judge, has_begun));
        let read = read.transpose()?;
        has_begun = true;
        Some(match read {
            Ok((board, claim)) => Ok(Claimed { line, board, claim }),
            Err(error) => Err(error.at(format_args!("line {line}"))),
        })
    })
}

/// The position as `BOARD SIDE`, and its claim.
fn read_line(line: &str, judge: &Judge, has_begun: bool) -> Result<Option<(String, Claim)>> {
    let line = line.split('#').next().unwrap_or_default();
    let (position, claim) = split(line)?;
    let position = judge.read(
        if position.is_empty() {
            "startpos"
        } else {
            position
        },
        None,
    );
    match (position, claim.and_then(Claim::read)) {
        (Ok(position), Some(claim)) => Ok(Some((position.game.fen(), claim))),
        _ if bare(line).is_empty() => Ok(None),
        (Err(_), None) if !has_begun && bare(line).starts_with(char::is_alphabetic) => Ok(None),
        (Err(error), Some(_)) => Err(error),
        (_, None) => Err(Error::syntax(format!(
            "{} must be a position and then a claim, such as 'win', 'loss 12' or 'atleast draw'",
            quote(bare(line))
        ))),
    }
}

/// The position and the claim. Fields after both, such as `plyline solve` may add, are dropped.
fn split(line: &str) -> Result<(&str, Option<&str>)> {
    let Some((before, rest)) = start_of_claim(line).map(|at| line.split_at(at)) else {
        return Ok((bare(line), None));
    };
    let (claim, after) = rest.split_at(rest.find(SEPARATORS).unwrap_or(rest.len()));
    let (field, separator) = match bare(before).is_empty() && !after.is_empty() {
        true => (after, after.chars().next()),
        false => (before, before.trim_end_matches([' ', '"']).chars().last()),
    };
    let Some(separator) = separator else {
        return Ok(("", None));
    };
    let unquoted = field.split('"').step_by(2).collect::<Vec<_>>().join("_");
    if SEPARATORS.contains(&separator) && bare(&unquoted).contains(separator) {
        return Err(Error::syntax(format!(
            "{} may be several fields; give the position alone, in quotes if it has commas",
            quote(bare(field))
        )));
    }
    Ok((bare(field), Some(bare(claim))))
}

fn bare(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || it == '"' || SEPARATORS.contains(&it))
}

fn start_of_claim(text: &str) -> Option<usize> {
    let mut start = 0;
    for word in text.split_inclusive(|letter: char| !letter.is_alphabetic()) {
        let letters = word.trim_end_matches(|letter: char| !letter.is_alphabetic());
        if Claim::WORDS
            .iter()
            .any(|it| it.eq_ignore_ascii_case(letters))
        {
            return Some(start);
        }
        start += word.len();
    }
    None
}
