//! Which Connect Four is meant, and the narrowest [`Shape`] that holds it.

use std::fmt;

use nom::Parser;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::one_of;
use nom::combinator::opt;
use nom::sequence::{preceded, separated_pair};

use super::shape::{Custom, MAX_SIDE, Shape, Standard};
use crate::error::{Error, Result, quote};
use crate::platform::bits::Wide;
use crate::text::{blanks, keyword, unsigned, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Size {
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    pub(crate) run: u32,
}

/// Work that is compiled for every kind of shape.
pub(crate) trait OnShape {
    type Output;

    fn on<S: Shape>(self, shape: S) -> Result<Self::Output>;
}

impl Size {
    pub(crate) const STANDARD: Self = Self {
        columns: 7,
        rows: 6,
        run: 4,
    };

    pub(crate) fn of(shape: &impl Shape) -> Self {
        Self {
            columns: shape.columns(),
            rows: shape.rows(),
            run: shape.run(),
        }
    }

    /// Reads `[COLUMNSxROWS] [connect RUN]`.
    pub(super) fn read(text: &str) -> Result<Self> {
        let token = quote(text.trim());
        let board = separated_pair(unsigned, one_of("xX"), unsigned);
        let run = preceded((blanks, tag_no_case("connect"), blanks), unsigned);
        let (board, run) = whole((opt(board), opt(run)), text).ok_or_else(|| {
            Error::syntax(format!(
                "{token} is not a size; write columns x rows, as in 'connect4 7x6 connect 4', and \
                 then popout, steal or misere if you want one"
            ))
        })?;
        let (columns, rows) = board.unwrap_or((Standard.columns(), Standard.rows()));
        let run = run.unwrap_or(Standard.run());
        Self::new(columns, rows, run).map_err(|error| error.at(token))
    }

    /// Reads a game's name, if that is of Connect Four.
    pub(crate) fn of_game(name: &str) -> Option<Self> {
        Self::read(keyword("connect4").parse(name).ok()?.0).ok()
    }

    pub(super) fn new(columns: u32, rows: u32, run: u32) -> Result<Self> {
        if !(1..=MAX_SIDE).contains(&columns) || !(1..=MAX_SIDE).contains(&rows) {
            return Err(Error::range(format!(
                "columns and rows are from 1 to {MAX_SIDE}"
            )));
        }
        if !(2..=MAX_SIDE).contains(&run) {
            return Err(Error::range(format!(
                "a line is from 2 to {MAX_SIDE} discs"
            )));
        }
        Ok(Self { columns, rows, run })
    }

    pub(crate) fn run_on<T: OnShape>(self, work: T) -> Result<T::Output> {
        let Self { columns, rows, run } = self;
        if self == Self::STANDARD {
            work.on(Standard)
        } else if let Some(shape) = Custom::<u64>::new(columns, rows, run) {
            work.on(shape)
        } else if let Some(shape) = Custom::<u128>::new(columns, rows, run) {
            work.on(shape)
        } else if let Some(shape) = Custom::<Wide>::new(columns, rows, run) {
            work.on(shape)
        } else {
            Err(Error::range("the board is too large"))
        }
    }
}

/// The game's name in full.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { columns, rows, run } = self;
        write!(f, "connect4 {columns}x{rows} connect {run}")
    }
}
