//! The top of a proof, where a wrong first move is dear. It is a depth-first proof-number search
//! whose numbers are the network's forecasts of the cost: it follows the cheapest move for as long
//! as that stays near the cheapest, and hands whatever looks small to the plain [`Search`].

use arrayvec::ArrayVec;

use super::Discs;
use super::expansion::{Candidates, MOST_MOVES};
use super::forecast::{DEAREST, Forecast, Forecasts, exp2};
use super::node::{Bounds, Candidate, Node};
use super::search::Search;
use super::split::Splitter;
use crate::games::connect4::network::{Evaluator, Network};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::lanes::Lanes;
use crate::platform::sort::sort_few;

/// A move is left when it looks this many times as dear as the next.
const PATIENCE: f32 = 1.2;
/// A move's forecast may always grow by this factor, so that each turn at it makes progress.
const LEAST_GROWTH: f32 = 1.25;
/// A node looks set to fail if reaching its target costs more than this share of missing it.
const FAILING: f32 = 0.5;
/// The order's priority, with the move history's bonus, that makes up for twice the cost.
const PRIORITY_A_DOUBLING: f32 = 5500.0;

/// A split is tried at first sight of a move, and again only if it would save this many nodes.
const SPLIT_STAKES: [f32; 2] = [50.0, 2000.0];
/// It may take this many times the nodes that it is forecast to save, since forecasts run low.
const SPLIT_BUDGET: f32 = 15.0;
/// The first player seldom wins by a split, so that is tried only if it looks at most this many
/// times as dear as the opposite.
const SPLIT_UPSET: f32 = 30.0;

/// How many nodes are left to the plain search.
pub(super) struct Unplanned {
    /// At the start of each test, since many are over before planning would have paid.
    pub(super) first: u64,
    /// It gets each proof that is forecast to take fewer...
    small: f32,
    /// ...and gives it back after this many.
    most: u64,
}

impl Unplanned {
    /// The plain search is quickest on the board that it is compiled for.
    #[inline(always)]
    pub(super) const fn of<S: Shape>() -> Self {
        let (first, small, most) = match S::IS_STANDARD {
            true => (3000, 96.0, 384),
            false => (200, 72.0, 256),
        };
        Self { first, small, most }
    }
}

/// What is to be learned of a position and a target.
#[cfg_attr(not(feature = "train"), expect(dead_code))]
pub(crate) struct Exercise<W> {
    pub(crate) discs: Discs<W>,
    pub(crate) target: i32,
    /// That the side to move reaches the target.
    pub(crate) chance: f32,
    /// The nodes of the proof if it does, and if it does not; 0 where that is not known.
    pub(crate) nodes: [f32; 2],
}

impl<W> Exercise<W> {
    pub(crate) fn proven(discs: Discs<W>, target: i32, reached: bool, nodes: u64) -> Self {
        let (chance, nodes) = (f32::from(u8::from(reached)), nodes.max(1) as f32);
        Self {
            discs,
            target,
            chance,
            nodes: [chance * nodes, (1.0 - chance) * nodes],
        }
    }
}

/// Hears of each proof. While one listens no move is abandoned, so that none goes unheard.
pub(crate) type Pupil<'a, W> = &'a (dyn Fn(Exercise<W>) + Sync);

/// Why a node was left without its score.
enum Halt {
    /// It now looks dearer than its limit.
    Dear(Forecast),
    /// The search was given up, or another thread has settled a node on the way here.
    Unwound,
}

/// A move that is not settled yet, seen from the side that makes it.
struct Prospect<W> {
    candidate: Candidate<W>,
    forecast: Forecast,
    /// Multiplies the cost when moves are compared.
    handicap: f32,
    spent: u64,
    /// Whether it had no forecast before.
    is_new: bool,
}

pub(super) struct Planner<'a, S: Shape, L: Lanes> {
    pub(super) search: Search<'a, S, L>,
    network: &'a Network,
    evaluator: Evaluator<S>,
    forecasts: Forecasts<'a>,
    splitter: Option<Splitter<'a>>,
    pupil: Option<Pupil<'a, S::Word>>,
}

impl<'a, S: Shape, L: Lanes<Word = S::Word>> Planner<'a, S, L> {
    pub(super) fn new(
        search: Search<'a, S, L>,
        network: &'a Network,
        evaluator: Evaluator<S>,
        forecasts: Forecasts<'a>,
        splitter: Option<Splitter<'a>>,
        pupil: Option<Pupil<'a, S::Word>>,
    ) -> Self {
        Self {
            search,
            network,
            evaluator,
            forecasts,
            splitter,
            pupil,
        }
    }

    /// A lower bound if it reaches `target`, otherwise an upper bound. `None` on giving up.
    pub(super) fn test(&mut self, node: &Node<S::Word>, target: i32) -> Option<i32> {
        while !self.search.given_up {
            if let Ok(score) = self.descend(node, target, Forecast::UNLIMITED) {
                return Some(score);
            }
        }
        None
    }

