//! Proofs without search that the side to move cannot win *in time*.
//!
//! The defender picks a few cells that between them spoil every slanted line of the mover, and
//! guards them: it never plays just under one, and takes it as soon as the mover does. A line
//! with two playable cells can also be spoiled by answering one with the other. Any other move
//! is answered on top, which stops vertical lines. The mover then cannot win before the defender
//! runs out of moves, when little but the tops of the guarded columns is left.
//!
//! A move that touches none of this leaves the defender a free move, with which it can spoil more
//! lines. A plan that needs one answers all such moves at once, and only the rest are searched.

use arrayvec::ArrayVec;

use super::node::{Node, UNBOUNDED, win_score};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};

/// With more open lines than this, a plan is found too seldom to pay for the looking.
const MOST_LINES: u32 = 40;
/// How many partial plans are extended before giving up, without a free move and with one.
const ATTEMPTS: [usize; 2] = [24, 48];

#[derive(Clone, Copy)]
struct Plan<W> {
    guarded: W,
    /// Playable cells that are answered with one another.
    paired: W,
    /// The cell that the defender takes with its free move, if any.
    taken: W,
    /// The cells that it may yet choose for that.
    free: W,
    /// The first cells of the mover's unspoiled lines, in the three slanted directions.
    lines: [W; 3],
}

/// The plans that are still to be extended, and how many more may be.
struct Agenda<W> {
    plans: ArrayVec<Plan<W>, 32>,
    attempts: usize,
}

struct Guard<'a, S: Shape> {
    shape: &'a S,
    steps: [u32; 3],
    empty: S::Word,
    playable: S::Word,
    /// The defender's threats. Guarding one also closes every cell above it.
    threats: S::Word,
    /// Playable cells from which the mover is two discs short of a vertical line.
    stacks: S::Word,
    /// What [`roomier_lines`] gives for each direction.
    roomier: [[S::Word; 4]; 3],
}

/// Drops the moves of `node` that are quickly shown to miss `target`, a win. Returns a score that
/// they do not pass.
#[inline(always)]
pub(crate) fn prune<S: Shape>(shape: &S, node: &mut Node<S::Word>, target: i32) -> i32 {
    let [_, steps @ ..] = shape.steps();
    let open = shape.board() & !node.other;
    let mut lines = [open; 3];
    for (starts, step) in lines.iter_mut().zip(steps) {
        *starts = shape.line_starts(open, step);
    }
    // With lines of two, answering on top is no defence under a guarded cell.
    if lines[0].count() + lines[1].count() + lines[2].count() > MOST_LINES || shape.run() < 3 {
        return -UNBOUNDED;
    }
    let playable = shape.playable(node.mover | node.other);
    let mut stacks = playable & shape.board().down(1);
    for depth in 1..shape.run() - 1 {
        stacks &= node.mover.up(depth);
    }
    let (empty, mut roomier) = (open & !node.mover, [[S::Word::ZERO; 4]; 3]);
    for (lines, step) in roomier.iter_mut().zip(steps) {
        *lines = roomier_lines(shape, empty, playable, step);
    }
    let guard = Guard {
        shape,
        steps,
        empty,
        playable,
        threats: node.other_threats,
        stacks,
        roomier,
    };
    // Guards seldom hold to the very end, so only a test of the distance looks that far.
    let has_free_move = target > 1;
    let mut agenda = Agenda {
        plans: ArrayVec::new(),
        attempts: ATTEMPTS[usize::from(has_free_move)],
    };
    agenda.plans.push(Plan {
        guarded: S::Word::ZERO,
        paired: S::Word::ZERO,
        taken: S::Word::ZERO,
        free: if has_free_move {
            playable
        } else {
            S::Word::ZERO
        },
        lines,
    });
    let mut most = -UNBOUNDED;
    while node.moves.any()
        && let Some(plan) = guard.next_plan(&mut agenda, node.moves, target)
    {
        node.moves &= guard.upsetting(&plan);
        most = most.max(guard.bound(plan.guarded));
    }
    most
}

/// The first cells of the lines along `step` that can be spoiled in more than one, two and three
/// ways, and then of no lines. Each cell to guard is a way, and so is pairing playable ones.
#[inline(always)]
fn roomier_lines<S: Shape>(
    shape: &S,
    empty: S::Word,
    mut playable: S::Word,
    step: u32,
) -> [S::Word; 4] {
    let mut guardable = empty & !playable;
    let [mut any_playable, mut one, mut two, mut three, mut four] = [S::Word::ZERO; 5];
    for _ in 0..shape.run() {
        one |= any_playable & playable;
        any_playable |= playable;
        playable = playable.down(step);
    }
    for _ in 0..shape.run() {
        four |= three & guardable;
        three |= two & guardable;
        two |= one & guardable;
        one |= guardable;
        guardable = guardable.down(step);
    }
    [two, three, four, S::Word::ZERO]
}

