//! Table keys that positions share when they differ only in discs that no longer matter.
//!
//! A key is itself a board, in which each side has the same ways to win as in the position.
//! Equal keys therefore mean equal games, and a key is never a mere hash.

use super::children::{Children, at_or_above};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Bits;
use crate::platform::lanes::Lanes;

/// The cells that play never gets above: a threat of both sides, or the upper of two stacked ones.
#[inline(always)]
pub(super) fn last_cells<B: Bits>([ours, theirs]: [B; 2]) -> B {
    (ours & (theirs | ours.up(1))) | (theirs & theirs.up(1))
}

/// The key of each lane and of its mirror image. The smaller of the two is the one to use.
#[inline(always)]
pub(super) fn keys<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    children: &Children<L>,
) -> [L; 2] {
    let Children {
        mover,
        other,
        mover_threats,
        other_threats,
        tops,
        ..
    } = *children;
    let last = last_cells([mover_threats, other_threats]);
    let reachable = L::splat(cpu, shape.board()) & !at_or_above(cpu, shape, last).up(1);

    // The other side's discs are given to the mover, unless they make a threat or lie in an open
    // line. A line through a threat adds nothing, since the threat would win first.
    let threatening = other | (other_threats & reachable);
    let open = reachable & !(mover | other_threats);
    let [vertical, slanted @ ..] = shape.steps();
    let mut needed = shape.line_cells(shape.line_starts(open, vertical), vertical);
    for step in slanted {
        let starts = shape.line_starts(open, step) | shape.line_starts(threatening, step);
        needed = needed | shape.line_cells(starts, step);
    }
    // Nor are they given where that would open a line for the mover.
    let opened = reachable & !((other & needed) | mover_threats);
    for step in shape.steps() {
        let starts = shape.line_starts(opened, step) & !shape.line_starts(mover | other, step);
        needed = needed | shape.line_cells(starts, step);
    }
    // The bit above each column's discs tells the mover's discs from empty cells.
    let key = (other & needed) | tops;
    [key, shape.mirror_with(key, |column| L::splat(cpu, column))]
}
