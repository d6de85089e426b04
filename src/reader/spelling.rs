//! The grammar of one position. Whether its moves can be played is the game's to say.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till, take_till1, take_while};
use nom::character::complete::{alphanumeric0, char, digit1, one_of};
use nom::combinator::{eof, opt, peek, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::fields::{is_separator, unquoted};
use super::record::Form;
use crate::error::{Error, Result, quote};
use crate::text::{Parsed, blanks, keyword, unsigned, whole, word, words};

/// What the grammar must know of a game.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) moves_are_columns: bool,
    pub(super) has_one_row: bool,
}

pub(super) struct Spelling<'a> {
    pub(super) form: Form,
    pub(super) board: Option<String>,
    /// As the protocol takes them.
    pub(super) moves: Cow<'a, str>,
}

impl<'a> Spelling<'a> {
    pub(super) fn of_moves(form: Form, moves: impl Into<Cow<'a, str>>) -> Self {
        Self {
            form,
            board: None,
            moves: moves.into(),
        }
    }
}

/// `text` without the quotes and separators around it, and without a game's result.
pub(super) fn alone(text: &str) -> &str {
    let text = unquoted(text.trim_matches(is_separator));
    match text.rsplit_once(is_separator) {
        Some((game, last)) if whole(result, unquoted(last)).is_some() => {
            unquoted(game.trim_end_matches(is_separator))
        }
        _ => text,
    }
}

pub(super) fn result(input: &str) -> Parsed<'_, &str> {
    let points = || alt((tag("1/2"), tag("½"), tag("0.5"), tag("1"), tag("0")));
    alt((recognize((points(), one_of("-–:"), points())), tag("*"))).parse(input)
}

/// Reads a position that stands [`alone`].
pub(super) fn parse(text: &str, dialect: Dialect) -> Result<Spelling<'_>> {
    if !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b' ')
    {
        return Ok(Spelling::of_moves(Form::Moves, text));
    }
    if let Some(columns) = whole(address, text).filter(|_| dialect.moves_are_columns) {
        return Ok(Spelling::of_moves(Form::Address, unpacked(columns)));
    }
    let count = |brackets: [char; 2]| text.matches(brackets).count();
    let lists = count(['[', '(']);
    if lists != count([']', ')']) || lists > 1 {
        let text = quote(text);
        return Err(Error::syntax(format!("{text} is not one whole list")));
    }
    let is_noise =
        |letter| "\"'[]();".contains(letter) || (letter == ',' && dialect.moves_are_columns);
    let plain = text.replace(is_noise, " ");
    let (unread, is_start, board) = match start(&plain, dialect) {
        Ok((unread, board)) => (unread, true, board),
        Err(_) => (plain.as_str(), false, None),
    };
    let unread = preamble(unread).map_or(unread, |(unread, _)| unread);
    let mut moves: Vec<&str> = words(unread).collect();
    moves.retain(|word| !word.eq_ignore_ascii_case("moves"));
    match moves.first() {
        Some(first) if board.is_none() && first.contains('/') => {
            return Err(Error::syntax(format!(
                "{} needs a board, a blank and then the side to move",
                quote(text)
            )));
        }
        None if !is_start && lists == 0 => {
            return Err(Error::syntax(format!("{} is not a position", quote(text))));
        }
        _ => {}
    }

    let mut form = if board.is_some() {
        Form::Board
    } else {
        Form::Moves
    };
    if board.is_none() && moves.first().is_some_and(|first| first.starts_with("1.")) {
        (form, moves) = (Form::Numbered, without_numbers(&moves)?);
    }
    let moves = match moves.join(" ") {
        moves if dialect.moves_are_columns => moves,
        moves => tidy_steps(&moves),
    };
    Ok(Spelling {
        form,
        board: board.map(str::to_owned),
        moves: moves.into(),
    })
}

/// Columns of one character each, with blanks between them.
pub(super) fn unpacked(columns: &str) -> String {
    columns.chars().flat_map(|column| [column, ' ']).collect()
}

/// The columns in `https://host/?pos=4455`.
fn address(input: &str) -> Parsed<'_, &str> {
    let in_word = |letter: char| !letter.is_whitespace();
    let ends = |letter: char| letter.is_whitespace() || "?&".contains(letter);
    let other = (take_till(ends), one_of("?&"));
    let is_other = |(piece, _): &(&str, char)| !piece.to_ascii_lowercase().starts_with("pos=");
    let before = verify(many0_count(verify(other, is_other)), |&count| count > 0);
    let after = opt((char('&'), take_while(in_word)));
    preceded(
        (before, tag_no_case("pos=")),
        terminated(alphanumeric0, after),
    )
    .parse(input)
}

fn preamble(input: &str) -> Parsed<'_, &str> {
    recognize((opt(keyword("position")), opt(keyword("fen")))).parse(input)
}

/// `startpos` or `BOARD SIDE`, also as the protocol's `position` has them.
pub(super) fn start(input: &str, dialect: Dialect) -> Parsed<'_, Option<&str>> {
    // A board of one row has no slash, so its side must tell it from moves.
    let is_board = |(rows, side): &(&str, &str)| {
        rows.contains('/') || (dialect.has_one_row && matches!(*side, "X" | "O" | "x" | "o"))
    };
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
                let (word, due) = (quote(word), last + 1);
                return Err(Error::syntax(format!(
                    "{word} stands where move number {due} is due"
                )));
            }
            Err(_) => word,
        };
        // This is also what a spreadsheet makes of a long number: 1.23E+15.
        if rest.len() > 2
            && rest.starts_with(|first: char| first.is_ascii_digit())
            && !rest.contains(',')
        {
            return Err(Error::syntax(format!("{} is not one move", quote(word))));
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
