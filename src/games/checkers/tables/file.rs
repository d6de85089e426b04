//! The stored form of one class: a header, a directory of blocks, and the blocks.
//!
//! Most slots are draws, so a block lists only the others: one byte says which of its eight groups
//! of 64 slots have any, a word for each such group says which, and their values follow. A probe
//! counts bits to find its byte and unpacks nothing. scripts/docs/formats.md gives the format byte by byte.

use std::borrow::Cow;
use std::io::{self, Cursor, Seek, Write};
use std::path::Path;

use super::class::Class;
use super::error::{Fault, TableError};
use super::layout::Layout;
use super::value::{Tally, Value};
use super::workspace::Dense;
use crate::games::checkers::board::Position;
#[cfg(feature = "cli")]
use crate::platform::bits::Word;
use crate::platform::file::PagedFile;

const MAGIC: &[u8; 8] = b"PLYTABLE";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 56;
const GROUP_SLOTS: usize = 64;
const BLOCK_SLOTS: usize = 8 * GROUP_SLOTS;

/// A checksum that also fails for a sound block of another place or class.
fn block_checksum(class: Class, block: usize, body: &[u8]) -> u32 {
    let identity = (class.size << 28 | class.mover << 24 | class.other << 20) ^ block;
    let mut hasher = crc32fast::Hasher::new_with_initial(identity as u32);
    hasher.update(body);
    hasher.finalize()
}

fn header(class: Class, tally: Tally, file_bytes: u64) -> Vec<u8> {
    let mut header = MAGIC.to_vec();
    header.extend(VERSION.to_le_bytes());
    header.extend([
        class.size as u8,
        class.mover as u8,
        class.other as u8,
        tally.longest,
    ]);
    for number in [file_bytes, tally.wins, tally.draws, tally.losses] {
        header.extend(number.to_le_bytes());
    }
    header.extend((BLOCK_SLOTS as u32).to_le_bytes());
    header.extend(crc32fast::hash(&header).to_le_bytes());
    header
}

pub(super) fn write(dense: &Dense, tally: Tally, out: &mut (impl Write + Seek)) -> io::Result<()> {
    let Layout { class, slots, .. } = dense.layout;
    let blocks = slots.div_ceil(BLOCK_SLOTS);
    let mut end = (HEADER_BYTES + 8 * (blocks + 1)) as u64;
    let mut directory = end.to_le_bytes().to_vec();
    out.seek(io::SeekFrom::Start(end))?;
    let (mut body, mut values) = (Vec::new(), [0; BLOCK_SLOTS]);
    for block in 0..blocks {
        body.clear();
        body.push(0);
        let mut decided = 0;
        for group in 0..BLOCK_SLOTS / GROUP_SLOTS {
            let first = block * BLOCK_SLOTS + group * GROUP_SLOTS;
            let mut word = 0u64;
            for slot in first..slots.min(first + GROUP_SLOTS) {
                let value = dense.get(slot);
                values[decided] = value.0;
                decided += usize::from(value != Value::DRAW);
                word |= u64::from(value != Value::DRAW) << (slot - first);
            }
            if word != 0 {
                body[0] |= 1 << group;
                body.extend(word.to_le_bytes());
            }
        }
        body.extend(&values[..decided]);
        out.write_all(&block_checksum(class, block, &body).to_le_bytes())?;
        out.write_all(&body)?;
        end += 4 + body.len() as u64;
        directory.extend(end.to_le_bytes());
    }
    out.rewind()?;
    out.write_all(&header(class, tally, end))?;
    out.write_all(&directory)?;
    out.flush()
}

fn u64_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

