//! Training data for the move order: nodes of real proofs, with the cost of every move.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::expansion::{Candidates, Expander};
use crate::games::connect4::solver::node::{Candidate, Node};
use crate::games::connect4::solver::order::{Input, Order, View};
use crate::games::connect4::solver::planner::Exercise;
use crate::games::connect4::solver::search::Search;
use crate::games::connect4::solver::table::Table;
use crate::games::connect4::solver::{Solver, guard, horizon, waiting};
use crate::platform::cpu::{Cpu, Portable};
use crate::platform::lanes::{Lanes, One, Vectorise};
use crate::platform::memory::Bucket;
use crate::train::drill::Kind;

/// A walk begins at the last position of a line that takes this many nodes, if it is not too dear.
const HANDOVER: u64 = 300;
const MOST_NODES: u64 = 1500;
/// The moves of a node get each of these in turn, until one is proved. Dearer choices are for the
/// planner, and too slow to compare.
const LIMITS: [u64; 3] = [6, 24, 96];
const NODES_A_BUCKET: u64 = 3;
const DRILL_BUCKETS: usize = 1 << 12;
/// A move that costs this many times the cheapest one is as bad as one that fails.
const HOPELESS: u64 = 2;
/// A move's share of the preference falls with this power of its cost.
const SHARPNESS: i32 = 6;
/// Costly choices matter more, but they are also fewer and noisier.
const WEIGHT_POWER: f32 = 0.15;
/// How many of the defender's moves are followed, on average.
const BRANCHING: f64 = 4.0;

/// A node in which some move reaches the target.
pub(super) struct Choice {
    /// The rows that each move picks, and last of all its head's.
    pub(super) rows: Box<[u16]>,
    /// Each move's share of the preference.
    pub(super) shares: Box<[f32]>,
    pub(super) weight: f32,
}

impl Choice {
    /// Each move's rows, head and share.
    #[inline(always)]
    pub(super) fn moves(&self) -> impl Iterator<Item = (&[u16], usize, f32)> {
        let each = self.rows.chunks(self.rows.len() / self.shares.len());
        each.zip(&self.shares).filter_map(|(rows, &share)| {
            let (&head, rows) = rows.split_last()?;
            Some((rows, head.into(), share))
        })
    }
}

type Move<W> = (Candidate<W>, (View, Input<W>));

struct Walk<'a, S: Shape, L: Lanes> {
    cpu: L::Cpu,
    shape: S,
    order: &'a Order,
    scratch: &'a [Bucket],
    rng: Xoshiro256PlusPlus,
    seen: BTreeSet<(S::Word, i32)>,
    choices: Vec<Choice>,
}

/// At least `count` choices, from the lower parts of proofs.
pub(super) fn gather<S: Shape>(shape: S, order: &Order, count: usize, seed: u64) -> Vec<Choice> {
    type Simd<S> = <<S as Shape>::Word as Vectorise>::Simd;
    match Simd::<S>::cpu() {
        Some(cpu) => gather_in::<S, Simd<S>>(cpu, shape, order, count, seed),
        None => gather_in::<S, One<S::Word>>(Portable, shape, order, count, seed),
    }
}

fn gather_in<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: S,
    order: &Order,
    count: usize,
    seed: u64,
) -> Vec<Choice> {
    let buckets = 2 * DRILL_BUCKETS;
    let memory = Vec::from_iter(std::iter::repeat_with(Bucket::default).take(buckets));
    let (table, scratch) = memory.split_at(DRILL_BUCKETS);
    let mut solver = Solver::new(shape, table);
    solver.0.order = order;
    let mut walk = Walk::<S, L> {
        cpu,
        shape,
        order,
        scratch,
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        seen: BTreeSet::new(),
        choices: Vec::new(),
    };
    while walk.choices.len() < count {
        for kind in [Kind::OfTheScore, Kind::OfTheScore, Kind::OfTheBoard] {
            for line in solver.0.drill(kind, 1, &mut walk.rng) {
                walk.take_over(&line);
            }
        }
    }
    walk.choices
}

