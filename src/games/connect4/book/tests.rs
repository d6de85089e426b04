use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::build::{Plan, build};
use super::*;
use crate::games::connect4::shape::Custom;
use crate::games::connect4::solver::Solver;
use crate::platform::memory::HashMemory;
use crate::platform::threads::ALONE;

/// Builds a small book, and returns its file and how many positions had to be solved.
fn small_book(out: &Path) -> (Vec<u8>, usize) {
    let memory = HashMemory::new(8).unwrap();
    let plan = Plan {
        opening: &[3, 3, 3, 3, 3, 2, 4, 4, 4, 4, 2],
        plies: 2,
        extra: 10,
        pool: &ALONE,
        table: memory.buckets(),
    };
    let calls = AtomicUsize::new(0);
    build(&plan, out, &|_, _| _ = calls.fetch_add(1, Relaxed)).unwrap();
    (fs::read(out).unwrap(), calls.into_inner() - 1)
}

#[test]
fn a_build_resumes_from_a_torn_journal_and_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let (out, journal) = (folder.path().join("b"), folder.path().join("b.journal"));
    let (whole, solved) = small_book(&out);
    assert_eq!(small_book(&out), (whole.clone(), 0));

    let records = fs::read(&journal).unwrap();
    fs::write(&journal, &records[..records.len() - 16 * 4 - 5]).unwrap();
    assert_eq!(small_book(&out).1, 5);
    assert_eq!(small_book(&out).1, 0);

    let book = Book::read(&whole).unwrap();
    assert_eq!(book.positions(), solved);
    assert!(verify::against_moves(book).unwrap() > 1);
    let memory = HashMemory::new(8).unwrap();
    assert_eq!(
        verify::against_solver(book, 1000, &ALONE, memory.buckets(), || {}).unwrap(),
        solved
    );

    let mut entries = book.entries.to_vec();
    for entry in &mut entries {
        entry[6] ^= 1;
    }
    let altered = Book { entries: &entries };
    assert!(verify::against_moves(altered).is_err());
    assert!(verify::against_solver(altered, 1, &ALONE, memory.buckets(), || {}).is_err());

    for cut in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[cut] ^= 4;
        assert!(Book::read(&whole[..cut]).is_err() && Book::read(&flipped).is_err());
    }
}

#[test]
fn a_journal_is_neither_shared_nor_confused_with_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let held = journal::Journal::open(&path).unwrap();
    assert!(journal::Journal::open(&path).is_err());
    drop(held);
    fs::write(&path, "my notes").unwrap();
    assert!(journal::Journal::open(&path).is_err());
    assert_eq!(fs::read(&path).unwrap(), b"my notes");
}

#[test]
fn the_embedded_book_is_sound_and_knows_the_start() {
    let book = Book::read(EMBEDDED).unwrap();
    assert!(EMBEDDED.len() <= 4_000_000);
    assert!(verify::against_moves(book).unwrap() > 30_000);
    let scores: Vec<_> = successors(Discs::NONE)
        .map(|next| -book.score(next).unwrap())
        .collect();
    assert_eq!(scores, [-2, -1, 0, 1, 0, -1, -2]);
}

#[test]
fn the_book_answers_only_for_what_it_holds() {
    let (book, memory) = (Book::embedded(), HashMemory::new(1).unwrap());
    let centre = Standard.cell(3, 0);
    assert_eq!(
        book.unwrap().score(Discs {
            mover: 0,
            other: centre
        }),
        Some(-1)
    );
    assert_eq!(
        book.unwrap().score(Discs {
            mover: centre,
            other: 0
        }),
        None
    );

    // Three in a row is won early, where the book has a win with the last disc.
    let three = Custom::<u64>::new(7, 6, 3).unwrap();
    let mut solver = Solver::new(three, memory.buckets()).with_book(book);
    assert!(solver.score(Discs::NONE, &|_| false) > Some(15));
}

#[test]
fn a_book_and_a_journal_of_the_first_format_still_open() {
    let file = fs::read("tests/data/v1.book").unwrap();
    let book = Book::read(&file).unwrap();
    let memory = HashMemory::new(8).unwrap();
    let solved = verify::against_solver(book, 100, &ALONE, memory.buckets(), || {}).unwrap();
    assert!(solved > 1 && solved == book.positions());

    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("journal");
    fs::copy("tests/data/v1.book.journal", &copy).unwrap();
    let journal = journal::Journal::open(&copy).unwrap();
    for (key, score) in book.entries.iter().map(unpack) {
        assert_eq!(journal.solved[&key].score, score);
    }
}
