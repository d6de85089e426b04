//! Several bitboards side by side in one vector register, so that one pass examines every move.
//!
//! Each kind of processor has a file that names its `Usual` and its `Widest` vector of `u64`.

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
#[cfg_attr(target_feature = "simd128", path = "wasm.rs")]
mod native;
mod pair;
#[cfg(target_arch = "aarch64")]
mod twice;
#[cfg(any(
    target_arch = "x86_64",
    target_arch = "aarch64",
    target_feature = "simd128"
))]
mod vector;

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::platform::bits::{Bits, Wide, Word};
use crate::platform::cpu::{Cpu, Portable};
use native::{Usual, Widest};
use pair::Pair;

pub(crate) trait Lanes: Bits + Send + Sync {
    type Word: Word;
    type Cpu: Cpu;
    const COUNT: usize;

    /// `None` if this processor lacks the instructions.
    fn cpu() -> Option<Self::Cpu>;
    fn from_fn(cpu: Self::Cpu, word: impl Fn(usize) -> Self::Word) -> Self;
    fn splat(cpu: Self::Cpu, word: Self::Word) -> Self;
    fn lane(&self, index: usize) -> Self::Word;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// All ones in each lane that is zero, and zero in the others.
    fn where_empty(self) -> Self;
    /// A bit for each lane that is not zero.
    fn occupied_lanes(self) -> u32;

    /// `chosen` where `self` has ones, `otherwise` elsewhere.
    #[inline(always)]
    fn select(self, chosen: Self, otherwise: Self) -> Self {
        (self & chosen) | (!self & otherwise)
    }
}

/// The vectors that hold a word, for each instruction set.
pub(crate) trait Vectorise: Word {
    /// For [`Simd`](crate::platform::cpu::Simd).
    type Simd: Lanes<Word = Self>;
    /// For AVX-512. Other kinds of processor have nothing wider than `Simd`, and repeat that.
    type Widest: Lanes<Word = Self>;
}

impl Vectorise for u64 {
    type Simd = Usual;
    type Widest = Widest;
}

impl Vectorise for u128 {
    type Simd = Pair<Usual>;
    type Widest = Pair<Widest>;
}

impl Vectorise for Wide {
    type Simd = One<Wide>;
    type Widest = One<Wide>;
}

/// A single lane, which any processor can run.
#[derive(Clone, Copy)]
pub(crate) struct One<W>(W);

macro_rules! one_lane_operator {
    ($($trait:ident $method:ident),+) => {$(
        impl<W: Word> $trait for One<W> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}

one_lane_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<W: Word> Not for One<W> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<W: Word> Bits for One<W> {
    #[inline(always)]
    fn up(self, step: u32) -> Self {
        Self(self.0.up(step))
    }
    #[inline(always)]
    fn down(self, step: u32) -> Self {
        Self(self.0.down(step))
    }
}

impl<W: Word> Lanes for One<W> {
    type Word = W;
    type Cpu = Portable;
    const COUNT: usize = 1;

    fn cpu() -> Option<Portable> {
        Some(Portable)
    }
    #[inline(always)]
    fn from_fn(_: Portable, word: impl Fn(usize) -> W) -> Self {
        Self(word(0))
    }
    #[inline(always)]
    fn splat(_: Portable, word: W) -> Self {
        Self(word)
    }
    #[inline(always)]
    fn lane(&self, _: usize) -> W {
        self.0
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
    #[inline(always)]
    fn where_empty(self) -> Self {
        Self(if self.0.any() { W::ZERO } else { !W::ZERO })
    }
    #[inline(always)]
    fn occupied_lanes(self) -> u32 {
        u32::from(self.0.any())
    }
}

/// The instruction set of `L`, or else a notice that a test cannot check it here.
#[cfg(test)]
pub(crate) fn cpu_or_skip<L: Lanes>() -> Option<L::Cpu> {
    use std::io::Write;
    if L::cpu().is_none() {
        let (test, set) = (std::thread::current(), std::any::type_name::<L::Cpu>());
        // The test runner would swallow `eprintln!`.
        let notice = format!(
            "SKIPPED in {}: no {set} here\n",
            test.name().unwrap_or("a test")
        );
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    L::cpu()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::bits::scramble;

    fn agrees_with_plain_words<L: Lanes>() {
        let Some(cpu) = cpu_or_skip::<L>() else {
            return;
        };
        let word = |seed: usize| {
            let limb = |salt| match scramble(seed as u64 * 2 + salt) {
                bits if bits % 4 == 0 => 0,
                bits if bits % 4 == 1 => u64::MAX,
                bits => bits,
            };
            L::Word::from_u64(limb(0)).up(32).up(32) | L::Word::from_u64(limb(1))
        };
        for round in 0..500 {
            let step = round as u32 % 63 + 1;
            let left = L::from_fn(cpu, |lane| word(round * 16 + lane));
            let right = L::from_fn(cpu, |lane| word(round * 16 + lane + 8));
            for lane in 0..L::COUNT {
                let (a, b) = (word(round * 16 + lane), word(round * 16 + lane + 8));
                assert_eq!(left.plus(right).lane(lane), a.wrapping_add(b));
                assert_eq!(left.minus(right).lane(lane), a.wrapping_sub(b));
                assert_eq!((left.up(step) ^ !right).lane(lane), a.up(step) ^ !b);
                assert_eq!((left.down(step) | right).lane(lane), a.down(step) | b);
                assert_eq!(
                    (left.where_empty() & L::splat(cpu, b)).lane(lane).any(),
                    a.is_empty() && b.any()
                );
                assert_eq!(left.occupied_lanes() >> lane & 1 == 1, a.any());
            }
        }
    }

    #[test]
    fn vectors_agree_with_plain_words() {
        agrees_with_plain_words::<One<u64>>();
        agrees_with_plain_words::<Usual>();
        agrees_with_plain_words::<Widest>();
        agrees_with_plain_words::<Pair<Usual>>();
        agrees_with_plain_words::<Pair<Widest>>();
    }
}
