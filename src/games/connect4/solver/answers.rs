//! Proofs without search that the side to move cannot win, or must lose.
//!
//! The other side, the responder, has an answer ready for every move. Every second cell of each
//! column is an *upper*, and the rest are *lowers*. The responder can *claim* the uppers: it never
//! plays under one, and takes it when the mover does. That needs a spare move whenever there is
//! nothing to answer. The uppers are chosen so that one is always playable on its turn.
//!
//! Lines that the claims leave open are then mended one at a time, each at the cost of some claims.

use arrayvec::ArrayVec;

use super::node::{Node, win_score};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};

/// How many plans are examined before giving up.
const ATTEMPTS: u32 = 12;
/// With more open lines than this, a plan is mended too seldom to pay for the trying.
const MOST_OPEN: u32 = 6;
const MOST_MENDS: usize = 2;

#[derive(Clone, Copy)]
struct Plan<W> {
    claims: W,
    /// The cells that a mend has given a part, and no other may.
    tied: W,
    /// The cells that are answered on top, unless the responder has taken them.
    covered: W,
    /// For each mend so far, cells that the mover never gets all of. The rest have every bit set.
    denied: [W; MOST_MENDS],
}

/// A change of plan that stops one more line.
struct Mend<W> {
    denied: W,
    tied: W,
    unclaimed: W,
    claimed: W,
    covered: W,
}

impl<W: Word> Mend<W> {
    #[inline(always)]
    fn new(denied: W, tied: W, unclaimed: W) -> Self {
        Self {
            denied,
            tied,
            unclaimed,
            claimed: W::ZERO,
            covered: W::ZERO,
        }
    }
}

impl<W: Word> Plan<W> {
    /// Adds itself to `plans` with `mend` made, if the cells for that are still free.
    #[inline(always)]
    fn offer(&self, mend: Mend<W>, plans: &mut Plans<W>) {
        if ((mend.tied | mend.unclaimed) & self.tied).is_empty() && !plans.is_full() {
            plans.push(Self {
                claims: (self.claims & !mend.unclaimed) | mend.claimed,
                tied: self.tied | mend.tied,
                covered: self.covered | mend.covered,
                denied: [mend.denied, self.denied[0]],
            });
        }
    }

    #[inline(always)]
    fn mends_left(&self) -> u32 {
        self.denied
            .iter()
            .map(|&cells| u32::from(cells == !W::ZERO))
            .sum()
    }
}

struct Responder<'a, S: Shape> {
    shape: &'a S,
    discs: S::Word,
    threats: S::Word,
    /// The mover's threats.
    dangers: S::Word,
    empty: S::Word,
    playable: S::Word,
    target: i32,
    /// The columns whose uppers are not the top row and every second row below it. Such a column
    /// would end in a cell left over, so a claimed threat must close it.
    flipped: S::Word,
    uppers: S::Word,
    /// Two cells, if any, which the responder wins by once both are filled.
    crossing: S::Word,
}

type Plans<W> = ArrayVec<Plan<W>, 12>;

/// An upper bound on the mover's score that is below `target`, if one is found quickly. `dangers`
/// are the mover's threats, and `crossings` the cells that may stack two of the responder's.
#[inline(always)]
pub(super) fn upper_bound<S: Shape>(
    shape: &S,
    node: &Node<S::Word>,
    dangers: S::Word,
    crossings: S::Word,
    target: i32,
) -> Option<i32> {
    let (occupied, threats) = (node.mover | node.other, node.other_threats);
    let (empty, playable) = (shape.board() & !occupied, shape.playable(occupied));
    let flippable = shape.columns_of(threats & !shape.top_parity());
    let (mut columns, mut attempts) = (flippable, ATTEMPTS);
    loop {
        let flipped = shape.whole_columns(columns);
        let mut responder = Responder {
            shape,
            discs: node.other,
            threats,
            dangers,
            empty,
            playable,
            target,
            flipped,
            uppers: shape.top_parity() ^ flipped,
            crossing: S::Word::ZERO,
        };
        // Each flipped column hands the last move to the other side, and so does a crossing.
        let is_odd = (columns.count() + empty.count()) % 2 == 1;
        let (mut plan, mut plans) = (responder.plain(), Plans::new());
        let mut crossings = crossings & !flipped;
        let mut is_due = !is_odd;
        loop {
            if is_due {
                attempts = attempts.checked_sub(1)?;
                if let Some(bound) = responder.examine(&plan, &mut plans) {
                    return Some(bound);
                }
            }
            // A `pop` would copy the plan in pieces that the processor is slow to read back.
            if let Some(next) = plans.last() {
                (plan, is_due) = (*next, true);
                plans.truncate(plans.len() - 1);
            } else if is_odd && crossings.any() {
                plan = responder.plain();
                is_due = responder.cross(&mut plan, crossings.lowest());
                crossings = crossings.without_lowest();
            } else {
                break;
            }
        }
        if columns.is_empty() {
            return None;
        }
        columns = columns.wrapping_sub(S::Word::bit(0)) & flippable;
    }
}

