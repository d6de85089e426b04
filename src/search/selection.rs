//! Where a selective search cuts corners. None of this applies to a move or a node that might
//! be needed to prove a forced result, so it can hide one for a while but never invent one.

use super::score::is_decisive;
use super::{Candidate, Candidates};
use crate::rules::Move;

/// Up to this depth, a node is not searched if its estimate is far above what is asked of it.
const STANDING_DEPTH: i32 = 6;
const STANDING_MARGIN_A_PLY: i32 = 25;
/// Up to this depth, a move is skipped if its log-odds are far below the best move's.
const FUTILE_DEPTH: i32 = 2;
const FUTILE_GAP_A_PLY: i32 = 3 * Candidate::RANKS_A_LOGIT / 2;
/// A move that is further behind than this gets a ply less, and one that is nearer a ply more.
const WIDE_GAP: i32 = 5 * Candidate::RANKS_A_LOGIT / 2;
const NARROW_GAP: i32 = 7 * Candidate::RANKS_A_LOGIT / 10;

#[inline(always)]
pub(super) fn may_stand(depth: i32, beta: i32) -> bool {
    depth <= STANDING_DEPTH && !is_decisive(beta)
}

/// The value of a node that need not be searched.
#[inline(always)]
pub(super) fn standing(depth: i32, beta: i32, estimate: i32) -> Option<i32> {
    (estimate - STANDING_MARGIN_A_PLY * depth >= beta).then_some((estimate + beta) / 2)
}

/// How many plies less the move at `index` in the order gets at first.
#[inline(always)]
pub(super) fn reduction(depth: i32, index: usize, is_pv: bool) -> i32 {
    if depth < 3 || index < 2 {
        return 0;
    }
    let plies = (1 + depth.ilog2() * (index + 1).ilog2() / 3) as i32 - i32::from(is_pv);
    plies.min(depth - 2)
}

/// How far each move's rank is behind the best, before any history is added.
pub(super) struct Policy([i32; Self::MOVES]);

impl Policy {
    /// A game with a policy numbers its moves below this.
    const MOVES: usize = 32;

    #[inline(always)]
    pub(super) fn new(list: &Candidates) -> Self {
        let (mut gaps, best) = (
            [0; Self::MOVES],
            list.iter().map(|it| it.rank).max().unwrap_or(0),
        );
        for candidate in list {
            gaps[usize::from(candidate.mv.0) % Self::MOVES] = best - candidate.rank;
        }
        Self(gaps)
    }

    #[inline(always)]
    fn gap(&self, mv: Move) -> i32 {
        self.0[usize::from(mv.0) % Self::MOVES]
    }

    #[inline(always)]
    pub(super) fn is_futile(&self, mv: Move, depth: i32) -> bool {
        depth <= FUTILE_DEPTH && self.gap(mv) > FUTILE_GAP_A_PLY * depth
    }

    #[inline(always)]
    pub(super) fn reduction(&self, mv: Move, depth: i32, index: usize, is_pv: bool) -> i32 {
        let change = i32::from(self.gap(mv) > WIDE_GAP) - i32::from(self.gap(mv) < NARROW_GAP);
        (reduction(depth, index, is_pv) + change)
            .min(depth - 2)
            .max(0)
    }
}
