//! The first format, which is only read: exact scores of 7x6, in one sorted list.

use super::key::{Entry, Key};
use crate::games::connect4::solver::Bounds;
use crate::platform::bits::Word;

/// No book of this format holds a later position.
pub(super) const MOST_DISCS: u32 = 14;

const SCORE_BITS: u32 = 6;
const SCORE_OFFSET: i32 = 1 << (SCORE_BITS - 1);

/// The big-endian number `key * 64 + score + 32`.
pub(super) type Record = [u8; 7];

pub(super) fn pack(key: u64, score: i32) -> Record {
    let [_, record @ ..] = (key << SCORE_BITS | (score + SCORE_OFFSET) as u64).to_be_bytes();
    record
}

pub(super) fn unpack(&[a, b, c, d, e, f, g]: &Record) -> (u64, i32) {
    let bits = u64::from_be_bytes([0, a, b, c, d, e, f, g]);
    let score = (bits % (1 << SCORE_BITS)) as i32 - SCORE_OFFSET;
    (bits >> SCORE_BITS, score)
}

pub(super) fn get<W: Word>(records: &[u8], key: Key<W>) -> Option<Bounds> {
    let records = records.as_chunks().0;
    let index = records.binary_search_by_key(&key.0.limb(0), |record| unpack(record).0);
    Some(Bounds::exactly(unpack(&records[index.ok()?]).1))
}

pub(super) fn entries<W: Word>(records: &[u8]) -> impl Iterator<Item = Entry<W>> {
    let scored = records.as_chunks().0.iter().map(unpack);
    scored.map(|(key, score)| (Key(W::from_u64(key)), Bounds::exactly(score)))
}
