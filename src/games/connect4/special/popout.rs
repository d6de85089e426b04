//! PopOut's exact solver.
//!
//! It asks whether one side, the attacker, can win within so many plies, and then asks for more.
//! No such answer depends on the way to a position, so repetition can't spoil the table. A draw is
//! proved by a set of positions that the defender need never leave.

use std::collections::HashSet;

use arrayvec::ArrayVec;

use super::ledger::{Bounds, Ledger, key};
use crate::games::connect4::description::SPECIAL_COLUMNS;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};
use crate::play::solving::PATIENCE;
use crate::rules::{Move, Solution, Verdict};
use crate::search::{Job, MAX_DEPTH};

/// The distance of a win that can't be forced.
const NEVER: u8 = u8::MAX;
/// Lower bounds grow round a circle of moves, and stop here.
const FARTHEST: u8 = 252;
/// A search of fewer plies costs less than a look at the table.
const FIRST_STORED: u8 = 4;
/// With fewer plies to go, it isn't worth asking whether a board is its own mirror image.
const FIRST_MIRRORED: u8 = 11;
/// The attempts to prove a draw get one node in so many.
const DRAW_SHARE: u64 = 16;

/// A board without a line. The mover comes first in each pair.
#[derive(Clone, Copy)]
struct Node<W> {
    discs: [W; 2],
    /// The cells, taken or not, at which a side lacks one disc of a line that is not vertical.
    gaps: [W; 2],
}

/// A move's rank, its code and where it leads. A drop's code is its cell, and a pop's is the
/// spare bit above its column.
type Child<W> = (i32, Move, Node<W>);
type Children<W> = ArrayVec<Child<W>, { 2 * SPECIAL_COLUMNS as usize }>;

struct Solver<'a, S: Shape> {
    shape: S,
    ledger: Ledger<'a>,
    /// How often each move has settled a question, for the defender and for the attacker.
    merit: [[i32; 128]; 2],
}

/// As in [`Node::gaps`].
#[inline(always)]
pub(super) fn gaps<S: Shape>(shape: &S, discs: S::Word) -> S::Word {
    shape.with_slanted_completions(S::Word::ZERO, discs) & shape.board() & !discs
}

/// Whether a side can pop a column in which one of its discs then falls into one of its gaps.
#[inline(always)]
pub(super) fn wins_by_pop<S: Shape>(shape: &S, discs: S::Word, gaps: S::Word) -> bool {
    let bottoms = discs & shape.bottom();
    (gaps & discs.down(1) & bottoms.up(shape.rows()).wrapping_sub(bottoms)).any()
}

/// `discs` are the mover's and the other side's, in an unfinished game.
pub(super) fn solve<S: Shape>(shape: S, discs: [S::Word; 2], job: Job) -> Solution {
    job.monitor.give_up_after(PATIENCE);
    let mut solver = Solver {
        shape,
        ledger: Ledger::new(job),
        merit: [[0; 128]; 2],
    };
    let gaps = discs.map(|discs| gaps(&shape, discs));
    let root = Node { discs, gaps };
    // The soonest that the mover can lose, and win. A drop is never the mover's undoing, so every
    // game is won on the winner's own move.
    let mut soonest = [2, 1];
    loop {
        let plies = soonest[0].min(soonest[1]);
        if u32::from(plies) > MAX_DEPTH {
            break;
        }
        let distance = solver.distance(&root, plies);
        if solver.ledger.is_over {
            break;
        } else if distance <= plies {
            let verdict = [Verdict::Loss, Verdict::Win][usize::from(plies % 2)];
            return Solution::exactly(verdict(plies.into()));
        }
        let is_endless = distance == NEVER || solver.never_wins(&root, plies);
        soonest[usize::from(plies % 2)] = if is_endless { NEVER } else { distance };
    }
    let bound = |plies, verdict: fn(u32) -> Verdict| match plies {
        NEVER => Verdict::Draw,
        _ => verdict(plies.into()),
    };
    Solution::between(
        bound(soonest[0], Verdict::Loss),
        bound(soonest[1], Verdict::Win),
    )
}

