//! The course of a game: its start, its moves and its endings.

use super::Checkers;
use super::board::{Position, decode, encode};
use crate::platform::bits::Word;
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};

impl<W: Word> Rules for Checkers<W> {
    type Position = Position<W>;

    const REPEATS: bool = true;

    fn start(&self) -> Position<W> {
        let row = W::from_u64((1 << self.size) - 1);
        Position {
            mover: row,
            other: row << (self.size * (self.size - 1)),
            side: Side::First,
        }
    }

    #[inline(always)]
    fn side(&self, position: &Position<W>) -> Side {
        position.side
    }

    #[inline(always)]
    fn ending(&self, position: &Position<W>) -> Option<Ending> {
        let (outcome, reason) = if position.other.is_empty() {
            (Outcome::Win, "nopieces")
        } else if (self.steps(position.mover, position.side) & self.empty(position)).any() {
            return None;
        } else if position.mover.is_empty() {
            (Outcome::Loss, "nopieces")
        } else {
            (Outcome::Loss, "blocked")
        };
        Some(Ending { outcome, reason })
    }

    #[inline(never)]
    fn moves(&self, position: &Position<W>) -> MoveList {
        let mut moves = MoveList::new();
        self.each_move(position, self.empty(position), |from, to, _| {
            moves.push(encode(from, to))
        });
        moves.sort_unstable();
        moves
    }

    #[inline(always)]
    fn play_inlined(&self, position: &Position<W>, legal: Move) -> Position<W> {
        let (from, to) = decode(legal);
        self.after(position, from, to)
    }

    #[inline(always)]
    fn key(&self, position: &Position<W>) -> u64 {
        // The side's mark has more bits than any two sets of pieces can differ in.
        let side = (position.side as u64).wrapping_neg();
        // A search that presses must not read the values of any other.
        let presser = self.presser.map_or(0, |side| 1 + side as u64);
        position.other.hash(position.mover.hash(side)) ^ presser
    }

    #[inline(always)]
    fn makes_progress(&self, before: &Position<W>, legal: Move, after: &Position<W>) -> bool {
        let (from, to) = decode(legal);
        from.abs_diff(to) > 1 || after.mover != before.other || !after.other.has(to)
    }
}
