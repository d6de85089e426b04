//! AVX2 and AVX-512, which an x86-64 processor may or may not have.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::{Cpu, allows_tier};

macro_rules! instruction_set {
    ($(#[$doc:meta])* $name:ident, tier $tier:literal, [$($feature:tt),+] $(, $method:item)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name(());

        impl $name {
            pub(crate) fn detect() -> Option<Self> {
                let present = $(std::arch::is_x86_feature_detected!($feature))&&+;
                (present && allows_tier($tier)).then_some(Self(()))
            }
        }

        impl Cpu for $name {
            #[inline(always)]
            fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                #[inline(never)]
                unsafe fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                // SAFETY: only `detect` makes `self`, and it has seen every feature enabled here.
                unsafe { enabled(kernel) }
            }

            #[inline(always)]
            fn add_bytes(self, sums: [i16; 16], bytes: &[i8; 16]) -> [i16; 16] {
                // SAFETY: every instruction set here has AVX2, and these touch only registers.
                cast(unsafe { _mm256_add_epi16(cast(sums), _mm256_cvtepi8_epi16(cast(*bytes))) })
            }

            #[inline(always)]
            fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
                // SAFETY: every instruction set here has AVX2, and these touch only registers.
                cast(unsafe {
                    let products = _mm256_madd_epi16(_mm256_set1_epi32(cast(pair)), cast(*weights));
                    _mm256_add_epi32(cast(sums), products)
                })
            }

            $($method)*
        }
    };
}

instruction_set!(
    /// Popcount, BMI2 and AVX2: most x86-64 processors since 2013.
    Simd, tier 1, ["popcnt", "lzcnt", "bmi1", "bmi2", "avx2"]
);

instruction_set!(
    /// AVX-512 as of Ice Lake and Zen 4, with vector popcount, double shifts and dot products.
    Avx512, tier 2, ["popcnt", "lzcnt", "bmi1", "bmi2", "avx2", "avx512f", "avx512bw", "avx512dq",
    "avx512vl", "avx512vbmi2", "avx512vpopcntdq", "avx512vnni"],
    #[inline(always)]
    fn add_more_bytes(self, sums: [[i16; 16]; 2], bytes: &[[i8; 16]; 2]) -> [[i16; 16]; 2] {
        // SAFETY: `self` shows that there is AVX-512, and these touch only registers.
        cast(unsafe { _mm512_add_epi16(cast(sums), _mm512_cvtepi8_epi16(cast(*bytes))) })
    }
);

/// Asks for the cache line of `value` ahead of its use.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
}
