//! The solver's hash table. It keeps whole keys, so it never answers for another position,
//! whatever its size and however many threads write to it.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::node::{Bounds, Key};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::prefetch;
use crate::platform::memory::{BUCKETS_A_PAGE, Bucket, bucket_index};

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
const COST_BITS: u32 = 6;

/// Both bounds and the logarithm of the nodes spent on them. Zero bits say nothing.
struct Record<const SCORE_BITS: u32>;

impl<const SCORE_BITS: u32> Record<SCORE_BITS> {
    const BITS: u32 = 2 * SCORE_BITS + COST_BITS;
    const MASK: u64 = (1 << Self::BITS) - 1;
    const FIELD: u64 = (1 << SCORE_BITS) - 1;
    const BEYOND: i32 = 1 << (SCORE_BITS - 1);

    #[inline(always)]
    fn bounds(record: u64) -> Bounds {
        Bounds {
            lower: (record & Self::FIELD) as i32 - Self::BEYOND,
            upper: Self::BEYOND - (record >> SCORE_BITS & Self::FIELD) as i32,
        }
    }

    #[inline(always)]
    fn cost(record: u64) -> u64 {
        (record & Self::MASK) >> (2 * SCORE_BITS)
    }

    #[inline(always)]
    fn merge(record: u64, bounds: Bounds, nodes: u64) -> u64 {
        let old = Self::bounds(record);
        let lower = (old.lower.max(bounds.lower) + Self::BEYOND) as u64;
        let upper = (Self::BEYOND - old.upper.min(bounds.upper)) as u64;
        let cost = Self::cost(record).max(u64::from(u64::BITS - nodes.leading_zeros()).min(63));
        (cost << SCORE_BITS | upper) << SCORE_BITS | lower
    }
}

/// Boards of up to 64 bits have at most 60 cells, so their scores lie within 30 of a draw.
type Narrow = Record<6>;
type Broad = Record<10>;

/// Entries in half a bucket.
const WAYS: usize = 4;

/// Positions with fewer empty cells are many, quickly proved and soon out of date. A large table
/// keeps them in a small part of their own, which the processor reaches much sooner.
const LATE_EMPTY: u32 = 20;
/// That part is a quarter of the table, up to 16 MB. There is none where it would be under 8 MB.
const LATE_BUCKETS: RangeInclusive<usize> = 1 << 17..=1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    buckets: &'a [Bucket],
    /// The first half-bucket and the number of them, for early positions and for late ones.
    parts: [[usize; 2]; 2],
    /// Not zero if an entry fits in one word. See [`Self::key`].
    multiplier: u64,
    /// The words in an entry otherwise.
    limbs: usize,
}

impl<'a> Table<'a> {
    /// `buckets` must not be empty.
    pub(crate) fn new(buckets: &'a [Bucket], shape: &impl Shape) -> Self {
        let key_bits = shape.columns() * shape.stride();
        let (all, late) = (buckets.len(), (buckets.len() / 4).min(*LATE_BUCKETS.end()));
        let parts = match LATE_BUCKETS.contains(&late) {
            true => [[0, 2 * (all - late)], [2 * (all - late), 2 * late]],
            false => [[0, 2 * all]; 2],
        };
        let told_apart = u64::BITS - Narrow::BITS + parts[1][1].ilog2();
        let packed = key_bits <= told_apart.min(u64::BITS);
        Self {
            buckets,
            parts,
            multiplier: if packed {
                (GOLDEN_RATIO >> (64 - key_bits) | 1) << (64 - key_bits)
            } else {
                0
            },
            limbs: (key_bits + Broad::BITS).div_ceil(64) as usize,
        }
    }

    /// About how many nodes it takes to touch every page, if there are so many that this is slow.
    pub(super) fn slow_nodes(&self) -> u64 {
        2 * (self.buckets.len() / BUCKETS_A_PAGE).saturating_sub(32) as u64
    }

    /// How many of a thousand entries are taken.
    pub(super) fn permille_full<W: Word>(&self) -> u32 {
        let (lock, words) = if self.is_packed::<W>() {
            (0, 1)
        } else {
            (1, self.limbs)
        };
        let entries = self
            .buckets
            .iter()
            .flat_map(|bucket| bucket.0[lock..].chunks_exact(words));
        let is_taken = |entry: &&[AtomicU64]| entry[words - 1].load(Relaxed) != 0;
        entries.take(1000).filter(is_taken).count() as u32
    }

    #[inline(always)]
    fn is_packed<W: Word>(&self) -> bool {
        W::LIMBS == 1 && self.multiplier != 0
    }

    /// One-word entries hold only the low bits of the key. An odd multiplier permutes the keys,
    /// and those that land in one place have consecutive products, too few to repeat their low
    /// bits. The low bits of key and product fix each other, so place and entry fix the key.
    #[inline(always)]
    pub(crate) fn key<W: Word>(&self, board: W, empty: u32) -> Key<W> {
        let hash = match self.is_packed::<W>() {
            true => board.limb(0).wrapping_mul(self.multiplier),
            false => board.hash(0),
        };
        let [first, count] = self.parts[usize::from(empty < LATE_EMPTY)];
        Key {
            board,
            half: first + bucket_index(hash, count),
        }
    }

