//! What the search needs to know about Connect Four moves: which win, lose, block and threaten.

use super::network::{ANSWER_BITS, Evaluator};
use super::position::{Connect4, STEAL};
use super::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::rules::{Rules, Verdict};
use crate::search::{Candidate, Candidates, Searchable};

/// Points for each unit of the log-odds of the mover's share of the points.
pub(crate) const POINTS_PER_LOGIT: i32 = 100;
const MOST_POINTS: i32 = 2000;

impl<S: Shape> Searchable for Connect4<S> {
    const DISPATCH: bool = true;
    const HAS_POLICY: bool = true;

    type Evaluator = Evaluator<S>;

    fn evaluator(&self) -> Evaluator<S> {
        Evaluator::new(self.shape, &self.network)
    }

    #[inline(always)]
    fn estimate(
        &self,
        cpu: impl Cpu,
        evaluator: &mut Evaluator<S>,
        position: &Self::Position,
    ) -> i32 {
        let log_odds = evaluator.value(cpu, &self.network, position.discs());
        (log_odds * POINTS_PER_LOGIT / (1 << ANSWER_BITS)).clamp(-MOST_POINTS, MOST_POINTS)
    }

    #[inline(always)]
    fn known(&self, position: &Self::Position) -> Option<Verdict> {
        if let Some(ending) = self.ending(position) {
            Some(ending.verdict())
        } else if (self.playable(position) & position.mover_threats).any() {
            Some(Verdict::Win(1))
        } else {
            (self.safe_cells(position).is_empty() && position.steal_plies == 0)
                .then_some(Verdict::Loss(2))
        }
    }

    #[inline(always)]
    fn candidates(&self, position: &Self::Position, list: &mut Candidates) {
        for cell in self.safe_cells(position).ones() {
            list.push(Candidate {
                mv: self.move_to(cell),
                slot: cell as u16,
                rank: 0,
            });
        }
        if position.steal_plies == 1 {
            let (mv, slot, rank) = (STEAL, 0, 0);
            list.push(Candidate { mv, slot, rank });
        }
    }

    #[inline(always)]
    fn rank(
        &self,
        cpu: impl Cpu,
        evaluator: &mut Evaluator<S>,
        position: &Self::Position,
        list: &mut Candidates,
    ) {
        let ranking = evaluator.ranking(cpu, &self.network, position.discs());
        for candidate in list {
            let rank =
                ranking.of(cpu, candidate.slot.into()) * (Candidate::RANKS_A_LOGIT >> ANSWER_BITS);
            candidate.rank = rank.clamp(-Candidate::FORCING / 2, Candidate::FORCING / 2);
        }
    }

    #[inline(always)]
    fn quiescence_moves(&self, position: &Self::Position, list: &mut Candidates) -> bool {
        let safe = self.safe_cells(position);
        let forced = safe.without_lowest().is_empty() && position.steal_plies == 0;
        if forced {
            list.push(Candidate {
                mv: self.move_to(safe.trailing_zeros()),
                slot: 0,
                rank: 0,
            });
        }
        forced
    }

    #[inline(always)]
    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        Some(self.shape.cells() - position.occupied().count() + u32::from(position.steal_plies > 0))
    }
}
