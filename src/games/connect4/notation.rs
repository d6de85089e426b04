//! Connect Four as text: columns and boards.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while_m_n};
use nom::character::complete::{char, digit1, satisfy};
use nom::combinator::{cond, opt};

use super::description::Variant;
use super::position::{CLAIM, Connect4, POP, Position, STEAL};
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

/// The moves that are words, each with the variant that has it.
const WORDS: [(Variant, Move, &str); 2] = [
    (Variant::PopOut, CLAIM, "draw"),
    (Variant::Steal, STEAL, "steal"),
];

impl<S: Shape, const SPECIAL: bool> Connect4<S, SPECIAL>
where
    Self: Rules<Position = Position<S::Word>>,
{
    /// A square such as `d2`, whose `row` counts from 1 at the bottom, must be where the disc lands.
    fn check_landing(
        &self,
        position: &Position<S::Word>,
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

impl<S: Shape, const SPECIAL: bool> Notated for Connect4<S, SPECIAL>
where
    Self: Rules<Position = Position<S::Word>>,
{
    fn description(&self) -> &'static Description {
        self.variant.description()
    }

    fn parameters(&self) -> Vec<u32> {
        vec![self.shape.columns(), self.shape.rows(), self.shape.run()]
    }

    fn title(&self) -> String {
        let Size { columns, rows, run } = Size::of(&self.shape);
        let title = format!("{} {columns}×{rows}", self.description().title);
        match run == Size::STANDARD.run {
            _ if self.variant == Variant::FiveInARow => self.description().title.to_owned(),
            true => title,
            false => format!("{title}, {run} in a line"),
        }
    }

    fn line_length(&self) -> u32 {
        self.shape.run()
    }

    fn effect(&self, position: &Self::Position, legal: Move) -> Effect {
        let squares = |cells: S::Word| cells.ones().map(|index| self.square(index));
        let (column, mut effect) = (self.shape.column((legal.0 % POP).into()), Effect::default());
        match legal {
            CLAIM => {}
            STEAL => effect.to = squares(position.other).next(),
            Move(POP..) => {
                let stack: Vec<Square> = squares(position.occupied() & column).collect();
                effect.removes.extend(stack.first());
                effect
                    .shifts
                    .extend(stack.windows(2).map(|pair| [pair[1], pair[0]]));
            }
            _ => effect.to = squares(self.playable(position) & column).next(),
        }
        effect
    }

    fn actions(&self) -> Actions {
        let columns = 0..self.shape.columns() as u16;
        let mut moves: Vec<Move> = columns.clone().map(Move).collect();
        if self.variant == Variant::PopOut {
            moves.extend(columns.map(|column| Move(POP + column)));
        }
        moves.extend(
            WORDS
                .iter()
                .filter(|word| word.0 == self.variant)
                .map(|word| word.1),
        );
        Actions {
            shape: vec![moves.len() as u32],
            indices: moves.into_iter().zip(0..).collect(),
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
        if self.variant != Variant::PopOut
            && self.shape.has_line(mover)
            && self.shape.has_line(other)
        {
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
        for &(_, mv, word) in WORDS.iter().filter(|word| word.0 == self.variant) {
            let read: Parsed<_> = tag_no_case(word).parse(token);
            if let Ok((rest, _)) = read {
                return Ok((mv, rest));
            }
        }
        let popped = token
            .strip_prefix(['p', 'P'])
            .filter(|_| self.variant == Variant::PopOut);
        let (columns, place) = (self.shape.columns(), popped.unwrap_or(token));
        let first = i64::from(notation == Notation::One);
        let packs = i64::from(columns) + first <= 10;
        let square = (
            letter,
            cond(popped.is_none(), opt(unsigned)).map(Option::flatten),
        )
            .parse(place)
            .ok();
        let read = square.or_else(|| {
            let (rest, number) = number(place, packs).ok()?;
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
        Ok((Move(column as u16 + popped.map_or(0, |_| POP)), rest))
    }

    fn write_move(&self, mv: Move, notation: Notation) -> String {
        match WORDS.iter().find(|word| word.1 == mv) {
            Some(word) => word.2.to_owned(),
            None if mv.0 >= POP => format!("p{}", self.column_name((mv.0 - POP).into(), notation)),
            None => self.column_name(mv.0.into(), notation),
        }
    }

    fn why_illegal(&self, _: &Self::Position, mv: Move) -> String {
        let cause = match mv {
            CLAIM => "the board is not full",
            STEAL => "only O may steal, and only X's first disc as its own first move",
            Move(POP..) => "the mover has no disc at the bottom of that column",
            _ => "the column is full",
        };
        cause.to_owned()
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
        let cells = if self.variant == Variant::Misere {
            S::Word::ZERO
        } else if side == position.side {
            position.mover_threats
        } else {
            position.other_threats
        };
        cells.ones().map(|index| self.square(index)).collect()
    }

    fn score_sheet(&self, position: &Self::Position) -> Vec<(Move, bool)> {
        let is_open = |column| (self.playable(position) & self.shape.column(column)).any();
        let drops = (0..self.shape.columns()).map(|column| (Move(column as u16), is_open(column)));
        let others = self
            .legal_moves(position)
            .into_iter()
            .filter(|mv| mv.0 >= POP);
        drops.chain(others.map(|mv| (mv, true))).collect()
    }
}