    #[inline(always)]
    fn half(&self, half: usize) -> &'a [AtomicU64] {
        &self.buckets[half / 2].0[half % 2 * WAYS..][..WAYS]
    }

    #[inline(always)]
    pub(super) fn prefetch<W: Word>(&self, key: Key<W>) {
        prefetch(&self.buckets[key.half / 2]);
    }

    #[inline(always)]
    pub(super) fn probe<W: Word>(&self, key: Key<W>) -> Bounds {
        match self.is_packed::<W>() {
            true => Narrow::bounds(self.find(key)),
            false => Broad::bounds(self.find_long(key)),
        }
    }

    /// About how many nodes the entry of `key` took to prove.
    pub(super) fn cost<W: Word>(&self, key: Key<W>) -> f32 {
        let bits = match self.is_packed::<W>() {
            true => Narrow::cost(self.find(key)),
            false => Broad::cost(self.find_long(key)),
        };
        (1_u64 << bits) as f32 * 0.75
    }

    #[inline(always)]
    fn find<W: Word>(&self, key: Key<W>) -> u64 {
        let tag = key.board.limb(0) << Narrow::BITS;
        // Only an entry with this tag comes out small enough to be a record.
        let mut least = u64::MAX;
        for slot in self.half(key.half) {
            least = least.min(slot.load(Relaxed) ^ tag);
        }
        if least <= Narrow::MASK { least } else { 0 }
    }

    /// Adds to what is known of `key`. A new entry evicts the one that was cheapest to prove.
    #[inline(always)]
    pub(super) fn store<W: Word>(&self, key: Key<W>, bounds: Bounds, nodes: u64) {
        if !self.is_packed::<W>() {
            return self.store_long(key, bounds, nodes);
        }
        let tag = key.board.limb(0) << Narrow::BITS;
        let slots = self.half(key.half);
        let (mut record, mut victim) = (0, u64::MAX);
        for (way, slot) in slots.iter().enumerate() {
            let entry = slot.load(Relaxed);
            let same = entry ^ tag <= Narrow::MASK;
            record = if same { entry } else { record };
            victim = victim
                .min(if same { 0 } else { Narrow::cost(entry) + 1 } * WAYS as u64 + way as u64);
        }
        slots[victim as usize % WAYS].store(tag | Narrow::merge(record, bounds, nodes), Relaxed);
    }

    /// The record in a long entry, which sits above the key in the last word, if it is `key`'s.
    #[inline(always)]
    fn long_record<W: Word>(&self, entry: &[AtomicU64], key: W) -> (u64, bool) {
        let (mut record, mut difference) = (0, 0);
        for (index, slot) in entry.iter().enumerate() {
            let mut word = slot.load(Relaxed);
            if index + 1 == entry.len() {
                record = word >> (64 - Broad::BITS);
                word &= u64::MAX >> Broad::BITS;
            }
            difference |= word ^ key_limb(key, index);
        }
        (record, difference == 0)
    }

    /// Calls `visit` with each long entry among a bucket's `words`.
    #[inline(always)]
    fn each_long<'w>(&self, words: &'w [AtomicU64], mut visit: impl FnMut(&'w [AtomicU64])) {
        // The usual length is spelled out so that its loops are unrolled.
        if self.limbs == 2 {
            for entry in words.chunks_exact(2) {
                visit(entry);
            }
        } else {
            for entry in words.chunks_exact(self.limbs) {
                visit(entry);
            }
        }
    }

    #[inline(always)]
    fn find_long<W: Word>(&self, key: Key<W>) -> u64 {
        let found = self.buckets[key.half / 2].read(
            #[inline(always)]
            |words| {
                let mut found = 0;
                self.each_long(
                    words,
                    #[inline(always)]
                    |entry| {
                        let (record, same) = self.long_record(entry, key.board);
                        found = if same { record } else { found };
                    },
                );
                found
            },
        );
        found.unwrap_or(0)
    }

    #[inline(always)]
    fn store_long<W: Word>(&self, key: Key<W>, bounds: Bounds, nodes: u64) {
        self.buckets[key.half / 2].write(
            #[inline(always)]
            |words| self.replace_long(words, key.board, bounds, nodes),
        );
    }

    #[inline(always)]
    fn replace_long<W: Word>(&self, words: &[AtomicU64], key: W, bounds: Bounds, nodes: u64) {
        let (mut victim, mut victim_rank, mut known): (&[AtomicU64], _, _) = (&[], u64::MAX, 0);
        self.each_long(
            words,
            #[inline(always)]
            |entry| {
                let (record, same) = self.long_record(entry, key);
                let rank = if same { 0 } else { Broad::cost(record) + 1 };
                if rank < victim_rank {
                    (victim, victim_rank, known) = (entry, rank, if same { record } else { 0 });
                }
            },
        );
        let record = Broad::merge(known, bounds, nodes) << (64 - Broad::BITS);
        for (index, slot) in victim.iter().enumerate() {
            slot.store(
                key_limb(key, index) | if index + 1 == victim.len() { record } else { 0 },
                Relaxed,
            );
        }
    }
}

#[inline(always)]
fn key_limb<W: Word>(key: W, index: usize) -> u64 {
    if index < W::LIMBS { key.limb(index) } else { 0 }
}
