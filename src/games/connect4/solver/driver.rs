//! Runs one null-window test with the widest vectors and all the threads that there are.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::GiveUp;
use super::expansion::Expander;
use super::network::Network;
use super::node::Node;
use super::search::Search;
use super::table::Table;
use super::team::{Member, Team};
use crate::games::connect4::book::Book;
use crate::games::connect4::shape::Shape;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One, Vectorise};
use crate::platform::threads;

/// Most tests are over before a thread could be started for them.
const NODES_ALONE: u64 = 1024;

pub(super) struct Driver<'a, S: Shape> {
    pub(super) shape: S,
    pub(super) table: Table<'a>,
    pub(super) network: &'a Network,
    pub(super) book: Option<Book<'a>>,
    pub(super) threads: usize,
    /// Nodes visited by all tests so far.
    pub(super) nodes: u64,
}

impl<S: Shape> Driver<'_, S> {
    /// A lower bound if it reaches `target`, otherwise an upper bound. `None` on giving up.
    pub(super) fn test(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
        give_up: GiveUp,
    ) -> Option<i32> {
        if self.threads > 1 {
            let (start, mut given_up) = (self.nodes, false);
            let score = self.alone(node, target, &mut |nodes| {
                given_up = give_up(nodes);
                given_up || nodes - start >= NODES_ALONE
            });
            if score.is_some() || given_up {
                score
            } else {
                self.together(node, target, give_up)
            }
        } else {
            self.alone(node, target, give_up)
        }
    }

    fn alone(&mut self, node: &Node<S::Word>, target: i32, give_up: GiveUp) -> Option<i32> {
        let (score, nodes) =
            self.search(node, target, None, &mut |nodes| give_up(self.nodes + nodes));
        self.nodes += nodes;
        score
    }

    fn together(&mut self, node: &Node<S::Word>, target: i32, give_up: GiveUp) -> Option<i32> {
        let (team, total, result) = (Team::new(), AtomicU64::new(self.nodes), OnceLock::new());
        let work = |give_up: GiveUp| {
            let mut counted = 0;
            let (score, nodes) = self.search(node, target, Some(&team), &mut |nodes| {
                let fresh = nodes - std::mem::replace(&mut counted, nodes);
                give_up(total.fetch_add(fresh, Relaxed) + fresh) || result.get().is_some()
            });
            total.fetch_add(nodes - counted, Relaxed);
            result.get_or_init(|| score);
        };
        thread::scope(|scope| {
            for _ in 1..self.threads {
                if let Err(error) = threads::builder().spawn_scoped(scope, || work(&mut |_| false))
                {
                    log::warn!("solving with fewer threads: {error}");
                    break;
                }
            }
            work(give_up);
        });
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
        type Avx2<S> = <<S as Shape>::Word as Vectorise>::Avx2;
        type Avx512<S> = <<S as Shape>::Word as Vectorise>::Avx512;
        if let Some(cpu) = Avx512::<S>::cpu() {
            self.search_in::<Avx512<S>>(cpu, node, target, team, give_up)
        } else if let Some(cpu) = Avx2::<S>::cpu() {
            self.search_in::<Avx2<S>>(cpu, node, target, team, give_up)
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
        let expander = Expander::<S, L>::new(cpu, self.shape, self.table);
        let mut search = Search::new(expander, self.network, give_up);
        search.book = self.book;
        search.member = team.map(Member::new);
        (search.test(node, target), search.nodes)
    }
}
