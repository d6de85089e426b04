//! Exact values for baby checkers, by retrograde analysis: all of 3x3 to 5x5, and endgames to 8x8.

#[cfg(feature = "cli")]
mod build;
mod class;
mod error;
mod file;
mod layout;
mod retrograde;
mod rows;
#[cfg(test)]
pub(crate) mod tests;
mod value;
#[cfg(feature = "cli")]
mod verify;
mod workspace;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

#[cfg(feature = "cli")]
pub(crate) use build::{Progress, build};
pub(crate) use class::{Class, MAX_SIZE};
use error::Fault;
pub(crate) use error::TableError;
use file::Table;
#[cfg(feature = "cli")]
pub(crate) use value::Tally;
#[cfg(feature = "cli")]
pub(crate) use verify::{classes_in, describe, verify};
use workspace::{Dense, Workspace};

use super::board::Position;
use crate::platform::threads::ALONE;
use crate::platform::threads::lock;
use crate::rules::Verdict;

/// Boards up to this size are solved in memory and need no files.
const IN_MEMORY_SIZE: usize = 4;

/// `chosen` if there is one, else `PLYLINE_TABLES`, else `plyline` in the user's cache folder.
pub(crate) fn folder(chosen: Option<&Path>) -> Result<PathBuf, TableError> {
    let from_environment = || std::env::var_os("PLYLINE_TABLES").filter(|path| !path.is_empty());
    chosen
        .map(Path::to_owned)
        .or_else(|| from_environment().map(PathBuf::from))
        .or_else(|| Some(dirs::cache_dir()?.join("plyline")))
        .ok_or(TableError::NoFolder)
}

#[derive(Default)]
struct Entry {
    usable: AtomicBool,
    /// Opened by the first probe.
    table: OnceLock<Option<Table>>,
}

/// The tables of one board size, for probing from any number of threads.
#[derive(Default)]
pub(crate) struct Tables {
    size: usize,
    folder: PathBuf,
    entries: [[Entry; MAX_SIZE + 1]; MAX_SIZE + 1],
    /// Faults that nobody has been told of yet.
    faults: Mutex<Vec<TableError>>,
}

impl Tables {
    /// Solves a small board, once in the life of the process, or notes which files `folder` has.
    pub(crate) fn open(size: usize, folder: Option<&Path>) -> Arc<Self> {
        static SOLVED: [OnceLock<Arc<Tables>>; IN_MEMORY_SIZE + 1] =
            [const { OnceLock::new() }; IN_MEMORY_SIZE + 1];
        let mut tables = Self {
            size,
            ..Self::default()
        };
        if let Some(solved) = SOLVED.get(size) {
            return Arc::clone(solved.get_or_init(|| {
                if let Err(error) = tables.solve_in_memory() {
                    tables.note(error);
                }
                Arc::new(tables)
            }));
        }
        if let Some(folder) = folder.filter(|_| size <= MAX_SIZE) {
            tables.folder = folder.to_owned();
            for class in Class::up_to(size, 2 * size) {
                let present = folder.join(class.file_name()).exists();
                tables.entries[class.mover][class.other].usable = present.into();
            }
        }
        Arc::new(tables)
    }

    fn solve_in_memory(&mut self) -> Result<(), TableError> {
        let classes: Vec<Class> = Class::up_to(self.size, 2 * self.size).collect();
        let mut workspace = Workspace::default();
        workspace.hold(&classes, Dense::new)?;
        for class in classes
            .into_iter()
            .filter(|class| class.mover >= class.other)
        {
            let tallies = retrograde::solve(&workspace, class, &ALONE, &|_| {})?;
            for (class, tally) in class.pair().into_iter().zip(tallies) {
                let table = Table::pack(workspace.get(class)?, tally);
                self.entries[class.mover][class.other] = Entry {
                    usable: table.is_some().into(),
                    table: table.into(),
                };
            }
        }
        Ok(())
    }

    /// Whether both would probe the same files.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let usable = |tables: &Self| -> Vec<bool> {
            tables
                .entries
                .iter()
                .flatten()
                .map(|entry| entry.usable.load(Ordering::Relaxed))
                .collect()
        };
        (self.size, &self.folder, usable(self)) == (other.size, &other.folder, usable(other))
    }

    /// Whether there is a table, not known to be damaged, for these numbers of pieces.
    #[inline(always)]
    pub(crate) fn has(&self, mover: u32, other: u32) -> bool {
        let row = self.entries.get(mover as usize);
        let entry = row.and_then(|row| row.get(other as usize));
        entry.is_some_and(|entry| entry.usable.load(Ordering::Relaxed))
    }

    /// The verdict on `position` by the board alone, or `None` if no sound table has it.
    pub(crate) fn probe(&self, position: &Position<u64>) -> Option<Verdict> {
        let (mover, other) = (position.mover.count_ones(), position.other.count_ones());
        if !self.has(mover, other) {
            return None;
        }
        let class = Class {
            size: self.size,
            mover: mover as usize,
            other: other as usize,
        };
        let entry = &self.entries[class.mover][class.other];
        let give_up = |error| {
            if entry.usable.swap(false, Ordering::Relaxed) {
                self.note(error);
            }
        };
        let table = entry
            .table
            .get_or_init(|| Table::open(&self.folder, class).map_err(give_up).ok());
        let value = table.as_ref()?.probe(position).map(value::Value::verdict);
        value
            .map_err(|fault| give_up(TableError::damaged(&self.folder, class, fault)))
            .ok()
    }

    /// Gives up the open files that have been cut short, even if all that is asked of them has
    /// been read already.
    pub(crate) fn check_lengths(&self) {
        for entry in self.entries.iter().flatten() {
            if let Some(Some(table)) = entry.table.get()
                && table.has_shrunk()
                && entry.usable.swap(false, Ordering::Relaxed)
            {
                self.note(TableError::damaged(
                    &self.folder,
                    table.class(),
                    Fault::CutShort,
                ));
            }
        }
    }

    fn note(&self, error: TableError) {
        lock(&self.faults).push(error);
    }

    /// The files found unsound since the last call. Each is reported once and not used again.
    pub(crate) fn take_faults(&self) -> Vec<TableError> {
        std::mem::take(&mut lock(&self.faults))
    }
}
