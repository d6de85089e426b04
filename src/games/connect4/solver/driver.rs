//! Runs one null-window test with the widest vectors and all the threads that are spare.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::expansion::Expander;
use super::forecast::Forecasts;
use super::node::Node;
use super::order::Order;
use super::planner::{Planner, Pupil, Unplanned};
use super::search::Search;
use super::split::Splitter;
use super::table::Table;
use super::team::{Member, Team};
use super::{GiveUp, Guide};
use crate::games::connect4::network::{Evaluator, Network};
use crate::games::connect4::shape::Shape;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One, Vectorise};
use crate::platform::threads::Pool;

/// Most tests are over before a thread could be woken for them.
const NODES_ALONE: u64 = 1024;

pub(crate) struct Driver<'a, S: Shape> {
    pub(crate) shape: S,
    pub(crate) table: Table<'a>,
    pub(crate) order: &'a Order,
    pub(crate) network: &'a Network,
    pub(super) forecasts: Forecasts<'a>,
    pub(crate) splitter: Option<Splitter<'a>>,
    /// Made when it is first needed, and copied from then on.
    pub(super) evaluator: OnceLock<Evaluator<S>>,
    pub(crate) pupil: Option<Pupil<'a, S::Word>>,
    pub(super) book: Option<Guide<'a, S>>,
    pub(super) pool: &'a Pool,
    /// Nodes visited by all tests so far.
    pub(super) nodes: u64,
}

impl<'a, S: Shape> Driver<'a, S> {
    /// A lower bound if it reaches `target`, otherwise an upper bound. `None` on giving up.
    pub(super) fn test(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
        give_up: GiveUp,
    ) -> Option<i32> {
        let (start, wants_help) = (self.nodes, AtomicBool::new(false));
        let (score, nodes) = self.search(node, target, None, &|nodes| {
            let is_over = give_up(start + nodes);
            wants_help.store(
                !is_over && nodes >= NODES_ALONE && self.pool.spare() > 0,
                Relaxed,
            );
            is_over || wants_help.load(Relaxed)
        });
        self.nodes += nodes;
        match score {
            None if wants_help.into_inner() => self.together(node, target, give_up),
            _ => score,
        }
    }

    pub(super) fn evaluator(&self) -> Evaluator<S> {
        let new = || Evaluator::new(self.shape, self.network);
        self.evaluator.get_or_init(new).clone()
    }

    pub(super) fn plain_search<'b, L: Lanes<Word = S::Word>>(
        &self,
        cpu: L::Cpu,
        give_up: GiveUp<'b>,
    ) -> Search<'b, S, L>
    where
        'a: 'b,
    {
        Search::new(
            Expander::new(cpu, self.shape, self.table),
            self.order,
            give_up,
        )
    }

    /// As [`Self::test`], but only from a look at each move's table entry.
    pub(super) fn recall(&self, node: &Node<S::Word>, target: i32) -> Option<i32> {
        let mut search = self.plain_search::<One<S::Word>>(Portable, &|_| false);
        search.book = self.book;
        search.test(node, target, 1)
    }

    fn together(&mut self, node: &Node<S::Word>, target: i32, give_up: GiveUp) -> Option<i32> {
        let (team, total, result) = (Team::new(), AtomicU64::new(self.nodes), OnceLock::new());
        let work = |done: &AtomicBool| {
            let counted = AtomicU64::new(0);
            let count = |nodes| {
                let fresh = nodes - counted.swap(nodes, Relaxed);
                total.fetch_add(fresh, Relaxed) + fresh
            };
            let (score, nodes) = self.search(node, target, Some(&team), &|nodes| {
                give_up(count(nodes)) || result.get().is_some() || done.load(Relaxed)
            });
            count(nodes);
            result.get_or_init(|| score);
        };
        self.pool
            .with_helpers(|_, done| work(done), || work(&AtomicBool::new(false)));
        self.nodes = total.into_inner();
        result.into_inner().flatten()
    }

    /// One thread's result and node count.
    fn search(
        &self,
        node: &Node<S::Word>,
        target: i32,
        team: Option<&Team>,
        give_up: GiveUp,
    ) -> (Option<i32>, u64) {
        type Simd<S> = <<S as Shape>::Word as Vectorise>::Simd;
        type Widest<S> = <<S as Shape>::Word as Vectorise>::Widest;
        if let Some(cpu) = Widest::<S>::cpu() {
            self.search_in::<Widest<S>>(cpu, node, target, team, give_up)
        } else if let Some(cpu) = Simd::<S>::cpu() {
            self.search_in::<Simd<S>>(cpu, node, target, team, give_up)
        } else {
            self.search_in::<One<S::Word>>(Portable, node, target, team, give_up)
        }
    }

    pub(super) fn search_in<L: Lanes<Word = S::Word>>(
        &self,
        cpu: L::Cpu,
        node: &Node<S::Word>,
        target: i32,
        team: Option<&Team>,
        give_up: GiveUp,
    ) -> (Option<i32>, u64) {
        let mut search = self.plain_search::<L>(cpu, give_up);
        search.book = self.book.and_then(|book| book.for_search(node));
        search.slow_nodes = self.table.slow_nodes().saturating_sub(self.nodes);
        search.member = team.map(Member::new);
        let score = search.test(node, target, Unplanned::of::<S>().first);
        if score.is_some() || search.given_up {
            return (score, search.nodes);
        }
        let Self {
            network,
            forecasts,
            splitter,
            pupil,
            ..
        } = *self;
        let mut planner = Planner::new(
            search,
            network,
            self.evaluator(),
            forecasts,
            splitter,
            pupil,
        );
        (planner.test(node, target), planner.search.nodes)
    }
}
