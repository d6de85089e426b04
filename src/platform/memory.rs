//! The one allocation of `Hash` megabytes that every hash table is a view of.

use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapMut, MmapRaw};

const MEGABYTE: usize = 1 << 20;
const HUGE_PAGE: usize = 2 * MEGABYTE;

/// One cache line. All zeros means empty to every table.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Bucket(pub(crate) [AtomicU64; 8]);

/// The place of `hash` among `count` buckets, taken from its high bits.
#[inline(always)]
pub(crate) fn bucket_index(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[derive(Debug, thiserror::Error)]
#[error("the system will not give {megabytes} MB; ask for less")]
pub(crate) struct OutOfMemory {
    megabytes: usize,
}

/// Zeroed memory that becomes resident only as it is touched, on huge pages where there are any.
pub(crate) struct HashMemory {
    map: MmapRaw,
    /// Bytes from the start of the map to the first huge-page boundary.
    offset: usize,
    bytes: usize,
}

impl HashMemory {
    pub(crate) fn new(megabytes: usize) -> Result<Self, OutOfMemory> {
        let refused = || OutOfMemory { megabytes };
        // Pages are promised lazily, so a table larger than the free memory would be granted
        // now and get the process killed later.
        if available_megabytes().is_some_and(|available| megabytes > available) {
            return Err(refused());
        }
        let bytes = megabytes.max(1).checked_mul(MEGABYTE).ok_or_else(refused)?;
        let padded = bytes.checked_add(HUGE_PAGE).ok_or_else(refused)?;
        let map = MmapRaw::from(MmapMut::map_anon(padded).map_err(|_| refused())?);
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

    /// Empties every bucket. On Linux the cost follows the part that was used.
    pub(crate) fn clear(&mut self) {
        #[cfg(target_os = "linux")]
        // SAFETY: `&mut self` rules out readers, and dropped private pages come back as zeros.
        if unsafe {
            self.map
                .unchecked_advise(memmap2::UncheckedAdvice::DontNeed)
        }
        .is_ok()
        {
            return;
        }
        for word in self.buckets().iter().flat_map(|bucket| &bucket.0) {
            word.store(0, Ordering::Relaxed);
        }
    }
}

/// What this process could still take, where the system tells.
pub(crate) fn available_megabytes() -> Option<usize> {
    let read = |path| std::fs::read_to_string(path).ok();
    let meminfo = read("/proc/meminfo")?;
    let line = meminfo
        .lines()
        .find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let free = line.split_whitespace().next()?.parse::<usize>().ok()? / 1024;
    let container =
        read("/sys/fs/cgroup/memory.max").and_then(|max| max.trim().parse::<usize>().ok());
    Some(container.map_or(free, |bytes| free.min(bytes / MEGABYTE)))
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
        memory.clear();
        assert_eq!(words(&memory), 0);
    }

    #[test]
    fn absurd_sizes_are_refused() {
        assert!(HashMemory::new(usize::MAX).is_err());
        assert!(HashMemory::new(usize::MAX >> 21).is_err());
    }
}
