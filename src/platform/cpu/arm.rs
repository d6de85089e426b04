//! NEON, which every 64-bit ARM processor that runs a desktop system has.

use std::arch::aarch64::*;

use bytemuck::must_cast as cast;

use super::{Cpu, allows_tier};

const _: () = assert!(cfg!(target_feature = "neon"), "the target must have NEON");

#[derive(Clone, Copy)]
pub(crate) struct Simd(());

impl Simd {
    pub(crate) fn detect() -> Option<Self> {
        allows_tier(1).then_some(Self(()))
    }
}

impl Cpu for Simd {
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn add_bytes(self, sums: [i16; 16], bytes: &[i8; 16]) -> [i16; 16] {
        let ([low, high], bytes): ([int16x8_t; 2], int8x16_t) = (cast(sums), cast(*bytes));
        // SAFETY: the target has NEON, and these touch only registers.
        cast(unsafe {
            [
                vaddw_s8(low, vget_low_s8(bytes)),
                vaddw_high_s8(high, bytes),
            ]
        })
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
        let [low, high]: [int32x4_t; 2] = cast(sums);
        let [first, second]: [int16x8_t; 2] = cast(*weights);
        // SAFETY: the target has NEON, and these touch only registers.
        cast(unsafe {
            let (even, odd) = (vuzp1q_s16(first, second), vuzp2q_s16(first, second));
            let low = vmlal_n_s16(low, vget_low_s16(even), pair[0]);
            let high = vmlal_high_n_s16(high, even, pair[0]);
            [
                vmlal_n_s16(low, vget_low_s16(odd), pair[1]),
                vmlal_high_n_s16(high, odd, pair[1]),
            ]
        })
    }
}

/// Asks for the cache line of `value` ahead of its use.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    // SAFETY: a prefetch changes no memory, register or flag. Its intrinsic is not stable yet.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) std::ptr::from_ref(value),
            options(nostack, readonly, preserves_flags),
        );
    }
}
