//! Four pieces in a home corner that can never be captured or blocked.
//!
//! ```text
//! s s H      One piece steps to and fro on the squares `s`, which no enemy can reach.
//! H H x      An enemy that steps onto `x` is flanked, and so captures nothing.
//! ```
//!
//! That leaves each piece of the wall one side for an enemy to stand on, and a capture takes two.

use super::board::Board;
use crate::platform::bits::Word;

/// A row and a column, counted from the corner.
type Place = [u32; 2];

const WALL: [Place; 3] = [[1, 0], [1, 1], [0, 2]];
const SHUTTLE: [Place; 2] = [[0, 0], [0, 1]];

/// The pieces on H's first two rows, with bit 0 in the corner.
type Corner = [u16; 2];

impl<W: Word> Board<W> {
    /// Whether these pieces of H's hold a fortress, whoever is to move. No enemy can be on `x`,
    /// since a position has no flanked piece.
    pub(super) fn has_fortress(&self, own: W, enemy: W) -> bool {
        let has = |corner: Corner, [row, column]: Place| corner[row as usize] >> column & 1 == 1;
        let mut corners = self.corners(own).into_iter().zip(self.corners(enemy));
        corners.any(|(own, enemy)| {
            let [one, other] = SHUTTLE;
            WALL.into_iter().all(|place| has(own, place))
                && has(own, one) != has(own, other)
                && !(has(enemy, one) || has(enemy, other))
        })
    }

    /// About how many moves H needs to build one, if it has the pieces. It only guides a search.
    pub(super) fn steps_to_fortress(&self, own: W) -> Option<u32> {
        self.corners(own).into_iter().filter_map(steps_in).min()
    }

    fn corners(&self, pieces: W) -> [Corner; 2] {
        let row = |row: u32| (pieces.limb(0) >> (row * self.size) & ((1 << self.size) - 1)) as u16;
        let left = [row(0), row(1)];
        [left, left.map(|row| row.reverse_bits() >> (16 - self.size))]
    }
}

/// Fills each place with the nearest piece that is still free.
fn steps_in(mut free: Corner) -> Option<u32> {
    let mut total = 0;
    for places in [&WALL[..1], &WALL[1..2], &SHUTTLE, &WALL[2..]] {
        let ways = places.iter().flat_map(|&[to_row, to_column]| {
            (0..=to_row).flat_map(move |row| {
                let columns = u64::from(free[row as usize]).ones().take(2);
                columns.map(move |column| (to_row - row + column.abs_diff(to_column), row, column))
            })
        });
        let (steps, row, column) = ways.min()?;
        free[row as usize] ^= 1 << column;
        total += steps;
    }
    Some(total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::checkers::board::Position;
    use crate::games::checkers::tables::{Class, Tables, tests::positions};
    use crate::rules::Outcome;

    #[test]
    fn no_fortress_falls_in_the_tables() {
        let (board, tables, mut held) = (Board::<u64>::new(4), Tables::open(4, None), [0; 2]);
        for position in Class::up_to(4, 8).flat_map(positions) {
            let Position { mover, other, .. } = position;
            // Half a turn of the board makes H of the side that is not to move.
            let turned = |pieces: u64| pieces.reverse_bits() >> 48;
            let sides = [(mover, other), (turned(other), turned(mover))];
            for (side, (own, enemy)) in sides.into_iter().enumerate() {
                if board.has_fortress(own, enemy) {
                    let outcome = tables.probe(&position).unwrap().outcome();
                    assert_ne!(outcome, [Outcome::Loss, Outcome::Win][side], "{position:?}");
                    assert_eq!(board.steps_to_fortress(own), Some(0));
                    held[side] += 1;
                }
            }
        }
        assert!(held.iter().all(|&count| count > 500), "{held:?}");
    }
}
