//! Builds a book: every position up to some depth, then the followers of the costliest.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::journal::{Journal, Solved};
use super::{Book, Entry, Key, pack, stored_key, successors};
use crate::error::{Error, ErrorKind, Result};
use crate::games::connect4::shape::{Shape, Standard};
use crate::games::connect4::solver::{Discs, MOST_OPENING_DISCS, Solver};
use crate::platform::memory::Bucket;
use crate::platform::threads::Pool;

/// Costly positions are followed this many at a time, so that their followers can compete next.
const PARENTS_A_ROUND: usize = 500;

pub(crate) struct Plan<'a> {
    /// Columns from 0 that lead to the position where the book starts.
    pub(crate) opening: &'a [u32],
    /// Every position up to this many plies after the opening is solved.
    pub(crate) plies: u32,
    /// Deeper positions to add.
    pub(crate) extra: usize,
    pub(crate) pool: &'a Pool,
    pub(crate) table: &'a [Bucket],
}

/// Told how many positions are solved, and how many are planned.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Writes the book to `out` and returns its number of positions. Work is kept in `out` with
/// `.journal` added, from which a later call goes on.
pub(crate) fn build(plan: &Plan, out: &Path, progress: Progress) -> Result<usize> {
    let beside = |suffix: &str| {
        let mut name = out.as_os_str().to_owned();
        name.push(suffix);
        name
    };
    let failed = |path: &Path, error: io::Error| {
        Error::new(ErrorKind::File, format!("{}: {error}", path.display()))
    };
    let levels = levels(start(plan.opening)?, plan.plies);
    let journal_path = beside(".journal");
    let entries = solve_plan(plan, &levels, journal_path.as_ref(), progress)
        .map_err(|error| failed(journal_path.as_ref(), error))?;

    let unfinished = beside(".part");
    let put_in_place = || {
        let mut file = File::create(&unfinished)?;
        file.write_all(&Book { entries: &entries }.write())?;
        file.sync_all()?;
        fs::rename(&unfinished, out)
    };
    put_in_place().map_err(|error| failed(out, error))?;
    Ok(entries.len())
}

fn start(opening: &[u32]) -> Result<Discs<u64>> {
    opening
        .iter()
        .try_fold(Discs::NONE, |discs: Discs<u64>, &column| {
            let plays_there = |next: &Discs<u64>| {
                (next.other ^ discs.mover).trailing_zeros() / Standard.stride() == column
            };
            successors(discs).find(plays_there).ok_or_else(|| {
                Error::illegal("the opening must be legal, and must not end the game")
            })
        })
}

/// The keys to solve for each ply. Within one they come in the order of a walk through the game
/// tree, so that neighbours have most of their proofs in common.
fn levels(start: Discs<u64>, plies: u32) -> Vec<Vec<Key>> {
    let mut positions = vec![start];
    let mut levels = Vec::new();
    for ply in 0..=plies.min(MOST_OPENING_DISCS) {
        if ply > 0 {
            let mut seen = HashSet::new();
            let next = positions.iter().flat_map(|&discs| successors(discs));
            positions = next.filter(|&discs| seen.insert(Key::of(discs))).collect();
        }
        levels.push(
            positions
                .iter()
                .filter_map(|&discs| stored_key(discs))
                .collect(),
        );
    }
    levels
}

fn solve_plan(
    plan: &Plan,
    levels: &[Vec<Key>],
    journal: &Path,
    progress: Progress,
) -> io::Result<Vec<Entry>> {
    let mut journal = Journal::open(journal)?;
    let planned = levels.iter().flatten().collect::<HashSet<_>>().len() + plan.extra;
    let progress = |solved| progress(solved, planned);
    progress(journal.solved.len());
    // With the deepest level in the book, each one above takes a single look at its moves.
    for level in levels.iter().rev() {
        solve(plan, level, &mut journal, &progress)?;
    }
    while let Some(room) = planned.checked_sub(journal.solved.len()) {
        let mut keys = followers_of_costliest(&journal);
        keys.truncate(room);
        if keys.is_empty() {
            break;
        }
        solve(plan, &keys, &mut journal, &progress)?;
    }
    Ok(entries(&journal))
}

fn followers_of_costliest(journal: &Journal) -> Vec<Key> {
    let mut parents: Vec<_> = journal.solved.iter().collect();
    parents.sort_unstable_by_key(|&(key, solved)| (Reverse(solved.nodes), *key));
    let unsolved_followers = |(key, _): (&Key, _)| -> Vec<Key> {
        successors(key.discs())
            .filter_map(stored_key)
            .filter(|key| !journal.solved.contains_key(key))
            .collect()
    };
    let families = parents
        .into_iter()
        .map(unsolved_followers)
        .filter(|keys| !keys.is_empty());
    families.take(PARENTS_A_ROUND).flatten().collect()
}

fn entries(journal: &Journal) -> Vec<Entry> {
    let mut entries: Vec<Entry> = journal
        .solved
        .iter()
        .map(|(&key, solved)| pack(key, solved.score))
        .collect();
    entries.sort_unstable();
    entries
}

/// Adds to the journal those of `keys` that it lacks.
fn solve(
    plan: &Plan,
    keys: &[Key],
    journal: &mut Journal,
    progress: &(dyn Fn(usize) + Sync),
) -> io::Result<()> {
    let entries = entries(journal);
    let mut seen = HashSet::new();
    let wanted: Vec<Key> = keys
        .iter()
        .copied()
        .filter(|key| !journal.solved.contains_key(key) && seen.insert(*key))
        .collect();
    let journal = Mutex::new(journal);
    plan.pool.map(wanted.into_iter(), |key| {
        let book = Book { entries: &entries };
        let mut solver = Solver::new(Standard, plan.table).with_book(Some(&book));
        if let Some(score) = solver.score(key.discs(), &|_| false) {
            let mut journal = journal.lock().unwrap_or_else(PoisonError::into_inner);
            journal.add(
                key,
                Solved {
                    score,
                    nodes: solver.nodes(),
                },
            )?;
            progress(journal.solved.len());
        }
        Ok(())
    })
}
