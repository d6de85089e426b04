//! What has been proved of parts. A fact about some crossing lines serves for many other sets.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::part::{CROSSING, Key, Lines};
use crate::platform::bits::Word;
use crate::platform::cpu::prefetch;
use crate::platform::memory::{Bucket, bucket_index};

/// What the responder must do in a part.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    /// The mover's lines that it must stop: all but some crossing ones.
    pub(crate) lines: Lines,
    pub(super) must_win: bool,
    /// Whether the mover would get the last move here, unless it loses first.
    pub(super) is_odd: bool,
}

/// It can, and the mover then gets at most these crossing lines; or no way was found, with
/// these crossing lines to blame. Only the former proves anything.
pub(super) type Finding = Result<Lines, Lines>;

/// A fact is its crossing lines and these flags.
const CAN: u64 = 1 << 18;
const CANNOT: u64 = 1 << 19;
const WIN: u64 = 1 << 20;
/// A word holds three facts, newest first, or the rest of three keys.
const FIELD_BITS: usize = 21;
const FIELD: u64 = (1 << FIELD_BITS) - 1;
/// A bucket has the cells of so many keys, then their facts, and then a word that holds each [`Key::rest`].
const WAYS: usize = 3;

/// The facts of one part.
#[derive(Clone, Copy, Default)]
pub(super) struct Known(u64);

impl Known {
    #[inline(always)]
    pub(super) fn finding(self, task: Task) -> Option<Finding> {
        let mut facts = self.0;
        while facts & (CAN | CANNOT) != 0 {
            let (lines, is_of_win) = (facts & CROSSING, facts & WIN != 0);
            if facts & CAN != 0 && lines & task.lines == 0 && is_of_win >= task.must_win {
                return Some(Ok(lines));
            } else if facts & CANNOT != 0 && lines & !task.lines == 0 && is_of_win <= task.must_win
            {
                return Some(Err(lines));
            }
            facts >>= FIELD_BITS;
        }
        None
    }
}

#[derive(Clone, Copy)]
pub(super) struct Facts<'a>(pub(super) &'a [Bucket]);

#[inline(always)]
fn way_of(words: &[AtomicU64], key: Key) -> Option<usize> {
    let rest = |way: usize| words[2 * WAYS].load(Relaxed) >> (way * FIELD_BITS) & FIELD;
    (0..WAYS).find(|&way| words[way].load(Relaxed) == key.cells && rest(way) == key.rest)
}

impl<'a> Facts<'a> {
    #[inline(always)]
    fn bucket(&self, key: Key) -> &'a Bucket {
        &self.0[bucket_index(key.cells.hash(key.rest), self.0.len())]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Known {
        let found = self.bucket(key).read(
            #[inline(always)]
            |words| way_of(words, key).map_or(0, |way| words[WAYS + way].load(Relaxed)),
        );
        Known(found.unwrap_or(0))
    }

    /// A new key evicts the one with the fewest empty cells.
    #[inline(always)]
    pub(super) fn put(&self, key: Key, task: Task, finding: Finding) {
        let fact = finding.map_or_else(|lines| lines | CANNOT, |lines| lines | CAN);
        let fact = fact | if task.must_win { WIN } else { 0 };
        self.bucket(key).write(|words| {
            let word = |index: usize| words[index].load(Relaxed);
            let (way, older) = match way_of(words, key) {
                Some(way) => (way, word(WAYS + way)),
                None => {
                    let empty = |&way: &usize| (word(way) & word(way) >> 32).count_ones();
                    ((0..WAYS).min_by_key(empty).unwrap_or(0), 0)
                }
            };
            let others = word(2 * WAYS) & !(FIELD << (way * FIELD_BITS));
            words[way].store(key.cells, Relaxed);
            words[WAYS + way].store(older << FIELD_BITS | fact, Relaxed);
            words[2 * WAYS].store(others | key.rest << (way * FIELD_BITS), Relaxed);
        });
    }
}
