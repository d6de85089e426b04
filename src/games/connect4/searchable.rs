//! What the search needs to know about Connect Four moves: which win, lose, block and threaten.

use super::position::Connect4;
use super::shape::Shape;
use crate::platform::bits::{Bits, Word};
use crate::rules::{Rules, Verdict};
use crate::search::{Candidate, Candidates, Searchable};

impl<S: Shape> Searchable for Connect4<S> {
    const DISPATCH: bool = S::Word::BITS <= 128;

    #[inline(always)]
    fn evaluate(&self, position: &Self::Position) -> i32 {
        self.estimate(position)
    }

    #[inline(always)]
    fn known(&self, position: &Self::Position) -> Option<Verdict> {
        if let Some(ending) = self.ending(position) {
            Some(ending.verdict())
        } else if (self.playable(position) & position.mover_threats).any() {
            Some(Verdict::Win(1))
        } else {
            self.safe_cells(position)
                .is_empty()
                .then_some(Verdict::Loss(2))
        }
    }

    #[inline(always)]
    fn candidates(&self, position: &Self::Position, list: &mut Candidates) {
        let shape = &self.shape;
        for index in self.safe_cells(position).ones() {
            let (cell, mv) = (S::Word::bit(index), self.move_to(index));
            let made = shape.threats(position.mover | cell, position.occupied() | cell)
                & !position.mover_threats;
            let off_centre = (2 * u32::from(mv.0) + 1).abs_diff(shape.columns());
            // A disc under one's own threat lets the other side block it for nothing.
            let wasteful = (cell.up(1) & position.mover_threats).any();
            let rank = Candidate::HISTORY_RANGE / 16
                * (8 * made.count() as i32 - 16 * i32::from(wasteful) - off_centre as i32);
            list.push(Candidate {
                mv,
                slot: index as u16,
                rank,
            });
        }
    }

    #[inline(always)]
    fn quiescence_moves(&self, position: &Self::Position, list: &mut Candidates) -> bool {
        let safe = self.safe_cells(position);
        let forced = safe.without_lowest().is_empty();
        if forced {
            list.push(Candidate {
                mv: self.move_to(safe.trailing_zeros()),
                slot: 0,
                rank: 0,
            });
        }
        forced
    }

    #[inline(always)]
    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        Some(self.shape.cells() - position.occupied().count())
    }
}