impl<S: Shape> Guard<'_, S> {
    /// A plan that spoils every line, and answers one of `moves` at least.
    #[inline(always)]
    fn next_plan(
        &self,
        Agenda { plans, attempts }: &mut Agenda<S::Word>,
        moves: S::Word,
        target: i32,
    ) -> Option<Plan<S::Word>> {
        loop {
            *attempts = attempts.checked_sub(1)?;
            // A `pop` would copy the plan in pieces that the processor is slow to read back.
            let mut plan = *plans.last()?;
            plans.truncate(plans.len() - 1);
            if (moves & !self.upsetting(&plan)).is_empty() {
                continue;
            }
            let line = self.tightest_line(&plan);
            if line.is_empty() {
                return Some(plan);
            }
            for cell in (line & plan.free & !(plan.guarded.down(1) | plan.paired)).ones() {
                let mut next = plan;
                (next.taken, next.free) = (S::Word::bit(cell), S::Word::ZERO);
                next.lines = self.lines_missing(&plan, next.taken, next.taken);
                plans.try_push(next).ok()?;
            }
            // Taking one of those later could do no more than taking it now.
            plan.free &= !line;
            for cell in self.guards_for(&plan, line).ones() {
                let mut next = plan;
                next.guarded |= S::Word::bit(cell);
                if self.bound(next.guarded) < target {
                    let spoiled =
                        next.guarded | self.shape.at_or_above(next.guarded & self.threats);
                    next.lines = self.lines_missing(&plan, spoiled, spoiled);
                    if (next.lines[0] | next.lines[1] | next.lines[2] | next.taken).is_empty() {
                        return Some(next);
                    }
                    plans.try_push(next).ok()?;
                }
            }
            let loose = line & self.playable & !self.tied_cells(&plan);
            let (first, second) = (loose.lowest(), loose.without_lowest().lowest());
            if second.any() {
                plan.paired |= first | second;
                plan.lines = self.lines_missing(&plan, first, second);
                plans.try_push(plan).ok()?;
            }
        }
    }

    /// The cells to which the defender has only one answer.
    #[inline(always)]
    fn tied_cells(&self, plan: &Plan<S::Word>) -> S::Word {
        plan.paired | plan.guarded.down(1) | plan.guarded.down(3) | self.stacks
    }

    /// The moves that would leave the defender without a free move that it needs.
    #[inline(always)]
    fn upsetting(&self, plan: &Plan<S::Word>) -> S::Word {
        match plan.taken.any() {
            true => plan.taken | self.tied_cells(plan),
            false => S::Word::ZERO,
        }
    }

    /// The plan's lines that hold no cell of `these`, or none of `those`.
    #[inline(always)]
    fn lines_missing(&self, plan: &Plan<S::Word>, these: S::Word, those: S::Word) -> [S::Word; 3] {
        let mut lines = plan.lines;
        for (starts, step) in lines.iter_mut().zip(self.steps) {
            *starts &= self.shape.line_starts(!these, step) | self.shape.line_starts(!those, step);
        }
        lines
    }

    /// The empty cells of the line that leaves the defender the least choice, if any is left.
    #[inline(always)]
    fn tightest_line(&self, plan: &Plan<S::Word>) -> S::Word {
        for more in 0..4 {
            for direction in 0..3 {
                let tight = plan.lines[direction] & !self.roomier[direction][more];
                if tight.any() {
                    return self.shape.line_cells(tight.lowest(), self.steps[direction])
                        & self.empty;
                }
            }
        }
        S::Word::ZERO
    }

    /// The cells that would spoil `line`, and whose guarding clashes with no other answer.
    #[inline(always)]
    fn guards_for(&self, plan: &Plan<S::Word>, line: S::Word) -> S::Word {
        let mut cells = line;
        for threat in self.threats.ones() {
            let threat = S::Word::bit(threat);
            if (self.shape.at_or_above(threat) & line).any() {
                cells |= threat;
            }
        }
        let beside_guarded = plan.guarded.up(1) | plan.guarded.down(1);
        // A paired cell is not answered on top, so the mover may stack a second disc on it.
        let over_stacks = self.stacks.up(2) | plan.paired.up(3);
        cells & !(self.playable | (plan.paired | plan.taken).up(1) | beside_guarded | over_stacks)
    }

    /// The most that the mover can score while `guarded` spoils all its lines.
    #[inline(always)]
    fn bound(&self, guarded: S::Word) -> i32 {
        let shape = self.shape;
        let closed = shape.at_or_above(guarded & self.threats);
        let guarded = guarded & !closed.up(1);
        let above = shape.at_or_above(guarded);
        let left = (above | above.down(1)).count() as i32;
        if (left + self.empty.count() as i32) % 2 == 1 {
            return win_score(left - 1);
        }
        // With exactly those cells left it is the mover's turn, not the defender's. To change that,
        // it must use up an odd number of them in one column: up to a guard of the other parity,
        // or all.
        let odd = guarded & !shape.top_parity();
        let lowest = above & !above.up(1);
        let is_odd = shape.at_or_above(lowest & odd);
        let kept = shape.at_or_above((odd & !is_odd) | (guarded & !odd & is_odd));
        let ends = shape.columns_of(kept) | (shape.columns_of(is_odd) & !shape.columns_of(closed));
        let used = (above | above.down(1)) & !(kept | kept.down(1));
        let mut fewest = left;
        for end in ends.ones() {
            let column = shape.whole_columns(S::Word::bit(end));
            fewest = fewest.min((used & column).count() as i32);
        }
        win_score(left - fewest - 1)
    }
}
