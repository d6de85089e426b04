//! Builds a book: every position up to some depth, then the followers of the costliest.

use std::collections::{BTreeSet, BinaryHeap};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::journal::{Journal, Solved};
use super::key::{Entry, Key};
use super::tree::{Tree, choice_key, successors};
use super::{file_error, write};
use crate::error::Result;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::OnShape;
use crate::games::connect4::solver::{Bounds, Solver};
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::platform::threads::{Pool, lock};

/// At least so many costly positions are followed at a time, and then their followers compete.
const PARENTS_A_ROUND: usize = 500;

pub(crate) struct Plan<'a> {
    /// Columns from 0 that lead to the position where the book starts.
    pub(crate) opening: &'a [u32],
    /// Every position up to this many plies after the opening is solved.
    pub(crate) plies: u32,
    /// Deeper positions to add.
    pub(crate) extra: usize,
    /// Solves nothing, and writes what the journal already has.
    pub(crate) is_unfinished: bool,
    /// Work is kept under this name with `.journal` added, from which a later build goes on.
    pub(crate) out: &'a Path,
    pub(crate) pool: &'a Pool,
    pub(crate) table: &'a [Bucket],
    /// Told how many positions are solved and how many are planned, first before any work.
    pub(crate) progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// Writes the book, and gives its number of positions.
impl OnShape for &Plan<'_> {
    type Output = usize;

    fn on<S: Shape>(self, shape: S) -> Result<usize> {
        let tree = Tree::new(shape, self.opening, self.plies)?;
        let path = write::beside(self.out, ".journal");
        let failed = |error| file_error(&path, error);
        let mut builder = Builder::open(shape, self, &path).map_err(failed)?;
        let beyond = builder.solve_plan(&tree).map_err(failed)?;
        let mut entries = tree.back_up(|key| Some(builder.get(key)?.score));
        drop(builder);
        entries.extend(beyond);
        entries.sort_unstable();
        entries.dedup_by_key(|entry| entry.0);
        let book = write::book(&shape, entries)?;
        write::save(&book, self.out).map(|()| book.positions())
    }
}

struct Builder<'a, S: Shape> {
    shape: S,
    plan: &'a Plan<'a>,
    journal: Journal<S>,
    /// Sorted by key.
    solved: Vec<Solved<S::Word>>,
    done: usize,
    planned: usize,
}

impl<'a, S: Shape> Builder<'a, S> {
    fn open(shape: S, plan: &'a Plan, path: &Path) -> io::Result<Self> {
        let (journal, mut solved) = Journal::open(shape, path)?;
        sort(&mut solved);
        solved.dedup_by_key(|solved| solved.key);
        Ok(Self {
            shape,
            plan,
            journal,
            solved,
            done: 0,
            planned: 0,
        })
    }

    fn get(&self, key: Key<S::Word>) -> Option<&Solved<S::Word>> {
        let index = self.solved.binary_search_by_key(&key, |solved| solved.key);
        Some(&self.solved[index.ok()?])
    }

    /// Solves the leaves of `tree` and the extra positions, and gives all that the journal then
    /// holds beside the leaves.
    fn solve_plan(&mut self, tree: &Tree<S>) -> io::Result<Vec<Entry<S::Word>>> {
        let (shape, leaves, depth) = (&{ self.shape }, tree.leaves(), tree.most_discs());
        let is_beside = |solved: &&Solved<_>| leaves.binary_search(&solved.key).is_err();
        let is_deep = |solved: &&Solved<S::Word>| solved.key.discs(shape).count() >= depth;

        let extras = self.solved.iter().filter(is_beside).filter(is_deep).count();
        let mut is_solved: Vec<_> = leaves.iter().map(|&key| self.get(key).is_some()).collect();
        let solved = is_solved.iter().filter(|&&is_solved| is_solved).count();
        self.done = solved + extras.min(self.plan.extra);
        self.planned = leaves.len() + self.plan.extra;
        if solved < leaves.len() && !self.plan.is_unfinished {
            let is_new = |key: &Key<S::Word>| {
                let index = leaves.binary_search(key);
                index.is_ok_and(|index| !std::mem::replace(&mut is_solved[index], true))
            };
            self.solve(tree.walk().filter(is_new).collect())?;
        }
        if self.done < self.planned && !self.plan.is_unfinished {
            let parents = self.solved.iter().filter(is_deep);
            self.follow_costliest(parents.map(|it| (it.nodes, it.key)).collect())?;
        }
        let beside = self.solved.iter().filter(is_beside);
        Ok(beside
            .map(|it| (it.key, Bounds::exactly(it.score)))
            .collect())
    }

    fn follow_costliest(&mut self, mut parents: BinaryHeap<(u32, Key<S::Word>)>) -> io::Result<()> {
        let shape = &{ self.shape };
        while self.done < self.planned && !parents.is_empty() {
            let (room, mut keys) = (self.planned - self.done, Vec::new());
            for _ in 0..PARENTS_A_ROUND.max(self.solved.len() / 1000) {
                let Some((_, parent)) = parents.pop() else {
                    break;
                };
                let followers = successors(shape, parent.discs(shape));
                let followers = followers.filter_map(|discs| choice_key(shape, discs));
                keys.extend(followers.filter(|&key| self.get(key).is_none()));
            }
            let mut seen = BTreeSet::new();
            keys.retain(|&key| seen.len() < room && seen.insert(key));
            parents.extend(self.solve(keys)?.iter().map(|it| (it.nodes, it.key)));
        }
        Ok(())
    }

    /// Adds `keys` to the journal, and gives their records.
    fn solve(&mut self, keys: Vec<Key<S::Word>>) -> io::Result<Vec<Solved<S::Word>>> {
        let (shape, plan, done, planned) = (self.shape, self.plan, self.done, self.planned);
        (plan.progress)(done, planned);
        let log = Mutex::new((&mut self.journal, Vec::new()));
        let solve = |key: Key<S::Word>| -> io::Result<()> {
            let mut solver = Solver::new(shape, plan.table);
            let Some(score) = solver.score(key.discs(&shape), &|_| false) else {
                return Ok(());
            };
            let nodes = solver.nodes().try_into().unwrap_or(u32::MAX);
            let solved = Solved { key, score, nodes };
            let (journal, fresh) = &mut *lock(&log);
            journal.add(solved)?;
            fresh.push(solved);
            (plan.progress)(done + fresh.len(), planned);
            Ok(())
        };
        plan.pool.try_map(keys.into_iter(), solve)?;
        let (_, fresh) = log.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.done += fresh.len();
        self.solved.extend(&fresh);
        sort(&mut self.solved);
        Ok(fresh)
    }
}

fn sort<W: Word>(solved: &mut [Solved<W>]) {
    solved.sort_by_key(|solved| solved.key);
}
