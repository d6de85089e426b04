//! Books: what is proved of Connect Four positions, kept in a file that is read in place.
//!
//! A book has a level for each number of discs, [`listed`] or [`ranked`], whichever is smaller.
//! scripts/docs/formats.md gives the layout.

pub(crate) mod build;
pub(crate) mod built_in;
mod coder;
pub(crate) mod cold;
#[cfg(feature = "cli")]
pub(crate) mod cut;
mod first;
mod journal;
pub(crate) mod key;
#[cfg(feature = "cli")]
pub(crate) mod leaves;
mod listed;
mod ranked;
pub(crate) mod shelf;
#[cfg(test)]
mod tests;
mod tree;
#[cfg(feature = "cli")]
pub(crate) mod verify;
pub(crate) mod write;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use key::{Entry, Key};
use ranked::Ranked;

use super::shape::Shape;
use super::size::Size;
use super::solver::{Bounds, Discs, Openings};
use crate::error::{Error, ErrorKind, Result};

const MAGIC: &[u8; 8] = b"plybook\n";
const VERSION: u32 = 2;
/// The magic, the version and the checksum.
const PREFIX: usize = 16;
const MOST_BYTES: u64 = 1 << 31;

pub(crate) struct Book {
    file: Cow<'static, [u8]>,
    size: Size,
    has_bounds: bool,
    positions: usize,
    /// By the number of discs.
    levels: Vec<Level>,
}

enum Level {
    /// The one list of the first format, which serves every number of discs.
    First,
    Listed(Range<usize>),
    /// It is opened when it is first needed.
    Ranked(Range<usize>, OnceLock<Option<Ranked>>),
}

