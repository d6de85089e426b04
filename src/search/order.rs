//! Move ordering: the game's own ranks, corrected by which moves have caused cutoffs.

use super::{Candidate, Candidates};
use crate::rules::{Move, Side};

pub(super) struct MoveHistory {
    worth: Box<[[i16; Candidate::SLOTS]; 2]>,
}

impl MoveHistory {
    pub(super) fn new() -> Self {
        Self {
            worth: Box::new([[0; Candidate::SLOTS]; 2]),
        }
    }

    /// Adds the history to the ranks, and puts `favourite` above them all.
    #[inline(always)]
    pub(super) fn rank(&self, side: Side, favourite: Move, list: &mut Candidates) {
        let worth = &self.worth[side as usize];
        for candidate in list {
            // Keeps a forcing move's rank above the mark whatever its history.
            let learned = i32::from(worth[slot(candidate)]) + Candidate::HISTORY_RANGE;
            candidate.rank = if candidate.mv == favourite {
                i32::MAX
            } else {
                candidate.rank + learned
            };
        }
    }

    /// Rewards the last of `tried`, which caused a cutoff, at the cost of the others.
    #[inline(always)]
    pub(super) fn learn(&mut self, side: Side, depth: i32, tried: &[Candidate]) {
        let [failed @ .., cutter] = tried else { return };
        let bonus = (depth * depth * 16).min(Candidate::HISTORY_RANGE / 4);
        let worth = &mut self.worth[side as usize];
        nudge(&mut worth[slot(cutter)], bonus);
        for candidate in failed {
            nudge(&mut worth[slot(candidate)], -bonus);
        }
    }
}

#[inline(always)]
fn slot(candidate: &Candidate) -> usize {
    usize::from(candidate.slot) % Candidate::SLOTS
}

/// Steps shrink as the worth nears its bound, so that recent cutoffs count most.
#[inline(always)]
fn nudge(worth: &mut i16, bonus: i32) {
    let old = i32::from(*worth);
    *worth = (old + bonus - old * bonus.abs() / Candidate::HISTORY_RANGE) as i16;
}

/// Swaps the best of `list[index..]` into `index`. Most nodes need only their first move or
/// two, so a full sort would be wasted.
#[inline(always)]
pub(super) fn pick(list: &mut [Candidate], index: usize) -> Candidate {
    let (mut best, mut best_rank) = (index, i32::MIN);
    for (offset, candidate) in list[index..].iter().enumerate() {
        if candidate.rank > best_rank {
            (best, best_rank) = (index + offset, candidate.rank);
        }
    }
    list.swap(index, best);
    list[index]
}
