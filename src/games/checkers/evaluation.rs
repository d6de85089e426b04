//! The static evaluation, in hundredths of a piece.

use super::position::{Checkers, Position};
use crate::bits::Word;
use crate::rules::Side;

const PIECE: i32 = 100;
/// For a piece that still has enemy pieces ahead of it or beside it, and so can still fight.
const IN_PLAY: i32 = 24;
/// For each square that can be stepped on without losing the piece.
const SAFE_STEP: i32 = 3;
/// For a piece next to a friend, which makes it hard to approach.
const SUPPORTED: i32 = 4;
/// For having a capture ready.
const THREAT: i32 = 20;

impl<W: Word> Checkers<W> {
    #[inline(always)]
    pub(super) fn estimate(&self, position: &Position<W>) -> i32 {
        let Position { mover, other, side } = *position;
        self.merits(mover, other, side) - self.merits(other, mover, !side)
    }

    #[inline(always)]
    fn merits(&self, own: W, enemy: W, side: Side) -> i32 {
        let steps = self.steps(own, side) & !(own | enemy);
        // Roughly the squares that have not passed the enemy's rearmost piece.
        let in_play = match side {
            Side::First => smear_down(enemy),
            Side::Second => !enemy.lowest().wrapping_sub(W::bit(0)),
        };
        PIECE * own.count() as i32
            + IN_PLAY * (own & in_play).count() as i32
            + SAFE_STEP * (steps & !self.flanked_by(enemy)).count() as i32
            + SUPPORTED * (own & self.beside(own)).count() as i32
            + THREAT * i32::from((steps & self.capture_squares(own, enemy)).any())
    }
}

/// The highest bit of `bits` and all below it.
#[inline(always)]
fn smear_down<W: Word>(mut bits: W) -> W {
    let mut step = 1;
    while step < W::BITS {
        bits |= bits >> step;
        step *= 2;
    }
    bits
}
