//! Where each position of a class has its slot.
//!
//! Positions are seen from the mover's side, with its home row first, so one table serves both
//! colours. A *slice* fixes how many pieces each side has in each row; only sideways moves stay
//! inside one. Within a slice the slot is a mixed-radix number with one digit a row. Of two mirror
//! images only the one whose *pivot* row is upright has a slot; both do if that row is symmetric.

use super::class::{Class, MAX_SIZE};
use super::rows::{Row, Rows};
use crate::games::checkers::board::Position;
use crate::rules::Side;

/// One side's pieces in each row.
type Profile = [u8; MAX_SIZE];

/// A position's rows, the mover's home row first.
pub(super) type Digits = [Row; MAX_SIZE];

/// `RANK_TERMS[row][pieces]` is `choose(pieces + row, row + 1)`. Summed over the running totals
/// of all rows but the last, it numbers the profiles without gaps.
const RANK_TERMS: [[usize; 16]; MAX_SIZE] = {
    let mut terms = [[0; 16]; MAX_SIZE];
    let mut row = 0;
    while row < MAX_SIZE {
        let mut pieces = 1;
        while pieces < 16 {
            let above = if row == 0 { 1 } else { terms[row - 1][pieces] };
            terms[row][pieces] = terms[row][pieces - 1] + above;
            pieces += 1;
        }
        row += 1;
    }
    terms
};

#[inline(always)]
fn profile_rank(size: usize, pieces_in: impl Fn(usize) -> u8) -> usize {
    let (mut rank, mut pieces) = (0, 0);
    for (row, terms) in RANK_TERMS.iter().enumerate().take(size - 1) {
        pieces += usize::from(pieces_in(row));
        rank += terms[pieces % 16];
    }
    rank
}

/// All profiles of `pieces` pieces, by rank.
fn profiles(size: usize, pieces: usize) -> Vec<Profile> {
    let mut profiles = vec![Profile::default()];
    for _ in 0..pieces {
        let grown = profiles.iter().flat_map(|&profile| {
            // Pieces are added in row order, so that each profile arises once.
            let last = profile.iter().rposition(|&count| count > 0).unwrap_or(0);
            (last..size).map(move |row| {
                let mut profile = profile;
                profile[row] += 1;
                profile
            })
        });
        profiles = grown.collect();
    }
    profiles.sort_by_key(|profile| profile_rank(size, |row| profile[row]));
    profiles
}

pub(super) struct Slice {
    /// The first slot.
    pub(super) base: usize,
    pub(super) len: usize,
    strides: [usize; MAX_SIZE],
    pivot: u8,
    upright: u16,
    movers: Profile,
    others: Profile,
}

impl Slice {
    fn new(rows: &Rows, size: usize, base: usize, movers: Profile, others: Profile) -> Self {
        let kind = |row: usize| rows.arrangements(movers[row], others[row]);
        // The pivot is the row that mirroring shrinks most.
        let share = |&row: &usize| (kind(row).upright << 16) / kind(row).all.len().max(1);
        let pivot = (0..size).min_by_key(share).unwrap_or(0);
        let upright = kind(pivot).upright;
        let (mut strides, mut len) = ([0; MAX_SIZE], 1);
        for (row, stride) in strides.iter_mut().enumerate().take(size) {
            *stride = len;
            len *= if row == pivot {
                upright
            } else {
                kind(row).all.len()
            };
        }
        Self {
            base,
            len,
            strides,
            pivot: pivot as u8,
            upright: upright as u16,
            movers,
            others,
        }
    }

    #[inline(always)]
    fn pivot_row(&self, digits: &Digits) -> Row {
        digits[usize::from(self.pivot) % MAX_SIZE]
    }

    /// Whether the position, or with `mirrored` its mirror image, has a slot of its own.
    #[inline(always)]
    pub(super) fn holds(&self, digits: &Digits, mirrored: bool) -> bool {
        let row = self.pivot_row(digits);
        (if mirrored { row.mirror } else { row.rank }) < self.upright
    }

    /// The slot, counted from `base`, of a position or mirror image that the slice holds.
    #[inline(always)]
    pub(super) fn offset(&self, size: usize, digits: &Digits, mirrored: bool) -> usize {
        let places = digits.iter().zip(&self.strides).take(size);
        places
            .map(|(row, stride)| usize::from(if mirrored { row.mirror } else { row.rank }) * stride)
            .sum()
    }
}

pub(super) struct Layout {
    pub(super) class: Class,
    pub(super) slices: Vec<Slice>,
    pub(super) slots: usize,
    rows: &'static Rows,
    other_profiles: usize,
}

impl Layout {
    pub(super) fn new(class: Class) -> Self {
        let rows = Rows::of(class.size);
        let others = profiles(class.size, class.other);
        let (mut slices, mut slots) = (Vec::new(), 0);
        for movers in profiles(class.size, class.mover) {
            for &others in &others {
                let slice = Slice::new(rows, class.size, slots, movers, others);
                slots += slice.len;
                slices.push(slice);
            }
        }
        Self {
            class,
            slices,
            slots,
            rows,
            other_profiles: others.len(),
        }
    }

