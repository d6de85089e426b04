//! Training data for the move order: nodes of real proofs, with the cost of every move.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::games::connect4::shape::Standard;
use crate::games::connect4::solver::expansion::{Candidates, Expander};
use crate::games::connect4::solver::node::{Bounds, Candidate, Node};
use crate::games::connect4::solver::order::{Input, Order, View};
use crate::games::connect4::solver::search::Search;
use crate::games::connect4::solver::table::Table;
use crate::games::connect4::solver::{Discs, Precision, windows};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;
use crate::platform::memory::Bucket;

/// Games start with this many random plies.
const OPENING_PLIES: RangeInclusive<u32> = 5..=22;
/// Proofs that cost more are too slow to compare move by move.
const MOST_NODES: u64 = 60_000;
const NODES_A_BUCKET: u64 = 6;
pub(super) const SCRATCH_BUCKETS: usize = (MOST_NODES / NODES_A_BUCKET) as usize;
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
    /// Each move with its share of the preference.
    pub(super) moves: Box<[(Input<u64>, f32)]>,
    pub(super) weight: f32,
}

struct Walk<'a, L: Lanes> {
    cpu: L::Cpu,
    order: &'a Order,
    scratch: &'a [Bucket],
    rng: Xoshiro256PlusPlus,
    seen: HashSet<(u64, i32)>,
    choices: Vec<Choice>,
}

/// The choices in the two proofs that fix the score of one random position.
pub(super) fn from_seed<L: Lanes<Word = u64>>(
    cpu: L::Cpu,
    order: &Order,
    scratch: &[Bucket],
    seed: u64,
) -> Vec<Choice> {
    let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut walk = Walk::<L> {
        cpu,
        order,
        scratch,
        rng,
        seen: HashSet::new(),
        choices: Vec::new(),
    };
    if let Some(root) = walk.random_position()
        && let Some((score, nodes)) = walk.score(&root)
    {
        walk.reaching(&root, score, nodes);
        walk.failing(&root, score + 1, nodes);
    }
    walk.choices
}

impl<L: Lanes<Word = u64>> Walk<'_, L> {
    fn random_position(&mut self) -> Option<Node<u64>> {
        let mut node = Node::new(&Standard, Discs::NONE).ok()?;
        for _ in 0..self.rng.random_range(OPENING_PLIES) {
            let cell = node.moves.ones().choose(&mut self.rng)?;
            node = Node::new(&Standard, node.discs().after(cell)).ok()?;
        }
        Some(node)
    }

    /// Runs `work` on an empty table, for at most `limit` nodes. Also returns the nodes used.
    fn afresh<T>(
        &self,
        limit: u64,
        work: impl FnOnce(&mut Search<Standard, L>) -> Option<T>,
    ) -> Option<(T, u64)> {
        let buckets = &self.scratch[..self
            .scratch
            .len()
            .min((limit / NODES_A_BUCKET) as usize + 1)];
        for word in buckets.iter().flat_map(|bucket| &bucket.0) {
            word.store(0, Ordering::Relaxed);
        }
        let expander = Expander::new(self.cpu, Standard, Table::new(buckets, &Standard));
        let mut search = Search::new(expander, self.order, &|_| true);
        search.next_poll = limit + 1;
        Some((work(&mut search)?, search.nodes))
    }

    fn score(&self, root: &Node<u64>) -> Option<(i32, u64)> {
        let bounds = Bounds::of_quiet(root.discs().empty_cells(&Standard));
        self.afresh(MOST_NODES, |search| {
            windows::narrow(bounds, Precision::Exact, |target| {
                search.test(root, target, MOST_NODES)
            })
            .score()
        })
    }

    /// The moves that need a search, best first; none if another reaches `target` without one.
    fn moves(&self, node: &Node<u64>, target: i32) -> Vec<(Candidate<u64>, Input<u64>)> {
        let expander =
            Expander::<_, L>::new(self.cpu, Standard, Table::new(self.scratch, &Standard));
        let (mut candidates, mut inputs) = (Candidates::new(), Vec::new());
        let settled = self.cpu.run(
            #[inline(always)]
            || {
                expander.expand(
                    &Standard,
                    node,
                    target,
                    &mut candidates,
                    Some(
                        #[inline(always)]
                        |view: &View, input: &Input<u64>| {
                            inputs.push(*input);
                            self.order.priority(self.cpu, &Standard, view, input)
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

    fn follow(&mut self, candidate: &Candidate<u64>, target: i32, reaches: bool, nodes: u64) {
        let target = if candidate.same_side {
            target
        } else {
            1 - target
        };
        if !self.seen.insert((candidate.key.board, target)) {
            return;
        }
        if reaches == candidate.same_side {
            self.reaching(&candidate.node, target, nodes);
        } else {
            self.failing(&candidate.node, target, nodes);
        }
    }

    /// Prices every move of a node that reaches `target` in about `nodes`, and follows the best.
    fn reaching(&mut self, node: &Node<u64>, target: i32, nodes: u64) {
        let moves = self.moves(node, target);
        let mut costs: Vec<Option<u64>> = Vec::new();
        for (candidate, _) in &moves {
            let limit = HOPELESS * costs.iter().flatten().min().unwrap_or(&nodes) + 4;
            let result = self.afresh(limit, |search| {
                // This table is of another size than the one that the move was listed for.
                let empty = candidate.node.discs().empty_cells(&Standard) as u32;
                let key = search.expander.table.key(candidate.key.board, empty);
                let candidate = &Candidate { key, ..*candidate };
                self.cpu.run(
                    #[inline(always)]
                    || search.try_move(candidate, target, false),
                )
            });
            costs.push(
                result
                    .filter(|&(score, _)| score >= target)
                    .map(|(_, cost)| cost),
            );
        }
        let priced = costs
            .iter()
            .zip(&moves)
            .filter_map(|(cost, (candidate, _))| Some(((*cost)?, candidate)));
        let Some((least, cheapest)) = priced.min_by_key(|&(cost, _)| cost) else {
            return;
        };

        // Choices next to the leaves are so many that a third of them is plenty.
        if moves.len() > 1 && (least > 1 || self.rng.random_ratio(1, 3)) {
            let liking = |cost: &Option<u64>| {
                cost.map_or(0.0, |cost| (least as f32 / cost as f32).powi(SHARPNESS))
            };
            let total: f32 = costs.iter().map(liking).sum();
            let shares = moves
                .iter()
                .zip(&costs)
                .map(|((_, input), cost)| (*input, liking(cost) / total));
            self.choices.push(Choice {
                moves: shares.collect(),
                weight: 1.5 * (least as f32).powf(WEIGHT_POWER),
            });
        }
        if least > 1 {
            self.follow(cheapest, target, true, least);
        }
    }

    /// Follows some of the moves of a node that misses `target`.
    fn failing(&mut self, node: &Node<u64>, target: i32, nodes: u64) {
        let moves = self.moves(node, target);
        for (candidate, _) in &moves {
            if self.rng.random::<f64>() * (moves.len() as f64) < BRANCHING {
                self.follow(candidate, target, false, nodes);
            }
        }
    }
}
