//! The log of a book build, to which each score is appended as soon as it is proved.
//!
//! After a first line that gives the version, each record is a book entry, the nodes that it cost
//! in five little-endian bytes, and the CRC-32 of those twelve bytes.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::Path;

use super::{Key, pack, unpack};

const HEADER: &[u8] = b"plyline book journal 1\n";
const MOST_NODES: u64 = (1 << 40) - 1;

type Record = [u8; 16];

#[derive(Clone, Copy)]
pub(super) struct Solved {
    pub(super) score: i32,
    pub(super) nodes: u64,
}

pub(super) struct Journal {
    file: File,
    pub(super) solved: HashMap<Key, Solved>,
}

impl Journal {
    /// Opens or creates the journal, and holds it locked. Damaged records are passed over.
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another build is using it"),
            TryLockError::Error(error) => error,
        })?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        if let Some(missing) = HEADER.strip_prefix(&bytes[..]) {
            file.write_all(missing)?;
            bytes = HEADER.to_vec();
        }
        let unknown = || io::Error::other("this is not a book journal of format 1; move it away");
        let (records, torn) = bytes.strip_prefix(HEADER).ok_or_else(unknown)?.as_chunks();
        file.write_all(&vec![0; torn.len().wrapping_neg() % size_of::<Record>()])?;
        Ok(Self {
            file,
            solved: records.iter().filter_map(decode).collect(),
        })
    }

    pub(super) fn add(&mut self, key: Key, solved: Solved) -> io::Result<()> {
        self.file.write_all(&encode(key, solved))?;
        self.solved.insert(key, solved);
        Ok(())
    }
}

fn encode(key: Key, solved: Solved) -> Record {
    let mut record = [0; 16];
    record[..7].copy_from_slice(&pack(key, solved.score));
    record[7..12].copy_from_slice(&solved.nodes.min(MOST_NODES).to_le_bytes()[..5]);
    let checksum = crc32fast::hash(&record[..12]);
    record[12..].copy_from_slice(&checksum.to_le_bytes());
    record
}

fn decode(record: &Record) -> Option<(Key, Solved)> {
    let (entry, rest) = record.split_first_chunk()?;
    let (key, score) = unpack(entry);
    let solved = Solved {
        score,
        nodes: u64::from_le_bytes(*rest.first_chunk()?) & MOST_NODES,
    };
    (encode(key, solved) == *record).then_some((key, solved))
}
