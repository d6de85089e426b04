//! A large file that is read in small pieces, from any number of threads.
//!
//! It is not mapped, because a mapped file that is cut short kills the process that reads it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::memory;
use super::threads::lock;

/// Pages overlap by this much, so that every piece lies within one.
const LONGEST_PIECE: usize = 1 << 10;
const PAGE: usize = 16 << 10;
/// A quarter of a gigabyte, for all files together. Beyond it, pieces are read every time.
const MOST_KEPT: usize = 1 << 14;
/// Bounds the list of pages, whatever length a file claims.
const MOST_PAGES: u64 = 1 << 18;

static KEPT: AtomicUsize = AtomicUsize::new(0);

pub(crate) struct PagedFile {
    file: Mutex<File>,
    length: u64,
    pages: Vec<OnceLock<Vec<u8>>>,
}

impl PagedFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let pages = 0..length.div_ceil(PAGE as u64).min(MOST_PAGES);
        let opened = Self {
            file: Mutex::new(file),
            length,
            pages: pages.map(|_| OnceLock::new()).collect(),
        };
        // A folder opens as well, and fails only here.
        opened.read(0, length.min(1) as usize)?;
        Ok(opened)
    }

    /// The length that it had when it was opened.
    pub(crate) fn length(&self) -> u64 {
        self.length
    }

    pub(crate) fn has_shrunk(&self) -> bool {
        let now = self.lock().metadata();
        now.is_ok_and(|now| now.len() < self.length)
    }

    /// `None` if the piece is too long, or cannot be read.
    pub(crate) fn piece(&self, at: u64, length: usize) -> Option<Cow<'_, [u8]>> {
        if length > LONGEST_PIECE || at >= self.length {
            return None;
        }
        let (number, offset) = (at / PAGE as u64, (at % PAGE as u64) as usize);
        match self.page(number) {
            Some(page) => page.get(offset..offset + length).map(Cow::Borrowed),
            None => self.read(at, length).ok().map(Cow::Owned),
        }
    }

    fn page(&self, number: u64) -> Option<&Vec<u8>> {
        let place = self.pages.get(usize::try_from(number).ok()?)?;
        if place.get().is_none() && KEPT.load(Relaxed) < MOST_KEPT && memory::has_room_for(PAGE) {
            let start = number * PAGE as u64;
            let length = (self.length - start).min((PAGE + LONGEST_PIECE) as u64);
            let is_new = place.set(self.read(start, length as usize).ok()?).is_ok();
            KEPT.fetch_add(is_new.into(), Relaxed);
        }
        place.get()
    }

    fn read(&self, at: u64, length: usize) -> io::Result<Vec<u8>> {
        let (mut bytes, mut file) = (vec![0; length], self.lock());
        file.seek(io::SeekFrom::Start(at))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        lock(&self.file)
    }
}

impl Drop for PagedFile {
    fn drop(&mut self) {
        KEPT.fetch_sub(self.pages.iter().filter_map(OnceLock::get).count(), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_cross_pages_and_a_cut_fails_softly() {
        let bytes: Vec<u8> = (0..3 * PAGE + 5).map(|at| (at % 251) as u8).collect();
        let stored = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&stored, &bytes).unwrap();
        let [file, unread] = [(); 2].map(|()| PagedFile::open(stored.path()).unwrap());
        for at in (0..bytes.len() + 9).step_by(7) {
            let piece = file.piece(at as u64, LONGEST_PIECE);
            assert_eq!(piece.as_deref(), bytes.get(at..at + LONGEST_PIECE));
        }
        assert!(!unread.has_shrunk());
        stored.as_file().set_len(100).unwrap();
        assert!(unread.has_shrunk());
        assert_eq!(unread.piece(PAGE as u64, 8), None);
        assert_eq!(unread.piece(1, 2).as_deref(), Some(&[1, 2][..]));
    }
}
