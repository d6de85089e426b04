//! Checkers as text: sizes, moves like `0,1-1,1` and boards.

use nom::Parser;
use nom::character::complete::{char, one_of};
use nom::combinator::opt;
use nom::sequence::{preceded, separated_pair};

use super::Checkers;
use super::board::{Position, decode, encode};
use super::description::{DESCRIPTION, SIZE};
use crate::error::{Error, Result, quote};
use crate::platform::bits::Word;
use crate::rules::description::{Actions, Description, Effect};
use crate::rules::grid::{Grid, Setup, Square};
use crate::rules::notated::Notated;
use crate::rules::notated::Notation;
use crate::rules::{Move, Rules, Side};
use crate::text::{Parsed, unsigned, whole};

/// Reads `N` or `NxN`, or nothing for the usual size.
pub(super) fn read_size(text: &str) -> Result<u32> {
    let token = quote(text.trim());
    let size = match whole(opt((unsigned, opt(preceded(one_of("xX"), unsigned)))), text) {
        Some(None) => SIZE.default,
        Some(Some((size, again))) if again.is_none_or(|again| again == size) => size,
        _ => {
            return Err(Error::syntax(format!(
                "{token} is not a checkers size; write one number, as in 'checkers 5'"
            )));
        }
    };
    let (least, most) = SIZE.range.into_inner();
    let out_of_range = || {
        Error::range(format!(
            "a checkers size is from {least} to {most}, not {token}"
        ))
    };
    SIZE.range
        .contains(&size)
        .then_some(size)
        .ok_or_else(out_of_range)
}

fn square(input: &str) -> Parsed<'_, Square> {
    separated_pair(unsigned, char(','), unsigned)
        .map(|(row, column)| Square { row, column })
        .parse(input)
}

impl<W: Word> Checkers<W> {
    fn index(&self, square: Square) -> u32 {
        square.row * self.size + square.column
    }

    fn square(&self, index: u32) -> Square {
        Square {
            row: index / self.size,
            column: index % self.size,
        }
    }
}

impl<W: Word> Notated for Checkers<W> {
    fn description(&self) -> &'static Description {
        &DESCRIPTION
    }

    fn parameters(&self) -> Vec<u32> {
        vec![self.size]
    }

    fn title(&self) -> String {
        format!("{} {size}×{size}", DESCRIPTION.title, size = self.size)
    }

    fn effect(&self, position: &Position<W>, legal: Move) -> Effect {
        let (from, to) = decode(legal);
        let removed = (position.other | W::bit(to)) & self.empty(&self.play(position, legal));
        Effect {
            from: Some(self.square(from)),
            to: Some(self.square(to)),
            removes: removed.ones().map(|index| self.square(index)).collect(),
            shifts: Vec::new(),
        }
    }

    /// For each square: forward, left and right.
    fn actions(&self) -> Actions {
        let mut indices = Vec::new();
        for from in 0..self.size * self.size {
            let steps = |side| self.steps(W::bit(from), side);
            for to in (steps(Side::First) | steps(Side::Second)).ones() {
                let way = u32::from(to + 1 == from) + 2 * u32::from(to == from + 1);
                indices.push((encode(from, to), 3 * from + way));
            }
        }
        let shape = vec![self.size, self.size, 3];
        Actions { shape, indices }
    }

    fn grid(&self) -> Grid {
        Grid {
            columns: self.size,
            rows: self.size,
            letters: ["H", "C"],
        }
    }

    fn piece_at(&self, position: &Position<W>, square: Square) -> Option<Side> {
        let index = self.index(square);
        let mover = position.mover.has(index).then_some(position.side);
        mover.or(position.other.has(index).then_some(!position.side))
    }

    fn set_up(&self, setup: &Setup) -> Result<Position<W>> {
        let pieces_of = |side| {
            let own = setup.pieces.iter().filter(|piece| piece.1 == side);
            own.fold(W::ZERO, |all, piece| all | W::bit(self.index(piece.0)))
        };
        if setup.pieces.is_empty() {
            return Err(Error::illegal(
                "the board has no pieces; it needs at least one",
            ));
        }
        for side in [Side::First, Side::Second] {
            let (own, letter, size) = (pieces_of(side), self.grid().letter(side), self.size);
            if own.count() > size {
                let count = own.count();
                return Err(Error::illegal(format!(
                    "{letter} has {count} pieces, and a side has at most {size}"
                )));
            }
            if let Some(index) = (own & self.flanked_by(pieces_of(!side))).ones().next() {
                let square = self.square(index);
                return Err(Error::illegal(format!(
                    "the {letter} on {square} is flanked, so it would have been removed"
                )));
            }
        }
        Ok(Position {
            mover: pieces_of(setup.side),
            other: pieces_of(!setup.side),
            side: setup.side,
        })
    }

    fn read_move<'a>(
        &self,
        _: &Position<W>,
        token: &'a str,
        _: Notation,
    ) -> Result<(Move, &'a str)> {
        let (from, to) =
            whole(separated_pair(square, char('-'), square), token).ok_or_else(|| {
                Error::syntax(format!(
                    "{} is not a move; write row,col-row,col, as in 0,1-1,1",
                    quote(token)
                ))
            })?;
        let last = self.size - 1;
        if from.row.max(from.column).max(to.row).max(to.column) > last {
            let token = quote(token);
            return Err(Error::range(format!(
                "{token} is off the board; rows and columns are from 0 to {last}"
            )));
        }
        Ok((encode(self.index(from), self.index(to)), ""))
    }

    fn write_move(&self, mv: Move, _: Notation) -> String {
        let (from, to) = decode(mv);
        format!("{}-{}", self.square(from), self.square(to))
    }

    fn why_illegal(&self, position: &Position<W>, mv: Move) -> String {
        let (from, to) = decode(mv);
        let letter = self.grid().letter(position.side);
        if !position.mover.has(from) {
            format!(
                "{letter} is to move and has no piece on {}",
                self.square(from)
            )
        } else if self.steps(W::bit(from), position.side).has(to) {
            format!("{} is occupied", self.square(to))
        } else {
            let forward = ["down", "up"][position.side as usize];
            format!("{letter} moves one square {forward}, left or right")
        }
    }

    fn threats(&self, position: &Position<W>, side: Side) -> Vec<Square> {
        let Position { mover, other, .. } = *position;
        let (mover, other) = if side == position.side {
            (mover, other)
        } else {
            (other, mover)
        };
        let turn = Position { mover, other, side };
        let steps = self.legal_moves(&turn).into_iter();
        steps
            .flat_map(|mv| self.effect(&turn, mv).removes)
            .filter(|&square| self.piece_at(&turn, square) == Some(!side))
            .collect()
    }
}
