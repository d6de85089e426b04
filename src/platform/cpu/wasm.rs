//! WebAssembly's vectors of 128 bits. A browser without them refuses the whole module, so nothing
//! is left to detect, and the code for plain instructions is dropped from the download.

use std::arch::wasm32::*;

use bytemuck::must_cast as cast;

use super::Cpu;

#[derive(Clone, Copy)]
pub(crate) struct Simd(());

impl Simd {
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(()))
    }
}

impl Cpu for Simd {
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn add_bytes(self, sums: [i16; 16], bytes: &[i8; 16]) -> [i16; 16] {
        let ([low, high], bytes): ([v128; 2], v128) = (cast(sums), cast(*bytes));
        cast([
            i16x8_add(low, i16x8_extend_low_i8x16(bytes)),
            i16x8_add(high, i16x8_extend_high_i8x16(bytes)),
        ])
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
        let ([low, high], [first, second]): ([v128; 2], [v128; 2]) = (cast(sums), cast(*weights));
        let pair = i32x4_splat(cast(pair));
        cast([
            i32x4_add(low, i32x4_dot_i16x8(pair, first)),
            i32x4_add(high, i32x4_dot_i16x8(pair, second)),
        ])
    }
}

/// WebAssembly has no such instruction.
#[inline(always)]
pub(crate) fn prefetch<T>(_: &T) {}
