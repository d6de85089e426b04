//! What the search needs to know of checkers: values, bounds, and which moves take or lose a piece.

use super::Checkers;
use super::board::{Position, encode};
use super::network::Sums;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::rules::{Side, Verdict};
use crate::search::{Candidate, Candidates, Searchable};

impl<W: Word> Checkers<W> {
    #[inline(always)]
    fn list(&self, position: &Position<W>, targets: W, rank: i32, list: &mut Candidates) {
        self.each_move(
            position,
            targets,
            #[inline(always)]
            |from, to, direction| {
                list.push(Candidate {
                    mv: encode(from, to),
                    slot: (4 * to + direction) as u16,
                    rank,
                });
            },
        );
    }
}

impl<W: Word> Searchable for Checkers<W> {
    const DISPATCH: bool = W::BITS <= 128;

    type Evaluator = Sums;

    fn evaluator(&self) -> Sums {
        Sums::default()
    }

    #[inline(always)]
    fn estimate(&self, _: impl Cpu, sums: &mut Sums, position: &Position<W>) -> i32 {
        let outlook = self.next_outlook(sums, position);
        match self.presser {
            None => outlook.score() + outlook.leaning(),
            Some(side) if side == position.side => self.appeal(position, side, outlook),
            Some(side) => -self.appeal(position, side, outlook.flipped()),
        }
    }

    #[inline(always)]
    fn is_safe(&self, position: &Position<W>, side: Side) -> bool {
        // A side that presses hopes that the other will neglect its fortress.
        let [own, enemy] = position.pieces_for(side);
        match self.presser == Some(!side) {
            true => self.cannot_lose(own, enemy, side),
            false => self.holds_draw(position, side),
        }
    }

    #[inline(always)]
    fn probe(&self, position: &Position<W>) -> Option<Verdict> {
        if self.is_dead_draw(position) {
            Some(Verdict::Draw)
        } else if self
            .tables
            .has(position.mover.count(), position.other.count())
        {
            self.tables.probe(&position.narrow())
        } else {
            None
        }
    }

    #[inline(always)]
    fn candidates(&self, position: &Position<W>, list: &mut Candidates) {
        let empty = self.empty(position);
        let captures = self.capture_squares(position.mover, position.other);
        let fatal = empty & self.flanked_by(position.other);
        self.list(position, captures, Candidate::FORCING, list);
        self.list(position, empty & !(captures | fatal), 0, list);
        self.list(position, fatal, -Candidate::FORCING, list);
    }

    #[inline(always)]
    fn quiescence_moves(&self, position: &Position<W>, list: &mut Candidates) -> bool {
        self.list(
            position,
            self.capture_squares(position.mover, position.other),
            0,
            list,
        );
        false
    }
}
