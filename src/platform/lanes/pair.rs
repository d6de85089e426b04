//! Lanes of 128 bits, as one vector of low halves and one of high halves.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Lanes;
use crate::platform::bits::{Bits, Word};

#[derive(Clone, Copy)]
pub(crate) struct Pair<V> {
    low: V,
    high: V,
}

macro_rules! pair_operator {
    ($($trait:ident $method:ident),+) => {$(
        impl<V: Bits> $trait for Pair<V> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { low: self.low.$method(other.low), high: self.high.$method(other.high) }
            }
        }
    )+};
}

pair_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<V: Bits> Not for Pair<V> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self {
            low: !self.low,
            high: !self.high,
        }
    }
}

/// Steps must be at least 1.
impl<V: Bits> Bits for Pair<V> {
    #[inline(always)]
    fn up(self, step: u32) -> Self {
        Self {
            low: self.low.up(step),
            high: self.high.up(step) | self.low.down(64 - step),
        }
    }
    #[inline(always)]
    fn down(self, step: u32) -> Self {
        Self {
            low: self.low.down(step) | self.high.up(64 - step),
            high: self.high.down(step),
        }
    }
}

impl<V: Lanes<Word = u64>> Lanes for Pair<V> {
    type Word = u128;
    type Cpu = V::Cpu;
    const COUNT: usize = V::COUNT;

    fn cpu() -> Option<V::Cpu> {
        V::cpu()
    }
    #[inline(always)]
    fn from_fn(cpu: V::Cpu, word: impl Fn(usize) -> u128) -> Self {
        Self {
            low: V::from_fn(cpu, |lane| word(lane).limb(0)),
            high: V::from_fn(cpu, |lane| word(lane).limb(1)),
        }
    }
    #[inline(always)]
    fn splat(cpu: V::Cpu, word: u128) -> Self {
        Self {
            low: V::splat(cpu, word.limb(0)),
            high: V::splat(cpu, word.limb(1)),
        }
    }
    #[inline(always)]
    fn lane(&self, index: usize) -> u128 {
        u128::from(self.high.lane(index)) << 64 | u128::from(self.low.lane(index))
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let low = self.low.plus(other.low);
        let carry = ((self.low & other.low) | ((self.low | other.low) & !low)).down(63);
        Self {
            low,
            high: self.high.plus(other.high).plus(carry),
        }
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        let low = self.low.minus(other.low);
        let borrow = ((!self.low & other.low) | ((!self.low | other.low) & low)).down(63);
        Self {
            low,
            high: self.high.minus(other.high).minus(borrow),
        }
    }
    #[inline(always)]
    fn where_empty(self) -> Self {
        let mask = (self.low | self.high).where_empty();
        Self {
            low: mask,
            high: mask,
        }
    }
    #[inline(always)]
    fn occupied_lanes(self) -> u32 {
        (self.low | self.high).occupied_lanes()
    }
}
