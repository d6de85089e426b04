//! The books that the engine has, by their games.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Book, file_error};
use crate::error::Result;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::games::connect4::solver::{Bounds, Discs, Openings};
use crate::play::Settings;

/// The books of `BookPath`.
#[derive(Default)]
pub(crate) struct Library(Vec<Shelf>);

/// The books of one game. That of 7x6 has the built-in one as well.
pub(crate) struct Shelf {
    size: Size,
    books: Vec<Book>,
}

impl Library {
    /// Reads a book, or each `.book` file of a folder.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut library = Self::default();
        for file in files(path).map_err(|error| file_error(path, error))? {
            let book = Book::open(&file)?;
            match library.0.iter_mut().find(|shelf| shelf.size == book.size) {
                Some(shelf) => shelf.books.push(book),
                None => library.0.push(Shelf {
                    size: book.size,
                    books: vec![book],
                }),
            }
        }
        Ok(library)
    }

    pub(crate) fn of(settings: &Settings) -> Option<&Self> {
        settings.books.as_ref()?.downcast_ref()
    }

    /// The names of the games that it has books for.
    pub(crate) fn games(&self) -> Vec<String> {
        self.0.iter().map(|shelf| shelf.size.to_string()).collect()
    }
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let file = entry?.path();
        let ending = file.extension().unwrap_or_default();
        // macOS keeps a file's attributes in a hidden one, named `._` and the same.
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        if ending.eq_ignore_ascii_case("book") && !name.starts_with(b".") && !file.is_dir() {
            files.push(file);
        }
    }
    files.sort();
    match files.is_empty() {
        true => Err(io::Error::other("no file in this folder ends in .book")),
        false => Ok(files),
    }
}

impl Shelf {
    /// The books that `settings` allow for the game of `shape`.
    pub(crate) fn of<'a>(shape: &impl Shape, settings: &'a Settings) -> Option<&'a Self> {
        static BUILT_IN: Shelf = Shelf {
            size: Size::STANDARD,
            books: Vec::new(),
        };
        let loaded = Library::of(settings).into_iter().flat_map(|all| &all.0);
        let mut shelves = loaded.chain([&BUILT_IN]);
        shelves.find(|shelf| settings.book && shelf.size == Size::of(shape))
    }

    fn books(&self) -> impl Iterator<Item = &Book> {
        let built_in = (self.size == Size::STANDARD).then(Book::embedded);
        built_in.flatten().into_iter().chain(&self.books)
    }

    /// Whether it holds anything short of an exact score, as the book of a proof does.
    pub(crate) fn has_bounds(&self) -> bool {
        self.books.iter().any(|book| book.has_bounds)
    }
}

impl<S: Shape> Openings<S> for Shelf {
    fn most_discs(&self) -> u32 {
        let depths = self.books().map(Openings::<S>::most_discs);
        depths.max().unwrap_or(0)
    }

    fn get(&self, shape: &S, discs: Discs<S::Word>) -> Option<Bounds> {
        let mut held = self.books().filter_map(|book| book.get(shape, discs));
        let mut all = held.next()?;
        while all.score().is_none()
            && let Some(more) = held.next()
        {
            all = all.and(more)?;
        }
        Some(all)
    }
}
