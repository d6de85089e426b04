//! The books that the engine has, by their games.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in::BuiltIn;
use super::key::merge;
use super::{Book, file_error, write};
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::{OnShape, Size};
use crate::games::connect4::solver::{Bounds, Discs, Openings};

/// The books of `BookPath`, and the option `Book`.
#[derive(Default)]
pub(crate) struct Library {
    shelves: Vec<Arc<Shelf>>,
    pub(crate) is_shut: bool,
}

/// The books of one game.
pub(crate) struct Shelf {
    size: Size,
    pub(crate) built_in: Option<&'static BuiltIn>,
    /// Two at most, since every node asks each.
    books: Vec<Book>,
}

impl Library {
    /// Reads a book, or each `.book` file of a folder, in place of those that it had.
    pub(crate) fn load(&mut self, path: Option<&Path>) -> Result<()> {
        let Some(path) = path else {
            self.shelves.clear();
            return Ok(());
        };
        let mut by_game = BTreeMap::<Size, Vec<Book>>::new();
        for file in files(path).map_err(|error| file_error(path, error))? {
            let book = Book::open(&file)?;
            by_game.entry(book.size).or_default().push(book);
        }
        let shelve = |(size, mut books): (Size, Vec<Book>)| {
            if books.len() > 2 {
                // The largest stays as it is, since unpacking it would cost most.
                books.sort_by_key(|book| std::cmp::Reverse(book.positions));
                let rest = size.run_on(Merge(books.split_off(1)));
                books.push(rest.map_err(|error| error.at(path.display()))?);
            }
            Ok(Shelf::new(size, books))
        };
        self.shelves = by_game.into_iter().map(shelve).collect::<Result<_>>()?;
        Ok(())
    }

    /// `None` if there is no book of that game, or books are off.
    pub(crate) fn shelf(&self, size: Size) -> Option<Arc<Shelf>> {
        let loaded = self.shelves.iter().find(|shelf| shelf.size == size);
        let built_in = || BuiltIn::of(size).map(|_| Shelf::new(size, Vec::new()));
        loaded.cloned().or_else(built_in).filter(|_| !self.is_shut)
    }
}

/// Makes one book of several of a game.
struct Merge(Vec<Book>);

impl OnShape for Merge {
    type Output = Book;

    fn on<S: Shape>(self, shape: S) -> Result<Book> {
        let mut entries = Vec::new();
        for book in self.0 {
            for discs in 0..book.levels.len() as u32 {
                entries.extend(book.entries(&shape, discs)?);
            }
        }
        let entries = merge(entries).map_err(|key| {
            let (game, board) = (Size::of(&shape), key.board(&shape));
            let text = format!("the books of {game} contradict each other on '{board}'");
            Error::new(ErrorKind::File, text).advising("'plyline book verify' checks one")
        })?;
        write::book(&shape, entries)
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
    fn new(size: Size, books: Vec<Book>) -> Arc<Self> {
        Arc::new(Self {
            size,
            built_in: BuiltIn::of(size),
            books,
        })
    }

    pub(crate) fn has_loaded(&self) -> bool {
        !self.books.is_empty()
    }

    fn books(&self) -> impl Iterator<Item = &Book> {
        let built_in = self.built_in.and_then(BuiltIn::book);
        built_in.into_iter().chain(&self.books)
    }

    /// Whether it holds anything short of an exact score, as the book of a proof does.
    pub(crate) fn has_bounds(&self) -> bool {
        self.books().any(|book| book.has_bounds)
    }

    /// Whether every opening has its score, as on 7x6.
    pub(crate) fn is_thorough(&self) -> bool {
        let built_in = self.built_in.and_then(BuiltIn::book);
        built_in.is_some_and(|book| !book.has_bounds)
    }
}

impl<S: Shape> Openings<S> for Shelf {
    fn most_discs(&self) -> u32 {
        let depths = self.books().map(Openings::<S>::most_discs);
        depths.max().unwrap_or(0)
    }

    fn searched_discs(&self) -> u32 {
        let depths = self.books().map(Openings::<S>::searched_discs);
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
