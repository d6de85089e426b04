//! Run-time choice of the instruction set, so that a plain build runs at native speed.
//!
//! Only code that is inlined into [`Cpu::run`] gets the fast instructions. A recursive search
//! therefore passes through `run` once a node and marks all below it `#[inline(always)]`:
//!
//! ```text
//! fn node<C: Cpu>(&mut self, cpu: C) -> i32 {
//!     cpu.run(#[inline(always)] || self.node_body(cpu))
//! }
//! match Simd::detect() { Some(cpu) => search.node(cpu), None => search.node(Portable) }
//! ```
//!
//! Each kind of processor has a file that defines [`Simd`], its usual vector instructions, and
//! [`prefetch`].

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "arm.rs")]
#[cfg_attr(target_feature = "simd128", path = "wasm.rs")]
mod native;

#[cfg(target_arch = "x86_64")]
pub(super) use native::Avx512;
#[cfg(target_feature = "simd128")]
pub(crate) use native::dot;
pub(crate) use native::{Simd, prefetch};

/// Whether [`prefetch`] is a plain load, which holds up all but the next few hundred instructions.
pub(crate) const PREFETCH_WAITS: bool = cfg!(target_feature = "simd128");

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

    /// As [`Self::add_bytes`], for twice as many.
    #[inline(always)]
    fn add_more_bytes(self, sums: [[i16; 16]; 2], bytes: &[[i8; 16]; 2]) -> [[i16; 16]; 2] {
        [
            self.add_bytes(sums[0], &bytes[0]),
            self.add_bytes(sums[1], &bytes[1]),
        ]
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

/// Whether `PLYLINE_CPU` allows a tier: `portable` stops at 0, and `avx2` at 1, that of [`Simd`].
#[cfg(not(target_feature = "simd128"))]
fn allows_tier(tier: u8) -> bool {
    use std::sync::LazyLock;
    static HIGHEST: LazyLock<u8> =
        LazyLock::new(|| match std::env::var("PLYLINE_CPU").as_deref() {
            Ok("portable") => 0,
            Ok("avx2") => 1,
            _ => u8::MAX,
        });
    tier <= *HIGHEST
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::platform::bits::scramble;
    use crate::platform::lanes::{Lanes, Vectorise, cpu_or_skip};

    #[test]
    fn kernels_wrap_as_plain_arithmetic_does() {
        agrees_with_portable::<<u64 as Vectorise>::Simd>();
        agrees_with_portable::<<u64 as Vectorise>::Widest>();
    }

    fn agrees_with_portable<L: Lanes>() {
        let Some(cpu) = cpu_or_skip::<L>() else {
            return;
        };
        for round in 0..500 {
            let number = |index: usize| match scramble(round * 64 + index as u64) {
                bits if bits % 4 == 0 => i16::MIN,
                bits if bits % 4 == 1 => i16::MAX,
                bits => (bits >> 8) as i16,
            };
            let (sums, bytes) = (from_fn(number), from_fn(|at| (number(at + 16) >> 8) as i8));
            let added = Portable.add_bytes(sums, &bytes);
            assert_eq!(cpu.run(|| cpu.add_bytes(sums, &bytes)), added);

            let (sums, bytes) = ([sums, added], [bytes, bytes.map(|byte| !byte)]);
            let added = Portable.add_more_bytes(sums, &bytes);
            assert_eq!(cpu.run(|| cpu.add_more_bytes(sums, &bytes)), added);

            let pair_at = |at: usize| [number(32 + 2 * at), number(33 + 2 * at)];
            let sums = from_fn(|at| i32::from(number(at)) << 16);
            let (pair, weights) = (pair_at(8), from_fn(pair_at));
            let added = Portable.add_products(sums, pair, &weights);
            assert_eq!(cpu.run(|| cpu.add_products(sums, pair, &weights)), added);
        }
    }
}
