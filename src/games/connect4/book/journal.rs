//! The log of a book build, to which each score is appended as soon as it is proved.
//!
//! A first line gives the version and the game. Each record is a position and its score, the nodes
//! that it cost in five bytes, and the CRC-32 of those. A journal keeps the version that it has.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::first;
use super::key::{self, Key};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::platform::bits::Word;

const FIRST_HEADER: &str = "plyline book journal 1\n";
const HEADER_START: &str = "plyline book journal 2 ";
const LONGEST_HEADER: u64 = 64;
const NODE_BYTES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Solved<W> {
    pub(super) key: Key<W>,
    pub(super) score: i32,
    pub(super) nodes: u32,
}

pub(super) struct Journal<S> {
    file: File,
    shape: S,
    is_first_format: bool,
}

impl<S: Shape> Journal<S> {
    /// Opens or creates the journal, holds it locked, and gives its records. Damaged ones are
    /// passed over.
    pub(super) fn open(shape: S, path: &Path) -> io::Result<(Self, Vec<Solved<S::Word>>)> {
        let mut options = File::options();
        let file = options.read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another build is using it"),
            TryLockError::Error(error) => error,
        })?;
        let mut journal = Self {
            file,
            shape,
            is_first_format: false,
        };
        let (mut input, mut header) = (BufReader::new(&journal.file), Vec::new());
        (input.by_ref().take(LONGEST_HEADER)).read_until(b'\n', &mut header)?;
        let own = format!("{HEADER_START}{}\n", Size::of(&shape));
        if header == FIRST_HEADER.as_bytes() && Size::of(&shape) == Size::STANDARD {
            journal.is_first_format = true;
        } else if header != own.as_bytes() {
            let missing = own.as_bytes().strip_prefix(&header[..]);
            (&journal.file).write_all(missing.ok_or_else(|| foreign(&header))?)?;
            return Ok((journal, Vec::new()));
        }

        let (mut solved, mut record) = (Vec::new(), Vec::new());
        let width = journal.entry_width() + NODE_BYTES + 4;
        while input.by_ref().take(width as u64).read_to_end(&mut record)? == width {
            solved.extend(journal.decode(&record));
            record.clear();
        }
        // A torn record is made a damaged one, so that the next is in step.
        (&journal.file).write_all(&vec![0; (width - record.len()) % width])?;
        Ok((journal, solved))
    }

    /// The bytes of a position and its score.
    fn entry_width(&self) -> usize {
        match self.is_first_format {
            true => size_of::<first::Record>(),
            false => key::width(Size::of(&self.shape)) + 2,
        }
    }

    pub(super) fn add(&mut self, solved: Solved<S::Word>) -> io::Result<()> {
        let Solved { key, score, nodes } = solved;
        let mut record = match self.is_first_format {
            true => first::pack(key.0.limb(0), score).to_vec(),
            false => [&key::spell(&self.shape, key.0), &score.to_le_bytes()[..2]].concat(),
        };
        record.extend(&u64::from(nodes).to_le_bytes()[..NODE_BYTES]);
        record.extend(crc32fast::hash(&record).to_le_bytes());
        self.file.write_all(&record)
    }

    fn decode(&self, record: &[u8]) -> Option<Solved<S::Word>> {
        let (checked, checksum) = record.split_last_chunk()?;
        if crc32fast::hash(checked).to_le_bytes() != *checksum {
            return None;
        }
        let (entry, &[nodes @ .., beyond]) = checked.split_last_chunk::<NODE_BYTES>()?;
        let (key, score) = if self.is_first_format {
            let (key, score) = first::unpack(entry.first_chunk()?);
            (S::Word::from_u64(key), score)
        } else {
            let (key, score) = entry.split_last_chunk()?;
            (key::read(key), i16::from_le_bytes(*score).into())
        };
        Some(Solved {
            key: Key(key),
            score,
            nodes: u32::from_le_bytes(if beyond == 0 { nodes } else { [u8::MAX; 4] }),
        })
    }
}

fn foreign(header: &[u8]) -> io::Error {
    let header = String::from_utf8_lossy(header);
    let game = match &*header {
        FIRST_HEADER => Some(Size::STANDARD),
        header => header.strip_prefix(HEADER_START).and_then(Size::of_game),
    };
    io::Error::other(match game {
        Some(game) => format!("this is the journal of {game}; give that --game, or another --out"),
        None => "this is not a book journal of format 1 or 2; move it away".to_owned(),
    })
}
