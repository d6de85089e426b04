//! The books in the binary. None is read before its game begins, and their checksums are left to
//! the tests, so that opening one is free.

use std::sync::OnceLock;

use super::Book;
use crate::games::connect4::size::Size;
use crate::platform::host::{self, BuiltInBytes};

pub(crate) struct BuiltIn {
    /// Columns and rows.
    board: [u32; 2],
    pub(crate) file: BuiltInBytes,
    book: OnceLock<Option<Book>>,
}

macro_rules! books {
    ($($columns:literal by $rows:literal in $path:literal,)+) => {
        static BOOKS: [BuiltIn; [$($path),+].len()] = [$(BuiltIn {
            board: [$columns, $rows],
            file: host::built_in_file!($path),
            book: OnceLock::new(),
        }),+];
    };
}

// The first has exact scores, from `plyline book build`. `scripts/books` makes the rest.
books! {
    7 by 6 in "games/connect4/book/7x6.book",
    4 by 10 in "games/connect4/book/proved/4x10.book",
    4 by 11 in "games/connect4/book/proved/4x11.book",
    5 by 7 in "games/connect4/book/proved/5x7.book",
    5 by 8 in "games/connect4/book/proved/5x8.book",
    5 by 9 in "games/connect4/book/proved/5x9.book",
    5 by 10 in "games/connect4/book/proved/5x10.book",
    6 by 7 in "games/connect4/book/proved/6x7.book",
    6 by 8 in "games/connect4/book/proved/6x8.book",
    6 by 9 in "games/connect4/book/proved/6x9.book",
    7 by 5 in "games/connect4/book/proved/7x5.book",
    7 by 7 in "games/connect4/book/proved/7x7.book",
    7 by 8 in "games/connect4/book/proved/7x8.book",
    8 by 4 in "games/connect4/book/proved/8x4.book",
    8 by 5 in "games/connect4/book/proved/8x5.book",
    8 by 6 in "games/connect4/book/proved/8x6.book",
    8 by 7 in "games/connect4/book/proved/8x7.book",
    8 by 8 in "games/connect4/book/proved/8x8.book",
    9 by 4 in "games/connect4/book/proved/9x4.book",
    9 by 5 in "games/connect4/book/proved/9x5.book",
    9 by 6 in "games/connect4/book/proved/9x6.book",
    9 by 7 in "games/connect4/book/proved/9x7.book",
    10 by 4 in "games/connect4/book/proved/10x4.book",
    10 by 5 in "games/connect4/book/proved/10x5.book",
    11 by 4 in "games/connect4/book/proved/11x4.book",
}

impl BuiltIn {
    pub(crate) fn of(size: Size) -> Option<&'static Self> {
        let fits = |it: &&Self| it.board == [size.columns, size.rows];
        (BOOKS.iter().find(fits)).filter(|_| size.run == Size::STANDARD.run)
    }

    /// `None` while a worker lacks the file.
    pub(crate) fn book(&'static self) -> Option<&'static Book> {
        let file = host::arrived(&self.file)?;
        (self.book.get_or_init(|| Book::split(file.into()).ok())).as_ref()
    }
}