impl<S: Shape, L: Lanes<Word = S::Word>> Walk<'_, S, L> {
    fn take_over(&mut self, line: &[Exercise<S::Word>]) {
        let mut start = None;
        for &Exercise { discs, target, .. } in line.iter().rev() {
            let Ok(node) = Node::new(&self.shape, discs) else {
                break;
            };
            let test = |search: &mut Search<S, L>| search.test(&node, target, MOST_NODES);
            let Some((score, nodes)) = self.afresh(MOST_NODES, test) else {
                break;
            };
            start = Some((node, target, score >= target, nodes));
            if nodes >= HANDOVER {
                break;
            }
        }
        self.seen.clear();
        match start {
            Some((node, target, true, nodes)) => self.reaching(&node, target, nodes),
            Some((node, target, false, nodes)) => self.failing(&node, target, nodes),
            None => {}
        }
    }

    /// Runs `work` on an empty table, for at most `limit` nodes. Also returns the nodes used.
    fn afresh<T>(
        &self,
        limit: u64,
        work: impl FnOnce(&mut Search<S, L>) -> Option<T>,
    ) -> Option<(T, u64)> {
        let buckets = &self.scratch[..self
            .scratch
            .len()
            .min((limit / NODES_A_BUCKET) as usize + 1)];
        for word in buckets.iter().flat_map(|bucket| &bucket.0) {
            word.store(0, Ordering::Relaxed);
        }
        let expander = Expander::new(self.cpu, self.shape, Table::new(buckets, &self.shape));
        let mut search = Search::new(expander, self.order, &|_| true);
        search.next_poll = limit + 1;
        Some((work(&mut search)?, search.nodes))
    }

    /// The moves that need a search, best first; none if another reaches `target` without one.
    fn moves(&self, node: &Node<S::Word>, target: i32) -> Vec<Move<S::Word>> {
        let (shape, mut node) = (&self.shape, *node);
        let expander = Expander::<_, L>::new(self.cpu, *shape, Table::new(self.scratch, shape));
        let (mut candidates, mut inputs) = (Candidates::new(), Vec::new());
        let settled = self.cpu.run(
            #[inline(always)]
            || {
                // The solver ranks no move there.
                if horizon::reaches::<_, L>(self.cpu, shape, &node, target).is_some() {
                    return target;
                }
                if target > 0 {
                    guard::prune(shape, &mut node, target);
                }
                waiting::prune(shape, &mut node, target);
                expander.expand(
                    shape,
                    &node,
                    target,
                    &mut candidates,
                    Some(
                        #[inline(always)]
                        |view: &View, input: &Input<S::Word>| {
                            inputs.push((*view, *input));
                            self.order.priority(self.cpu, shape, view, input)
                        },
                    ),
                )
            },
        );
        let mut moves: Vec<_> = candidates
            .into_iter()
            .zip(inputs)
            .filter(|_| settled < target)
            .collect();
        moves.sort_by_key(|(candidate, _)| -candidate.priority);
        moves
    }

    fn follow(&mut self, candidate: &Candidate<S::Word>, target: i32, reaches: bool, nodes: u64) {
        let target = candidate.target(target);
        if !self.seen.insert((candidate.key.board, target)) {
            return;
        }
        if reaches == candidate.same_side {
            self.reaching(&candidate.node, target, nodes);
        } else {
            self.failing(&candidate.node, target, nodes);
        }
    }

    /// The nodes that it takes to prove that a move reaches `target`, if `limit` is enough.
    fn price(&self, candidate: &Candidate<S::Word>, target: i32, limit: u64) -> Option<u64> {
        let (score, cost) = self.afresh(limit, |search| {
            search.test(&candidate.node, candidate.target(target), limit)
        })?;
        ((score >= candidate.target(target)) == candidate.same_side).then_some(cost)
    }

    /// Prices every move of a node that reaches `target` in about `nodes`, and follows the best.
    fn reaching(&mut self, node: &Node<S::Word>, target: i32, nodes: u64) {
        let moves = self.moves(node, target);
        let mut costs: Vec<Option<u64>> = Vec::new();
        for mut limit in LIMITS {
            costs.clear();
            for (candidate, _) in &moves {
                let cost = self.price(candidate, target, limit);
                limit = cost.map_or(limit, |cost| HOPELESS * cost + 2);
                costs.push(cost);
            }
            if costs.iter().any(Option::is_some) {
                break;
            }
        }
        let priced = costs
            .iter()
            .zip(&moves)
            .filter_map(|(cost, (candidate, _))| Some(((*cost)?, candidate)));
        let Some((least, cheapest)) = priced.min_by_key(|&(cost, _)| cost) else {
            let priced = |(it, _): &Move<_>| Some((*it, self.price(it, target, nodes)?));
            if let Some((first, cost)) = moves.first().and_then(priced) {
                self.follow(&first, target, true, cost);
            }
            return;
        };

        // Choices next to the leaves are so many that half of them is plenty.
        if moves.len() > 1 && (least > 1 || self.rng.random()) {
            let liking = |cost: &Option<u64>| {
                cost.map_or(0.0, |cost| (least as f32 / cost as f32).powi(SHARPNESS))
            };
            let total: f32 = costs.iter().map(liking).sum();
            let rows = moves.iter().flat_map(|(_, (view, input))| {
                let rows = input.rows(&self.shape, view).into_iter();
                rows.chain([input.head_row() as u16])
            });
            self.choices.push(Choice {
                rows: rows.collect(),
                shares: costs.iter().map(|cost| liking(cost) / total).collect(),
                weight: 1.5 * (least as f32).powf(WEIGHT_POWER),
            });
        }
        if least > 1 {
            self.follow(cheapest, target, true, least);
        }
    }

    /// Follows some of the moves of a node that misses `target`.
    fn failing(&mut self, node: &Node<S::Word>, target: i32, nodes: u64) {
        let moves = self.moves(node, target);
        for (candidate, _) in &moves {
            if self.rng.random::<f64>() * (moves.len() as f64) < BRANCHING {
                self.follow(candidate, target, false, nodes);
            }
        }
    }
}
