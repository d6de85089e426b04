//! JavaScript, which gives WebAssembly one thread and no files. scripts/web/worker.js is such a host.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, MutexGuard};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::StdRng;

/// Without the `worker` feature, only the first two are used.
mod imports {
    #[link(wasm_import_module = "plyline")]
    unsafe extern "C" {
        /// As `performance.now`.
        pub(super) safe fn now() -> f64;
        /// As `Math.random`.
        pub(super) safe fn random() -> f64;
        pub(super) safe fn print(text: *const u8, length: usize);
        /// Hands in the lines that have come, after waiting up to so long for one.
        pub(super) safe fn listen(milliseconds: f64);
        /// Writes the line or file that the host is handing in, whose length it has told.
        #[cfg(feature = "worker")]
        pub(super) fn copy_input(to: *mut u8);
    }
}

const IS_WORKER: bool = cfg!(feature = "worker");
const LISTEN_EVERY_MS: u64 = 10;

pub(crate) struct Instant(f64);

impl Instant {
    pub(crate) fn now() -> Self {
        Self(imports::now())
    }

    pub(crate) fn elapsed(&self) -> Duration {
        Duration::from_micros(((imports::now() - self.0) * 1000.0) as u64)
    }
}

pub(crate) struct Pages(Vec<AtomicU64>);

impl Pages {
    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }

    pub(crate) fn as_mut_ptr(&self) -> *mut u8 {
        self.as_ptr().cast_mut()
    }
}

pub(crate) fn zeroed_pages(bytes: usize) -> Option<Pages> {
    let (mut words, count) = (Vec::new(), bytes.div_ceil(size_of::<u64>()));
    words.try_reserve_exact(count).ok()?;
    words.resize_with(count, AtomicU64::default);
    Some(Pages(words))
}

pub(crate) fn can_reserve(bytes: usize) -> bool {
    let mut room = Vec::<u8>::new();
    std::hint::black_box(&mut room)
        .try_reserve_exact(bytes)
        .is_ok()
}

pub(crate) fn fresh_rng() -> StdRng {
    StdRng::seed_from_u64(imports::random().to_bits())
}

pub(crate) fn print(text: &str) -> std::io::Result<()> {
    imports::print(text.as_ptr(), text.len());
    Ok(())
}

/// # Safety
///
/// The host must be handing in just `length` bytes.
#[cfg(feature = "worker")]
pub(crate) unsafe fn input(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: there is room for what the host writes.
    unsafe { imports::copy_input(bytes.as_mut_ptr()) };
    bytes
}

/// Work calls this often, since no other thread is there to hear a `stop`.
pub(crate) fn listen() {
    static DUE: AtomicU64 = AtomicU64::new(0);
    if IS_WORKER && imports::now() as u64 >= DUE.load(Relaxed) {
        imports::listen(0.0);
        DUE.store(imports::now() as u64 + LISTEN_EVERY_MS, Relaxed);
    }
}

/// A signal is sent on this very thread, and takes the lock.
pub(crate) fn await_signal(_signalled: &Condvar, guard: MutexGuard<()>, timeout: Duration) {
    drop(guard);
    if IS_WORKER {
        imports::listen(timeout.as_secs_f64() * 1000.0);
    }
}
