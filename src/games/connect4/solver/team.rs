//! How several threads share one search. All of them walk the same tree; they part at nodes
//! where every move must be refuted, and hear of each other's results through the table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::node::Key;
use super::table::Table;
use crate::platform::bits::Word;

/// Nodes with fewer empty cells are over too soon to be worth sharing.
const FEWEST_EMPTY: i32 = 20;
const SLOTS: usize = 1024;

/// Hashes of the nodes that some thread is in. It only steers, so collisions do no harm.
pub(super) struct Team([AtomicU64; SLOTS]);

impl Team {
    pub(super) fn new() -> Self {
        Self([const { AtomicU64::new(0) }; SLOTS])
    }

    #[inline(always)]
    fn slot(&self, key: Key<impl Word>) -> (&AtomicU64, u64) {
        let hash = key.board.hash(0);
        (&self.0[hash as usize % SLOTS], hash)
    }
}

/// One thread's place in a team.
pub(super) struct Member<'a, W> {
    team: &'a Team,
    /// The key and target of each shared node that the thread is in.
    path: Vec<(Key<W>, i32)>,
}

impl<'a, W: Word> Member<'a, W> {
    pub(super) fn new(team: &'a Team) -> Self {
        Self {
            team,
            path: Vec::with_capacity(W::BITS as usize),
        }
    }

    #[inline(always)]
    pub(super) fn is_taken(&self, key: Key<W>) -> bool {
        let (slot, hash) = self.team.slot(key);
        slot.load(Relaxed) == hash
    }

    /// Tells the others of a node, if it is worth sharing. `true` calls for a [`Self::leave`].
    #[inline(always)]
    pub(super) fn enter(&mut self, key: Key<W>, target: i32, empty: i32) -> bool {
        if empty < FEWEST_EMPTY {
            return false;
        }
        let (slot, hash) = self.team.slot(key);
        slot.store(hash, Relaxed);
        self.path.push((key, target));
        true
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) {
        if let Some((key, _)) = self.path.pop() {
            self.team.slot(key).0.store(0, Relaxed);
        }
    }

    /// Whether another thread has settled a node that this one is still in.
    pub(super) fn is_overtaken(&self, table: &Table) -> bool {
        self.path
            .iter()
            .any(|&(key, target)| table.probe(key).decides(target).is_some())
    }
}