impl Book {
    /// Takes all of the file into memory, so that nothing done to it later can do harm.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let load = || {
            let (mut file, mut bytes) = (File::open(path)?, Vec::new());
            (&file).take(PREFIX as u64).read_to_end(&mut bytes)?;
            if bytes.starts_with(MAGIC) {
                if file.metadata()?.len() > MOST_BYTES {
                    return Err(io::Error::other("a book has at most 2 GiB"));
                }
                file.read_to_end(&mut bytes)?;
            }
            Ok(bytes)
        };
        let bytes = load().map_err(|error| file_error(path, error))?;
        Self::read(bytes.into()).map_err(|error| error.at(path.display()))
    }

    pub(crate) fn read(file: Cow<'static, [u8]>) -> Result<Self> {
        let book = Self::split(file)?;
        let opens = |(level, discs): (&Level, u32)| match level {
            Level::Ranked(..) => book.ranked(discs).is_some(),
            _ => true,
        };
        let is_whole = book.file[PREFIX - 4..PREFIX] == checksum(&book.file);
        match is_whole && book.levels.iter().zip(0..).all(opens) {
            true => Ok(book),
            false => Err(damaged()),
        }
    }

    fn split(file: Cow<'static, [u8]>) -> Result<Self> {
        let refusal = |text: &str| Error::new(ErrorKind::File, text);
        let rest = file.strip_prefix(MAGIC);
        let rest = rest.ok_or_else(|| refusal("this is not a plyline book"))?;
        let (&[a, b, c, d, _, _, _, _], rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        match u32::from_le_bytes([a, b, c, d]) {
            1 => Ok(Self {
                size: Size::STANDARD,
                has_bounds: false,
                positions: rest.len() / size_of::<first::Record>(),
                levels: (0..=first::MOST_DISCS).map(|_| Level::First).collect(),
                file,
            }),
            VERSION => Self::split_levels(file).ok_or_else(damaged),
            version => Err(refusal(&format!(
                "the book has format {version}, and this plyline reads 1 to {VERSION}"
            ))),
        }
    }

    fn split_levels(file: Cow<'static, [u8]>) -> Option<Self> {
        let (&[columns, rows, run, has_bounds], rest) = file[PREFIX..].split_first_chunk()?;
        let size = Size::new(columns.into(), rows.into(), run.into()).ok()?;
        let words = rest.as_chunks().0.iter();
        let mut numbers = words.map(|&word| u32::from_le_bytes(word) as usize);
        let positions = numbers.next()?;
        let count = numbers.next()?;
        if count > (size.columns * size.rows) as usize {
            return None;
        }
        let (mut levels, mut end) = (Vec::new(), PREFIX + 12 + 8 * count);
        for _ in 0..count {
            let (kind, start) = (numbers.next()?, end);
            end = start.checked_add(numbers.next()?)?;
            levels.push(match kind {
                0 => Level::Listed(start..end),
                1 => Level::Ranked(start..end, OnceLock::new()),
                _ => return None,
            });
        }
        (end == file.len()).then_some(Self {
            file,
            size,
            has_bounds: has_bounds != 0,
            positions,
            levels,
        })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn positions(&self) -> usize {
        self.positions
    }

    fn ranked(&self, discs: u32) -> Option<(&Ranked, &[u8])> {
        let Level::Ranked(place, opened) = self.levels.get(discs as usize)? else {
            return None;
        };
        let bytes = &self.file[place.clone()];
        let opened = opened.get_or_init(|| Ranked::new(self.size, discs, bytes));
        Some((opened.as_ref()?, bytes))
    }

    /// The positions with so many `discs`. `shape` must be the book's.
    fn entries<S: Shape>(&self, shape: &S, discs: u32) -> Result<Vec<Entry<S::Word>>> {
        match self.levels.get(discs as usize) {
            None => Ok(Vec::new()),
            Some(Level::First) => Ok(first::entries(&self.file[PREFIX..])
                .filter(|(key, _)| key.discs(shape).count() == discs)
                .collect()),
            Some(Level::Listed(place)) => Ok(listed::entries(shape, &self.file[place.clone()])),
            Some(Level::Ranked(..)) => self
                .ranked(discs)
                .and_then(|(level, bytes)| level.entries(shape, bytes, discs))
                .ok_or_else(damaged),
        }
    }
}

/// Only for the shape of the book's own game.
impl<S: Shape> Openings<S> for Book {
    fn most_discs(&self) -> u32 {
        (self.levels.len() as u32).saturating_sub(1)
    }

    /// A book of bounds is mostly a proof, whose deep levels are too sparse to pay for a look at
    /// every node.
    fn searched_discs(&self) -> u32 {
        let (all, cells) = (
            Openings::<S>::most_discs(self),
            self.size.columns * self.size.rows,
        );
        if self.has_bounds {
            all.min(cells / 4)
        } else {
            all
        }
    }

    fn get(&self, shape: &S, discs: Discs<S::Word>) -> Option<Bounds> {
        match self.levels.get(discs.count() as usize)? {
            Level::First => first::get(&self.file[PREFIX..], Key::of(shape, discs)),
            Level::Listed(place) if place.is_empty() => None,
            Level::Listed(place) => {
                listed::get(shape, &self.file[place.clone()], Key::of(shape, discs))
            }
            Level::Ranked(..) => {
                let (level, bytes) = self.ranked(discs.count())?;
                level.get(shape, bytes, discs)
            }
        }
    }
}

/// Of what follows the prefix. It starts from the version less 1, so that it guards that too.
fn checksum(file: &[u8]) -> [u8; 4] {
    let version = file[MAGIC.len()];
    let mut hasher = crc32fast::Hasher::new_with_initial(version.wrapping_sub(1).into());
    hasher.update(&file[PREFIX..]);
    hasher.finalize().to_le_bytes()
}

fn damaged() -> Error {
    let text = "the book is damaged or cut short; build it again";
    Error::new(ErrorKind::File, text)
}

fn file_error(path: &Path, error: io::Error) -> Error {
    Error::new(ErrorKind::File, format!("{}: {error}", path.display()))
}
