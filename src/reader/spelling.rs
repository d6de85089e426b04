//! The grammar of one position. Whether its moves can be played is the game's to say.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{eof, opt, peek, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::fields::{is_separator, unquoted};
use crate::error::{Error, Result};
use crate::play::Game;
use crate::text::{Parsed, blanks, keyword, unsigned, whole, word, words};

/// The name of its format, any `BOARD SIDE`, and the moves as the protocol takes them.
pub(super) type Spelling<'a> = (&'static str, Option<String>, Cow<'a, str>);

/// `text` without the quotes and separators around it, and without a game's result.
pub(super) fn alone(text: &str) -> &str {
    let text = unquoted(text.trim_matches(is_separator));
    match text.rsplit_once(is_separator) {
        Some((game, last)) if is_result(unquoted(last)) => {
            unquoted(game.trim_end_matches(is_separator))
        }
        _ => text,
    }
}

/// Whether `text` is like `3344` or `3 3 4 4`.
pub(super) fn is_tidy_digits(text: &str) -> bool {
    let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    text.as_bytes().split(|&byte| byte == b' ').all(is_number)
}

pub(super) fn is_result(text: &str) -> bool {
    let points = || alt((tag("1/2"), tag("½"), tag("0.5"), tag("1"), tag("0")));
    text == "*" || whole((points(), one_of("-–:"), points()), text).is_some()
}

/// Reads a position that stands [`alone`].
pub(super) fn parse<'a>(text: &'a str, game: &dyn Game) -> Result<Spelling<'a>> {
    let has_columns = game.moves_are_columns();
    let refuse = |cause| Err(Error::about(text, cause));
    if is_tidy_digits(text) {
        return Ok(("moves", None, text.into()));
    } else if let Some(columns) = solvers_address(text).filter(|_| has_columns) {
        return Ok(("address", None, unpacked(columns).into()));
    } else if let Some((board, moves)) = fairy_fen(text).filter(|_| has_columns) {
        return Ok(("fairy", Some(board), moves.into()));
    }
    let lists = text.matches(['[', '(']).count();
    if lists != text.matches([']', ')']).count() || lists > 1 {
        return refuse("is not one whole list");
    }
    let is_noise = |letter| "\"'[]();".contains(letter) || (letter == ',' && has_columns);
    let plain = text.replace(is_noise, " ");
    let begun = start(&plain, game).ok();
    let (unread, board) = begun.unwrap_or((&plain, None));
    let mut moves: Vec<&str> = words(preamble(unread).map_or(unread, |found| found.0)).collect();
    moves.retain(|word| !word.eq_ignore_ascii_case("moves"));
    let form = match moves.first() {
        _ if board.is_some() => "board",
        Some(first) if first.contains('/') => {
            return refuse("needs a board, a blank and then the side to move");
        }
        Some(first) if first.starts_with("1.") => {
            moves = without_numbers(&moves)?;
            "numbered"
        }
        None if begun.is_none() && lists == 0 => return refuse("is not a position"),
        _ => "moves",
    };
    let moves = match has_columns {
        true => moves.join(" "),
        false => tidy_steps(&moves.join(" ")),
    };
    Ok((form, board.map(str::to_owned), moves.into()))
}

/// Columns of one character each, with blanks between them.
pub(super) fn unpacked(columns: &str) -> String {
    columns.chars().flat_map(|column| [column, ' ']).collect()
}

/// The columns in `https://host/?pos=4455`.
fn solvers_address(text: &str) -> Option<&str> {
    let mut pairs = text.split(['?', '&']).skip(1);
    let columns = pairs.find_map(|pair| pair.strip_prefix("pos="))?;
    (!text.contains(char::is_whitespace)).then_some(columns)
}

/// Fairy-Stockfish writes `7/7/7/7/7/3P3[PPpp] b - - 0 1`, and a move as `P@d2`.
fn fairy_fen(text: &str) -> Option<(String, String)> {
    let (rest, (_, board, side)) = (preamble, word, word).parse(text).ok()?;
    let side = ["X", "O"][["w", "b"].iter().position(|&known| known == side)?];
    let (counters, moves) = rest.split_once("moves").unwrap_or((rest, ""));
    let board = board.split('[').next()?.replace('P', "X").replace('p', "O");
    let is_whole = board.contains('/') && words(counters).next().is_none_or(|next| next == "-");
    is_whole.then(|| (format!("{board} {side}"), moves.replace("P@", "")))
}

fn preamble(input: &str) -> Parsed<'_, &str> {
    recognize((opt(keyword("position")), opt(keyword("fen")))).parse(input)
}

/// `startpos` or `BOARD SIDE`, also as the protocol's `position` has them.
pub(super) fn start<'a>(input: &'a str, game: &dyn Game) -> Parsed<'a, Option<&'a str>> {
    // A board of one row has no slash, so its side must tell it from moves.
    let grid = game.grid();
    let is_side = |side: &str| grid.letters.iter().any(|it| it.eq_ignore_ascii_case(side));
    let is_board = |it: &(&str, &str)| it.0.contains('/') || (grid.rows == 1 && is_side(it.1));
    let side = preceded(blanks, take_till1(is_separator));
    let board = recognize(verify((word, side), is_board)).map(|board: &str| Some(board.trim()));
    preceded(preamble, alt((keyword("startpos").map(|_| None), board))).parse(input)
}

/// The moves of `1. d1 d2 2. e1` or `1.4 2.4 3.5`.
fn without_numbers<'a>(words: &[&'a str]) -> Result<Vec<&'a str>> {
    let (mut moves, mut last) = (Vec::new(), 0);
    for &word in words {
        let numbered: Parsed<_> = (unsigned, char('.'), many0_count(char('.'))).parse(word);
        let rest = match numbered {
            Ok((rest, (number, _, dots))) if number == last + u32::from(dots == 0) => {
                last = number;
                rest
            }
            Ok(_) => {
                let cause = format!("stands where move number {} is due", last + 1);
                return Err(Error::about(word, &cause));
            }
            Err(_) => word,
        };
        // This is also what a spreadsheet makes of a long number: 1.23E+15.
        if rest.len() > 2 && rest.as_bytes()[0].is_ascii_digit() && !rest.contains(',') {
            return Err(Error::about(word, "is not one move"));
        }
        moves.extend((!rest.is_empty()).then_some(rest));
    }
    Ok(moves)
}

/// Closes the gaps within `0, 1 - 1, 1`, and drops the commas between such moves.
fn tidy_steps(mut text: &str) -> String {
    let mark = |sign| (blanks, char(sign), blanks);
    let square = || (digit1, mark(','), digit1);
    let step = recognize((square(), mark('-'), square()));
    let end = peek(alt((eof, recognize(one_of(" ,")))));
    let mut token = preceded(take_while(is_separator), alt((terminated(step, end), word)));
    let mut tidy = String::new();
    while let Ok((rest, found)) = token.parse(text) {
        tidy.extend(words(found).chain([" "]));
        text = rest;
    }
    tidy
}
