//! What the solvers of PopOut and misère share: bounds in the search's table, and a count of nodes.

use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::rules::Move;
use crate::search::{Entry, Job, Table};

const NODES_PER_TICK: u64 = 256;
/// The first touch of a large table's pages costs more than most solves do. So a solve keeps to
/// these bytes for so many nodes.
const FIRST_BYTES: usize = 16 << 20;
const FIRST_NODES: u64 = 1 << 21;

/// What is proved of a number that each solver defines for itself.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) lower: u8,
    pub(super) upper: u8,
    /// The move that settled the last question.
    pub(super) best: Move,
}

pub(super) struct Ledger<'a> {
    job: Job<'a>,
    pub(super) table: Table<'a>,
    pub(super) nodes: u64,
    /// Once set, answers mean nothing and are not stored.
    pub(super) is_over: bool,
}

impl<'a> Ledger<'a> {
    pub(super) fn new(job: Job<'a>) -> Self {
        let (nodes, is_over) = (0, job.monitor.is_over());
        Self {
            job,
            table: job.table.shrunk_if_fresh(FIRST_BYTES),
            nodes,
            is_over,
        }
    }

    #[inline(always)]
    pub(super) fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_TICK) {
            self.is_over |= self.job.monitor.tick(NODES_PER_TICK);
            if self.nodes == FIRST_NODES {
                self.table = self.job.table;
            }
        }
    }

    #[inline(always)]
    pub(super) fn recall(&self, key: u64) -> Bounds {
        let entry = self.table.get(key, 0);
        Bounds {
            lower: entry.map_or(0, |entry| entry.bounds),
            upper: entry.map_or(u8::MAX, |entry| entry.value as u8),
            best: entry.map_or(Move::NONE, |entry| entry.best),
        }
    }

    /// The entries of the greatest `depth` stay longest.
    #[inline(always)]
    pub(super) fn record(&self, key: u64, depth: u8, bounds: Bounds) {
        let entry = Entry {
            best: bounds.best,
            value: bounds.upper.into(),
            depth: depth.into(),
            bounds: bounds.lower,
        };
        if !self.is_over {
            self.table.put(key, 0, entry);
        }
    }
}

impl Drop for Ledger<'_> {
    fn drop(&mut self) {
        self.job.monitor.count(self.nodes % NODES_PER_TICK);
    }
}

/// The key of the mover's and the other side's discs. Each `question` has keys of its own, which
/// are not the search's.
#[inline(always)]
pub(super) fn key<S: Shape>(shape: &S, [mover, other]: [S::Word; 2], question: u8) -> u64 {
    let seed = (u64::from(question) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mover | (mover | other).wrapping_add(shape.bottom())).hash(seed)
}