    #[inline(always)]
    fn descend(&mut self, node: &Node<S::Word>, target: i32, limit: Forecast) -> Result<i32, Halt> {
        self.search.expander.cpu.run(
            #[inline(always)]
            || self.visit(node, target, limit),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<S::Word>, target: i32, limit: Forecast) -> Result<i32, Halt> {
        if self.search.count_node() {
            return Err(Halt::Unwound);
        }
        let mut open = ArrayVec::new();
        let mut best = self.expand(node, target, &mut open);
        let empty = node.discs().empty_cells(&self.search.expander.shape) as usize;
        let mut failed = S::Word::ZERO;
        if let Some(splitter) = self.splitter
            && best < target
            && (0..=1).contains(&target)
        {
            best = best.max(self.split(splitter, &mut open, target));
        }
        while best < target && !open.is_empty() {
            let total = Forecast {
                reach: open
                    .iter()
                    .fold(DEAREST, |least, it| least.min(it.forecast.reach)),
                miss: open
                    .iter()
                    .fold(0.0, |sum, it| sum + it.forecast.miss)
                    .min(DEAREST),
            };
            // Work that is given up leaves its forecasts behind, for whoever takes it up again.
            if self.search.given_up || total.reach > limit.reach || total.miss > limit.miss {
                return Err(Halt::Dear(total));
            }
            let failing = total.miss * FAILING < total.reach;
            let (index, lead) = self.choose(&open, failing);
            let prospect = &mut open[index];
            let Forecast { reach, miss } = prospect.forecast;
            // Where every move must be refuted, nothing is gained by turning to another.
            let patience = match failing || self.pupil.is_some() {
                true => DEAREST,
                false => reach * lead * PATIENCE,
            };
            let allowed = Forecast {
                reach: limit.reach.min(patience).max(LEAST_GROWTH * reach),
                miss: (limit.miss - total.miss + miss).max(LEAST_GROWTH * miss),
            };
            match self.attempt(prospect, target, allowed) {
                Ok(score) => {
                    best = best.max(score);
                    let cell = open.swap_remove(index).candidate.cell;
                    if score >= target {
                        self.search
                            .move_history
                            .learn(empty, node.last, cell, failed);
                    }
                    failed |= S::Word::bit(cell.into());
                }
                Err(Halt::Dear(forecast)) => prospect.forecast = forecast,
                Err(Halt::Unwound) if self.search.given_up => {}
                Err(Halt::Unwound) => return Err(Halt::Unwound),
            }
        }
        Ok(best)
    }

    /// Lists the moves that are not settled, and returns the best of the others as a bound.
    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
        open: &mut ArrayVec<Prospect<S::Word>, MOST_MOVES>,
    ) -> i32 {
        let expander = &self.search.expander;
        let mut candidates = Candidates::new();
        let mut best = self.search.first_look(node, target, true, &mut candidates);
        if best >= target {
            return best;
        }
        for candidate in &candidates {
            self.forecasts
                .prefetch(candidate.key, candidate.target(target));
        }
        let mut unsettled = 0_u64;
        for (index, candidate) in candidates.iter().enumerate() {
            match self.search.known(candidate).decides(target) {
                Some(score) if score >= target => return score,
                Some(score) => best = best.max(score),
                None => unsettled |= 1 << index,
            }
        }
        let (cpu, empty) = (
            expander.cpu,
            node.discs().empty_cells(&expander.shape) as usize,
        );
        let top = unsettled
            .ones()
            .map(|index| candidates[index as usize].priority)
            .max()
            .unwrap_or(0);
        for index in unsettled.ones() {
            let candidate = candidates[index as usize];
            let (key, their_target) = (candidate.key, candidate.target(target));
            let earlier = self.forecasts.get(key, their_target);
            let forecast = match earlier {
                Some(forecast) => forecast,
                None => {
                    let (network, child) =
                        (self.network, [candidate.node.mover, candidate.node.other]);
                    self.evaluator.visit(cpu, network, [node.mover, node.other]);
                    let forecast =
                        Forecast::new(self.evaluator.forecast(cpu, network, child, their_target));
                    self.forecasts.put(key, their_target, forecast);
                    forecast
                }
            };
            let bonus = self
                .search
                .move_history
                .bonus(empty, node.last, candidate.cell);
            open.push(Prospect {
                candidate,
                forecast: forecast.swapped_if(!candidate.same_side),
                handicap: exp2((top - candidate.priority - bonus) as f32 / PRIORITY_A_DOUBLING),
                spent: 0,
                is_new: earlier.is_none(),
            });
        }
        best
    }