impl<S: Shape> Solver<'_, S> {
    /// The empty cells that would give `side` a line.
    #[inline(always)]
    fn threats(&self, node: &Node<S::Word>, side: usize) -> S::Word {
        let tops = self.shape.stack_tops(node.discs[side]) & self.shape.board();
        (node.gaps[side] | tops) & !(node.discs[0] | node.discs[1])
    }

    #[inline(always)]
    fn wins_by_pop(&self, node: &Node<S::Word>, side: usize) -> bool {
        wins_by_pop(&self.shape, node.discs[side], node.gaps[side])
    }

    #[inline(always)]
    fn playable(&self, node: &Node<S::Word>) -> S::Word {
        self.shape.playable(node.discs[0] | node.discs[1])
    }

    #[inline(always)]
    fn wins_at_once(&self, node: &Node<S::Word>) -> bool {
        (self.threats(node, 0) & self.playable(node)).any() | self.wins_by_pop(node, 0)
    }

    /// The drops after which the other side can't win at once. No drop stops a pop.
    #[inline(always)]
    fn safe_drops(&self, node: &Node<S::Word>) -> S::Word {
        let (playable, threats) = (self.playable(node), self.threats(node, 1));
        let blocks = playable & threats;
        if self.wins_by_pop(node, 1) | blocks.without_lowest().any() {
            return S::Word::ZERO;
        }
        (if blocks.any() { blocks } else { playable }) & !threats.down(1)
    }

    /// Calls `visit` until it says yes, with each move after which the other side neither has a
    /// line nor can make one at once. The mover must have no win at once.
    #[inline(always)]
    fn any_safe_move(
        &self,
        node: &Node<S::Word>,
        mut visit: impl FnMut(u32, Node<S::Word>) -> bool,
    ) -> bool {
        let (shape, [mover, other]) = (&self.shape, node.discs);
        for cell in self.safe_drops(node).ones() {
            let discs = [other, mover | S::Word::bit(cell)];
            let gaps = [node.gaps[1], gaps(shape, discs[1])];
            if visit(cell, Node { discs, gaps }) {
                return true;
            }
        }
        for cell in (mover & shape.bottom()).ones() {
            let column = shape.column(0) << cell;
            if (node.gaps[1] & other.down(1) & column).is_empty() {
                let discs = [shape.popped(other, column), shape.popped(mover, column)];
                let gaps = [gaps(shape, discs[0]), gaps(shape, discs[1])];
                let child = Node { discs, gaps };
                if !self.wins_at_once(&child) && visit(cell + shape.rows(), child) {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn is_lost_in_two(&self, node: &Node<S::Word>) -> bool {
        self.safe_drops(node).is_empty() && !self.has_way_out(node)
    }

    /// Whether the mover can claim a draw, or has a safe move.
    #[inline(never)]
    fn has_way_out(&self, node: &Node<S::Word>) -> bool {
        self.playable(node).is_empty() || self.any_safe_move(node, |_, _| true)
    }

    /// The plies to the attacker's win: no fewer if that is more than `plies`, and otherwise no
    /// more. The mover is the attacker if `plies` is odd.
    fn distance(&mut self, node: &Node<S::Word>, plies: u8) -> u8 {
        match plies {
            _ if self.wins_at_once(node) => [NEVER, 1][usize::from(plies % 2)],
            1 => 3,
            2 if self.is_lost_in_two(node) => 2,
            2 => 4,
            _ => self.search(node, plies),
        }
    }

    /// As [`Self::distance`], for three plies or more and a mover that has no win at once.
    fn search(&mut self, node: &Node<S::Word>, plies: u8) -> u8 {
        self.ledger.count_node();
        let (role, attacks) = (plies % 2, plies % 2 == 1);
        if plies == 3 {
            let wins = self.any_safe_move(node, |_, child| self.is_lost_in_two(&child));
            return if wins { 3 } else { 5 };
        } else if !attacks && self.playable(node).is_empty() {
            return NEVER;
        }
        let key = key(&self.shape, node.discs, role);
        let mut bounds = self.ledger.recall(key);
        if bounds.lower > plies {
            return bounds.lower;
        } else if bounds.upper <= plies {
            return bounds.upper;
        }

        let mut children = Children::new();
        self.list(node, plies, bounds.best, &mut children);
        let mut distance = if attacks { NEVER } else { 2 };
        for index in 0..children.len() {
            let next = (index..children.len()).max_by_key(|&at| children[at].0);
            children.swap(index, next.unwrap_or(index));
            let (_, mv, child) = &children[index];
            let found = match self.search(child, plies - 1) {
                NEVER => NEVER,
                found => (found + 1).min(FARTHEST + role),
            };
            if self.ledger.is_over {
                return 0;
            } else if (found <= plies) == attacks {
                (distance, bounds.best) = (found, *mv);
                self.learn(role, &children[..=index]);
                break;
            }
            distance = match attacks {
                true => distance.min(found),
                false => distance.max(found),
            };
        }
        match distance <= plies {
            true => bounds.upper = distance,
            false => bounds.lower = distance,
        }
        self.ledger.record(key, plies, bounds);
        distance
    }

    /// The safe moves. Those that make threats rank highest: they cost the attacker its plies too.
    #[inline(always)]
    fn list(&self, node: &Node<S::Word>, plies: u8, best: Move, list: &mut Children<S::Word>) {
        let (shape, role) = (&self.shape, plies % 2);
        let is_own_image = |discs| shape.mirror(discs) == discs;
        let columns = match plies >= FIRST_MIRRORED && node.discs.into_iter().all(is_own_image) {
            true => shape.columns().div_ceil(2),
            false => shape.columns(),
        };
        self.any_safe_move(node, |code, child| {
            if code < columns * shape.stride() {
                if plies > FIRST_STORED {
                    self.ledger
                        .table
                        .prefetch(key(shape, child.discs, 1 - role));
                }
                let mv = Move(code as u16);
                let off_centre = shape.off_centre(code);
                let is_forcing = self.safe_drops(&child).without_lowest().is_empty();
                let is_pop = code % shape.stride() == shape.rows();
                let rank = 10_000 * i32::from(mv == best) + 600 * i32::from(is_forcing)
                    - 150 * i32::from(is_pop)
                    + 150 * child.gaps[1].count() as i32
                    - 80 * child.gaps[0].count() as i32
                    - 30 * off_centre as i32
                    + self.merit[usize::from(role)][code as usize];
                list.push((rank, mv, child));
            }
            false
        });
    }

    /// The last of the moves `tried` has settled the question.
    fn learn(&mut self, role: u8, tried: &[Child<S::Word>]) {
        for (index, (_, mv, _)) in tried.iter().enumerate().filter(|_| tried.len() > 1) {
            let merit = &mut self.merit[usize::from(role)][usize::from(mv.0)];
            let aim = if index + 1 == tried.len() { 200 } else { -200 };
            *merit += (aim - *merit) / 32;
        }
    }

    /// Tries to prove that the attacker can't win at all, where it has no win within `plies`. The
    /// defender answers every move with one that looks safe, until no new position arises.
    fn never_wins(&mut self, root: &Node<S::Word>, plies: u8) -> bool {
        let last_node = self.ledger.nodes + self.ledger.nodes / DRAW_SHARE + 64;
        // The set is not in the table, so it must stay small beside that.
        let most = self.ledger.table.bytes() / 128;
        let (mut held, mut waiting) = (HashSet::new(), vec![(*root, plies % 2)]);
        held.insert(key(&self.shape, root.discs, plies % 2));
        while let Some((node, role)) = waiting.pop() {
            self.ledger.count_node();
            let is_settled = self.ledger.recall(key(&self.shape, node.discs, role)).lower == NEVER;
            if self.ledger.is_over || self.ledger.nodes > last_node || held.len() > most {
                return false;
            } else if is_settled || (role == 0 && self.playable(&node).is_empty()) {
                continue;
            }
            let mut children = Children::new();
            self.any_safe_move(&node, |_, child| {
                children.push((0, Move::NONE, child));
                false
            });
            let key_of = |shape, child: &Child<_>| key(&shape, child.2.discs, 1 - role);
            if role == 0 {
                if children
                    .iter()
                    .any(|it| held.contains(&key_of(self.shape, it)))
                {
                    continue;
                }
                let look = (plies / 2) | 3;
                let safe = children.iter().find(|child| {
                    self.ledger.recall(key_of(self.shape, child)).upper == NEVER
                        && self.search(&child.2, look) > look
                });
                let Some(&safe) = safe else { return false };
                children = Children::from_iter([safe]);
            }
            children.retain(|child| held.insert(key_of(self.shape, child)));
            waiting.extend(children.iter().map(|child| (child.2, 1 - role)));
        }
        let (lower, upper, best) = (NEVER, NEVER, Move::NONE);
        for key in held {
            self.ledger
                .record(key, plies, Bounds { lower, upper, best });
        }
        true
    }
}
