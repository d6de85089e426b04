//! The search's hash table: four entries to a cache line, shared between threads without locks.
//!
//! An entry is two words, its data and its whole 64-bit key xor its data. A read that meets half
//! of another thread's write finds the wrong key and misses.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::score::is_decisive;
use crate::platform::cpu::prefetch;
use crate::platform::memory::{Bucket, bucket_index};
use crate::rules::Move;

/// The value is a lower bound, an upper bound, or with both bits exact.
pub(super) const LOWER: u8 = 1;
pub(super) const UPPER: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) best: Move,
    pub(crate) value: i32,
    pub(crate) depth: i32,
    pub(crate) bounds: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    buckets: &'a [Bucket],
    /// Tells this search's entries from older ones, which are replaced first.
    age: u8,
}

impl<'a> Table<'a> {
    /// `buckets` must not be empty.
    pub(crate) fn new(buckets: &'a [Bucket], age: u8) -> Self {
        Self { buckets, age }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.buckets)
    }

    /// A table in its first `bytes`, unless the rest is in use.
    pub(crate) fn shrunk_if_fresh(self, bytes: usize) -> Self {
        let mut sample = self.buckets.iter().rev().take(256);
        let is_fresh = sample.all(|it| it.0[1].load(Relaxed) == 0);
        let first = self.buckets.get(..bytes / size_of::<Bucket>());
        Self::new(first.filter(|_| is_fresh).unwrap_or(self.buckets), self.age)
    }

    /// How many of a thousand entries this search has written.
    pub(crate) fn permille_full(&self) -> u32 {
        let sample = self.buckets.iter().take(250).flat_map(slots);
        let words = sample.map(|[_, data]| data.load(Relaxed));
        words
            .filter(|&data| data != 0 && age_of(data) == self.age)
            .count() as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[bucket_index(key, self.buckets.len())]
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        for [check, data] in slots(self.bucket(key)) {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == key && data != 0 {
                return Some(Entry {
                    best: Move(data as u16),
                    value: shift_end(i32::from((data >> 16) as i16), -(ply as i32)),
                    depth: depth_of(data),
                    bounds: (data >> 40) as u8,
                });
            }
        }
        None
    }

    #[inline(always)]
    pub(crate) fn put(&self, key: u64, ply: usize, entry: Entry) {
        let slots = slots(self.bucket(key));
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot @ [check, data] in slots {
            let data = data.load(Relaxed);
            if check.load(Relaxed) ^ data == key {
                victim = slot;
                break;
            }
            let worth = depth_of(data) - 4 * i32::from(self.age.wrapping_sub(age_of(data)));
            let worth = if data == 0 { i32::MIN } else { worth };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let data = u64::from(entry.best.0)
            | u64::from(shift_end(entry.value, ply as i32) as u16) << 16
            | u64::from(entry.depth as u8) << 32
            | u64::from(entry.bounds) << 40
            | u64::from(self.age) << 48;
        victim[0].store(key ^ data, Relaxed);
        victim[1].store(data, Relaxed);
    }
}

#[inline(always)]
fn slots(bucket: &Bucket) -> &[[AtomicU64; 2]] {
    bucket.0.as_chunks().0
}

#[inline(always)]
fn depth_of(data: u64) -> i32 {
    i32::from((data >> 32) as u8)
}

#[inline(always)]
fn age_of(data: u64) -> u8 {
    (data >> 48) as u8
}

/// Brings the end of a forced result `plies` nearer: the table counts from the entry's own
/// position, and the search from its root.
#[inline(always)]
fn shift_end(value: i32, plies: i32) -> i32 {
    if is_decisive(value) {
        value + plies * value.signum()
    } else {
        value
    }
}
