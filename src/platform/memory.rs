//! The one allocation of `Hash` megabytes that every hash table is a view of.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering, fence};

use sysinfo::{MemoryRefreshKind, System};

use super::host::{self, Pages};
use crate::error::{Error, ErrorKind, Result};

const MEGABYTE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MEGABYTE;
pub(crate) const BUCKETS_A_PAGE: usize = HUGE_PAGE / size_of::<Bucket>();
/// What every large request leaves over, because a small one that fails aborts the process.
const HEADROOM: usize = 16 * MEGABYTE;

/// One cache line. All zeros means empty to every table.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Bucket(pub(crate) [AtomicU64; 8]);

/// Entries of several words could be read half-written. Tables that have them use the first word as
/// a sequence lock, which is odd during a write and different after it. `read` and `write` get
/// the other seven.
impl Bucket {
    /// `None` if another thread wrote meanwhile.
    #[inline(always)]
    pub(crate) fn read<T>(&self, read: impl FnOnce(&[AtomicU64]) -> T) -> Option<T> {
        let [lock, words @ ..] = &self.0;
        let version = lock.load(Ordering::Acquire);
        let found = read(words);
        fence(Ordering::Acquire);
        (lock.load(Ordering::Relaxed) == version & !1).then_some(found)
    }

    /// Does nothing if another thread is writing.
    #[inline(always)]
    pub(crate) fn write(&self, write: impl FnOnce(&[AtomicU64])) {
        let [lock, words @ ..] = &self.0;
        let version = lock.load(Ordering::Relaxed) & !1;
        let locked =
            lock.compare_exchange(version, version + 1, Ordering::Acquire, Ordering::Relaxed);
        if locked.is_ok() {
            fence(Ordering::Release);
            write(words);
            lock.store(version + 2, Ordering::Release);
        }
    }
}

/// The place of `hash` among `count` buckets, taken from its high bits.
#[inline(always)]
pub(crate) fn bucket_index(hash: u64, count: usize) -> usize {
    if usize::BITS <= 32 {
        // The same number, without a call of the library's multiplication of 128 bits.
        let (high, low) = (
            (hash >> 32) * count as u64,
            (hash as u32 as u64) * count as u64,
        );
        return ((high + (low >> 32)) >> 32) as usize;
    }
    ((u128::from(hash) * count as u128) >> 64) as usize
}

/// Zeroed memory that becomes resident only as it is touched, on huge pages where there are any.
pub(crate) struct HashMemory {
    map: Pages,
    /// Bytes from the start of the map to the first huge-page boundary.
    offset: usize,
    bytes: usize,
}

