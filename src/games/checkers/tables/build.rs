//! Builds the missing tables of a folder, safely against kills, full disks and other builds.

use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::Path;

use super::class::{Class, MAX_SIZE};
use super::error::TableError;
use super::file::{self, Table};
use super::retrograde;
use super::value::Tally;
use super::workspace::{Dense, Workspace};
use crate::platform::host;
use crate::platform::memory::available_megabytes;
use crate::platform::threads::Pool;

/// An upper estimate of a file's bytes for each slot. On 5x5 it is about 0.2.
const BYTES_A_SLOT: f64 = 0.3;

/// What a build or a verification tells as it goes.
pub(crate) enum Progress<'a> {
    /// The work ahead, roughly, in slots.
    Planned(u64),
    Started(Class),
    /// So much more of it is done.
    Advanced(u64),
    Finished(Class, Tally),
    /// A file is unsound. A build replaces it; a verification goes on to the next.
    Rejected(&'a TableError),
}

pub(crate) type Report<'a> = &'a (dyn Fn(Progress) + Sync);

/// Makes sure that `folder` holds sound tables for up to `pieces` pieces on a board, and gives
/// the number of files written. Finished classes are kept, so a build that was killed resumes.
pub(crate) fn build(
    folder: &Path,
    size: usize,
    pieces: usize,
    threads: usize,
    report: Report,
) -> Result<usize, TableError> {
    if !(3..=MAX_SIZE).contains(&size) {
        return Err(TableError::Size(size));
    }
    if pieces < 2 {
        return Err(TableError::Pieces(pieces));
    }
    let mut wanted = Vec::new();
    for class in Class::up_to(size, pieces) {
        match check_file(folder, class) {
            Ok(()) => continue,
            Err(error @ TableError::Damaged { .. }) => report(Progress::Rejected(&error)),
            Err(TableError::Missing(_)) => {}
            Err(error) => return Err(error),
        }
        wanted.push(class);
    }
    if wanted.is_empty() {
        return Ok(0);
    }
    check_room(&wanted, Room::free(folder))?;
    fs::create_dir_all(folder).map_err(TableError::io("create the folder", folder))?;
    let _lock = lock(folder, size)?;

    let mut pairs: Vec<Class> = Class::up_to(size, pieces).collect();
    pairs.retain(|class| {
        class.mover >= class.other && class.pair().iter().any(|class| wanted.contains(class))
    });
    let slots = pairs
        .iter()
        .flat_map(|class| class.pair())
        .map(Class::estimated_slots);
    report(Progress::Planned(slots.sum::<f64>() as u64));
    let (mut workspace, pool) = (Workspace::default(), Pool::or_alone(threads));
    for class in pairs {
        report(Progress::Started(class));
        let pair = class.pair();
        workspace.hold(&[pair.clone(), class.after_removal()].concat(), |needed| {
            if pair.contains(&needed) {
                Dense::new(needed)
            } else {
                file::load(folder, needed)
            }
        })?;
        let layout = &workspace.get(class)?.layout;
        let advance = |slots| report(Progress::Advanced(layout.as_estimated(slots)));
        let tallies = retrograde::solve(&workspace, class, &pool, &advance)?;
        for (class, tally) in pair.into_iter().zip(tallies) {
            if wanted.contains(&class) {
                install(folder, workspace.get(class)?, tally)?;
                report(Progress::Finished(class, tally));
            }
        }
    }
    Ok(wanted.len())
}

fn check_file(folder: &Path, class: Class) -> Result<(), TableError> {
    let checked = Table::open(folder, class)?.check_blocks();
    checked.map_err(|fault| TableError::damaged(folder, class, fault))
}

/// The system drops the lock when the process ends, however it ends.
fn lock(folder: &Path, size: usize) -> Result<File, TableError> {
    let path = folder.join(format!("checkers{size}.lock"));
    let file = File::create(&path).map_err(TableError::io("write", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(TableError::Busy(folder.to_owned())),
        Err(TryLockError::Error(error)) => Err(TableError::io("lock", &path)(error)),
    }
}

/// Writes beside the table's place and renames, so that a table is whole or absent.
fn install(folder: &Path, dense: &Dense, tally: Tally) -> Result<(), TableError> {
    let class = dense.layout.class;
    let path = folder.join(class.file_name());
    // The lock makes one name enough, and the next build overwrites what a kill left behind.
    let partial = folder.join(format!("checkers{}.partial", class.size));
    let written = File::create(&partial).and_then(|file| {
        let mut out = BufWriter::with_capacity(1 << 20, &file);
        file::write(dense, tally, &mut out)?;
        out.flush()?;
        file.sync_all()?;
        fs::rename(&partial, &path)
    });
    written.map_err(|error| {
        let _ = fs::remove_file(&partial);
        TableError::io("write", &path)(error)
    })
}

/// Bytes of memory and of disk.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) memory: f64,
    pub(super) disk: f64,
}

impl Room {
    /// Where the system does not tell, there is taken to be a terabyte.
    pub(super) fn free(folder: &Path) -> Self {
        let folder = std::path::absolute(folder).unwrap_or_default();
        let disk = folder.ancestors().find_map(host::free_disk_bytes);
        Self {
            memory: available_megabytes().map_or(1e12, |megabytes| megabytes as f64 * 1_048_576.0),
            disk: disk.map_or(1e12, |bytes| bytes as f64),
        }
    }

    fn needed<'a>(classes: impl Iterator<Item = &'a Class>) -> Self {
        let mut room = Self {
            memory: 0.0,
            disk: 0.0,
        };
        for class in classes {
            let held = class.pair().into_iter().chain(class.after_removal());
            // A tenth more serves the slices in work and the layouts.
            room.memory = room
                .memory
                .max(1.1 * held.map(Class::estimated_slots).sum::<f64>());
            room.disk += BYTES_A_SLOT * class.estimated_slots();
        }
        room
    }
}

/// Refuses classes that will not fit, and says how many pieces would.
pub(super) fn check_room(classes: &[Class], free: Room) -> Result<(), TableError> {
    let shortage = |pieces: usize| {
        let needed = Room::needed(classes.iter().filter(|class| class.pieces() <= pieces));
        [
            ("of memory", needed.memory, free.memory),
            ("on disk", needed.disk, free.disk),
        ]
        .into_iter()
        .find(|(_, needed, free)| needed > free)
    };
    let Some((resource, needed, free)) = shortage(usize::MAX) else {
        return Ok(());
    };
    let fitting = (2..2 * MAX_SIZE)
        .rev()
        .find(|&pieces| shortage(pieces).is_none());
    Err(TableError::TooBig {
        resource,
        needed: in_units(needed),
        free: in_units(free),
        advice: fitting.map_or(String::new(), |pieces| {
            format!("; --pieces {pieces} would fit")
        }),
    })
}

fn in_units(bytes: f64) -> String {
    let units = [(1e15, "PB"), (1e12, "TB"), (1e9, "GB")];
    let (size, unit) = units
        .into_iter()
        .find(|unit| bytes >= unit.0)
        .unwrap_or((1e6, "MB"));
    format!("{:.2} {unit}", bytes / size)
}
