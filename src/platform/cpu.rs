//! Run-time choice of the instruction set, so that a plain build runs at native speed.
//!
//! Only code that is inlined into [`Cpu::run`] gets the fast instructions. A recursive search
//! therefore passes through `run` once a node and marks all below it `#[inline(always)]`:
//!
//! ```text
//! fn node<C: Cpu>(&mut self, cpu: C) -> i32 {
//!     cpu.run(#[inline(always)] || self.node_body(cpu))
//! }
//! match Avx2::detect() { Some(cpu) => search.node(cpu), None => search.node(Portable) }
//! ```

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::sync::LazyLock;

#[cfg(target_arch = "x86_64")]
use bytemuck::must_cast as cast;

/// Proof that the processor has an instruction set.
pub(crate) trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `kernel`, compiled for this instruction set as far as it is inlined.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// Adds a byte to each sum, wrapping.
    #[inline(always)]
    fn add_bytes(self, mut sums: [i16; 16], bytes: &[i8; 16]) -> [i16; 16] {
        for (sum, &byte) in sums.iter_mut().zip(bytes) {
            *sum = sum.wrapping_add(byte.into());
        }
        sums
    }

    /// Adds to each sum the dot product of `pair` and that sum's `weights`, wrapping.
    #[inline(always)]
    fn add_products(self, mut sums: [i32; 8], pair: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let product = |index: usize| i32::from(pair[index]) * i32::from(weights[index]);
            *sum = sum.wrapping_add(product(0).wrapping_add(product(1)));
        }
        sums
    }
}

/// Whatever the compiler's target guarantees.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }
}

/// The highest tier that `PLYLINE_CPU` allows: `portable` is 0 and `avx2` is 1.
static HIGHEST_TIER: LazyLock<u8> =
    LazyLock::new(|| match std::env::var("PLYLINE_CPU").as_deref() {
        Ok("portable") => 0,
        Ok("avx2") => 1,
        _ => u8::MAX,
    });

macro_rules! instruction_set {
    ($(#[$doc:meta])* $name:ident, tier $tier:literal, $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name(());

        impl $name {
            pub(crate) fn detect() -> Option<Self> {
                #[cfg(target_arch = "x86_64")]
                let present = $(std::arch::is_x86_feature_detected!($feature))&&+;
                #[cfg(not(target_arch = "x86_64"))]
                let present = false;
                (present && *HIGHEST_TIER >= $tier).then_some(Self(()))
            }
        }

        impl Cpu for $name {
            #[inline(always)]
            fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
                $(#[cfg_attr(target_arch = "x86_64", target_feature(enable = $feature))])+
                #[inline(never)]
                unsafe fn enabled<R>(kernel: impl FnOnce() -> R) -> R {
                    kernel()
                }
                // SAFETY: only `detect` makes `self`, and it has seen every feature enabled here.
                unsafe { enabled(kernel) }
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn add_bytes(self, sums: [i16; 16], bytes: &[i8; 16]) -> [i16; 16] {
                // SAFETY: every instruction set here has AVX2, and these touch only registers.
                cast(unsafe { _mm256_add_epi16(cast(sums), _mm256_cvtepi8_epi16(cast(*bytes))) })
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn add_products(self, sums: [i32; 8], pair: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
                // SAFETY: every instruction set here has AVX2, and these touch only registers.
                cast(unsafe {
                    let products = _mm256_madd_epi16(_mm256_set1_epi32(cast(pair)), cast(*weights));
                    _mm256_add_epi32(cast(sums), products)
                })
            }
        }
    };
}

instruction_set!(
    /// Popcount, BMI2 and AVX2: most x86-64 processors since 2013.
    Avx2, tier 1, "popcnt", "lzcnt", "bmi1", "bmi2", "avx2"
);

instruction_set!(
    /// AVX-512 as of Ice Lake and Zen 4, with vector popcount and dot products.
    Avx512, tier 2, "popcnt", "lzcnt", "bmi1", "bmi2", "avx2", "avx512f", "avx512bw", "avx512dq",
    "avx512vl", "avx512vpopcntdq", "avx512vnni"
);

/// Asks for the cache line of `value` ahead of its use.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
    unsafe {
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
