//! Answers on their way to stdout. An easy position costs less than a system call, so they are
//! gathered, but never for long: the next position may take hours, or never come.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::platform::threads::lock;

const LONGEST_DELAY: Duration = Duration::from_millis(5);

struct Shared {
    stdout: BufWriter<Stdout>,
    /// What went wrong in a delayed flush.
    failure: io::Result<()>,
}

pub(super) struct Output {
    shared: Arc<Mutex<Shared>>,
    timer: SyncSender<()>,
}

impl Output {
    pub(super) fn new() -> io::Result<Self> {
        let shared = Arc::new(Mutex::new(Shared {
            stdout: BufWriter::with_capacity(64 << 10, io::stdout()),
            failure: Ok(()),
        }));
        let ((timer, requests), own) = (mpsc::sync_channel(1), Arc::clone(&shared));
        thread::Builder::new().spawn(move || {
            for () in requests {
                thread::sleep(LONGEST_DELAY);
                let mut shared = lock(&own);
                if let Err(error) = shared.stdout.flush() {
                    shared.failure = Err(error);
                }
            }
        })?;
        Ok(Self { shared, timer })
    }

    pub(super) fn write(&self, text: &str) -> io::Result<()> {
        let mut shared = lock(&self.shared);
        std::mem::replace(&mut shared.failure, Ok(()))?;
        shared.stdout.write_all(text.as_bytes())?;
        let _ = self.timer.try_send(());
        Ok(())
    }

    pub(super) fn flush(&self) -> io::Result<()> {
        lock(&self.shared).stdout.flush()
    }
}
