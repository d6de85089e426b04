//! Threads with room for deep searches, which sleep between pieces of work.

use std::cell::Cell;
use std::convert::Infallible;
use std::io;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::memory;
use crate::error::{Error, ErrorKind, Result};

/// Several times what a solve of the largest board needs. Only what is touched becomes resident.
const STACK_BYTES: usize = 16 << 20;
/// How many results may wait for a slow one ahead of them.
const MOST_WAITING: usize = 4096;

thread_local! {
    /// Whether [`spawn`] made this thread. Nothing is known of the stack of any other, but
    /// WebAssembly has only one, which the linker sizes.
    static IS_DEEP: Cell<bool> = const { Cell::new(cfg!(target_family = "wasm")) };
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Starts a thread on which a [`Pool`] runs work without handing it over.
pub(crate) fn spawn<R: Send + 'static>(
    work: impl FnOnce() -> R + Send + 'static,
) -> io::Result<thread::JoinHandle<R>> {
    if !memory::has_room_for(STACK_BYTES) {
        return Err(io::ErrorKind::OutOfMemory.into());
    }
    thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        IS_DEEP.set(true);
        work()
    })
}

/// Nothing here is left half done by a panic, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a thread that the program cannot do without.
pub(crate) fn refusal(error: io::Error) -> Error {
    let text = format!("the system will not give a thread ({error}); allow it more memory");
    Error::new(ErrorKind::Memory, text)
}

pub(crate) struct Pool {
    /// Without them, everything runs on the caller's thread.
    workers: Option<ThreadPool>,
    /// How many threads' worth of work is going on.
    busy: AtomicUsize,
}

/// No thread but the caller's.
pub(crate) static ALONE: Pool = Pool::of(None);

impl Pool {
    const fn of(workers: Option<ThreadPool>) -> Self {
        let busy = AtomicUsize::new(0);
        Self { workers, busy }
    }

    /// At most one thread for each core: more would only wait for each other, past any deadline.
    pub(crate) fn new(threads: usize) -> Result<Self> {
        Self::exactly(if threads > 1 { threads.min(cores()) } else { 1 })
    }

    /// For work that is only slower if the system refuses the threads.
    pub(crate) fn or_alone(threads: usize) -> Self {
        let pool = Self::new(threads).inspect_err(|error| log::warn!("{error}"));
        pool.unwrap_or(Self::of(None))
    }

    pub(crate) fn exactly(threads: usize) -> Result<Self> {
        if threads == 1 && IS_DEEP.get() {
            return Ok(Self::of(None));
        }
        let workers = ThreadPoolBuilder::new()
            .num_threads(threads)
            .spawn_handler(|worker| spawn(|| worker.run()).map(drop));
        let refused = |error| {
            let text = format!(
                "the system will not give {threads} threads ({error}); ask for fewer, or for a smaller table"
            );
            Error::new(ErrorKind::Memory, text)
        };
        Ok(Self::of(Some(workers.build().map_err(refused)?)))
    }

    pub(crate) fn threads(&self) -> usize {
        (self.workers.as_ref()).map_or(1, ThreadPool::current_num_threads)
    }

    /// How many helpers [`Pool::with_helpers`] would get now.
    pub(crate) fn spare(&self) -> usize {
        self.threads()
            .saturating_sub(self.busy.load(Relaxed).max(1))
    }

