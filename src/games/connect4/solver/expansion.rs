//! The first look at a node: which moves are settled without a search, and how good the rest seem.

use arrayvec::ArrayVec;

use super::children::Children;
use super::key::keys;
use super::network::{self, Input, PLANES};
use super::node::{Bounds, Node, UNBOUNDED, win_score};
use super::pairing::Pairing;
use super::table::Table;
use crate::games::connect4::shape::{MAX_SIDE, Shape};
use crate::platform::bits::Word;
use crate::platform::lanes::Lanes;

const MOST_MOVES: usize = MAX_SIDE as usize;

/// A move that only a search can settle.
#[derive(Clone, Copy)]
pub(super) struct Candidate<W> {
    /// The position after the move and any forced replies.
    pub(super) node: Node<W>,
    pub(super) key: W,
    /// Whether the parent's side is to move there.
    pub(super) same_side: bool,
    pub(super) column: u8,
    /// The index of the cell that the move takes.
    pub(super) cell: u16,
    pub(super) priority: i32,
}

pub(super) type Candidates<W> = ArrayVec<Candidate<W>, MOST_MOVES>;

pub(super) struct Expander<'a, S: Shape, L: Lanes> {
    pub(super) cpu: L::Cpu,
    pub(super) shape: S,
    pub(super) table: Table<'a>,
    /// The cells of each column, a lane to a column.
    columns: ArrayVec<L, MOST_MOVES>,
}

impl<'a, S: Shape, L: Lanes<Word = S::Word>> Expander<'a, S, L> {
    pub(super) fn new(cpu: L::Cpu, shape: S, table: Table<'a>) -> Self {
        let cells = |column| {
            if column < shape.columns() {
                shape.column(column)
            } else {
                S::Word::ZERO
            }
        };
        let group = |first| L::from_fn(cpu, |lane| cells(first + lane as u32));
        let columns = (0..shape.columns()).step_by(L::COUNT).map(group).collect();
        Self {
            cpu,
            shape,
            table,
            columns,
        }
    }

    /// Lists the moves that need a search, each with the priority that `rank` gives it, if any,
    /// and starts to fetch their table entries. Returns the best of the other moves: a lower bound
    /// if it reaches `target`, which makes the list needless, and otherwise an upper bound.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        node: &Node<S::Word>,
        target: i32,
        candidates: &mut Candidates<S::Word>,
        mut rank: Option<impl FnMut(&Input<S>) -> i32>,
    ) -> i32 {
        let (cpu, shape) = (self.cpu, &self.shape);
        let empty = node.discs().empty_cells(shape);
        let mut best = -UNBOUNDED;
        for group in 0..(shape.columns() as usize).div_ceil(L::COUNT) {
            let cells = self.columns[group] & L::splat(cpu, node.moves);
            let lanes = cells.occupied_lanes();
            if lanes == 0 {
                continue;
            }
            let children = Children::new(cpu, shape, node, cells);
            let pairing = Pairing::new(cpu, shape, &children);
            let finished = !children.moves.occupied_lanes();

            let mut open = 0;
            let mut settle = |lanes: u32, bounds: Bounds| match bounds.decides(target) {
                Some(score) => best = best.max(score),
                None => open |= lanes,
            };
            let special = lanes & (finished | pairing.proven | children.forced);
            if special != lanes {
                settle(
                    lanes ^ special,
                    Bounds::of_quiet(empty - 1).swapped_if(true),
                );
            }
            for lane in u64::from(special).ones() {
                let empty = children.empty.lane(lane as usize).count() as i32;
                let mut bounds = Bounds::of_quiet(empty);
                if finished >> lane & 1 == 1 {
                    bounds = Bounds::exactly(-win_score(empty - 1));
                } else if pairing.proven >> lane & 1 == 1 {
                    bounds.upper = pairing.upper_bound(shape, &children, lane as usize);
                }
                settle(
                    1 << lane,
                    bounds.swapped_if(children.same_side >> lane & 1 == 0),
                );
            }
            if best >= target {
                break;
            }
            if open == 0 {
                continue;
            }

            let [key, mirrored] = keys(cpu, shape, &children);
            let first = candidates.len();
            for lane in u64::from(open).ones() {
                let lane = lane as usize;
                let key = key.lane(lane).min(mirrored.lane(lane));
                self.table.prefetch(key);
                candidates.push(Candidate {
                    node: children.node(lane),
                    key,
                    same_side: children.same_side >> lane & 1 == 1,
                    column: (group * L::COUNT + lane) as u8,
                    cell: cells.lane(lane).trailing_zeros() as u16,
                    priority: 0,
                });
            }
            let Some(rank) = &mut rank else {
                continue;
            };
            // Ranking now costs little, since the entries take about as long to arrive.
            let planes = network::planes(shape, &children, &pairing);
            for candidate in &mut candidates[first..] {
                let mut boards = [S::Word::ZERO; PLANES];
                for plane in 0..PLANES {
                    boards[plane] = planes[plane].lane(usize::from(candidate.column) % L::COUNT);
                }
                candidate.priority = rank(&Input::new(shape, boards, candidate, empty, target));
            }
        }
        best
    }
}
