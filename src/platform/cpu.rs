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

use std::cell::Cell;
use std::sync::LazyLock;

/// Proof that the processor has an instruction set.
pub(crate) trait Cpu: Copy + Send + Sync + 'static {
    /// Calls `kernel`, compiled for this instruction set as far as it is inlined.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;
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

thread_local! {
    static IS_PLAIN: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` as on a processor without any of the instruction sets below.
pub(crate) fn portably<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_PLAIN.replace(true);
    let result = work();
    IS_PLAIN.set(before);
    result
}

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
                (present && *HIGHEST_TIER >= $tier && !IS_PLAIN.get()).then_some(Self(()))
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
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
