//! The grammar of one position. Whether its moves can be played is the game's to say.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1, take_while};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{opt, recognize, verify};
use nom::sequence::preceded;

use crate::error::{Error, Result};
use crate::play::Game;
use crate::text::{Parsed, blanks, keyword, unsigned, whole, word, words};

/// The name of its format, any `BOARD SIDE`, and the moves as the protocol takes them.
pub(super) type Spelling = (&'static str, Option<String>, String);

pub(super) fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';')
}

pub(super) fn without_comment(line: &str) -> &str {
    line.split_once('#').map_or(line, |(text, _)| text)
}

/// What a field says. A spreadsheet keeps leading zeros as `="0011"`.
pub(super) fn unquoted(field: &str) -> &str {
    let inside = |open| field.strip_prefix(open)?.strip_suffix(['"', '\'']);
    let is_one = |it: &&str| !it.contains(['"', '\'']) || it.starts_with('[');
    let inside = ["\"", "=\"", "'"].into_iter().find_map(inside);
    inside.filter(is_one).map_or(field, str::trim)
}

/// `text` without the quotes and separators around it, and without a game's result.
pub(super) fn alone(text: &str) -> &str {
    let text = unquoted(text.trim_matches(is_separator));
    let (game, last) = text.rsplit_once(is_separator).unwrap_or_default();
    let points = || alt((tag("1/2"), tag("½"), tag("0.5"), tag("1"), tag("0")));
    let result = alt((recognize((points(), one_of("-–:"), points())), tag("*")));
    whole(result, unquoted(last)).map_or(text, |_| unquoted(game.trim_matches(is_separator)))
}

/// Whether `text` is like `3344` or `3 3 4 4`.
pub(super) fn is_digits(text: &str) -> bool {
    let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    text.as_bytes().split(|&it| it == b' ').all(is_number)
}

/// Whether `text` is like `7/7/7/7/3OO2/3XX2 X`, with nothing else.
pub(super) fn is_bare_board(text: &str) -> bool {
    let is_square = |it: &u8| it.is_ascii_alphanumeric() || b"/.".contains(it);
    matches!(text.as_bytes(), [board @ .., b' ', b'A'..=b'Z']
        if board.contains(&b'/') && board.iter().all(is_square))
}

/// Reads a position that stands [`alone`].
pub(super) fn parse(text: &str, game: &dyn Game) -> Result<Spelling> {
    let (has_columns, refuse) = (game.moves_are_columns(), |it| Err(Error::about(text, it)));
    let mut query = text.split(['?', '&']).skip(1);
    if let Some(columns) = query.find_map(|pair| pair.strip_prefix("pos=")) {
        return Ok(("address", None, columns.replace("", " ")));
    }
    let text = &fairy_fen(text).unwrap_or(text.to_owned());
    let lists = text.matches(['[', '(']).count();
    if lists != text.matches([']', ')']).count() || lists > 1 {
        return refuse("is not one whole list");
    }
    let is_noise = |letter| "\"'[]();".contains(letter) || (letter == ',' && has_columns);
    let plain = text.replace(is_noise, " ");
    let begun = start(&plain, game).ok();
    let (unread, board) = begun.unwrap_or((&plain, None));
    let mut moves: Vec<&str> = words(preamble(unread).map_or(unread, |it| it.0)).collect();
    moves.retain(|word| !word.eq_ignore_ascii_case("moves"));
    let (form, moves) = match moves.first() {
        _ if board.is_some() => ("board", moves.join(" ")),
        Some(it) if it.contains('/') => return refuse("needs a blank and the side to move"),
        Some(it) if it.starts_with("1.") => ("numbered", without_numbers(&moves)?),
        None if begun.is_none() && lists == 0 => return refuse("is not a position"),
        _ => ("moves", moves.join(" ")),
    };
    let moves = if has_columns { moves } else { steps(&moves) };
    Ok((form, board.map(str::to_owned), moves))
}

/// Fairy-Stockfish writes `7/7/7/7/7/3P3[PPpp] b - - 0 1`, and a move as `P@d2`.
fn fairy_fen(text: &str) -> Option<String> {
    let (rest, (_, board, side)) = (preamble, word, word).parse(text).ok()?;
    let side = ["X", "O"][["w", "b"].iter().position(|&known| known == side)?];
    let (counters, moves) = rest.split_once("moves").unwrap_or((rest, ""));
    let board = board.split('[').next()?.replace('P', "X").replace('p', "O");
    let is_whole = board.contains('/') && words(counters).next().is_none_or(|next| next == "-");
    is_whole.then(|| format!("{board} {side} {}", moves.replace("P@", "")))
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
fn without_numbers(words: &[&str]) -> Result<String> {
    let (mut moves, mut last) = (String::new(), 0);
    for &word in words {
        let numbered: Parsed<_> = (unsigned, char('.'), take_while(|it| it == '.')).parse(word);
        let (rest, (number, _, dots)) = numbered.unwrap_or((word, (last, '.', ".")));
        // A spreadsheet makes 1.23E+15 of a long number.
        let is_packed = rest.len() > 2 && rest.starts_with(char::is_numeric) && !rest.contains(',');
        if number != last + u32::from(dots.is_empty()) || is_packed {
            let cause = format!("stands where move number {} is due", last + 1);
            return Err(Error::about(word, &cause));
        }
        last = number;
        moves.extend([rest, " "]);
    }
    Ok(moves)
}

/// Closes the gaps within `0, 1 - 1, 1`, and drops the commas between such moves.
fn steps(text: &str) -> String {
    let mark = |sign| (blanks, char(sign), blanks);
    let square = || (digit1, mark(','), digit1);
    let step = recognize((square(), mark('-'), square()));
    let token = preceded(take_while(is_separator), alt((step, word)));
    let tokens = nom::combinator::iterator(text, token).map(|it| it.replace(' ', ""));
    Vec::from_iter(tokens).join(" ")
}
