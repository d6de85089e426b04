//! What can go wrong with tables.

use std::io;
use std::path::{Path, PathBuf};

use super::class::{Class, MAX_SIZE};
use super::value::Value;

#[derive(Debug, thiserror::Error)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub(crate) enum TableError {
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
    #[error("{} {fault}; '{}' replaces it", path.display(), class.build_command())]
    Damaged {
        path: PathBuf,
        class: Class,
        fault: Fault,
    },
    #[error("{} {what}; delete it and run '{}'", path.display(), class.build_command())]
    Wrong {
        path: PathBuf,
        class: Class,
        what: String,
    },
    #[error("the table for {0} is missing; '{command}' makes it", command = .0.build_command())]
    Missing(Class),
    #[error("another build of these tables is running in {}; wait for it to end", .0.display())]
    Busy(PathBuf),
    #[error("there are no tables for size {0}; the size must be from 3 to {MAX_SIZE}")]
    Size(usize),
    #[error("--pieces {0} is too few; it counts the pieces of both sides, so it is at least 2")]
    Pieces(usize),
    #[error("these tables need about {needed} {resource}, and {free} is free{advice}")]
    TooBig {
        resource: &'static str,
        needed: String,
        free: String,
        advice: String,
    },
    #[error(
        "the system will not give the memory for {0}; close other programs or use fewer pieces"
    )]
    OutOfMemory(Class),
    #[error("{0} has a result longer than the {max} plies that a table can hold; use fewer pieces", max = Value::MAX_PLIES)]
    TooLong(Class),
    #[error("no cache folder is known for this user; give --dir or set PLYLINE_TABLES")]
    NoFolder,
}

/// Why a file cannot be trusted.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("is not a table file")]
    NotATable,
    #[error("has format version {0}, which this release does not read")]
    Version(u32),
    #[error("is cut short")]
    CutShort,
    #[error("has a damaged header")]
    Header,
    #[error("has extra bytes at its end")]
    Overlong,
    #[error("holds the table for {0}")]
    OtherClass(Class),
    #[error("is damaged in block {0}")]
    Block(usize),
}

impl TableError {
    /// For `map_err`: says what was being done, and to which file.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            action,
            path: path.to_owned(),
            source,
        }
    }

    pub(super) fn damaged(folder: &Path, class: Class, fault: Fault) -> Self {
        Self::Damaged {
            path: folder.join(class.file_name()),
            class,
            fault,
        }
    }
}
