//! Threads with room for deep searches.

use std::io;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Enough for a search as deep as the largest board. Only what is touched becomes resident.
const STACK_BYTES: usize = 64 << 20;

pub(crate) fn builder() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

/// Hands `items` in order to whichever of `threads` threads is free, until they run out or
/// `work` fails.
pub(crate) fn for_each<T>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let items = Mutex::new(items.fuse());
    let failure = std::sync::OnceLock::new();
    let next = || {
        let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
        failure.get().is_none().then(|| items.next())?
    };
    let worker = || {
        if let Err(error) = std::iter::from_fn(next).try_for_each(&work) {
            failure.get_or_init(|| error);
        }
    };
    thread::scope(|scope| {
        builder().spawn_scoped(scope, worker)?;
        for _ in 1..threads {
            if let Err(error) = builder().spawn_scoped(scope, worker) {
                log::warn!("going on with fewer threads: {error}");
                break;
            }
        }
        io::Result::Ok(())
    })?;
    failure.into_inner().map_or(Ok(()), Err)
}
