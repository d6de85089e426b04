//! The network's opinion of a position, bare or after a short look ahead. It decides no value.

use super::driver::Driver;
use super::expansion::Candidates;
use super::node::{Bounds, Node};
use super::search::Search;
use crate::games::connect4::network::{Evaluator, Network, OUTPUTS};
use crate::games::connect4::shape::Shape;
use crate::platform::cpu::{Cpu, Portable};
use crate::platform::lanes::{Lanes, One};
use crate::platform::sort::sort_few;

/// Log-odds beyond any of the network's.
pub(crate) const PROVEN: i32 = 1 << 20;

pub(crate) struct Lookahead<'a, S: Shape, L: Lanes> {
    pub(crate) search: Search<'a, S, L>,
    network: &'a Network,
    evaluator: Evaluator<S>,
}

impl<'a, S: Shape> Driver<'a, S> {
    /// One without vector instructions, for a few questions.
    pub(super) fn lookahead(&self) -> Lookahead<'a, S, One<S::Word>> {
        self.lookahead_in(Portable)
    }

    pub(crate) fn lookahead_in<L: Lanes<Word = S::Word>>(
        &self,
        cpu: L::Cpu,
    ) -> Lookahead<'a, S, L> {
        Lookahead {
            search: self.plain_search(cpu, &|_| false),
            network: self.network,
            evaluator: self.evaluator(),
        }
    }
}

impl<S: Shape, L: Lanes<Word = S::Word>> Lookahead<'_, S, L> {
    /// See [`Evaluator::forecast`]. The network knows only positions in which there is a choice.
    pub(crate) fn forecast(&mut self, node: &Node<S::Word>, target: i32) -> [i32; OUTPUTS] {
        let (cpu, discs) = (self.search.expander.cpu, [node.mover, node.other]);
        cpu.run(
            #[inline(always)]
            || self.evaluator.forecast(cpu, self.network, discs, target),
        )
    }

    /// The highest target within `bounds` that the network expects `node` to reach.
    pub(crate) fn likely_score(&mut self, node: &Node<S::Word>, mut bounds: Bounds) -> i32 {
        while bounds.lower < bounds.upper {
            let target = (bounds.lower + bounds.upper + 1) >> 1;
            match self.forecast(node, target)[0] > 0 {
                true => bounds.lower = target,
                false => bounds.upper = target - 1,
            }
        }
        bounds.lower
    }

    /// The moves that need a search, best first. `None` if another reaches `target` without one.
    pub(crate) fn moves(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
    ) -> Option<Candidates<S::Word>> {
        let mut candidates = Candidates::new();
        if self.search.first_look(node, target, true, &mut candidates) >= target {
            return None;
        }
        sort_few(&mut candidates, |candidate| -candidate.priority);
        let cpu = self.search.expander.cpu;
        self.evaluator
            .visit(cpu, self.network, [node.mover, node.other]);
        Some(candidates)
    }

    /// The log-odds of reaching `target`, and the best move's cell, by alpha-beta through so many
    /// `choices`: moves that are not forced.
    pub(crate) fn look(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
        choices: u32,
        [alpha, beta]: [i32; 2],
    ) -> (i32, Option<u32>) {
        if choices == 0 {
            return (self.forecast(node, target)[0], None);
        }
        let Some(candidates) = self.moves(node, target) else {
            return (PROVEN, None);
        };
        let (mut best, mut best_cell) = (-PROVEN, None);
        for candidate in &candidates {
            let (sign, window) = match candidate.same_side {
                true => (1, [alpha.max(best), beta]),
                false => (-1, [-beta, -alpha.max(best)]),
            };
            let target = candidate.target(target);
            let odds = sign * self.look(&candidate.node, target, choices - 1, window).0;
            if odds > best {
                (best, best_cell) = (odds, Some(candidate.cell.into()));
            }
            if best >= beta {
                break;
            }
        }
        (best, best_cell)
    }
}
