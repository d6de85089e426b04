//! The first look at a node: which moves are settled without a search, and how good the rest seem.

use arrayvec::ArrayVec;

use super::children::{Children, spread};
use super::key::keys;
use super::node::{Bounds, Candidate, Node, UNBOUNDED, win_score};
use super::order::{self, Input, PLANES, View};
use super::pairing::{self, Pairing};
use super::table::Table;
use crate::games::connect4::shape::{MAX_SIDE, Shape};
use crate::platform::bits::Word;
use crate::platform::cpu::PREFETCH_WAITS;
use crate::platform::lanes::Lanes;

pub(super) const MOST_MOVES: usize = MAX_SIDE as usize;

pub(crate) type Candidates<W> = ArrayVec<Candidate<W>, MOST_MOVES>;

pub(crate) struct Expander<'a, S: Shape, L: Lanes> {
    pub(crate) cpu: L::Cpu,
    pub(crate) shape: S,
    pub(crate) table: Table<'a>,
    view: View,
}

impl<'a, S: Shape, L: Lanes<Word = S::Word>> Expander<'a, S, L> {
    pub(crate) fn new(cpu: L::Cpu, shape: S, table: Table<'a>) -> Self {
        Self {
            cpu,
            shape,
            table,
            view: View::new(&shape),
        }
    }

    /// Lists the moves that need a search, each with the priority that `rank` gives it, if any,
    /// and starts to fetch their table entries. Returns the best of the other moves: a lower bound
    /// if it reaches `target`, which makes the list needless, and otherwise an upper bound.
    /// `shape` is its own, perhaps with more of it known to the compiler.
    #[inline(always)]
    pub(crate) fn expand(
        &self,
        shape: &impl Shape<Word = S::Word>,
        node: &Node<S::Word>,
        target: i32,
        candidates: &mut Candidates<S::Word>,
        mut rank: Option<impl FnMut(&View, &Input<S::Word>) -> i32>,
    ) -> i32 {
        let cpu = self.cpu;
        let empty = node.discs().empty_cells(shape);
        let quiet = Bounds::of_quiet(empty - 1).swapped_if(true);
        let most_lines = pairing::most_open_lines(empty, target);
        let mut view = self.view;
        if rank.is_some() {
            view.follow(shape, node.mover | node.other);
        }
        let (mut best, mut moves) = (-UNBOUNDED, node.moves);
        while moves.any() {
            let cells: L = spread(cpu, &mut moves);
            let lanes = cells.occupied_lanes();
            let children = Children::new(cpu, shape, node, cells);
            let pairing = Pairing::new(cpu, shape, &children, most_lines);
            let finished = !children.moves.occupied_lanes();

            // The first move that reaches the target answers, however many lanes there are.
            let attackers = if target > 0 {
                children.same_side
            } else {
                !children.same_side
            };
            let answerable = pairing.may_win | (pairing.may_hold & attackers);
            let special = match quiet.decides(target) {
                Some(_) => lanes,
                None => lanes & (finished | answerable | children.forced),
            };
            let mut open = lanes ^ special;
            for lane in u64::from(special).ones() {
                let empty = children.empty.lane(lane as usize).count() as i32;
                let mut bounds = Bounds::of_quiet(empty);
                if finished >> lane & 1 == 1 {
                    bounds = Bounds::exactly(-win_score(empty - 1));
                } else if answerable >> lane & 1 == 1 {
                    let (is_same, lane) = (children.same_side >> lane & 1 == 1, lane as usize);
                    let target = if is_same { target } else { 1 - target };
                    let upper = pairing.upper_bound(cpu, shape, &children, lane, target);
                    bounds.upper = bounds.upper.min(upper.unwrap_or(UNBOUNDED));
                }
                match bounds
                    .swapped_if(children.same_side >> lane & 1 == 0)
                    .decides(target)
                {
                    Some(score) if score >= target => return score,
                    Some(score) => best = best.max(score),
                    None => open |= 1 << lane,
                }
            }
            if open == 0 {
                continue;
            }

            let [key, mirrored] = keys(cpu, shape, &children);
            let first = candidates.len();
            for lane in u64::from(open).ones() {
                let lane = lane as usize;
                let board = key.lane(lane).min(mirrored.lane(lane));
                let key = self.table.key(board, children.empty.lane(lane).count());
                if !PREFETCH_WAITS {
                    self.table.prefetch(key);
                }
                candidates.push(Candidate {
                    node: Node {
                        last: cells.lane(lane).trailing_zeros() as u16,
                        ..children.node(lane)
                    },
                    key,
                    same_side: children.same_side >> lane & 1 == 1,
                    cell: cells.lane(lane).trailing_zeros() as u16,
                    priority: 0,
                });
            }
            let Some(rank) = &mut rank else {
                continue;
            };
            // Ranking now costs little, since the entries take about as long to arrive.
            let planes = order::planes(shape, &children, &pairing);
            for (candidate, lane) in candidates[first..].iter_mut().zip(u64::from(open).ones()) {
                let mut boards = [S::Word::ZERO; PLANES];
                for plane in 0..PLANES {
                    boards[plane] = planes[plane].lane(lane as usize);
                }
                let outlook = pairing.outlook(lane as usize);
                let input = Input::new(shape, boards, candidate, outlook, empty, target);
                candidate.priority = rank(&view, &input);
            }
        }
        if PREFETCH_WAITS {
            // Side by side, they all wait at once.
            for candidate in candidates {
                self.table.prefetch(candidate.key);
            }
        }
        best
    }
}
