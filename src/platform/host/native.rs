//! An operating system.

use std::io::{self, Write};
use std::sync::{Condvar, MutexGuard};
use std::time::Duration;
pub(crate) use std::time::Instant;

use memmap2::MmapMut;
pub(crate) use memmap2::MmapRaw as Pages;
use rand::rngs::StdRng;

pub(crate) fn zeroed_pages(bytes: usize) -> Option<Pages> {
    MmapMut::map_anon(bytes).ok().map(Pages::from)
}

pub(crate) fn can_reserve(bytes: usize) -> bool {
    zeroed_pages(bytes).is_some()
}

#[cfg(feature = "cli")]
pub(crate) fn free_disk_bytes(folder: &std::path::Path) -> Option<u64> {
    fs4::available_space(folder).ok()
}

/// A generator that differs from run to run.
pub(crate) fn fresh_rng() -> StdRng {
    rand::make_rng()
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Signals come from another thread, which needs no help.
pub(crate) fn listen() {}

/// Sleeps until a signal is sent, or for `timeout`.
pub(crate) fn await_signal(signalled: &Condvar, guard: MutexGuard<()>, timeout: Duration) {
    drop(signalled.wait_timeout(guard, timeout));
}