/// Checks the header and the length, and gives the tally.
fn read_header(bytes: &[u8], length: u64, class: Class) -> Result<Tally, Fault> {
    if !bytes.starts_with(&MAGIC[..bytes.len().min(MAGIC.len())]) {
        return Err(Fault::NotATable);
    }
    let head: &[u8; HEADER_BYTES] = bytes.first_chunk().ok_or(Fault::CutShort)?;
    let version = u32::from_le_bytes([head[8], head[9], head[10], head[11]]);
    if version != VERSION {
        return Err(Fault::Version(version));
    }
    let [size, mover, other] = [head[12], head[13], head[14]].map(usize::from);
    let stored = Class { size, mover, other };
    let [file_bytes, wins, draws, losses] =
        [16, 24, 32, 40].map(|at| u64_at(head, at).unwrap_or(0));
    let tally = Tally {
        wins,
        draws,
        losses,
        longest: head[15],
    };
    if header(stored, tally, file_bytes) != head {
        Err(Fault::Header)
    } else if stored != class {
        Err(Fault::OtherClass(stored))
    } else if length > file_bytes {
        Err(Fault::Overlong)
    } else if length < file_bytes
        // Laying out a vast class would exhaust memory, so the file must be able to hold it.
        || length as f64 * (BLOCK_SLOTS as f64) < class.estimated_slots()
    {
        Err(Fault::CutShort)
    } else {
        Ok(tally)
    }
}

/// A block whose checksum is right.
struct Block<'a> {
    groups: u8,
    words: &'a [[u8; 8]],
    values: &'a [u8],
}

impl Block<'_> {
    fn value(&self, slot: usize) -> Option<Value> {
        let (group, bit) = (slot / GROUP_SLOTS, slot % GROUP_SLOTS);
        if self.groups >> group & 1 == 0 {
            return Some(Value::DRAW);
        }
        let place = (self.groups & ((1 << group) - 1)).count_ones() as usize;
        let word = u64::from_le_bytes(*self.words.get(place)?);
        if word >> bit & 1 == 0 {
            return Some(Value::DRAW);
        }
        let earlier = self.words[..place]
            .iter()
            .map(|&word| u64::from_le_bytes(word).count_ones());
        let index = earlier.sum::<u32>() + (word & ((1 << bit) - 1)).count_ones();
        stored_value(*self.values.get(index as usize)?)
    }

    /// The slots that are not draws, counted from the block's first.
    #[cfg(feature = "cli")]
    fn decided(&self) -> impl Iterator<Item = usize> {
        u64::from(self.groups)
            .ones()
            .zip(self.words)
            .flat_map(|(group, &word)| {
                let first = group as usize * GROUP_SLOTS;
                u64::from_le_bytes(word)
                    .ones()
                    .map(move |bit| first + bit as usize)
            })
    }
}

fn stored_value(byte: u8) -> Option<Value> {
    Some(Value(byte)).filter(|value| value.plies() <= Value::MAX_PLIES)
}

enum Bytes {
    File(PagedFile),
    Memory(Vec<u8>),
}

impl Bytes {
    fn length(&self) -> u64 {
        match self {
            Self::File(file) => file.length(),
            Self::Memory(bytes) => bytes.len() as u64,
        }
    }

    fn piece(&self, at: u64, length: usize) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::File(file) => file.piece(at, length),
            Self::Memory(bytes) => Some(
                bytes
                    .get(usize::try_from(at).ok()?..)?
                    .get(..length)?
                    .into(),
            ),
        }
    }
}

/// One class, read from its file as needed or held in memory.
pub(super) struct Table {
    bytes: Bytes,
    layout: Layout,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(super) tally: Tally,
}

