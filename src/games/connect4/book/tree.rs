//! Every position of a game's first plies, and their scores from those of the last.

use super::key::{Entry, Key};
use crate::error::{Error, Result};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::games::connect4::solver::{Bounds, Discs};
use crate::platform::bits::Word;

/// For the moves of one ply, before those that lead to the same position are merged.
const MOST_BYTES_A_PLY: f64 = (1_u64 << 31) as f64;

/// The positions after each move that does not win.
#[inline(never)]
pub(super) fn successors<S: Shape>(
    shape: &S,
    discs: Discs<S::Word>,
) -> impl Iterator<Item = Discs<S::Word>> {
    let occupied = discs.mover | discs.other;
    let cells = shape.playable(occupied) & !shape.threats(discs.mover, occupied);
    cells.ones().map(move |cell| discs.after(cell))
}

/// The position that must be solved for `discs`: the one after any forced moves.
#[inline(never)]
pub(super) fn choice_key<S: Shape>(shape: &S, discs: Discs<S::Word>) -> Option<Key<S::Word>> {
    Some(Key::of(shape, discs.next_choice(shape)?))
}

fn start<S: Shape>(shape: &S, opening: &[u32]) -> Result<Discs<S::Word>> {
    let play = |discs: Discs<S::Word>, &column: &u32| {
        let plays_there = |next: &Discs<S::Word>| {
            (next.other ^ discs.mover).trailing_zeros() / shape.stride() == column
        };
        let next = successors(shape, discs).find(plays_there);
        next.ok_or_else(|| Error::illegal("the opening must be legal, and must not end the game"))
    };
    opening.iter().try_fold(Discs::NONE, play)
}

/// How many plies from `start` fit in memory, by a count that lets no game end early.
fn most_plies<S: Shape>(shape: &S, start: Discs<S::Word>) -> u32 {
    // The ways to share so many more discs among the columns.
    let mut skylines = vec![0.0; start.empty_cells(shape) as usize + 1];
    skylines[0] = 1.0;
    for column in 0..shape.columns() {
        let room = (shape.column(column) & !(start.mover | start.other)).count() as usize;
        for discs in (0..skylines.len()).rev() {
            skylines[discs] = skylines[discs.saturating_sub(room)..=discs].iter().sum();
        }
    }
    let bytes_each = size_of::<S::Word>() as f64 * f64::from(shape.columns());
    // Mirror images are merged.
    let mut colourings = 0.5;
    for (ways, ply) in skylines.into_iter().zip(0..) {
        if ways * colourings * bytes_each > MOST_BYTES_A_PLY {
            return ply;
        }
        colourings *= f64::from(ply + 1) / f64::from(ply / 2 + 1);
    }
    u32::MAX
}

/// The sorted positions of a ply, and their scores where those are known.
type Scored<W> = (Vec<Key<W>>, Vec<Option<i16>>);

pub(super) struct Tree<S: Shape> {
    shape: S,
    start: Discs<S::Word>,
    /// The sorted positions of each ply, from `start` on.
    plies: Vec<Vec<Key<S::Word>>>,
}

impl<S: Shape> Tree<S> {
    /// All positions up to `depth` plies after the columns of `opening`.
    pub(super) fn new(shape: S, opening: &[u32], depth: u32) -> Result<Self> {
        let start = start(&shape, opening)?;
        let most = most_plies(&shape, start);
        if depth > most {
            let game = Size::of(&shape);
            return Err(Error::range(format!(
                "--plies is at most {most} for {game}, not {depth}: memory would run out"
            )));
        }
        let mut plies = vec![vec![Key::of(&shape, start)]];
        while let Some(last) = plies.last()
            && plies.len() <= depth as usize
            && !last.is_empty()
        {
            let next = last
                .iter()
                .flat_map(|key| successors(&shape, key.discs(&shape)));
            let mut next: Vec<_> = next.map(|discs| Key::of(&shape, discs)).collect();
            next.sort_unstable();
            next.dedup();
            next.shrink_to_fit();
            plies.push(next);
        }
        Ok(Self {
            shape,
            start,
            plies,
        })
    }

    /// The discs of the last ply.
    pub(super) fn most_discs(&self) -> u32 {
        self.start.count() + self.plies.len() as u32 - 1
    }

    /// What must be solved for the last ply, sorted.
    pub(super) fn leaves(&self) -> Vec<Key<S::Word>> {
        let (shape, last) = (&self.shape, self.plies.last().into_iter().flatten());
        let mut keys: Vec<_> = last
            .filter_map(|key| choice_key(shape, key.discs(shape)))
            .collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The leaves, some twice, in the order of a walk through the game tree. Neighbours then have
    /// most of their proofs in common, and no other order tried was solved as fast.
    pub(super) fn walk(&self) -> impl Iterator<Item = Key<S::Word>> {
        let (shape, mut positions) = (&self.shape, vec![self.start]);
        for keys in &self.plies[1..] {
            let mut seen = vec![false; keys.len()];
            let is_new = |&discs: &Discs<S::Word>| {
                let index = keys.binary_search(&Key::of(shape, discs));
                index.is_ok_and(|index| !std::mem::replace(&mut seen[index], true))
            };
            let next = positions.iter().flat_map(|&discs| successors(shape, discs));
            positions = next.filter(is_new).collect();
        }
        (positions.into_iter()).filter_map(|discs| choice_key(shape, discs))
    }

    /// Scores each ply by the one after it, as far as what is `solved` allows, and keeps the
    /// positions that a look-up cannot work out.
    pub(super) fn back_up(
        mut self,
        solved: impl Fn(Key<S::Word>) -> Option<i32>,
    ) -> Vec<Entry<S::Word>> {
        let (shape, mut entries) = (&self.shape, Vec::new());
        let mut later: Option<Scored<S::Word>> = None;
        while let Some(keys) = self.plies.pop() {
            let best_move = |discs| {
                let (keys, scores) = later.as_ref()?;
                successors(shape, discs).try_fold(i32::MIN, |best, next| {
                    let score = scores[keys.binary_search(&Key::of(shape, next)).ok()?]?;
                    Some(best.max(-i32::from(score)))
                })
            };
            let score = |&key: &Key<S::Word>| {
                let discs = key.discs(shape);
                let (choice, sign) = match discs.settle(shape) {
                    Ok((node, is_swapped)) => (node.discs(), if is_swapped { -1 } else { 1 }),
                    Err(score) => return Some(score as i16),
                };
                let in_journal = || Some(sign * solved(Key::of(shape, choice))?);
                let score = best_move(discs).or_else(in_journal)?;
                // The last ply stands in for the positions that its forced moves lead to.
                if choice == discs || later.is_none() {
                    entries.push((key, Bounds::exactly(score)));
                }
                Some(score as i16)
            };
            let scores = keys.iter().map(score).collect();
            later = Some((keys, scores));
        }
        entries
    }
}
