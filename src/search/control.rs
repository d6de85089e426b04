//! The signals that another thread can send to a piece of work.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::platform::host;
use crate::platform::threads::lock;

const STOP: u8 = 1;
const PONDERHIT: u8 = 2;
const HURRY: u8 = 4;

/// A signal may be sent before the work begins, and is never taken back.
#[derive(Debug, Default)]
pub(crate) struct Control {
    signals: AtomicU8,
    lock: Mutex<()>,
    signalled: Condvar,
}

impl Control {
    pub(crate) fn stop(&self) {
        self.send(STOP);
    }

    /// The expected move was played: the limits of a pondering search apply from now.
    pub(crate) fn ponderhit(&self) {
        self.send(PONDERHIT);
    }

    /// Ends the work if it runs on a game clock.
    pub(crate) fn hurry(&self) {
        self.send(HURRY);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.has(STOP)
    }

    pub(crate) fn had_ponderhit(&self) -> bool {
        self.has(PONDERHIT)
    }

    pub(super) fn is_hurried(&self) -> bool {
        self.has(HURRY)
    }

    /// Unless `done`, which may depend only on the signals, sleeps until one comes or for `timeout`.
    pub(super) fn wait_until(&self, timeout: Duration, done: impl Fn() -> bool) {
        let guard = lock(&self.lock);
        if !done() {
            host::await_signal(&self.signalled, guard, timeout);
        }
    }

    fn has(&self, signal: u8) -> bool {
        self.signals.load(Ordering::Relaxed) & signal != 0
    }

    fn send(&self, signal: u8) {
        let _guard = lock(&self.lock);
        self.signals.fetch_or(signal, Ordering::Relaxed);
        self.signalled.notify_all();
    }
}
