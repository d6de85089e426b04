//! Which parts of the hash memory the search and the solver get for a piece of work.
//!
//! The system hands over a page only when it is first touched, and hashing touches every page at
//! once. That takes seconds for gigabytes, so timed work gets no more fresh memory than it could
//! fill in its time. Even 48 MB cost more than most solves do, so brief ones start with less.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::error::Result;
use crate::platform::memory::{BUCKETS_A_PAGE, Bucket, HashMemory};

/// More than one thread can fill in a second, and far fewer than the system can hand over.
const PAGES_A_SECOND: f64 = 64.0;
/// If any of so many buckets is taken, every page has had many entries.
const SAMPLE: usize = 256;
/// A brief solve gets the pages of this much time.
const BRIEF: Duration = Duration::from_millis(32);

pub(super) struct Memory {
    map: HashMemory,
    /// The buckets that the search and the solver last had, from the start of their parts.
    in_use: [usize; 2],
    /// Whether some entries may rest on a book, and so be no surer than that is.
    pub(super) rests_on_book: bool,
}

impl Memory {
    pub(super) fn new(megabytes: u32) -> Result<Self> {
        let (map, in_use) = (HashMemory::new(megabytes as usize)?, [0; 2]);
        Ok(Self {
            map,
            in_use,
            rests_on_book: false,
        })
    }

    /// As much of `megabytes` as the system will give.
    pub(super) fn up_to(megabytes: u32) -> Result<Self> {
        match Self::new(megabytes) {
            Err(_) if megabytes > 1 => Self::up_to(megabytes / 2),
            result => result,
        }
    }

    pub(super) fn clear(&mut self) {
        self.map.clear();
        (self.in_use, self.rests_on_book) = ([0; 2], false);
    }

    pub(super) fn forget_books(&mut self) {
        if self.rests_on_book {
            self.clear();
        }
    }

    /// The search's buckets and the solver's, for work that has `time` on all threads together.
    /// `solver_eighths` must stay the same until [`Memory::clear`].
    pub(super) fn share(
        &mut self,
        solver_eighths: usize,
        time: Option<Duration>,
    ) -> [&[Bucket]; 2] {
        let (all, border) = (self.map.buckets().len(), self.border(solver_eighths));
        let (search, solver) = self.map.buckets().split_at(border);
        let [search, solver] = [
            fit(search, self.in_use[0], time),
            fit(solver, self.in_use[1], time),
        ];
        if ![0, solver].contains(&self.in_use[1]) {
            // The solver's entries mean something else in a table of another size. What it stored
            // in the whole may stay beyond the smaller tables, since only the whole reads there.
            let sizes = [solver, self.in_use[1]].into_iter();
            let stale = sizes.filter(|&size| size < all - border).max();
            self.map.clear_part(border..border + stale.unwrap_or(0));
        }
        self.in_use = [search, solver];
        let buckets = self.map.buckets();
        [&buckets[..search], &buckets[border..][..solver]]
    }

    /// As [`Memory::share`], for a solve that is sure to be brief. Its table is small until that
    /// is half full, or other work has had a larger one.
    pub(super) fn share_briefly(
        &mut self,
        solver_eighths: usize,
        time: Option<Duration>,
    ) -> [&[Bucket]; 2] {
        let solver = &self.map.buckets()[self.border(solver_eighths)..][..self.in_use[1]];
        let sample = solver.iter().take(SAMPLE).flat_map(|bucket| &bucket.0);
        let is_crowded = sample.filter(|word| word.load(Relaxed) != 0).count() > 4 * SAMPLE;
        match is_crowded || solver.len() > fresh_buckets(Some(BRIEF)) {
            true => self.share(solver_eighths, time),
            false => self.share(solver_eighths, Some(BRIEF)),
        }
    }

    /// Where the solver's part begins.
    fn border(&self, solver_eighths: usize) -> usize {
        self.map.buckets().len() / 8 * (8 - solver_eighths)
    }
}

fn fresh_buckets(time: Option<Duration>) -> usize {
    let pages = time.map_or(usize::MAX, |time| {
        (time.as_secs_f64() * PAGES_A_SECOND) as usize
    });
    pages.max(1).saturating_mul(BUCKETS_A_PAGE)
}

/// How many buckets of `part` to use, if `last` were used before.
fn fit(part: &[Bucket], last: usize, time: Option<Duration>) -> usize {
    let wanted = fresh_buckets(time).min(part.len());
    // A change of size loses what was stored, so a little more room is not worth one.
    let is_ample = last >= wanted || (wanted < part.len() && 2 * last > wanted);
    let mut sample = part[..last]
        .iter()
        .rev()
        .take(SAMPLE)
        .flat_map(|bucket| &bucket.0);
    if last != wanted && is_ample && sample.any(|word| word.load(Relaxed) != 0) {
        last
    } else {
        wanted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn megabytes(memory: &mut Memory, millis: Option<u64>) -> [usize; 2] {
        let parts = memory.share(6, millis.map(Duration::from_millis));
        parts.map(|part| size_of_val(part) >> 20)
    }

    fn fill(part: &[Bucket]) {
        part.iter().for_each(|bucket| bucket.0[1].store(1, Relaxed));
    }

    #[test]
    fn timed_work_gets_only_the_fresh_memory_that_it_can_fill() {
        let mut memory = Memory::new(64).unwrap();
        assert_eq!(megabytes(&mut memory, Some(0)), [2, 2]);
        assert_eq!(megabytes(&mut memory, Some(250)), [16, 32]);
        assert_eq!(megabytes(&mut memory, None), [16, 48]);
        assert_eq!(megabytes(&mut memory, Some(70)), [8, 8]);
        fill(memory.share(6, None)[1]);
        assert_eq!(megabytes(&mut memory, Some(70)), [8, 48]);
        memory.clear();
        assert_eq!(megabytes(&mut memory, Some(70)), [8, 8]);
    }

    #[test]
    fn brief_solves_keep_to_a_small_table_until_it_is_crowded() {
        let mut memory = Memory::new(64).unwrap();
        let mut solve = |words: usize| {
            let [_, solver] = memory.share_briefly(6, None);
            let taken = solver.iter().flat_map(|bucket| &bucket.0[..words]);
            taken.for_each(|word| word.store(1, Relaxed));
            size_of_val(solver) >> 20
        };
        assert_eq!([3, 3, 5, 0, 0].map(&mut solve), [4, 4, 4, 48, 48]);
    }

    #[test]
    fn the_solver_never_meets_entries_from_a_table_of_another_size() {
        let mut memory = Memory::new(32).unwrap();
        for millis in [0, 70, 9000, 0, 150, 0, 70, 9000, 70] {
            let [_, solver] = memory.share(6, Some(Duration::from_millis(millis)));
            let size = solver.len() as u64;
            // The end stays empty, so that the table looks fresh and changes its size.
            for bucket in solver.iter().rev().skip(SAMPLE).step_by(1000) {
                bucket.0[0].store(size, Relaxed);
            }
            let is_own = |bucket: &Bucket| [0, size].contains(&bucket.0[0].load(Relaxed));
            assert!(solver.iter().all(is_own), "{millis}");
        }
    }
}
