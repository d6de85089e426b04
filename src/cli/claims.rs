//! The input of `plyline book import`: a position and a claim on each line.

use std::io::BufRead;

use crate::error::{Error, Result, quote};
use crate::games::connect4::book::import::{Claim, Claimed};
use crate::protocol::input::{Line, lines};
use crate::reader::Judge;

/// A title or a header may come first.
pub(super) fn read(input: impl BufRead, judge: &Judge) -> impl Iterator<Item = Result<Claimed>> {
    let mut has_begun = false;
    lines(input).zip(1..).filter_map(move |(line, number)| {
        let claimed = read_line(line, number, judge, has_begun).transpose()?;
        has_begun = true;
        Some(claimed.map_err(|error| error.at(format_args!("line {number}"))))
    })
}

fn read_line(line: Line, number: usize, judge: &Judge, has_begun: bool) -> Result<Option<Claimed>> {
    line.fault.map_or(Ok(()), Err)?;
    let text = line.text.split('#').next().unwrap_or_default();
    let is_padding = |letter: char| letter.is_whitespace() || ",;|\"".contains(letter);
    let text = text.trim_matches(is_padding);
    let (position, rest) = text.split_at(start_of_claim(text).unwrap_or(text.len()));
    let position = position.trim_matches(is_padding);
    // `plyline solve` may add further fields.
    let claim = rest.split(['\t', ',', ';', '|', '"']).next();
    let claim = claim.filter(|claim| !claim.is_empty());
    let position = judge.read(if position.is_empty() {
        "startpos"
    } else {
        position
    });
    match (position.position, claim.and_then(Claim::read)) {
        (Ok(position), Some(claim)) => Ok(Some(Claimed {
            line: number,
            board: position.game.fen(),
            claim,
        })),
        _ if text.is_empty() => Ok(None),
        (Err(_), None) if !has_begun && text.starts_with(char::is_alphabetic) => Ok(None),
        (Err(error), Some(_)) => Err(error),
        (_, None) => Err(Error::syntax(format!(
            "{} must end in a claim such as 'win', 'loss 12', 'draw' or 'atleast draw'",
            quote(text)
        ))),
    }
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
