//! A board as a plain rectangle of squares: what `BOARD SIDE` and diagrams have in common.

use std::fmt::Write;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{anychar, char};
use nom::combinator::verify;

use crate::error::{Error, Result, quote};
use crate::rules::Side;
use crate::text::{Parsed, choice, unsigned, whole, word};

/// Counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Square {
    pub(crate) row: u32,
    pub(crate) column: u32,
}

impl std::fmt::Display for Square {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{},{}", self.row, self.column)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    /// The capital letter of each [`Side`].
    pub(crate) letters: [&'static str; 2],
}

/// What `BOARD SIDE` says.
pub(crate) struct Setup {
    pub(crate) pieces: Vec<(Square, Side)>,
    pub(crate) side: Side,
}

enum Run {
    Empty(u32),
    Letter(char),
}

fn run(input: &str) -> Parsed<'_, Run> {
    let count = verify(unsigned, |&count| count > 0).map(Run::Empty);
    alt((
        count,
        char('.').map(|_| Run::Empty(1)),
        anychar.map(Run::Letter),
    ))
    .parse(input)
}

impl Grid {
    pub(crate) fn letter(&self, side: Side) -> &'static str {
        self.letters[side as usize]
    }

    /// The columns and rows that `BOARD` has, by its first row.
    pub(crate) fn measure(board: &str) -> (u32, usize) {
        let (mut row, mut columns) = (board.split('/').next().unwrap_or_default(), 0u32);
        while let Ok((rest, found)) = run(row) {
            let width = if let Run::Empty(width) = found {
                width
            } else {
                1
            };
            (row, columns) = (rest, columns.saturating_add(width));
        }
        (columns, board.split('/').count())
    }

    pub(crate) fn read(&self, text: &str) -> Result<Setup> {
        let [first, second] = self.letters;
        let sides = [(first, Side::First), (second, Side::Second)];
        let (board, side) = whole((word, word), text).ok_or_else(|| {
            let text = quote(text.trim());
            Error::syntax(format!(
                "{text} is not BOARD SIDE: the rows joined by '/', then {first} or {second}"
            ))
        })?;
        let rows = board.split('/').count();
        if rows != self.rows as usize {
            let wanted = self.rows;
            return Err(Error::illegal(format!(
                "{} has {rows} rows, and this game has {wanted}",
                quote(board)
            )));
        }
        let mut pieces = Vec::with_capacity((self.columns * self.rows) as usize);
        for (row, text) in (0..).zip(board.split('/')) {
            let (mut rest, mut column) = (text, 0u32);
            while let Ok((after, found)) = run(rest) {
                let width = match found {
                    Run::Empty(width) => width,
                    Run::Letter(letter) => {
                        // `choice` is too slow for every piece of an easy position.
                        let side = match letter {
                            _ if first.starts_with(letter) => Side::First,
                            _ if second.starts_with(letter) => Side::Second,
                            _ => choice("a piece", letter.encode_utf8(&mut [0; 4]), &sides)?,
                        };
                        pieces.extend(
                            (column < self.columns).then_some((Square { row, column }, side)),
                        );
                        1
                    }
                };
                (rest, column) = (after, column.saturating_add(width));
            }
            if column != self.columns {
                let (text, wanted) = (quote(text), self.columns);
                return Err(Error::illegal(format!(
                    "row {row}, {text}, has {column} squares, and this game has {wanted}"
                )));
            }
        }
        let side = choice("the side to move", side, &sides)?;
        Ok(Setup { pieces, side })
    }

    pub(crate) fn write(&self, piece_at: impl Fn(Square) -> Option<Side>, side: Side) -> String {
        let mut text = String::with_capacity(((self.columns + 1) * self.rows + 1) as usize);
        for row in 0..self.rows {
            let mut empty = 0;
            for column in 0..self.columns {
                let piece = piece_at(Square { row, column });
                empty += u32::from(piece.is_none());
                if empty > 0 && (piece.is_some() || column + 1 == self.columns) {
                    let _ = write!(text, "{}", std::mem::take(&mut empty));
                }
                text.push_str(piece.map_or("", |side| self.letter(side)));
            }
            text.push(if row + 1 < self.rows { '/' } else { ' ' });
        }
        text + self.letter(side)
    }

    /// The board with its coordinates, a string for each line.
    pub(crate) fn draw(
        &self,
        piece_at: impl Fn(Square) -> Option<Side>,
        column_name: impl Fn(u32) -> String,
    ) -> Vec<String> {
        let width = column_name(self.columns - 1).len();
        let draw_line = |label: String, cell: &dyn Fn(u32) -> String| {
            (0..self.columns).fold(format!("{label:>2} "), |mut line, column| {
                let _ = write!(line, " {:>width$}", cell(column));
                line
            })
        };
        let draw_row = |row: u32| {
            let cell = |column| {
                piece_at(Square { row, column })
                    .map_or(".", |side| self.letter(side))
                    .to_owned()
            };
            draw_line(row.to_string(), &cell)
        };
        let heading = draw_line(String::new(), &column_name);
        std::iter::once(heading)
            .chain((0..self.rows).map(draw_row))
            .collect()
    }
}