    /// Settles what moves it can by splitting the board, and returns the best of them as a bound.
    #[inline(never)]
    fn split(
        &mut self,
        splitter: Splitter,
        open: &mut ArrayVec<Prospect<S::Word>, MOST_MOVES>,
        target: i32,
    ) -> i32 {
        let shape = self.search.expander.shape;
        sort_few(open, |prospect| prospect.forecast.reach);
        let cheapest = open.first().map_or(0.0, |it| it.forecast.reach);
        let mut best = i32::MIN;
        open.retain(|prospect| {
            let Prospect {
                candidate,
                forecast,
                is_new,
                ..
            } = *prospect;
            let (discs, their_target) = (candidate.node.discs(), candidate.target(target));
            let theirs = forecast.swapped_if(!candidate.same_side);
            let stake = if candidate.same_side {
                theirs.miss
            } else {
                cheapest
            };
            let is_worthwhile = best < target
                && !self.search.given_up
                && stake >= SPLIT_STAKES[usize::from(!is_new)]
                && (discs.count() % 2 == 0 || theirs.miss <= SPLIT_UPSET * theirs.reach);
            let is_refuted = is_worthwhile
                && self
                    .search
                    .within(u64::from((stake * SPLIT_BUDGET) as u32), |search| {
                        let question = (their_target == 0, stake as u64);
                        splitter.refutes(&shape, discs, question, &mut || search.count_node())
                    });
            if is_refuted {
                let (upper, table) = (their_target - 1, &self.search.expander.table);
                table.store(
                    candidate.key,
                    Bounds::of_test(upper, their_target),
                    theirs.miss as u64,
                );
                best = best.max(if candidate.same_side { upper } else { -upper });
            }
            !is_refuted
        });
        best
    }

    /// The cheapest move, and how many times dearer the next is. In a node that is `failing`, a
    /// move that another thread is on comes last, so that the threads share the rest.
    #[inline(always)]
    fn choose(&self, open: &[Prospect<S::Word>], failing: bool) -> (usize, f32) {
        let (mut chosen, mut least, mut next) = (0, f32::MAX, f32::MAX);
        for (index, prospect) in open.iter().enumerate() {
            let mut cost = prospect.forecast.reach * prospect.handicap;
            if let Some(member) = &self.search.member
                && failing
                && member.is_taken(prospect.candidate.key)
            {
                // If all are taken, it helps with the one that has most work left.
                cost = f32::MAX / (2.0 + prospect.forecast.miss.min(1e6));
            }
            next = next.min(cost.max(least));
            if cost < least {
                (chosen, least) = (index, cost);
            }
        }
        (chosen, next / least)
    }

    /// Works on a move until it is settled or looks dearer than `allowed`.
    #[inline(always)]
    fn attempt(
        &mut self,
        prospect: &mut Prospect<S::Word>,
        target: i32,
        allowed: Forecast,
    ) -> Result<i32, Halt> {
        let Prospect {
            candidate,
            forecast,
            ..
        } = *prospect;
        // Another move may have been a transposition of this one.
        if let Some(score) = self.search.known(&candidate).decides(target) {
            return Ok(score);
        }
        let (before, swap) = (self.search.nodes, !candidate.same_side);
        let their_target = candidate.target(target);
        let Unplanned { small, most, .. } = Unplanned::of::<S>();
        let result = if forecast.cheapest() < small {
            let doubtful = forecast.miss < forecast.reach;
            let score = self.search.within(
                most,
                #[inline(always)]
                |search| search.try_move(&candidate, target, doubtful),
            );
            score.ok_or(match self.search.nodes - before > most {
                true => Halt::Dear(Forecast {
                    reach: forecast.reach.max(most as f32),
                    miss: forecast.miss.max(most as f32),
                }),
                false => Halt::Unwound,
            })
        } else {
            let entered = self.search.enter(&candidate, their_target);
            let result = self.descend(&candidate.node, their_target, allowed.swapped_if(swap));
            self.search.leave(entered);
            match result {
                Ok(score) => {
                    let nodes = prospect.spent + self.search.nodes - before;
                    let table = &self.search.expander.table;
                    table.store(candidate.key, Bounds::of_test(score, their_target), nodes);
                    Ok(if swap { -score } else { score })
                }
                Err(Halt::Dear(forecast)) => Err(Halt::Dear(forecast.swapped_if(swap))),
                Err(Halt::Unwound) if self.search.given_up => Err(Halt::Unwound),
                Err(Halt::Unwound) => self
                    .search
                    .known(&candidate)
                    .decides(target)
                    .ok_or(Halt::Unwound),
            }
        };
        prospect.spent += self.search.nodes - before;
        match (&result, self.pupil) {
            (Err(Halt::Dear(forecast)), _) => {
                self.forecasts
                    .put(candidate.key, their_target, forecast.swapped_if(swap));
            }
            (Ok(score), Some(pupil)) => {
                let (discs, reached) = (candidate.node.discs(), (*score >= target) != swap);
                pupil(Exercise::proven(
                    discs,
                    their_target,
                    reached,
                    prospect.spent,
                ));
            }
            _ => {}
        }
        result
    }
}
