//! The null-window search: does the side to move score at least a target?

use super::expansion::{Candidate, Candidates, Expander};
use super::move_history::MoveHistory;
use super::network::{Input, Network};
use super::node::{Bounds, Node, win_score};
use super::team::Member;
use super::{GiveUp, Openings, guard, look_up};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;

/// An attack that is expected to fail, and has no more moves than this to win in, is not ranked:
/// nearly always, all its moves have to be tried anyway.
const UNRANKED_MOVES: i32 = 7;

/// One thread's search.
pub(super) struct Search<'a, S: Shape, L: Lanes> {
    pub(super) expander: Expander<'a, S, L>,
    pub(super) network: &'a Network,
    pub(super) book: Option<&'a dyn Openings>,
    pub(super) member: Option<Member<'a, S::Word>>,
    pub(super) nodes: u64,
    /// The node count at which `give_up` is next asked.
    pub(super) next_poll: u64,
    /// Up to this node count it is asked at every node, since each may wait for fresh pages.
    pub(super) slow_nodes: u64,
    move_history: MoveHistory,
    give_up: GiveUp<'a>,
    given_up: bool,
}

impl<'a, S: Shape, L: Lanes<Word = S::Word>> Search<'a, S, L> {
    /// About a tenth of a millisecond's worth.
    const POLL_NODES: u64 = 256 / (S::Word::LIMBS * S::Word::LIMBS) as u64;

    pub(super) fn new(
        expander: Expander<'a, S, L>,
        network: &'a Network,
        give_up: GiveUp<'a>,
    ) -> Self {
        Self {
            expander,
            network,
            book: None,
            member: None,
            nodes: 0,
            next_poll: 0,
            slow_nodes: 0,
            move_history: MoveHistory::new(),
            give_up,
            given_up: false,
        }
    }

    /// A lower bound if it reaches `target`, otherwise an upper bound. `None` on giving up.
    pub(super) fn test(&mut self, node: &Node<S::Word>, target: i32) -> Option<i32> {
        loop {
            let score = self.descend(node, target, false);
            if score.is_some() || self.given_up {
                return score;
            }
        }
    }

    /// `None` also when another thread has settled a node on the way here. `doubtful` says that
    /// the node is expected to miss its target.
    #[inline(always)]
    fn descend(&mut self, node: &Node<S::Word>, target: i32, doubtful: bool) -> Option<i32> {
        self.expander.cpu.run(
            #[inline(always)]
            || self.visit(node, target, doubtful),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<S::Word>, target: i32, doubtful: bool) -> Option<i32> {
        self.nodes += 1;
        if self.nodes >= self.next_poll && self.must_unwind() {
            return None;
        }

        // Step 1. Try to prove it without looking at any move.
        if target > 0
            && let Some(bound) = guard::upper_bound(&self.expander.shape, node, target)
        {
            return Some(bound);
        }

        // Step 2. Settle the moves that are forced out, or decided by a pairing.
        let (mut candidates, network) = (Candidates::new(), self.network);
        let empty = node.discs().empty_cells(&self.expander.shape);
        let hopeless = doubtful && target > 0 && win_score(empty) - target < UNRANKED_MOVES;
        let rank = (!hopeless).then_some(
            #[inline(always)]
            |input: &Input<S>| network.priority(input),
        );
        let mut best = self.expander.expand(node, target, &mut candidates, rank);
        if best >= target {
            return Some(best);
        }

        // Step 3. Look every other move up before searching any.
        let empty = empty as usize;
        let mut untried = 0_u64;
        for (index, candidate) in candidates.iter_mut().enumerate() {
            let known = self.known(candidate);
            if known.lower >= target {
                return Some(known.lower);
            }
            best = best.max(if known.upper < target {
                known.upper
            } else {
                best
            });
            untried |= u64::from(known.upper >= target) << index;
            candidate.priority += self.move_history.bonus(empty, candidate.cell);
        }

        // Step 4. Search them, the most promising first. Once the node looks set to fail, moves
        // that another thread is on are put off, so that the threads share the rest.
        let (mut failed, mut put_off, mut may_put_off) = (S::Word::ZERO, 0, true);
        while untried | put_off != 0 {
            if untried == 0 {
                (untried, put_off, may_put_off) = (put_off, 0, false);
            }
            let mut first = i64::MIN;
            for index in untried.ones() {
                first = first
                    .max(i64::from(candidates[index as usize].priority) << 5 | i64::from(index));
            }
            let index = (first & 31) as usize;
            untried ^= 1 << index;
            let candidate = &candidates[index];
            let tried = failed.count();
            let failing = tried >= if doubtful { 1 } else { 2 };
            if let Some(member) = &self.member
                && failing
                && may_put_off
                && member.is_taken(candidate.key)
            {
                put_off |= 1 << index;
                continue;
            }
            // An earlier move may have been a transposition of this one.
            let known = if tried > 0 {
                self.known(candidate).decides(target)
            } else {
                None
            };
            let score = match known {
                Some(score) => score,
                None => self.try_move(candidate, target, doubtful || tried >= 2)?,
            };
            if score >= target {
                self.move_history.learn(empty, candidate.cell, failed);
                return Some(score);
            }
            best = best.max(score);
            failed |= S::Word::bit(candidate.cell.into());
        }
        Some(best)
    }

    /// What the book or the table says of a move, for the side that makes it.
    #[inline(always)]
    fn known(&self, candidate: &Candidate<S::Word>) -> Bounds {
        let bounds = match look_up(self.book, candidate.node.discs()) {
            Some(score) => Bounds::exactly(score),
            None => self.expander.table.probe(candidate.key),
        };
        bounds.swapped_if(!candidate.same_side)
    }

    /// Searches a move and stores the result. `doubtful` says that it is expected to fail.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        candidate: &Candidate<S::Word>,
        target: i32,
        doubtful: bool,
    ) -> Option<i32> {
        let Candidate { key, same_side, .. } = *candidate;
        let their_target = if same_side { target } else { 1 - target };
        let empty = candidate.node.discs().empty_cells(&self.expander.shape);
        let before = self.nodes;
        let entered = self
            .member
            .as_mut()
            .is_some_and(|member| member.enter(key, their_target, empty));
        let score = self.descend(&candidate.node, their_target, doubtful == same_side);
        if entered && let Some(member) = &mut self.member {
            member.leave();
        }
        let Some(score) = score else {
            return if self.given_up {
                None
            } else {
                self.known(candidate).decides(target)
            };
        };
        self.expander.table.store(
            key,
            Bounds::of_test(score, their_target),
            self.nodes - before,
        );
        Some(if same_side { score } else { -score })
    }

    #[cold]
    fn must_unwind(&mut self) -> bool {
        let is_slow = self.nodes < self.slow_nodes;
        self.next_poll = self.nodes + if is_slow { 1 } else { Self::POLL_NODES };
        self.given_up = (self.give_up)(self.nodes);
        let overtaken = |member: &Member<_>| member.is_overtaken(&self.expander.table);
        self.given_up || self.member.as_ref().is_some_and(overtaken)
    }
}
