//! A first look, for all moves at once, at what [`super::answers`] might prove.

use super::answers;
use super::children::{Children, at_or_above};
use super::node::win_score;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;

/// With more open lines than this, a plan is seldom mended without a tempo to spare.
const FEW_LINES: u32 = 2;

/// The most open lines at which looking for answers pays. The less time the winner has, the smaller
/// the search that they would save.
#[inline(always)]
pub(super) fn most_open_lines(empty: i32, target: i32) -> u32 {
    match target.max(1 - target) {
        goal if win_score(empty) - goal < 5 => 0,
        1 => 6,
        _ => 3,
    }
}

pub(super) struct Pairing<L> {
    /// The first cells of the mover's lines that the claims leave open, for each direction.
    unstopped: [L; 4],
    /// The same for all directions.
    open_lines: L,
    /// The cells that may give the responder two threats, one on the other.
    crossings: L,
    /// A bit for each lane in which the responder may have an answer to everything.
    pub(super) may_hold: u32,
    /// A bit for each lane in which it may also have a way to win.
    pub(super) may_win: u32,
}

impl<L: Lanes> Pairing<L> {
    #[inline(always)]
    pub(super) fn new<S: Shape<Word = L::Word>>(
        cpu: L::Cpu,
        shape: &S,
        children: &Children<L>,
        most_lines: u32,
    ) -> Self {
        let board = L::splat(cpu, shape.board());
        let one = L::splat(cpu, L::Word::from_u64(1));
        let top_parity = L::splat(cpu, shape.top_parity());

        // With an odd number of empty cells, the first column that can be flipped is.
        let even = children.even;
        let spare = children.other_threats & !top_parity;
        let threat = spare & !spare.minus(one) & !even;
        let above = at_or_above(cpu, shape, threat).plus(threat) & !board;
        let uppers = top_parity ^ above.minus(above.down(shape.rows()));

        let claims = children.empty & uppers & !children.tops;
        let closed = at_or_above(cpu, shape, claims & children.other_threats);
        let claimed = children.other | claims;
        let open = board & !(claimed | closed);
        let crossings = match most_lines {
            0 => L::splat(cpu, L::Word::ZERO),
            _ => likely_crossings(shape, children) & !(top_parity | closed),
        };

        let [vertical, slanted @ ..] = shape.steps();
        let mut unstopped = [shape.line_starts(open, vertical); 4];
        let mut chances = children.other_threats | crossings;
        for (index, step) in slanted.into_iter().enumerate() {
            let own = shape.line_starts(claimed, step);
            unstopped[index + 1] = shape.line_starts(open, step) & !at_or_above(cpu, shape, own);
            chances = chances | own;
        }

        let open_lines = unstopped[0] | unstopped[1] | unstopped[2] | unstopped[3];
        let beyond_few = without_lowest(open_lines, one, FEW_LINES.min(most_lines));
        let beyond_most = without_lowest(beyond_few, one, most_lines.saturating_sub(FEW_LINES));
        let plainly = even & (beyond_few | (children.mover_threats & open)).where_empty();
        let by_crossing = !(even | crossings.where_empty()) & beyond_few.where_empty();
        let by_tempo = !spare.where_empty() & beyond_most.where_empty();
        let may_hold = (plainly | by_tempo | by_crossing).occupied_lanes();
        Self {
            unstopped,
            open_lines,
            crossings,
            may_hold,
            may_win: may_hold & chances.occupied_lanes(),
        }
    }

    /// See [`answers::upper_bound`]. Inlined into its caller, it would slow both by a sixth.
    #[inline(always)]
    pub(super) fn upper_bound<S: Shape<Word = L::Word>>(
        &self,
        cpu: L::Cpu,
        shape: &S,
        children: &Children<L>,
        lane: usize,
        target: i32,
    ) -> Option<i32> {
        let (node, dangers) = (children.node(lane), children.mover_threats.lane(lane));
        let crossings = self.crossings.lane(lane);
        cpu.run(
            #[inline(always)]
            move || answers::upper_bound(shape, &node, dangers, crossings, target),
        )
    }

    /// A number under 16 for how near a lane is to being answered.
    #[inline(always)]
    pub(super) fn outlook(&self, lane: usize) -> u32 {
        let open = self.open_lines.lane(lane).count();
        2 * open.min(7) + (self.may_win >> lane & 1)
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
}

#[inline(always)]
fn without_lowest<L: Lanes>(mut bits: L, one: L, count: u32) -> L {
    for _ in 0..count {
        bits = bits & bits.minus(one);
    }
    bits
}

/// Among these are the cells that would bring two stacked threats, in lines of four.
#[inline(always)]
fn likely_crossings<S: Shape, L: Lanes>(shape: &S, children: &Children<L>) -> L {
    let (discs, threats, empty) = (children.other, children.other_threats, children.empty);
    let [_, level, falling, rising] = shape.steps();
    let (flat, down, up) = (
        gaps(discs, empty, level),
        gaps(discs, empty, falling),
        gaps(discs, empty, rising),
    );
    let forks = (flat & (down | up)) | (flat.up(level) & (down.up(falling) | up.up(rising)));
    let beside = (threats.up(1) | threats.down(1)) & empty;
    shape.with_slanted_completions(forks, discs | beside) & empty & !(children.tops | threats)
}

/// The first of two neighbours along `step` that are all that a line of four lacks.
#[inline(always)]
fn gaps<L: Lanes>(discs: L, empty: L, step: u32) -> L {
    let (before, after) = (discs.up(step), discs.down(2 * step));
    let lined = (after & (before | after.down(step))) | (before & before.up(step));
    lined & empty & empty.down(step)
}
