//! Lanes of 64 bits in AVX2 and AVX-512 registers.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Lanes;
use crate::platform::bits::Bits;
use crate::platform::cpu::{Avx2, Avx512};

/// Runs intrinsics of the instruction set that the enclosing vector type stands for.
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: a vector can only be made from the `Cpu` token of its instruction set, and
        // these intrinsics touch nothing but registers.
        unsafe { $call }
    };
}

macro_rules! vector {
    (
        $name:ident($register:ty; $count:literal), $cpu:ident,
        $and:ident, $or:ident, $xor:ident, $add:ident, $sub:ident, $left:ident, $right:ident, $splat:ident,
        |$value:ident| where_empty: $where_empty:expr, occupied_lanes: $occupied_lanes:expr
    ) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name($register);

        vector!(@operator $name, BitAnd bitand $and, BitOr bitor $or, BitXor bitxor $xor);

        impl Not for $name {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                Self(intrinsic!($xor(self.0, $splat(-1))))
            }
        }

        impl Bits for $name {
            #[inline(always)]
            fn up(self, step: u32) -> Self {
                Self(intrinsic!($left(self.0, $splat(i64::from(step & 63)))))
            }
            #[inline(always)]
            fn down(self, step: u32) -> Self {
                Self(intrinsic!($right(self.0, $splat(i64::from(step & 63)))))
            }
        }

        impl Lanes for $name {
            type Word = u64;
            type Cpu = $cpu;
            const COUNT: usize = $count;

            fn cpu() -> Option<$cpu> {
                $cpu::detect()
            }
            #[inline(always)]
            fn from_fn(_: $cpu, word: impl Fn(usize) -> u64) -> Self {
                Self(bytemuck::cast::<[u64; $count], _>(std::array::from_fn(word)))
            }
            #[inline(always)]
            fn splat(_: $cpu, word: u64) -> Self {
                Self(intrinsic!($splat(word as i64)))
            }
            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                bytemuck::cast_ref::<_, [u64; $count]>(&self.0)[index % $count]
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                Self(intrinsic!($add(self.0, other.0)))
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                Self(intrinsic!($sub(self.0, other.0)))
            }
            #[inline(always)]
            fn where_empty(self) -> Self {
                let $value = self.0;
                Self(intrinsic!($where_empty))
            }
            #[inline(always)]
            fn occupied_lanes(self) -> u32 {
                let $value = self.0;
                intrinsic!($occupied_lanes)
            }
        }
    };
    (@operator $name:ident, $($trait:ident $method:ident $intrinsic:ident),+) => {$(
        impl $trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(intrinsic!($intrinsic(self.0, other.0)))
            }
        }
    )+};
}

vector!(
    Four(__m256i; 4), Avx2,
    _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_add_epi64, _mm256_sub_epi64,
    _mm256_sllv_epi64, _mm256_srlv_epi64, _mm256_set1_epi64x,
    |value| where_empty: _mm256_cmpeq_epi64(value, _mm256_setzero_si256()),
    occupied_lanes: {
        let empty = _mm256_cmpeq_epi64(value, _mm256_setzero_si256());
        _mm256_movemask_pd(_mm256_castsi256_pd(empty)) as u32 ^ 0b1111
    }
);

vector!(
    Eight(__m512i; 8), Avx512,
    _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_add_epi64, _mm512_sub_epi64,
    _mm512_sllv_epi64, _mm512_srlv_epi64, _mm512_set1_epi64,
    |value| where_empty: _mm512_movm_epi64(_mm512_testn_epi64_mask(value, value)),
    occupied_lanes: u32::from(_mm512_test_epi64_mask(value, value))
);
