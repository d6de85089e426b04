//! Bitboards of several widths behind one trait.

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use ruint::Uint;

/// What one bitboard and a vector of bitboards have in common.
pub(crate) trait Bits:
    Copy + Not<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// `self << step` for a step below 64, which costs wide words much less.
    fn up(self, step: u32) -> Self;
    /// `self >> step` for a step below 64.
    fn down(self, step: u32) -> Self;
}

/// A fixed-width set of bits. Shifts must be by less than `BITS`.
pub(crate) trait Word:
    Bits
    + Ord
    + Debug
    + Send
    + Sync
    + 'static
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const ZERO: Self;
    /// The number of 64-bit limbs.
    const LIMBS: usize = Self::BITS as usize / 64;

    fn from_u64(low: u64) -> Self;
    /// Bits `64 * index` and up.
    fn limb(self, index: usize) -> u64;
    fn count(self) -> u32;
    fn trailing_zeros(self) -> u32;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::from_u64(1) << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self.limb(index as usize / 64) >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.wrapping_sub(Self::from_u64(1))
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::ZERO.wrapping_sub(self)
    }

    /// The indices of the set bits, lowest first.
    #[inline(always)]
    fn ones(self) -> Ones<Self> {
        Ones(self)
    }

    /// Folds the word into a running 64-bit hash.
    #[inline(always)]
    fn hash(self, seed: u64) -> u64 {
        let mut hash = seed;
        for index in 0..Self::LIMBS {
            hash = scramble(hash ^ self.limb(index));
        }
        hash
    }
}

/// A one-to-one mix of 64 bits, in which every input bit reaches every output bit.
#[inline(always)]
pub(crate) fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits ^ (bits >> 32)
}

pub(crate) struct Ones<W>(W);

impl<W: Word> Iterator for Ones<W> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0.is_empty() {
            return None;
        }
        let index = self.0.trailing_zeros();
        self.0 = self.0.without_lowest();
        Some(index)
    }
}

macro_rules! primitive_word {
    ($type:ty) => {
        impl Bits for $type {
            #[inline(always)]
            fn up(self, step: u32) -> Self {
                self << (step & 63)
            }
            #[inline(always)]
            fn down(self, step: u32) -> Self {
                self >> (step & 63)
            }
        }

        impl Word for $type {
            const BITS: u32 = <$type>::BITS;
            const ZERO: Self = 0;

            #[inline(always)]
            fn from_u64(low: u64) -> Self {
                Self::from(low)
            }
            #[inline(always)]
            fn limb(self, index: usize) -> u64 {
                (u128::from(self) >> (64 * (index & (Self::LIMBS - 1)))) as u64
            }
            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[inline(always)]
            fn trailing_zeros(self) -> u32 {
                <$type>::trailing_zeros(self)
            }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                <$type>::wrapping_add(self, other)
            }
            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self {
                <$type>::wrapping_sub(self, other)
            }
        }
    };
}

primitive_word!(u64);
primitive_word!(u128);

/// Room for the largest board: 20 columns of 20 cells and a spare bit.
pub(crate) type Wide = Uint<448, 7>;
/// Room for 16 by 16 squares.
pub(crate) type U256 = Uint<256, 4>;

impl<const BITS: usize, const LIMBS: usize> Word for Uint<BITS, LIMBS> {
    const BITS: u32 = BITS as u32;
    const ZERO: Self = Uint::ZERO;

    #[inline]
    fn from_u64(low: u64) -> Self {
        Self::from_limbs(std::array::from_fn(
            |index| if index == 0 { low } else { 0 },
        ))
    }
    /// A general shift would be far more code.
    #[inline]
    fn bit(index: u32) -> Self {
        let mut limbs = [0; LIMBS];
        if let Some(limb) = limbs.get_mut(index as usize / 64) {
            *limb = 1 << (index % 64);
        }
        Self::from_limbs(limbs)
    }
    /// A comparison with zero would call `memcmp`.
    #[inline]
    fn any(self) -> bool {
        self.as_limbs().iter().fold(0, |all, limb| all | limb) != 0
    }
    #[inline]
    fn limb(self, index: usize) -> u64 {
        self.as_limbs()[index]
    }
    #[inline]
    fn count(self) -> u32 {
        self.count_ones() as u32
    }
    #[inline]
    fn trailing_zeros(self) -> u32 {
        Uint::trailing_zeros(&self) as u32
    }
    #[inline]
    fn wrapping_add(self, other: Self) -> Self {
        Uint::wrapping_add(self, other)
    }
    #[inline]
    fn wrapping_sub(self, other: Self) -> Self {
        Uint::wrapping_sub(self, other)
    }
}

impl<const BITS: usize, const LIMBS: usize> Bits for Uint<BITS, LIMBS> {
    #[inline]
    fn up(self, step: u32) -> Self {
        let limbs = self.as_limbs();
        Self::from_limbs(std::array::from_fn(|index| {
            let below = if index == 0 { 0 } else { limbs[index - 1] };
            (join(limbs[index], below).up(step) >> 64) as u64
        }))
    }
    #[inline]
    fn down(self, step: u32) -> Self {
        let limbs = self.as_limbs();
        Self::from_limbs(std::array::from_fn(|index| {
            let above = limbs.get(index + 1).copied().unwrap_or(0);
            join(above, limbs[index]).down(step) as u64
        }))
    }
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_move_single_bits<W: Word>() {
        for index in 0..W::BITS {
            for step in 0..64 {
                let up: Vec<u32> = W::bit(index).up(step).ones().collect();
                let down: Vec<u32> = W::bit(index).down(step).ones().collect();
                let expected_up = Some(index + step).filter(|&to| to < W::BITS);
                assert_eq!(up, Vec::from_iter(expected_up));
                assert_eq!(down, Vec::from_iter(index.checked_sub(step)));
            }
            assert!(W::bit(index).has(index));
            assert_eq!(W::bit(index).wrapping_sub(W::bit(0)).count(), index);
        }
    }

    #[test]
    fn every_width_shifts_across_limbs() {
        steps_move_single_bits::<u64>();
        steps_move_single_bits::<u128>();
        steps_move_single_bits::<U256>();
        steps_move_single_bits::<Wide>();
    }
}
