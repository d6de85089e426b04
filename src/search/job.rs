//! What one piece of work is given.

use super::{Monitor, Table};
use crate::platform::memory::Bucket;
use crate::platform::threads::{ALONE, Pool};

/// Jobs of one game may share their memory and their pool, even at the same time.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) monitor: &'a Monitor<'a>,
    pub(crate) pool: &'a Pool,
    pub(crate) table: Table<'a>,
    /// Empty unless the game has a solver of its own.
    pub(crate) solver_memory: &'a [Bucket],
}

impl<'a> Job<'a> {
    /// For a search on the caller's thread.
    pub(crate) fn alone(monitor: &'a Monitor<'a>, table: Table<'a>) -> Self {
        Self {
            monitor,
            pool: &ALONE,
            table,
            solver_memory: &[],
        }
    }
}