impl Table {
    /// Checks the header and the length. Blocks are checked each time that they are read.
    pub(super) fn open(folder: &Path, class: Class) -> Result<Self, TableError> {
        let path = folder.join(class.file_name());
        let file = PagedFile::open(&path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => TableError::Missing(class),
            _ => TableError::io("read", &path)(error),
        })?;
        Self::new(Bytes::File(file), class)
            .map_err(|fault| TableError::damaged(folder, class, fault))
    }

    pub(super) fn from_bytes(bytes: Vec<u8>, class: Class) -> Result<Self, Fault> {
        Self::new(Bytes::Memory(bytes), class)
    }

    fn new(bytes: Bytes, class: Class) -> Result<Self, Fault> {
        let head = bytes.piece(0, bytes.length().min(HEADER_BYTES as u64) as usize);
        let tally = read_header(&head.unwrap_or_default(), bytes.length(), class)?;
        let layout = Layout::new(class);
        Ok(Self {
            bytes,
            layout,
            tally,
        })
    }

    /// Compresses `dense` into memory.
    pub(super) fn pack(dense: &Dense, tally: Tally) -> Option<Self> {
        let mut bytes = Cursor::new(Vec::new());
        write(dense, tally, &mut bytes).ok()?;
        Self::from_bytes(bytes.into_inner(), dense.layout.class).ok()
    }

    pub(super) fn class(&self) -> Class {
        self.layout.class
    }

    #[cfg(feature = "cli")]
    pub(super) fn file_bytes(&self) -> u64 {
        self.bytes.length()
    }

    pub(super) fn has_shrunk(&self) -> bool {
        matches!(&self.bytes, Bytes::File(file) if file.has_shrunk())
    }

    /// What `read` makes of a block. Its `None` is a fault of the block too.
    fn block<T>(&self, number: usize, read: impl FnOnce(Block) -> Option<T>) -> Result<T, Fault> {
        let attempt = || {
            let offsets = self.bytes.piece((HEADER_BYTES + 8 * number) as u64, 16)?;
            let (start, end) = (u64_at(&offsets, 0)?, u64_at(&offsets, 8)?);
            let bytes = self
                .bytes
                .piece(start, end.checked_sub(start)?.try_into().ok()?)?;
            let (checksum, body) = bytes.split_first_chunk()?;
            let (&groups, rest) = body.split_first()?;
            let (words, values) = rest.split_at_checked(8 * groups.count_ones() as usize)?;
            let sound = values.len() <= BLOCK_SLOTS
                && u32::from_le_bytes(*checksum) == block_checksum(self.class(), number, body);
            let words = words.as_chunks().0;
            sound.then(|| {
                read(Block {
                    groups,
                    words,
                    values,
                })
            })?
        };
        attempt().ok_or_else(|| match self.has_shrunk() {
            true => Fault::CutShort,
            false => Fault::Block(number),
        })
    }

    /// `position` must be of this table's class, with no piece flanked.
    pub(super) fn probe(&self, position: &Position<u64>) -> Result<Value, Fault> {
        let slot = self.layout.slot(position);
        self.block(slot / BLOCK_SLOTS, |block| block.value(slot % BLOCK_SLOTS))
    }

    #[cfg(feature = "cli")]
    fn each_block(&self, read: impl Fn(usize, Block) -> Option<()>) -> Result<(), Fault> {
        let mut numbers = 0..self.layout.slots.div_ceil(BLOCK_SLOTS);
        numbers.try_for_each(|number| self.block(number, |block| read(number, block)))
    }

    #[cfg(feature = "cli")]
    pub(super) fn check_blocks(&self) -> Result<(), Fault> {
        self.each_block(|_, _| Some(()))
    }

    /// Copies the values into an empty table of the same class.
    #[cfg(feature = "cli")]
    pub(super) fn unpack(&self, dense: &Dense) -> Result<(), Fault> {
        self.each_block(|number, block| {
            let mut values = block.values.iter();
            for offset in block.decided() {
                let slot = number * BLOCK_SLOTS + offset;
                let value = stored_value(*values.next()?).filter(|_| slot < self.layout.slots)?;
                dense.set(slot, value);
            }
            Some(())
        })
    }
}

/// Reads a class's file whole.
#[cfg(feature = "cli")]
pub(super) fn load(folder: &Path, class: Class) -> Result<Dense, TableError> {
    let (table, dense) = (Table::open(folder, class)?, Dense::new(class)?);
    table
        .unpack(&dense)
        .map_err(|fault| TableError::damaged(folder, class, fault))?;
    Ok(dense)
}
