//! Exact scores of 7x6 openings, and the file that holds them.
//!
//! The file is the eight bytes `plybook\n`, the format version and the CRC-32 of the rest as
//! little-endian 32-bit numbers, and then entries of seven bytes in rising order. An entry is
//! the big-endian number `key * 64 + score + 32`, with the solver's score for the side to move.

pub(crate) mod build;
mod journal;
#[cfg(test)]
mod tests;
pub(crate) mod verify;

use std::sync::LazyLock;

use super::shape::{Shape, Standard};
use super::solver::{Discs, MOST_OPENING_DISCS, Openings};
use crate::error::{Error, ErrorKind, Result};
use crate::platform::bits::Word;

const MAGIC: &[u8; 8] = b"plybook\n";
const VERSION: u32 = 1;
const SCORE_BITS: u32 = 6;
const SCORE_OFFSET: i32 = 1 << (SCORE_BITS - 1);

/// Made by `plyline book build`.
pub(crate) static EMBEDDED: &[u8] = include_bytes!("7x6.book");

/// A position up to mirroring: the mover's discs, and a bit on top of every column. It holds
/// every disc and knows who is to move, so no two different games share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Key(u64);

impl Key {
    fn of(discs: Discs<u64>) -> Self {
        let key = discs.mover | ((discs.mover | discs.other) + Standard.bottom());
        Self(key.min(Standard.mirror(key)))
    }

    fn discs(self) -> Discs<u64> {
        let mut occupied = 0;
        for column in 0..Standard.columns() {
            let height = (self.0 >> (column * Standard.stride()) & 127 | 1).ilog2();
            occupied |= Standard.cell(column, height) - Standard.cell(column, 0);
        }
        Discs {
            mover: self.0 & occupied,
            other: !self.0 & occupied,
        }
    }
}

type Entry = [u8; 7];

fn pack(key: Key, score: i32) -> Entry {
    let [_, entry @ ..] = (key.0 << SCORE_BITS | (score + SCORE_OFFSET) as u64).to_be_bytes();
    entry
}

fn unpack(&[a, b, c, d, e, f, g]: &Entry) -> (Key, i32) {
    let bits = u64::from_be_bytes([0, a, b, c, d, e, f, g]);
    (
        Key(bits >> SCORE_BITS),
        (bits % (1 << SCORE_BITS)) as i32 - SCORE_OFFSET,
    )
}

#[derive(Clone, Copy)]
pub(crate) struct Book<'a> {
    entries: &'a [Entry],
}

impl<'a> Book<'a> {
    /// The book in the binary. Its checksum is left to the tests, so that opening it is free.
    pub(crate) fn embedded() -> Option<&'static Book<'static>> {
        static BOOK: LazyLock<Option<Book>> = LazyLock::new(|| Some(Book::split(EMBEDDED).ok()?.0));
        BOOK.as_ref()
    }

    pub(crate) fn read(file: &'a [u8]) -> Result<Self> {
        let (book, checksum) = Self::split(file)?;
        let in_order = book.entries.is_sorted_by(|a, b| unpack(a).0 < unpack(b).0);
        if crc32fast::hash(book.entries.as_flattened()) != checksum || !in_order {
            return Err(Error::new(
                ErrorKind::File,
                "the book is damaged or cut short; build it again",
            ));
        }
        Ok(book)
    }

    fn split(file: &'a [u8]) -> Result<(Self, u32)> {
        let refusal = |text: &str| Error::new(ErrorKind::File, text);
        let number = |bytes: &'a [u8]| {
            bytes
                .split_first_chunk()
                .map(|(first, rest)| (u32::from_le_bytes(*first), rest))
        };
        let (version, rest) = file
            .strip_prefix(MAGIC)
            .and_then(number)
            .ok_or_else(|| refusal("this is not a plyline book"))?;
        if version != VERSION {
            return Err(refusal(&format!(
                "the book has format {version}, and this plyline reads {VERSION}"
            )));
        }
        match number(rest).map(|(checksum, rest)| (checksum, rest.as_chunks())) {
            Some((checksum, (entries, []))) => Ok((Self { entries }, checksum)),
            _ => Err(refusal("the book is cut short; build it again")),
        }
    }

    /// The file that holds this book.
    fn write(&self) -> Vec<u8> {
        let entries = self.entries.as_flattened();
        [
            MAGIC,
            &VERSION.to_le_bytes()[..],
            &crc32fast::hash(entries).to_le_bytes(),
            entries,
        ]
        .concat()
    }

    pub(crate) fn positions(&self) -> usize {
        self.entries.len()
    }
}

impl Openings for Book<'_> {
    fn score(&self, discs: Discs<u64>) -> Option<i32> {
        let key = Key::of(discs);
        let index = self
            .entries
            .binary_search_by_key(&key, |entry| unpack(entry).0);
        Some(unpack(&self.entries[index.ok()?]).1)
    }
}

/// The key of the position that the solver would look up for `discs`, once forced moves are made.
fn stored_key(discs: Discs<u64>) -> Option<Key> {
    let choice = discs.next_choice(&Standard)?;
    ((choice.mover | choice.other).count() <= MOST_OPENING_DISCS).then(|| Key::of(choice))
}

/// The positions after each move that does not win.
fn successors(discs: Discs<u64>) -> impl Iterator<Item = Discs<u64>> {
    let occupied = discs.mover | discs.other;
    let cells = Standard.playable(occupied) & !Standard.threats(discs.mover, occupied);
    cells.ones().map(move |cell| discs.after(cell))
}