    /// Runs `work` on a deep stack, and waits for it.
    pub(crate) fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.workers {
            Some(workers) if !IS_DEEP.get() => workers.install(work),
            _ => work(),
        }
    }

    /// Runs `work` here, and `help` on every spare thread meanwhile. A helper gets its number,
    /// from 1, and a flag that is raised when it must return.
    pub(crate) fn with_helpers<R>(
        &self,
        help: impl Fn(usize, &AtomicBool) + Sync,
        work: impl FnOnce() -> R,
    ) -> R {
        let (Some(workers), helpers @ 1..) = (&self.workers, self.spare()) else {
            return work();
        };
        let _occupied = self.occupy(helpers);
        let (help, done) = (&help, &AtomicBool::new(false));
        workers.in_place_scope(|scope| {
            let _raise = OnDrop(|| done.store(true, Relaxed));
            for helper in 1..=helpers {
                scope.spawn(move |_| help(helper, done));
            }
            work()
        })
    }

    /// Runs `work` on every thread at once, and waits for all.
    fn on_all(&self, work: &(dyn Fn() + Sync)) {
        match &self.workers {
            Some(workers) => drop(workers.broadcast(|_| work())),
            None => work(),
        }
    }

    /// Hands `items` in order to whichever thread is free, and collects the results in no set order.
    pub(crate) fn map<T, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let Ok(results) = self.try_map(items, |item| Ok::<_, Infallible>(work(item)));
        results
    }

    /// As [`Pool::map`], but begins no item after an error.
    pub(crate) fn try_map<T, R: Send, E: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let shared = Mutex::new((items.fuse(), Ok(Vec::new())));
        let next = || match &mut *lock(&shared) {
            (items, Ok(_)) => items.next(),
            _ => None,
        };
        self.on_all(&|| {
            for result in std::iter::from_fn(next).map(&work) {
                match (&mut lock(&shared).1, result) {
                    (Ok(results), Ok(result)) => results.push(result),
                    (all @ Ok(_), Err(error)) => *all = Err(error),
                    (Err(_), _) => {}
                }
            }
        });
        std::mem::replace(&mut lock(&shared).1, Ok(Vec::new()))
    }

    /// Works on several items at once, and delivers each result as soon as those before it are
    /// delivered. `items` may block. Threads that have no item are spare for helping.
    pub(crate) fn stream<T: Send, R: Send>(
        &self,
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Send + Sync,
        deliver: impl FnMut(R) -> ControlFlow<()> + Send,
    ) {
        // A thread that waits for an item cannot be lent, so the takers are not this pool's own.
        let takers = (self.threads() > 1).then(|| Self::or_alone(self.threads()));
        let Some(takers) = takers.and_then(|takers| takers.workers) else {
            return self.run(|| _ = items.map(work).try_for_each(deliver));
        };
        let (order, results) = mpsc::sync_channel(MOST_WAITING);
        let with_slot = move |item| {
            let (slot, result) = mpsc::sync_channel(1);
            order.send(result).ok().map(|()| (item, slot))
        };
        let (items, work) = (Mutex::new(items.map_while(with_slot).fuse()), &work);
        takers.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, _| {
                let next = || items.lock().ok()?.next();
                for (item, slot) in std::iter::from_fn(next) {
                    let _occupied = self.occupy(1);
                    _ = slot.send(work(item));
                }
            });
            let mut results = results.into_iter().map_while(|result| result.recv().ok());
            _ = results.try_for_each(deliver);
        });
    }

    fn occupy(&self, threads: usize) -> impl Drop {
        self.busy.fetch_add(threads, Relaxed);
        OnDrop(move || _ = self.busy.fetch_sub(threads, Relaxed))
    }
}

/// Acts even if a caller's callback panics, so that no thread is left waiting.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helpers_are_the_same_threads_every_time() {
        let (pool, seen) = (Pool::exactly(3).unwrap(), Mutex::new(Vec::new()));
        for _ in 0..20 {
            let help = |_, _: &_| seen.lock().unwrap().push(thread::current().id());
            pool.with_helpers(help, || ());
        }
        let seen = seen.into_inner().unwrap();
        assert_eq!(seen.len(), 40);
        assert!(std::collections::HashSet::<_>::from_iter(seen).len() <= 3);
    }

    #[test]
    fn threads_without_an_item_are_spare() {
        let (pool, mut spare) = (Pool::exactly(3).unwrap(), Vec::new());
        let deliver = |count| {
            spare.push(count);
            ControlFlow::Continue(())
        };
        pool.stream(0..1, |_| pool.spare(), deliver);
        assert_eq!(spare, [2]);
    }
}
