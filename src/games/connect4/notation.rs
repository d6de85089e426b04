//! Connect Four as text: columns and boards.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::opt;

use super::description::DESCRIPTION;
use super::position::Connect4;
use super::shape::Shape;
use super::size::Size;
use crate::error::{Error, Result, quote};
use crate::platform::bits::{Bits, Word};
use crate::rules::description::{Actions, Description, Effect};
use crate::rules::grid::{Grid, Setup, Square};
use crate::rules::notated::Notated;
use crate::rules::notated::Notation;
use crate::rules::{Move, Rules, Side};
use crate::text::{Parsed, unsigned};

/// A letter as its distance from `a`.
fn letter(input: &str) -> Parsed<'_, i64> {
    satisfy(|letter| letter.is_ascii_alphabetic())
        .map(|letter| letter.to_ascii_lowercase() as i64 - 'a' as i64)
        .parse(input)
}

/// One digit if columns are `packed`. No column has a sign, so any with a minus is out of range.
fn number(input: &str, packed: bool) -> Parsed<'_, i64> {
    let most = if packed { 1 } else { usize::MAX };
    let digits = take_while_m_n(1, most, |digit: char| digit.is_ascii_digit());
    let negative = (char('-'), digit1).map(|_| -1);
    alt((digits.and_then(unsigned).map(i64::from), negative)).parse(input)
}

impl<S: Shape> Connect4<S> {
    /// A square such as `d2`, whose `row` counts from 1 at the bottom, must be where the disc lands.
    fn check_landing(
        &self,
        position: &<Self as Rules>::Position,
        column: u32,
        row: u32,
        spelling: &str,
    ) -> Result<()> {
        let height = ((position.mover | position.other) & self.shape.column(column)).count();
        // A full column is refused as any move there is.
        if row == height + 1 || height == self.shape.rows() {
            return Ok(());
        }
        let (name, lands) = (self.column_name(column, Notation::Letter), height + 1);
        Err(Error::illegal(format!(
            "{} cannot be played: the disc lands on {name}{lands}",
            quote(spelling)
        )))
    }

    fn cell(&self, square: Square) -> S::Word {
        self.shape
            .cell(square.column, self.shape.rows() - 1 - square.row)
    }

    fn square(&self, index: u32) -> Square {
        Square {
            row: self.shape.rows() - 1 - index % self.shape.stride(),
            column: index / self.shape.stride(),
        }
    }
}

impl<S: Shape> Notated for Connect4<S> {
    const DESCRIPTION: &Description = &DESCRIPTION;

    fn parameters(&self) -> Vec<u32> {
        vec![self.shape.columns(), self.shape.rows(), self.shape.run()]
    }

    fn title(&self) -> String {
        let Size { columns, rows, run } = Size::of(&self.shape);
        let title = format!("{} {columns}×{rows}", DESCRIPTION.title);
        match run == Size::STANDARD.run {
            true => title,
            false => format!("{title}, {run} in a line"),
        }
    }

    fn line_length(&self) -> u32 {
        self.shape.run()
    }

    fn effect(&self, position: &Self::Position, legal: Move) -> Effect {
        let cell = self.playable(position) & self.shape.column(legal.0.into());
        Effect {
            to: Some(self.square(cell.trailing_zeros())),
            ..Effect::default()
        }
    }

    fn actions(&self) -> Actions {
        let columns = self.shape.columns();
        Actions {
            shape: vec![columns],
            indices: (0..columns).map(|at| (Move(at as u16), at)).collect(),
        }
    }

    fn grid(&self) -> Grid {
        Grid {
            columns: self.shape.columns(),
            rows: self.shape.rows(),
            letters: ["X", "O"],
        }
    }

    fn piece_at(&self, position: &Self::Position, square: Square) -> Option<Side> {
        let cell = self.cell(square);
        let mover = (position.mover & cell).any().then_some(position.side);
        mover.or((position.other & cell).any().then_some(!position.side))
    }

    fn set_up(&self, setup: &Setup) -> Result<Self::Position> {
        let discs_of = |side| {
            let own = setup.pieces.iter().filter(|piece| piece.1 == side);
            own.fold(S::Word::ZERO, |all, piece| all | self.cell(piece.0))
        };
        let (mover, other) = (discs_of(setup.side), discs_of(!setup.side));
        let supported = (mover | other).up(1) | self.shape.bottom();
        if let Some(index) = ((mover | other) & !supported).ones().next() {
            let square = self.square(index);
            return Err(Error::illegal(format!(
                "the disc on {square} is floating; the cell below it must be filled"
            )));
        }
        if self.shape.has_line(mover) && self.shape.has_line(other) {
            return Err(Error::illegal(
                "both X and O have a line; at most one side may",
            ));
        }
        Ok(self.position(mover, other, setup.side))
    }

    fn read_move<'a>(
        &self,
        position: &Self::Position,
        token: &'a str,
        notation: Notation,
    ) -> Result<(Move, &'a str)> {
        let columns = self.shape.columns();
        let first = i64::from(notation == Notation::One);
        let packs = i64::from(columns) + first <= 10;
        let square = (letter, opt(unsigned)).parse(token).ok();
        let read = square.or_else(|| {
            let (rest, number) = number(token, packs).ok()?;
            (notation != Notation::Letter).then_some((rest, (number - first, None)))
        });
        let refusal = |spelling| {
            let (first, last) = (
                self.column_name(0, notation),
                self.column_name(columns - 1, notation),
            );
            format!(
                "{} is not a column; they are from {first} to {last}",
                quote(spelling)
            )
        };
        let (rest, (column, row)) = read.ok_or_else(|| Error::syntax(refusal(token)))?;
        let spelling = &token[..token.len() - rest.len()];
        if !(0..i64::from(columns)).contains(&column) {
            return Err(Error::range(refusal(spelling)));
        }
        if let Some(row) = row {
            self.check_landing(position, column as u32, row, spelling)?;
        }
        Ok((Move(column as u16), rest))
    }

    fn write_move(&self, mv: Move, notation: Notation) -> String {
        self.column_name(u32::from(mv.0), notation)
    }

    fn why_illegal(&self, _: &Self::Position, _: Move) -> String {
        "the column is full".to_owned()
    }

    fn column_name(&self, column: u32, notation: Notation) -> String {
        match notation {
            Notation::Zero => column.to_string(),
            Notation::One => (column + 1).to_string(),
            Notation::Letter => char::from(b'a' + column as u8).to_string(),
        }
    }

    fn winning_squares(&self, position: &Self::Position) -> Vec<Square> {
        let mut cells = S::Word::ZERO;
        for discs in [position.mover, position.other] {
            for step in self.shape.steps() {
                cells |= self
                    .shape
                    .line_cells(self.shape.line_starts(discs, step), step);
            }
        }
        let mut squares: Vec<Square> = cells.ones().map(|index| self.square(index)).collect();
        squares.sort_unstable();
        squares
    }

    fn threats(&self, position: &Self::Position, side: Side) -> Vec<Square> {
        let cells = if side == position.side {
            position.mover_threats
        } else {
            position.other_threats
        };
        cells.ones().map(|index| self.square(index)).collect()
    }

    fn score_sheet(&self, position: &Self::Position) -> Vec<(Move, bool)> {
        let is_open = |column| (self.playable(position) & self.shape.column(column)).any();
        (0..self.shape.columns())
            .map(|column| (Move(column as u16), is_open(column)))
            .collect()
    }
}