impl HashMemory {
    pub(crate) fn new(megabytes: usize) -> Result<Self> {
        let refused = || {
            let text = format!("the system will not give {megabytes} MB; ask for less");
            Error::new(ErrorKind::Memory, text)
        };
        // Pages are promised lazily, so a table larger than the free memory would be granted
        // now and get the process killed later.
        if available_megabytes().is_some_and(|available| megabytes > available) {
            return Err(refused());
        }
        let bytes = megabytes.max(1).checked_mul(MEGABYTE).ok_or_else(refused)?;
        let padded = bytes.checked_add(HUGE_PAGE).ok_or_else(refused)?;
        has_room_for(padded).then_some(()).ok_or_else(refused)?;
        let map = host::zeroed_pages(padded).ok_or_else(refused)?;
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise_range(memmap2::Advice::HugePage, offset, bytes) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Self { map, offset, bytes })
    }

    pub(crate) fn buckets(&self) -> &[Bucket] {
        let start = self.map.as_mut_ptr().wrapping_add(self.offset).cast();
        // SAFETY: the range is aligned and inside the map, which lives as long as `self` and is
        // reached in no other way. Any bytes are valid atomics.
        unsafe { std::slice::from_raw_parts(start, self.bytes / size_of::<Bucket>()) }
    }

    pub(crate) fn clear(&mut self) {
        // Windows and macOS make an unused page resident even if it is only read.
        if cfg!(any(windows, target_os = "macos"))
            && let Some(map) = host::zeroed_pages(self.bytes + HUGE_PAGE)
        {
            self.offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            self.map = map;
            return;
        }
        self.clear_part(0..self.buckets().len());
    }

    /// Empties some buckets, which must begin and end at multiples of 64 KB. On Linux the cost
    /// follows the part that was used.
    pub(crate) fn clear_part(&mut self, buckets: Range<usize>) {
        let buckets = &self.buckets()[buckets];
        #[cfg(target_os = "linux")]
        {
            let (map, advice) = (&self.map, memmap2::UncheckedAdvice::DontNeed);
            let start = buckets.as_ptr().addr() - map.as_ptr().addr();
            let bytes = size_of_val(buckets);
            // SAFETY: `&mut self` rules out readers, and dropped private pages come back as zeros.
            if bytes == 0 || unsafe { map.unchecked_advise_range(advice, start, bytes) }.is_ok() {
                return;
            }
        }
        // Writing to a page that was never used would make it resident.
        let words = buckets.iter().flat_map(|bucket| &bucket.0);
        for word in words.filter(|word| word.load(Ordering::Relaxed) != 0) {
            word.store(0, Ordering::Relaxed);
        }
    }
}

/// Whether the process may reserve `bytes` more and still go on, under limits such as `ulimit -v`.
pub(crate) fn has_room_for(bytes: usize) -> bool {
    host::can_reserve(bytes.saturating_add(HEADROOM))
}

/// What this process could still take, where the system tells.
pub(crate) fn available_megabytes() -> Option<usize> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limit = control_group_limit("/sys/fs/cgroup".as_ref(), &groups);
    let limit = limit.map(|bytes| bytes.saturating_sub(HEADROOM as u64));
    usize::try_from(free.into_iter().chain(limit).min()? / MEGABYTE as u64).ok()
}

/// The least memory limit of Linux's control `groups` and those above them. The releases of
/// `sysinfo` that our oldest Rust can build look only at the topmost group.
fn control_group_limit(root: &Path, groups: &str) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(root.join(group).join(file)).ok();
        let limits = Path::new(group).ancestors().filter_map(read);
        limits.filter_map(|text| text.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clear_forgets_what_was_stored() {
        let mut memory = HashMemory::new(3).unwrap();
        let words = |memory: &HashMemory| -> u64 {
            let words = memory.buckets().iter().flat_map(|bucket| &bucket.0);
            words.map(|word| word.fetch_add(1, Ordering::Relaxed)).sum()
        };
        assert_eq!(words(&memory), 0);
        assert_eq!(words(&memory), 3 << 17);
        memory.clear_part(0..1 << 14);
        assert_eq!(words(&memory), 2 * (2 << 17));
        memory.clear();
        assert_eq!(words(&memory), 0);
    }

    #[test]
    fn the_tightest_control_group_above_the_process_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("a/memory.max", "500\n"),
            ("a/b/memory.max", "max\n"),
            ("a/b/c/memory.max", "700\n"),
            ("a/other/memory.max", "1\n"),
            ("memory/memory.limit_in_bytes", "900\n"),
            ("memory/old/memory.limit_in_bytes", "300\n"),
        ] {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, limit).unwrap();
        }
        let limit = |groups| control_group_limit(root.path(), groups);
        assert_eq!(limit("0::/a/b/c\n"), Some(500));
        assert_eq!(limit("4:memory:/old\n3:cpu:/a/other\n0::/\n"), Some(300));
        assert_eq!(limit("4:memory:/outside/the/container\n"), Some(900));
        assert_eq!(limit("0::/\n"), None);
    }

    #[test]
    fn absurd_sizes_are_refused() {
        assert!(HashMemory::new(usize::MAX).is_err());
        assert!(HashMemory::new(usize::MAX >> 21).is_err());
    }
}
