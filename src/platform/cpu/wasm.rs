//! WebAssembly's vectors of 128 bits. A browser without them refuses the whole module, so nothing
//! is left to detect, and the code for plain instructions is dropped from the download.

use std::arch::wasm32::*;
use std::mem::MaybeUninit;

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

/// A wrapping dot product. For this target the compiler does not find the instruction by itself.
#[inline(always)]
pub(crate) fn dot(left: &[[i16; 8]], right: &[[i16; 8]]) -> i32 {
    let mut sums = i32x4_splat(0);
    for (&left, &right) in left.iter().zip(right) {
        sums = i32x4_add(sums, i32x4_dot_i16x8(cast(left), cast(right)));
    }
    let sums: [i32; 4] = cast(sums);
    sums.into_iter().fold(0, i32::wrapping_add)
}

/// WebAssembly has no such instruction, but the processor runs on past a load that nothing needs.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let first = std::ptr::from_ref(value).cast::<MaybeUninit<u8>>();
    if size_of::<T>() > 0 {
        // SAFETY: the byte is part of `value`, and there is no other thread to write it.
        unsafe { first.read_volatile() };
    }
}
