//! A small neural network that judges 5x5 positions, fitted to the exact tables.
//!
//! Its inputs are the patterns on the five rows and the five columns, seen from the mover's side.
//! Each pattern picks a vector; their sum goes through one more small layer to two log-odds.

use bytemuck::{Pod, Zeroable};

use super::board::Position;
use super::outlook::Outlook;
use crate::learn::layers::{Dense, add_row, float_dot};
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::cpu::Cpu;
use crate::rules::Side;

pub(crate) const SIZE: u32 = 5;
/// Rows, then columns.
pub(crate) const LINES: usize = 2 * SIZE as usize;
/// Three states for each of a line's five squares.
pub(crate) const PATTERNS: usize = 243;
pub(crate) const WIDE: usize = 64;
pub(crate) const NARROW: usize = 16;

/// `DIGITS[row][bits]` holds, a byte each, what the pieces `bits` in that row add to the patterns
/// of the five columns, and in its top byte to the pattern of the row itself.
const DIGITS: [[u64; 32]; 5] = {
    let mut digits = [[0; 32]; 5];
    let mut index = 0;
    while index < 5 * 32 * 5 {
        let (row, bits, column) = (index / 160, index / 5 % 32, index % 5);
        if bits >> column & 1 == 1 {
            digits[row][bits] +=
                3u64.pow(row as u32) << (8 * column) | 3u64.pow(column as u32) << 56;
        }
        index += 1;
    }
    digits
};

/// The pattern on each line in base 3: 1 for the mover's piece, 2 for the other side's.
#[inline(always)]
pub(crate) fn patterns(position: &Position<u64>) -> [usize; LINES] {
    let (mut patterns, mut columns) = ([0; LINES], 0u64);
    for (row, digits) in DIGITS.iter().enumerate() {
        let shift = if position.side == Side::First {
            5 * row
        } else {
            20 - 5 * row
        };
        let of = |pieces: u64| digits[(pieces >> shift & 31) as usize];
        let both = of(position.mover) + 2 * of(position.other);
        patterns[row] = (both >> 56) as usize;
        columns = columns.wrapping_add(both);
    }
    for (column, pattern) in patterns[5..].iter_mut().enumerate() {
        *pattern = usize::from((columns >> (8 * column)) as u8);
    }
    patterns
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// For each line and pattern.
    pub(crate) first: [[i8; WIDE]; LINES * PATTERNS],
    pub(crate) second: Dense<{ WIDE / 2 }, NARROW>,
    /// For a win and for a loss.
    pub(crate) last: [[f32; NARROW]; 2],
    /// Two, and zeros to fill the cache line.
    pub(crate) last_bias: [f32; 16],
}

impl Model for Network {
    const NAME: &str = "checkers network";
}

/// Made by `plyline-train checkers-network`.
pub(super) static FITTED: BuiltIn<Network> = built_in!("games/checkers/fitted/network.weights");

impl Network {
    /// The fit scales the weights so that no sum can overflow.
    #[inline(always)]
    pub(crate) fn outlook(&self, cpu: impl Cpu, position: &Position<u64>) -> Outlook {
        let mut wide = [0; WIDE];
        for (line, pattern) in patterns(position).into_iter().enumerate() {
            add_row(cpu, &mut wide, &self.first[line * PATTERNS + pattern]);
        }
        for sum in &mut wide {
            *sum = (*sum).max(0);
        }
        let mut narrow = [0.0; NARROW];
        for (unit, sum) in narrow.iter_mut().zip(self.second.apply(cpu, &wide)) {
            *unit = sum.max(0) as f32;
        }
        Outlook {
            win: self.last_bias[0] + float_dot(&narrow, &self.last[0]),
            loss: self.last_bias[1] + float_dot(&narrow, &self.last[1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::checkers::Checkers;
    use crate::platform::cpu::{Portable, Simd};
    use crate::rules::notated::Notated;

    #[test]
    fn the_fitted_network_knows_most_verdicts_on_any_processor() {
        let (rules, vectors) = (Checkers::<u64>::new(SIZE), Simd::detect());
        let mut right = 0;
        for line in include_str!("../../../tests/data/checkers-5.txt").lines() {
            let (fen, verdict) = line.split_once("; ").unwrap();
            let position = rules.set_up(&rules.grid().read(fen).unwrap()).unwrap();
            let outlook = FITTED.outlook(Portable, &position);
            assert!(vectors.is_none_or(|cpu| FITTED.outlook(cpu, &position) == outlook));
            right += u32::from(
                (outlook.win > 0.0, outlook.loss > 0.0)
                    == (verdict.starts_with("win"), verdict.starts_with("loss")),
            );
        }
        // Half of the 1,500 are draws, and the rest favour long results.
        assert!(right > 1200, "{right}");
    }
}
