//! Checks a book against itself, and a sample of it against the solver.

use std::io;

use rand::seq::IndexedRandom;

use super::{Book, Key, stored_key, successors, unpack};
use crate::games::connect4::shape::{Shape, Standard};
use crate::games::connect4::solver::{Discs, Openings, Solver};
use crate::platform::memory::Bucket;
use crate::platform::threads::Pool;

/// Checks that no position scores less than one of its moves, and that each scores as its best
/// move where all are in the book. Returns how many positions had all their moves there.
pub(crate) fn against_moves(book: Book) -> io::Result<usize> {
    let table = [Bucket::default()];
    let mut solver = Solver::new(Standard, &table).with_book(Some(&book));
    let mut complete = 0;
    for (key, score) in book.entries.iter().map(unpack) {
        let discs = key.discs();
        let has_line = Standard.has_line(discs.mover) || Standard.has_line(discs.other);
        if has_line || stored_key(discs) != Some(key) {
            return Err(fault(key, "does not belong in a book"));
        }
        let (mut best, mut all_known) = (i32::MIN, true);
        for next in successors(discs) {
            // A position is either held, decided by forced moves, or in need of a search.
            let known = next
                .next_choice(&Standard)
                .is_none_or(|choice| book.score(choice).is_some());
            match known.then(|| solver.score(next, &|_| false)).flatten() {
                Some(score) => best = best.max(-score),
                None => all_known = false,
            }
        }
        if score < best || (all_known && score > best) {
            return Err(fault(
                key,
                &format!("scores {score}, but its best known move scores {best}"),
            ));
        }
        complete += usize::from(all_known);
    }
    Ok(complete)
}

/// Solves up to `count` random positions again without the book, calling `progress` after each.
/// Returns how many there were.
pub(crate) fn against_solver(
    book: Book,
    count: usize,
    pool: &Pool,
    table: &[Bucket],
    progress: impl Fn() + Sync,
) -> io::Result<usize> {
    let sample: Vec<_> = book
        .entries
        .sample(&mut rand::rng(), count.min(book.entries.len()))
        .map(unpack)
        .collect();
    pool.map::<_, _, io::Result<()>>(sample.iter(), |&(key, score)| {
        let solved = Solver::new(Standard, table).score(key.discs(), &|_| false);
        progress();
        match solved {
            Some(solved) if solved != score => Err(fault(
                key,
                &format!("scores {score}, but the solver finds {solved}"),
            )),
            _ => Ok(()),
        }
    })?;
    Ok(sample.len())
}

fn fault(key: Key, text: &str) -> io::Error {
    let Discs { mover, other } = key.discs();
    let letter = |cell: u64| {
        if cell & mover != 0 {
            'X'
        } else if cell & other != 0 {
            'O'
        } else {
            '.'
        }
    };
    let row = |height| {
        (0..Standard.columns())
            .map(|column| letter(Standard.cell(column, height)))
            .collect()
    };
    let rows: Vec<String> = (0..Standard.rows()).rev().map(row).collect();
    io::Error::other(format!("the position '{} X' {text}", rows.join("/")))
}
