//! The plain null-window search, for small proofs: does the side to move score at least a target?

use super::expansion::{Candidates, Expander};
use super::first_look::{self, FirstLook};
use super::move_history::MoveHistory;
use super::node::{Bounds, Candidate, Node, win_score};
use super::order::Order;
use super::team::Member;
use super::{GiveUp, Guide};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;

/// A side that must win within this many moves, and is not expected to, tries its moves unranked.
const UNRANKED_MOVES: i32 = 6;

/// One thread's search.
pub(crate) struct Search<'a, S: Shape, L: Lanes> {
    pub(crate) expander: Expander<'a, S, L>,
    order: &'a Order,
    first_look: FirstLook<S, L>,
    pub(super) book: Option<Guide<'a, S>>,
    pub(super) member: Option<Member<'a, S::Word>>,
    pub(crate) nodes: u64,
    /// The node count at which `give_up` is next asked.
    pub(crate) next_poll: u64,
    /// Up to this node count it is asked at every node, since each may wait for fresh pages.
    pub(super) slow_nodes: u64,
    /// The node count past which the search unwinds without having given up.
    deadline: u64,
    pub(super) move_history: MoveHistory,
    give_up: GiveUp<'a>,
    pub(super) given_up: bool,
}

impl<'a, S: Shape, L: Lanes<Word = S::Word>> Search<'a, S, L> {
    /// About a tenth of a millisecond's worth.
    const POLL_NODES: u64 = 256 / (S::Word::LIMBS * S::Word::LIMBS) as u64;

    pub(crate) fn new(expander: Expander<'a, S, L>, order: &'a Order, give_up: GiveUp<'a>) -> Self {
        Self {
            first_look: first_look::compiled_for(&expander.shape),
            expander,
            order,
            book: None,
            member: None,
            nodes: 0,
            next_poll: 0,
            slow_nodes: 0,
            deadline: u64::MAX,
            move_history: MoveHistory::new(),
            give_up,
            given_up: false,
        }
    }

    /// A lower bound if it reaches `target`, otherwise an upper bound. `None` on giving up, or
    /// after `nodes` more.
    pub(crate) fn test(&mut self, node: &Node<S::Word>, target: i32, nodes: u64) -> Option<i32> {
        self.within(nodes, |search| search.descend(node, target, false))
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
        if self.count_node() {
            return None;
        }

        // Step 1. Settle what needs no search. Where every move will probably have to be tried,
        // their order hardly matters.
        let mut candidates = Candidates::new();
        let empty = node.discs().empty_cells(&self.expander.shape);
        let is_hopeless = doubtful && target > 0 && win_score(empty) - target < UNRANKED_MOVES;
        let mut best = self.first_look(node, target, !is_hopeless, &mut candidates);
        if best >= target {
            return Some(best);
        }

        // Step 2. Look every other move up before searching any.
        let (empty, mut untried) = (empty as usize, 0_u64);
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
            candidate.priority += self.move_history.bonus(empty, node.last, candidate.cell);
        }

        // Step 3. Search them, the most promising first. Once the node looks set to fail, moves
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
                self.move_history
                    .learn(empty, node.last, candidate.cell, failed);
                return Some(score);
            }
            best = best.max(score);
            failed |= S::Word::bit(candidate.cell.into());
        }
        Some(best)
    }

    /// See [`FirstLook`].
    #[inline(always)]
    pub(crate) fn first_look(
        &self,
        node: &Node<S::Word>,
        target: i32,
        ranked: bool,
        candidates: &mut Candidates<S::Word>,
    ) -> i32 {
        let order = ranked.then_some(self.order);
        (self.first_look)(&self.expander, order, node, target, candidates)
    }

    /// What the table and the book say of a move, for the side that makes it.
    #[inline(always)]
    pub(super) fn known(&self, candidate: &Candidate<S::Word>) -> Bounds {
        let mut bounds = self.expander.table.probe(candidate.key);
        if let Some(book) = &self.book {
            bounds = book.narrow(&self.expander.shape, candidate.node.discs(), bounds);
        }
        bounds.swapped_if(!candidate.same_side)
    }

    /// Searches a move and stores the result. `doubtful` says that it is expected to fail.
    #[inline(always)]
    pub(crate) fn try_move(
        &mut self,
        candidate: &Candidate<S::Word>,
        target: i32,
        doubtful: bool,
    ) -> Option<i32> {
        let Candidate { key, same_side, .. } = *candidate;
        let their_target = candidate.target(target);
        let before = self.nodes;
        let entered = self.enter(candidate, their_target);
        let score = self.descend(&candidate.node, their_target, doubtful == same_side);
        self.leave(entered);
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

    /// Tells the other threads, if any, that this one is on a move.
    #[inline(always)]
    pub(super) fn enter(&mut self, candidate: &Candidate<S::Word>, their_target: i32) -> bool {
        self.member.as_mut().is_some_and(|member| {
            let empty = candidate.node.discs().empty_cells(&self.expander.shape);
            member.enter(candidate.key, their_target, empty)
        })
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, entered: bool) {
        if entered && let Some(member) = &mut self.member {
            member.leave();
        }
    }

    /// Runs `work`, which unwinds after `nodes` more.
    #[inline(always)]
    pub(super) fn within<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.deadline = self.nodes + nodes;
        let result = work(self);
        self.deadline = u64::MAX;
        result
    }

    /// Returns whether the search must unwind.
    #[inline(always)]
    pub(super) fn count_node(&mut self) -> bool {
        self.nodes += 1;
        self.nodes > self.deadline || (self.nodes >= self.next_poll && self.must_unwind())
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
