//! What a proof is expected to cost, and a table that remembers it. None of this decides a value.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::node::Key;
use crate::games::connect4::network::{ANSWER_BITS, COST_GAIN, OUTPUTS};
use crate::platform::bits::Word;
use crate::platform::cpu::prefetch;
use crate::platform::memory::{Bucket, bucket_index};

/// No forecast is higher, so a limit of this much is never passed.
pub(super) const DEAREST: f32 = 1e30;

/// A cost is divided by this power of the chance of its result.
const DOUBT: f32 = 2.4;

/// The nodes that it should take to prove that the side to move reaches its target, and that it
/// misses it. The less likely a result, the dearer it is made.
#[derive(Clone, Copy)]
pub(crate) struct Forecast {
    pub(crate) reach: f32,
    pub(crate) miss: f32,
}

impl Forecast {
    pub(super) const UNLIMITED: Self = Self {
        reach: DEAREST,
        miss: DEAREST,
    };

    #[inline(always)]
    pub(crate) fn new(answers: [i32; OUTPUTS]) -> Self {
        Self::with_doubt(answers, DOUBT)
    }

    #[inline(always)]
    pub(crate) fn with_doubt(answers: [i32; OUTPUTS], doubt: f32) -> Self {
        let unit = 1.0 / (1 << ANSWER_BITS) as f32;
        let odds = answers[0] as f32 * unit * std::f32::consts::LOG2_E;
        let cost = |nodes: i32, odds: f32| {
            let surprise = log2(1.0 + exp2(-odds));
            exp2(nodes.max(0) as f32 * unit * COST_GAIN + doubt * surprise)
        };
        Self {
            reach: cost(answers[1], odds),
            miss: cost(answers[2], -odds),
        }
    }

    /// The same for the other side, if `swap`.
    #[inline(always)]
    pub(crate) fn swapped_if(self, swap: bool) -> Self {
        let (reach, miss) = if swap {
            (self.miss, self.reach)
        } else {
            (self.reach, self.miss)
        };
        Self { reach, miss }
    }

    #[inline(always)]
    pub(crate) fn cheapest(self) -> f32 {
        self.reach.min(self.miss)
    }
}

const MANTISSA: f32 = (1 << 23) as f32;

/// Straight between the whole powers, which is near enough and the same on every system.
#[inline(always)]
pub(super) fn exp2(power: f32) -> f32 {
    f32::from_bits(((power.clamp(-90.0, 90.0) + 127.0) * MANTISSA) as u32)
}

#[inline(always)]
fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / MANTISSA - 127.0
}

/// A word for each position and target: half a hash, and the top halves of both costs.
#[derive(Clone, Copy)]
pub(super) struct Forecasts<'a>(pub(super) &'a [Bucket]);

impl<'a> Forecasts<'a> {
    #[inline(always)]
    fn slot(&self, key: Key<impl Word>, target: i32) -> Option<(&'a AtomicU64, u32)> {
        let hash = key
            .board
            .hash((target as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let index = bucket_index(hash, 8 * self.0.len());
        Some((&self.0.get(index / 8)?.0[index % 8], hash as u32 | 1))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key<impl Word>, target: i32) {
        if let Some((slot, _)) = self.slot(key, target) {
            prefetch(slot);
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key<impl Word>, target: i32) -> Option<Forecast> {
        let (slot, check) = self.slot(key, target)?;
        let entry = slot.load(Relaxed);
        ((entry >> 32) as u32 == check).then_some(Forecast {
            reach: f32::from_bits(entry as u32 & !0xffff),
            miss: f32::from_bits((entry as u32) << 16),
        })
    }

    #[inline(always)]
    pub(super) fn put(&self, key: Key<impl Word>, target: i32, forecast: Forecast) {
        if let Some((slot, check)) = self.slot(key, target) {
            let costs = forecast.reach.to_bits() & !0xffff | forecast.miss.to_bits() >> 16;
            slot.store(u64::from(check) << 32 | u64::from(costs), Relaxed);
        }
    }
}