impl<S: Shape> Responder<'_, S> {
    /// The plan that claims every upper that is not playable yet.
    #[inline(always)]
    fn plain(&self) -> Plan<S::Word> {
        Plan {
            claims: self.empty & self.uppers & !self.playable,
            tied: S::Word::ZERO,
            covered: S::Word::ZERO,
            denied: [!S::Word::ZERO; MOST_MENDS],
        }
    }

    /// The bound that `plan` proves. If it leaves a line open, the ways to mend that join `plans`.
    #[inline(always)]
    fn examine(&self, plan: &Plan<S::Word>, plans: &mut Plans<S::Word>) -> Option<i32> {
        let shape = self.shape;
        let closed = shape.at_or_above(plan.claims & self.threats);
        let mends_left = plan.mends_left();
        // Only a tempo stops a threat that is not claimed.
        let is_helpless =
            mends_left == 0 || (self.threats & !(self.uppers | closed | plan.tied)).is_empty();
        let left_over = self.flipped & !(closed | shape.board().down(1));
        if left_over.any() || (is_helpless && (self.dangers & !(plan.claims | closed)).any()) {
            return None;
        }
        let claimed = self.discs | plan.claims;
        let open = shape.board() & !(claimed | closed);
        let steps = shape.steps();
        let (mut lines, mut own) = ([open; 4], [S::Word::ZERO; 4]);
        for (direction, step) in steps.into_iter().enumerate() {
            lines[direction] = shape.line_starts(open, step);
            if direction > 0 {
                own[direction] = shape.line_starts(claimed & !closed, step);
                // A line straight above one of the responder's comes too late.
                lines[direction] &= !shape.at_or_above(shape.line_starts(claimed, step));
            }
        }
        let can_win = (closed | self.crossing | own[1] | own[2] | own[3]).any();
        if (self.target <= 0 && !can_win)
            || (lines[0] | lines[1] | lines[2] | lines[3]).count() > MOST_OPEN
        {
            return None;
        }
        // The responder has won by the time that all cells of one of these are filled.
        let mut promises = ArrayVec::<_, 4>::new();
        if self.crossing.any() {
            promises.push(self.crossing);
        }
        for direction in 1..4 {
            for start in own[direction].ones() {
                let cells = shape.line_cells(S::Word::bit(start), steps[direction]);
                if !promises.is_full() {
                    promises.push(cells & self.empty);
                }
            }
        }
        if self.target < 0 && self.bound(closed, &promises) >= self.target {
            return None;
        }

        let (mut tightest, mut fewest, mut is_upright) = (S::Word::ZERO, u32::MAX, false);
        let (mut common, mut starts) = (self.empty, lines[0] | lines[1] | lines[2] | lines[3]);
        while starts.any() {
            let start = starts.lowest();
            // Indexing by the direction would send the lines through memory.
            let (mut line, mut unmatched) = (S::Word::ZERO, start);
            let is_line_upright = (lines[0] & start).any();
            for (lines, step) in lines.iter_mut().zip(steps) {
                let first = *lines & unmatched;
                (*lines, unmatched) = (*lines ^ first, unmatched ^ first);
                line |= shape.line_cells(first, step);
            }
            starts = lines[0] | lines[1] | lines[2] | lines[3];
            let line = line & self.empty;
            let is_denied = |cells: S::Word| (cells & !line).is_empty();
            if is_denied(plan.denied[0])
                | is_denied(plan.denied[1])
                | (line & line.down(1) & plan.covered).any()
                || (!is_line_upright && promises.iter().any(|&cells| self.follows(line, cells)))
            {
                continue;
            }
            common &= line;
            if mends_left == 0 {
                return None;
            } else if line.count() < fewest {
                (tightest, fewest, is_upright) = (line, line.count(), is_line_upright);
            }
        }
        if tightest.is_empty() {
            return Some(self.bound(closed, &promises));
        }
        // The last mend must stop every line, and seldom does so through different cells.
        let cells = if mends_left == 1 { common } else { tightest };
        self.mend(plan, cells, is_upright, closed, plans);
        None
    }

    /// Whether a line that is not upright can be filled only after all of `cells`.
    #[inline(always)]
    fn follows(&self, line: S::Word, cells: S::Word) -> bool {
        (self.shape.at_or_above(cells) & line).count() == cells.count()
    }

    /// The most that the mover can score if it gets no line.
    #[inline(always)]
    fn bound(&self, closed: S::Word, promises: &[S::Word]) -> i32 {
        // It puts off the cell under each threat, and one cell of each promise: the highest.
        let put_off = closed | closed.down(1);
        let mut unplayed = 0;
        for promise in promises {
            let mut least = u32::MAX;
            for cell in promise.ones() {
                let upwards = self.shape.at_or_above(S::Word::bit(cell - 1));
                least = least.min((upwards & !put_off).count());
            }
            unplayed = unplayed.max(least);
        }
        -win_score((put_off.count() + unplayed) as i32 - 1)
    }

    /// The empty cells from each of `cells` downwards.
    #[inline(always)]
    fn at_or_below(&self, cells: S::Word) -> S::Word {
        let whole = self.shape.whole_columns(self.shape.columns_of(cells));
        whole & self.empty & !self.shape.at_or_above(cells).up(1)
    }

    /// Lists the plans that also deny the mover these cells of a `line`, the least costly last.
    #[inline(always)]
    fn mend(
        &self,
        plan: &Plan<S::Word>,
        line: S::Word,
        is_upright: bool,
        closed: S::Word,
        plans: &mut Plans<S::Word>,
    ) {
        let (playable, lowers) = (line & self.playable, line & !(self.playable | self.uppers));

        // A threat on a lower is a tempo to spare, since the mover cannot play under it. Holding
        // it back pays for claiming the lowers of another column, up to one of the line.
        for threat in (self.threats & !(self.uppers | closed)).ones() {
            let held = self.at_or_below(S::Word::bit(threat));
            for cell in (lowers & !self.shape.column(threat / self.shape.stride())).ones() {
                let (cell, under) = (S::Word::bit(cell), self.at_or_below(S::Word::bit(cell)));
                let tied = held | under | cell.up(1);
                let claimed = under & !(self.uppers | self.playable);
                plan.offer(
                    Mend {
                        claimed,
                        ..Mend::new(cell, tied, tied)
                    },
                    plans,
                );
            }
        }
        if is_upright {
            // The lowest cell is answered on top.
            let stacked = playable | playable.up(1);
            if playable.any() && (stacked & !line).is_empty() {
                plan.offer(Mend::new(stacked, stacked, playable.up(2)), plans);
            }
            return;
        }

        // Two lowers can be held back together, with no tempo lost. The mover must play under one
        // first, which frees the other.
        for first in lowers.ones() {
            for second in lowers.ones().take_while(|&second| second < first) {
                let both = S::Word::bit(first) | S::Word::bit(second);
                let tied = self.at_or_below(both) | both.up(1);
                let covered = both.down(1);
                plan.offer(
                    Mend {
                        covered,
                        ..Mend::new(both, tied, tied)
                    },
                    plans,
                );
            }
        }

        // Playable uppers under the line are answered on top. So the mover gets the line only if
        // the responder gets all of them, and with its claims they make a line first.
        let beneath = line.down(1) & self.playable & self.uppers;
        if beneath.any() {
            let under_line = plan.claims & self.at_or_below(line);
            let [_, slanted @ ..] = self.shape.steps();
            for step in slanted {
                for start in self
                    .shape
                    .line_starts(self.discs | beneath | under_line, step)
                    .ones()
                {
                    let own = self.shape.line_cells(S::Word::bit(start), step) & self.empty;
                    let singles = own & beneath;
                    plan.offer(Mend::new(line, own | singles.up(1), singles.up(2)), plans);
                }
            }
        }

        // Two playable cells are answered with one another.
        for first in playable.ones() {
            for second in playable.ones().take_while(|&second| second < first) {
                let both = S::Word::bit(first) | S::Word::bit(second);
                plan.offer(Mend::new(both, both, both.up(1)), plans);
            }
        }
    }

    /// Makes the plain `plan` claim the lowers up to `cell`, if that would bring two stacked
    /// threats. It flips that column until then, and the threats' column from then on.
    #[inline(always)]
    fn cross(&mut self, plan: &mut Plan<S::Word>, cell: S::Word) -> bool {
        let shape = self.shape;
        let under = self.at_or_below(cell);
        let column = under | shape.at_or_above(cell);
        let out_of_reach = shape.at_or_above(plan.claims & self.threats).up(1);
        let threats = shape.with_slanted_completions(S::Word::ZERO, self.discs | cell)
            & self.empty
            & !(column | self.playable);
        let stack = (threats & threats.down(1) & !out_of_reach).lowest();
        let unclaimed = under | cell.up(1) | self.at_or_below(stack);
        self.crossing = cell | stack.up(1);
        plan.claims = (plan.claims & !unclaimed) | (under & !(self.uppers | self.playable));
        plan.tied = unclaimed | stack.up(1);
        stack.any()
    }
}
