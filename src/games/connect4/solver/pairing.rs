//! Proofs without search that the side to move cannot win, or must lose.
//!
//! The other side, the responder, splits the empty cells into pairs and always answers in the
//! same pair. Stacked pairs give it the upper cell for certain. Columns that have a cell left
//! over offer their playable cell, a *single*, and singles are paired with each other. If the
//! mover has no line among the cells that the responder does not claim, it cannot win. If the
//! responder has a line among the cells that it claims, it wins.

use super::children::{Children, at_or_above};
use super::node::win_score;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};
use crate::platform::lanes::Lanes;

pub(super) struct Pairing<L> {
    /// The responder's discs, and the cells that it is sure to get.
    pub(super) claimed: L,
    /// Cells from the responder's lowest claimed threat in each column upwards.
    closed: L,
    /// The first cells of the mover's lines that the pairing does not stop, for each direction.
    pub(super) unstopped: [L; 4],
    /// A bit for each lane in which the mover cannot win.
    pub(super) proven: u32,
}

impl<L: Lanes> Pairing<L> {
    #[inline(always)]
    pub(super) fn new<S: Shape<Word = L::Word>>(
        cpu: L::Cpu,
        shape: &S,
        children: &Children<L>,
    ) -> Self {
        let board = L::splat(cpu, shape.board());
        let one = L::splat(cpu, L::Word::from_u64(1));
        let top_parity = L::splat(cpu, shape.top_parity());

        // An odd number of singles cannot be paired. A threat on a row of the other parity mends
        // that: the cells above it never come into play, so its column can be paired from it down.
        let even = children.even;
        let spare_threats = children.other_threats & !top_parity & !even;
        let threat = spare_threats & !spare_threats.minus(one);
        let above = at_or_above(cpu, shape, threat).plus(threat) & !board;
        let odd = above.minus(above.down(shape.rows()));
        let uppers = top_parity ^ odd;
        let singles = children.tops & uppers;
        let pairable = even | !threat.where_empty();

        let claims = children.empty & uppers & !singles;
        let closed = at_or_above(cpu, shape, claims & children.other_threats);
        let claimed = children.other | claims;
        let open = board & !(claimed | closed);

        let [vertical, slanted @ ..] = shape.steps();
        let mut unstopped = [shape.line_starts(open, vertical); 4];
        for (index, step) in slanted.into_iter().enumerate() {
            // A line straight above one of the responder's comes too late.
            let too_late = at_or_above(cpu, shape, shape.line_starts(claimed, step));
            unstopped[index + 1] = shape.line_starts(open, step) & !too_late;
        }
        let failed = unstopped[0] | unstopped[1] | unstopped[2] | unstopped[3] | !pairable;
        Self {
            claimed,
            closed,
            unstopped,
            proven: !failed.occupied_lanes(),
        }
    }

    #[inline(always)]
    pub(super) fn unstopped_cells<S: Shape>(&self, shape: &S) -> L {
        let [vertical, slanted @ ..] = shape.steps();
        let mut cells = shape.line_cells(self.unstopped[0], vertical);
        for (index, step) in slanted.into_iter().enumerate() {
            cells = cells | shape.line_cells(self.unstopped[index + 1], step);
        }
        cells
    }

    /// The most that the mover can score in a lane that is `proven`.
    #[inline(always)]
    pub(super) fn upper_bound<S: Shape<Word = L::Word>>(
        &self,
        shape: &S,
        children: &Children<L>,
        lane: usize,
    ) -> i32 {
        let closed = self.closed.lane(lane);
        // The mover puts off the cell under each threat for as long as it has other moves.
        let put_off = closed | closed.down(1);
        let open = children.empty.lane(lane) & !put_off;
        let claimed = self.claimed.lane(lane) & !closed;
        let mut unplayed = 0;
        let [_, slanted @ ..] = shape.steps();
        for step in slanted {
            for start in shape.line_starts(claimed, step).ones() {
                // It can also put off one cell of each claimed line, and picks the highest.
                let mut least = u32::MAX;
                for cell in (shape.line_cells(L::Word::bit(start), step) & open).ones() {
                    let upwards = shape.column(cell / shape.stride())
                        & !L::Word::bit(cell - 1).wrapping_sub(L::Word::bit(0));
                    least = least.min((upwards & open).count());
                }
                unplayed = unplayed.max(least);
            }
        }
        -win_score((put_off.count() + unplayed) as i32 - 1)
    }
}