    /// `position` must be of this class, with no piece flanked.
    #[inline(always)]
    pub(super) fn digits(&self, size: usize, position: &Position<u64>) -> Digits {
        let mut digits = Digits::default();
        for (row, digit) in digits.iter_mut().enumerate().take(size) {
            let row = if position.side == Side::First {
                row
            } else {
                size - 1 - row
            };
            *digit = self.rows.at(position.mover, position.other, row * size);
        }
        digits
    }

    #[inline(always)]
    fn slice_number(
        &self,
        size: usize,
        movers: impl Fn(usize) -> u8,
        others: impl Fn(usize) -> u8,
    ) -> usize {
        profile_rank(size, movers) * self.other_profiles + profile_rank(size, others)
    }

    /// The slot of `position`, which must be of this class, with no piece flanked.
    pub(super) fn slot(&self, position: &Position<u64>) -> usize {
        // With the size known, the loops over rows unroll.
        match self.class.size {
            4 => self.slot_on(4, position),
            5 => self.slot_on(5, position),
            6 => self.slot_on(6, position),
            size => self.slot_on(size, position),
        }
    }

    #[inline(always)]
    fn slot_on(&self, size: usize, position: &Position<u64>) -> usize {
        let digits = self.digits(size, position);
        let slice = &self.slices
            [self.slice_number(size, |row| digits[row].movers, |row| digits[row].others)];
        slice.base + slice.offset(size, &digits, !slice.holds(&digits, false))
    }

    /// The number of this layout's slice to which sideways moves lead from a slice of its twin.
    pub(super) fn facing(&self, slice: &Slice) -> usize {
        let last = self.class.size - 1;
        self.slice_number(
            self.class.size,
            |row| slice.others[last - row],
            |row| slice.movers[last - row],
        )
    }

    /// `slots` on the scale of [`Class::estimated_slots`], in which progress is planned.
    #[cfg(feature = "cli")]
    pub(super) fn as_estimated(&self, slots: usize) -> u64 {
        (slots as f64 / self.slots as f64 * self.class.estimated_slots()).round() as u64
    }

    /// The forward steps that both sides have left. Each one taken leads to a lower slice.
    pub(super) fn steps_left(&self, slice: &Slice) -> usize {
        let last = self.class.size - 1;
        let steps = |row: usize| {
            usize::from(slice.movers[row]) * (last - row) + usize::from(slice.others[row]) * row
        };
        (0..=last).map(steps).sum()
    }

    /// The position `offset` slots into `slice`, with H to move. It may have a flanked piece.
    #[inline(always)]
    pub(super) fn position_at(&self, slice: &Slice, mut offset: usize) -> Position<u64> {
        let size = self.class.size;
        let mut position = Position {
            mover: 0,
            other: 0,
            side: Side::First,
        };
        for row in (0..size).rev() {
            let kind = self.rows.arrangements(slice.movers[row], slice.others[row]);
            let (mover, other) = kind.all[offset / slice.strides[row]];
            offset %= slice.strides[row];
            position.mover |= u64::from(mover) << (row * size);
            position.other |= u64::from(other) << (row * size);
        }
        position
    }

    /// Calls `visit` with the offset and the pieces of each slot of `slice`, and with the number
    /// of positions that the slot stands for: two if it serves a mirror image as well.
    #[inline(always)]
    pub(super) fn for_each_slot(
        &self,
        slice: &Slice,
        mut visit: impl FnMut(usize, &Position<u64>, u64),
    ) {
        if slice.len == 0 {
            return;
        }
        let (size, pivot) = (self.class.size, usize::from(slice.pivot));
        let choices = |row: usize| {
            let all = &self
                .rows
                .arrangements(slice.movers[row], slice.others[row])
                .all;
            let used = &all[..if row == pivot {
                usize::from(slice.upright)
            } else {
                all.len()
            }];
            let placed = |bits: u8| u64::from(bits) << (row * size);
            used.iter()
                .map(|&(mover, other)| (placed(mover), placed(other)))
                .collect()
        };
        // An odometer, with a wheel for each row that has a choice.
        let wheels = (0..size)
            .map(choices)
            .filter(|wheel: &Vec<_>| wheel.len() > 1);
        let mut wheels: Vec<(Vec<(u64, u64)>, usize)> = wheels.map(|wheel| (wheel, 0)).collect();
        let mut position = self.position_at(slice, 0);
        for offset in 0..slice.len {
            let row = self.rows.at(position.mover, position.other, pivot * size);
            visit(offset, &position, 1 + u64::from(row.rank != row.mirror));
            for (wheel, rank) in &mut wheels {
                let old = wheel[*rank];
                *rank = if *rank + 1 < wheel.len() {
                    *rank + 1
                } else {
                    0
                };
                position.mover ^= old.0 ^ wheel[*rank].0;
                position.other ^= old.1 ^ wheel[*rank].1;
                if *rank > 0 {
                    break;
                }
            }
        }
    }
}
