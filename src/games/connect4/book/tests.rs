use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::games::connect4::shape::{Custom, Standard};
use crate::games::connect4::solver::Guide;
use crate::platform::bits::{Wide, Word};

/// Up to `plies` random moves, short of a line.
fn walk<S: Shape>(shape: &S, plies: u32, rng: &mut StdRng) -> Discs<S::Word> {
    (0..plies).fold(Discs::NONE, |discs: Discs<S::Word>, _| {
        let occupied = discs.mover | discs.other;
        let cells = shape.playable(occupied) & !shape.threats(discs.mover, occupied);
        let cell = cells.ones().choose(rng);
        cell.map_or(discs, |cell| discs.after(cell))
    })
}

fn holds_just_what_was_written<S: Shape>(shape: S, plies: u32) {
    let rng = &mut StdRng::seed_from_u64(5);
    let keys = |round: u32| Key::of(&shape, walk(&shape, plies + round % 16 / 15 * 9, rng));
    let mut keys: Vec<_> = (0..20_000).map(keys).collect();
    keys.sort_unstable();
    keys.dedup();
    let far = shape.cells() as i32 / 2;
    let mut entry = |&key| {
        let (lower, upper) = (-far * rng.random_range(0..2), far - rng.random_range(0..3));
        rng.random_bool(0.8)
            .then_some((key, Bounds { lower, upper }))
    };
    let entries: Vec<_> = keys.iter().filter_map(&mut entry).collect();
    let book = write::book(&shape, entries.clone()).unwrap();
    assert!(book.ranked(plies).is_some() && book.ranked(plies + 9).is_none());

    let levels = 0..=plies + 9;
    let mut read: Vec<_> = levels
        .flat_map(|discs| book.entries(&shape, discs).unwrap())
        .collect();
    read.sort_unstable();
    assert_eq!(read, entries);
    for key in keys {
        let index = entries.binary_search_by_key(&key, |entry| entry.0);
        let (discs, held) = (key.discs(&shape), index.ok().map(|at| entries[at].1));
        let [mover, other] = [discs.mover, discs.other].map(|side| shape.mirror(side));
        assert_eq!(book.get(&shape, discs), held);
        assert_eq!(book.get(&shape, Discs { mover, other }), held);
    }
}

#[test]
fn both_kinds_of_level_hold_just_what_was_written_in_every_width() {
    holds_just_what_was_written(Standard, 7);
    holds_just_what_was_written(Custom::<u64>::new(8, 7, 4).unwrap(), 6);
    holds_just_what_was_written(Custom::<u128>::new(9, 7, 4).unwrap(), 5);
    holds_just_what_was_written(Custom::<Wide>::new(13, 20, 5).unwrap(), 4);
}

#[test]
fn the_embedded_book_is_whole_and_agrees_with_itself() {
    let file = built_in::BuiltIn::of(Size::STANDARD).unwrap().file;
    let book = Book::read(file.into()).unwrap();
    assert!(file.len() <= 8_000_000);
    let first_move = |column| Discs::NONE.after(column * Standard.stride());
    let scores = (0..7).map(|column| book.get(&Standard, first_move(column))?.score());
    assert!(scores.eq([2, 1, 0, -1, 0, 1, 2].map(Some)));

    let (guide, rng) = (Guide::new(&book), &mut StdRng::seed_from_u64(6));
    for round in 0..20_000 {
        let discs = walk(&Standard, round % 14, rng);
        match book.get(&Standard, discs) {
            Some(held) => assert!(guide.after_best_move(&Standard, discs).and(held).is_some()),
            None => assert!(discs.count() > 12 || discs.next_choice(&Standard) != Some(discs)),
        }
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_books_of_proofs_are_whole_and_small_and_their_leaves_are_cheap() {
    fn check(shape: impl Shape, book: &Book) {
        verify::against_moves(&shape, book, drop).unwrap();
        let leaves = leaves::leaves(&shape, book).unwrap().into_iter();
        for leaf in leaves.sample(&mut StdRng::seed_from_u64(7), 8) {
            // They were cut to 20,000 nodes. New weights can call for `scripts/books`.
            assert!(
                leaf.cost(&shape, 40_000).is_some(),
                "{}",
                leaf.key.board(&shape)
            );
        }
    }
    let mut bytes = 0;
    for file in std::fs::read_dir("src/games/connect4/book/proved").unwrap() {
        let book = Book::open(&file.unwrap().path()).unwrap();
        let Size { columns, rows, run } = book.size;
        assert!(built_in::BuiltIn::of(book.size).unwrap().file == &*book.file);
        match Custom::<u64>::new(columns, rows, run) {
            Some(shape) => check(shape, &book),
            None => check(Custom::<u128>::new(columns, rows, run).unwrap(), &book),
        }
        bytes += book.file.len();
    }
    assert!((1..=3_000_000).contains(&bytes));
}
