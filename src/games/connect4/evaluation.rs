//! The static evaluation.

use super::position::{Connect4, Position};
use super::shape::Shape;
use crate::bits::Word;
use crate::search::MAX_ESTIMATE;

impl<S: Shape> Connect4<S> {
    #[inline(always)]
    pub(super) fn estimate(&self, position: &Position<S::Word>) -> i32 {
        let shape = &self.shape;
        // Whoever would fill the last cell tends to get the top row and every second one below.
        let mover_is_last = (shape.cells() - position.occupied().count()) % 2 == 1;
        let mover_rows = if mover_is_last == (shape.rows() % 2 == 1) {
            shape.odd_rows()
        } else {
            !shape.odd_rows()
        };
        let mover = self.merits(
            position.mover,
            position.other,
            position.mover_threats,
            mover_rows,
        );
        let other = self.merits(
            position.other,
            position.mover,
            position.other_threats,
            !mover_rows,
        );
        (mover - other).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }

    #[inline(always)]
    fn merits(&self, own: S::Word, enemy: S::Word, threats: S::Word, good_rows: S::Word) -> i32 {
        let shape = &self.shape;
        let mut open = 0;
        for step in shape.steps() {
            let starts = shape.line_starts(shape.board() & !enemy, step);
            open += 3 * starts.count() + 2 * (own & shape.line_cells(starts, step)).count();
        }
        (open + 20 * threats.count() + 50 * (threats & good_rows).count()) as i32
    }
}
