//! A small neural network that judges 5x5 positions, fitted to the exact tables.
//!
//! Its inputs are the patterns on the five rows and the five columns, seen from the mover's side.
//! Each pattern picks a vector; their sum goes through one more small layer to two log-odds.

use std::sync::LazyLock;

use super::board::Position;
use super::outlook::{Outlook, dot};
use crate::platform::cpu::Avx2;
use crate::rules::Side;

pub(super) const SIZE: u32 = 5;
/// Rows, then columns.
pub(super) const LINES: usize = 2 * SIZE as usize;
/// Three states for each of a line's five squares.
pub(super) const PATTERNS: usize = 243;
pub(super) const WIDE: usize = 64;
pub(super) const NARROW: usize = 16;

/// The last byte is the format's version.
const MAGIC: &[u8; 8] = b"PLYNET\x00\x01";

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
pub(super) fn patterns(position: &Position<u64>) -> [usize; LINES] {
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

/// One cache line.
#[repr(align(64))]
pub(super) struct Vector(pub(super) [i8; WIDE]);

/// The file is [`MAGIC`] and then the weights in order, little-endian.
pub(super) struct Network {
    /// For each line and pattern.
    pub(super) first: Vec<Vector>,
    pub(super) second: [[i16; WIDE]; NARROW],
    pub(super) second_bias: [i32; NARROW],
    /// For a win and for a loss.
    pub(super) last: [[f32; NARROW]; 2],
    pub(super) last_bias: [f32; 2],
    pub(super) vectors: Option<Avx2>,
}

pub(super) static FITTED: LazyLock<Option<Network>> =
    LazyLock::new(|| Network::read(include_bytes!("fitted/network.bin")));

fn take<T, const BYTES: usize, const COUNT: usize>(
    bytes: &mut &[u8],
    read: fn([u8; BYTES]) -> T,
) -> Option<[T; COUNT]> {
    let numbers = bytes.split_off(..BYTES * COUNT)?.as_chunks().0;
    Some(std::array::from_fn(|index| read(numbers[index])))
}

impl Network {
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let bytes = &mut bytes.strip_prefix(MAGIC)?;
        let first = (0..LINES * PATTERNS).map(|_| take(bytes, i8::from_le_bytes).map(Vector));
        let first = first.collect::<Option<_>>()?;
        let mut second = [[0; WIDE]; NARROW];
        for weights in &mut second {
            *weights = take(bytes, i16::from_le_bytes)?;
        }
        let network = Self {
            first,
            second,
            second_bias: take(bytes, i32::from_le_bytes)?,
            last: [
                take(bytes, f32::from_le_bytes)?,
                take(bytes, f32::from_le_bytes)?,
            ],
            last_bias: take(bytes, f32::from_le_bytes)?,
            vectors: Avx2::detect(),
        };
        bytes.is_empty().then_some(network)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(
            self.first
                .iter()
                .flat_map(|vector| &vector.0)
                .flat_map(|weight| weight.to_le_bytes()),
        );
        bytes.extend(
            self.second
                .iter()
                .flatten()
                .flat_map(|weight| weight.to_le_bytes()),
        );
        bytes.extend(self.second_bias.iter().flat_map(|bias| bias.to_le_bytes()));
        let last = self.last.iter().flatten().chain(&self.last_bias);
        bytes.extend(last.flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    #[inline(always)]
    pub(super) fn outlook(&self, position: &Position<u64>) -> Outlook {
        #[cfg(target_arch = "x86_64")]
        if self.vectors.is_some() {
            // SAFETY: an `Avx2` exists only on a processor with these instructions.
            return unsafe { self.outlook_avx2(position) };
        }
        self.outlook_portable(position)
    }

    /// The fit scales the weights so that no sum can overflow.
    #[inline(never)]
    pub(super) fn outlook_portable(&self, position: &Position<u64>) -> Outlook {
        let mut wide = [0i16; WIDE];
        for (line, pattern) in patterns(position).into_iter().enumerate() {
            for (sum, &weight) in wide
                .iter_mut()
                .zip(&self.first[line * PATTERNS + pattern].0)
            {
                *sum = sum.wrapping_add(i16::from(weight));
            }
        }
        let wide = wide.map(|sum| sum.max(0));
        let dot = |weights: &[i16; WIDE]| {
            let products = wide
                .iter()
                .zip(weights)
                .map(|(&input, &weight)| i32::from(input).wrapping_mul(i32::from(weight)));
            products.fold(0, i32::wrapping_add)
        };
        self.last_layer(self.second.each_ref().map(dot))
    }

    /// The same numbers in a quarter of the time; compilers do not find this form.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn outlook_avx2(&self, position: &Position<u64>) -> Outlook {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let zero = _mm256_setzero_si256();
        let mut wide = [zero; 4];
        for (line, pattern) in patterns(position).into_iter().enumerate() {
            let weights: [__m128i; 4] = cast(self.first[line * PATTERNS + pattern].0);
            for part in 0..4 {
                wide[part] = _mm256_add_epi16(wide[part], _mm256_cvtepi8_epi16(weights[part]));
            }
        }
        let mut sums = [zero; NARROW];
        for (sum, &weights) in sums.iter_mut().zip(&self.second) {
            let weights: [__m256i; 4] = cast(weights);
            for part in 0..4 {
                let products = _mm256_madd_epi16(_mm256_max_epi16(wide[part], zero), weights[part]);
                *sum = _mm256_add_epi32(*sum, products);
            }
        }
        let mut narrow = [_mm_setzero_si128(); 4];
        for (totals, &[a, b, c, d]) in narrow.iter_mut().zip(sums.as_chunks().0) {
            let halves = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            *totals = _mm_add_epi32(
                _mm256_castsi256_si128(halves),
                _mm256_extracti128_si256::<1>(halves),
            );
        }
        self.last_layer(cast(narrow))
    }

    #[inline(always)]
    fn last_layer(&self, sums: [i32; NARROW]) -> Outlook {
        let mut narrow = [0.0; NARROW];
        for unit in 0..NARROW {
            narrow[unit] = sums[unit].wrapping_add(self.second_bias[unit]).max(0) as f32;
        }
        Outlook {
            win: self.last_bias[0] + dot(&narrow, &self.last[0]),
            loss: self.last_bias[1] + dot(&narrow, &self.last[1]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::checkers::Checkers;
    use crate::rules::notated::Notated;

    #[test]
    fn the_fitted_network_knows_most_verdicts_on_any_processor() {
        let (rules, network) = (Checkers::<u64>::new(SIZE), FITTED.as_ref().unwrap());
        assert_eq!(network.to_bytes(), include_bytes!("fitted/network.bin"));
        let mut right = 0;
        for line in include_str!("../../../tests/data/checkers-5.txt").lines() {
            let (fen, verdict) = line.split_once("; ").unwrap();
            let position = rules.set_up(&rules.grid().read(fen).unwrap()).unwrap();
            let outlook = network.outlook(&position);
            assert_eq!(outlook, network.outlook_portable(&position));
            right += u32::from(
                (outlook.win > 0.0, outlook.loss > 0.0)
                    == (verdict.starts_with("win"), verdict.starts_with("loss")),
            );
        }
        // Half of the 1,500 are draws, and the rest favour long results.
        assert!(right > 1200, "{right}");
    }
}
