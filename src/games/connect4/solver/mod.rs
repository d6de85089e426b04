//! The exact solver.

use std::sync::atomic::Ordering;

use super::shape::Shape;
use crate::bits::{Bits, Word};
use crate::memory::{Bucket, bucket_index};

/// A board without a line, seen from the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Discs<W> {
    pub(crate) mover: W,
    pub(crate) other: W,
}

/// The result of best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// With the plies to the end, unless the solve was weak.
    Win(Option<u32>),
    Draw,
    Loss(Option<u32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Win, draw or loss.
    Weak,
    /// The distance too.
    Exact,
}

/// Called on the caller's thread every few thousand nodes with the solver's node count.
/// `true` gives up.
pub(crate) type GiveUp<'a> = &'a mut dyn FnMut(u64) -> bool;

/// Cheap to make: all that is learned lives in the table, which several solvers may share at
/// once, as long as they have one shape.
pub(crate) struct Solver<'a, S: Shape> {
    shape: S,
    table: &'a [Bucket],
    nodes: u64,
}

impl<'a, S: Shape> Solver<'a, S> {
    pub(crate) fn new(shape: S, table: &'a [Bucket], _threads: usize) -> Self {
        Self {
            shape,
            table,
            nodes: 0,
        }
    }

    /// Nodes visited by all calls so far.
    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// `None` if it was told to give up.
    pub(crate) fn solve(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Option<Value> {
        let empty = (self.shape.cells() - (discs.mover | discs.other).count()) as i32;
        let score = self.score(discs, precision, give_up)?;
        let plies = (precision == Precision::Exact).then_some((empty + 1 - score.abs()) as u32);
        Some(match score.signum() {
            1 => Value::Win(plies),
            0 => Value::Draw,
            _ => Value::Loss(plies),
        })
    }

    /// The value and a column that keeps it. `None` if told to give up, or on a full board.
    pub(crate) fn best_move(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Option<(u32, Value)> {
        let value = self.solve(discs, precision, give_up)?;
        let score = self.score(discs, precision, give_up)?;
        let score = if precision == Precision::Weak && score < 0 {
            -1000
        } else if precision == Precision::Weak {
            score.signum()
        } else {
            score
        };
        let occupied = discs.mover | discs.other;
        let playable = self.shape.playable(occupied);
        let wins = playable & self.shape.threats(discs.mover, occupied);
        for index in if wins.any() { wins } else { playable }.ones() {
            let child = Discs {
                mover: discs.other,
                other: discs.mover | S::Word::bit(index),
            };
            if wins.any() || !self.reaches(child, 1 - score, give_up)? {
                return Some((index / self.shape.stride(), value));
            }
        }
        None
    }

    fn score(
        &mut self,
        discs: Discs<S::Word>,
        precision: Precision,
        give_up: GiveUp,
    ) -> Option<i32> {
        let limit = if precision == Precision::Weak {
            1
        } else {
            self.shape.cells() as i32
        };
        let (mut low, mut high) = (-limit, limit);
        while low < high {
            let target = (low + high + 1).div_euclid(2);
            if self.reaches(discs, target, give_up)? {
                low = target
            } else {
                high = target - 1
            }
        }
        Some(low)
    }

    fn reaches(&mut self, discs: Discs<S::Word>, target: i32, give_up: GiveUp) -> Option<bool> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(1024) && give_up(self.nodes) {
            return None;
        }
        let shape = self.shape;
        let occupied = discs.mover | discs.other;
        let empty = (shape.cells() - occupied.count()) as i32;
        let mut moves = shape.playable(occupied);
        if empty == 0 || (moves & shape.threats(discs.mover, occupied)).any() {
            return Some(empty >= target);
        }
        let threats = shape.threats(discs.other, occupied);
        if (moves & threats).any() {
            moves &= threats;
            if moves.count() > 1 {
                moves = S::Word::ZERO
            }
        }
        moves &= !threats.down(1);
        if moves.is_empty() {
            return Some(1 - empty >= target);
        }
        if target > (empty - 2).max(0) || target <= (3 - empty).min(0) {
            return Some(target <= 0);
        }
        let key = (discs.mover | occupied.wrapping_add(shape.bottom())).limb(0);
        let exact = shape.columns() * shape.stride() <= 54;
        let entry = key << 10 | ((target + 128) as u64 & 255) << 1;
        let slot = &self.table[bucket_index(entry.hash(0), self.table.len())].0
            [entry.hash(0) as usize % 8];
        let stored = slot.load(Ordering::Relaxed);
        if exact && stored & !1 == entry {
            return Some(stored & 1 == 1);
        }
        let mut order = arrayvec::ArrayVec::<(i32, u32), 20>::new();
        for index in moves.ones() {
            let cell = S::Word::bit(index);
            let off_centre = (2 * (index / shape.stride()) + 1).abs_diff(shape.columns());
            order.push((
                off_centre as i32
                    - 32 * shape.threats(discs.mover | cell, occupied | cell).count() as i32,
                index,
            ));
        }
        order.sort_unstable();
        let mut reached = false;
        for (_, index) in order {
            let child = Discs {
                mover: discs.other,
                other: discs.mover | S::Word::bit(index),
            };
            if !self.reaches(child, 1 - target, give_up)? {
                reached = true;
                break;
            }
        }
        slot.store(entry | u64::from(reached), Ordering::Relaxed);
        Some(reached)
    }
}
