//! Makes a book's file.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::key::Entry;
use super::{Book, MAGIC, MOST_BYTES, PREFIX, VERSION, checksum, file_error, listed, ranked};
use crate::error::{Error, Result};
use crate::games::connect4::shape::Shape;

/// The book of `entries`, in which no key comes twice.
pub(crate) fn book<S: Shape>(shape: &S, entries: Vec<Entry<S::Word>>) -> Result<Book> {
    let positions = entries.len();
    let has_bounds = entries.iter().any(|entry| entry.1.score().is_none());
    let mut levels: Vec<Vec<_>> = Vec::new();
    for entry in entries {
        let discs = entry.0.discs(shape).count() as usize;
        levels.resize_with(levels.len().max(discs + 1), Vec::new);
        levels[discs].push(entry);
    }
    let (mut numbers, mut contents) = (vec![positions, levels.len()], Vec::new());
    for (mut level, discs) in levels.into_iter().zip(0..) {
        let as_list = level.len() * listed::record_width(shape);
        let (kind, bytes) = match ranked::write(shape, discs, &level) {
            Some(bytes) if bytes.len() < as_list => (1, bytes),
            _ => {
                level.sort_unstable();
                (0, listed::write(shape, &level))
            }
        };
        log::info!("{discs} discs: {} in {} bytes", level.len(), bytes.len());
        numbers.extend([kind, bytes.len()]);
        contents.extend(bytes);
    }

    let mut file = [&MAGIC[..], &VERSION.to_le_bytes(), &[0; 4]].concat();
    file.extend([shape.columns(), shape.rows(), shape.run()].map(|number| number as u8));
    file.push(has_bounds.into());
    file.extend(numbers.iter().flat_map(|&it| (it as u32).to_le_bytes()));
    file.extend(contents);
    if file.len() as u64 > MOST_BYTES {
        return Err(Error::range("the book would have more than 2 GiB"));
    }
    let checksum = checksum(&file);
    file[PREFIX - 4..PREFIX].copy_from_slice(&checksum);
    Book::read(file.into())
}

pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// `out` is never left half written.
pub(crate) fn save(book: &Book, out: &Path) -> Result<()> {
    let unfinished = beside(out, ".part");
    let fill = || {
        let mut file = File::create(&unfinished)?;
        file.write_all(&book.file)?;
        file.sync_all()
    };
    let saved = fill().and_then(|()| fs::rename(&unfinished, out));
    saved.map_err(|error| {
        _ = fs::remove_file(&unfinished);
        file_error(out, error)
    })
}
