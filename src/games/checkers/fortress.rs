//! Pieces at home that can never be captured or blocked, and whether a side is sure to get there.
//!
//! ```text
//! in a corner      along the row
//! s s H            H s s H H
//! H H x
//! ```
//!
//! One piece steps to and fro on the squares `s`. An enemy cannot reach them, or is flanked there as
//! it is on `x`, and so captures nothing. That leaves each piece one side for an enemy to stand on,
//! and a capture takes two.

use std::sync::LazyLock;

use super::board::{Board, Position};
use crate::platform::bits::Word;
use crate::rules::Side;

/// A row and a column, counted from the corner.
type Place = [u32; 2];

const WALL: [Place; 3] = [[1, 0], [1, 1], [0, 2]];
const SHUTTLE: [Place; 2] = [[0, 0], [0, 1]];

/// The pieces on a side's first two rows, with bit 0 in the corner.
type Corner = [u16; 2];

/// A plan moves the pieces in the *yard*: so many columns of the first two rows, as bits.
const YARD_COLUMNS: u32 = 6;
const YARDS: usize = 1 << (2 * YARD_COLUMNS);
/// A piece steps away from the corner no further than this, which fits every board.
const LAST_OUTWARD_COLUMN: u32 = 3;
const LONGEST_PLAN: usize = 8;

/// The first step of a shortest way to a fortress, between two bits of the yard.
#[derive(Clone, Copy)]
struct Plan {
    steps: u8,
    from: u8,
    to: u8,
}

static PLANS: LazyLock<Vec<Option<Plan>>> = LazyLock::new(plans);

fn in_yard([row, column]: Place) -> u32 {
    row * YARD_COLUMNS + column
}

/// Takes steps back from every fortress, breadth first.
fn plans() -> Vec<Option<Plan>> {
    let has = |yard: usize, bit: u32| yard >> bit & 1 == 1;
    let is_fortress = |&yard: &usize| {
        let [one, other] = SHUTTLE.map(|place| has(yard, in_yard(place)));
        one != other && WALL.into_iter().all(|place| has(yard, in_yard(place)))
    };
    // Forward steps are taken back last, and so come first: an enemy gets to the second row sooner.
    let inward = (1..YARD_COLUMNS).map(|column| (column, column - 1));
    let outward = (0..LAST_OUTWARD_COLUMN).map(|column| (column, column + 1));
    let on_both_rows = |(from, to)| [0, 1].map(|row| [[row, from], [row, to]]);
    let forward = (0..YARD_COLUMNS).rev();
    let moves: Vec<[u32; 2]> = (outward.chain(inward).flat_map(on_both_rows))
        .chain(forward.map(|column| [[0, column], [1, column]]))
        .map(|places| places.map(in_yard))
        .collect();

    let mut plans = vec![None; YARDS];
    let mut reached: Vec<usize> = (0..YARDS).filter(is_fortress).collect();
    let (steps, from, to) = (0, 0, 0);
    for &yard in &reached {
        plans[yard] = Some(Plan { steps, from, to });
    }
    for steps in 1..=LONGEST_PLAN as u8 {
        let later = std::mem::take(&mut reached);
        for &[from, to] in &moves {
            for &yard in later.iter().filter(|&&it| has(it, to) && !has(it, from)) {
                let (before, from, to) = (yard ^ (1 << from | 1 << to), from as u8, to as u8);
                if plans[before].is_none() {
                    reached.push(before);
                }
                if plans[before].is_none_or(|plan: Plan| plan.steps == steps) {
                    plans[before] = Some(Plan { steps, from, to });
                }
            }
        }
    }
    plans
}

impl<W: Word> Board<W> {
    /// Whether `side` is proved not to lose an unfinished game: it has passed every enemy, or it
    /// has a fortress, or nothing can keep it from one.
    #[inline(always)]
    pub(crate) fn holds_draw(&self, position: &Position<W>, side: Side) -> bool {
        let [own, enemy] = position.pieces_for(side);
        self.cannot_lose(own, enemy, side)
            || ((own & self.home_rows(side, 2)).count() as usize > WALL.len()
                && self.reaches_fortress(position, side))
    }

    /// The side must have four pieces, and so the board four columns.
    #[inline(never)]
    fn reaches_fortress(&self, position: &Position<W>, side: Side) -> bool {
        let corners = self.corners(position.pieces_for(side)[0], side);
        let builds = |corner: usize| {
            let [home, next] = corners[corner].map(|row| usize::from(row) % (1 << YARD_COLUMNS));
            self.builds(position, side, corner == 1, home | next << YARD_COLUMNS)
        };
        self.bars_row(position, side) || (0..2).any(builds)
    }

    /// Whether `side` has the fortress along its home row, or is sure of it after its next move.
    #[inline(always)]
    fn bars_row(&self, position: &Position<W>, side: Side) -> bool {
        let ([own, enemy], row) = (position.pieces_for(side), self.home_rows(side, 1));
        let (gap, inner) = (row & !own, self.left(row) & self.right(row));
        let is_our_turn = position.side == side;
        match gap.count() {
            0 => (self.forward(inner, side) & !enemy).count() > u32::from(!is_our_turn),
            1 if (gap & inner).any() => true,
            1 if is_our_turn => (gap & enemy).is_empty(),
            1 => ((gap | self.forward(gap, side)) & enemy).is_empty(),
            _ => false,
        }
    }

    /// Whether the plan for `yard` works against every play. It follows all squares that an enemy
    /// could have reached, so it may doubt a plan that works, but never trusts one that fails.
    #[inline(always)]
    fn builds(&self, position: &Position<W>, side: Side, is_right: bool, mut yard: usize) -> bool {
        let plans = &**PLANS;
        let Some(Plan { steps, .. }) = plans[yard] else {
            return false;
        };
        let [_, enemy] = position.pieces_for(side);
        let mut is_our_turn = position.side == side;
        let enemy_moves = u32::from(steps).saturating_sub(is_our_turn.into());
        if (enemy & self.home_rows(side, self.size.min(2 + enemy_moves))).is_empty() {
            return true;
        }

        let square = |bit: u32| {
            let counted = |index, backwards| {
                if backwards {
                    self.size - 1 - index
                } else {
                    index
                }
            };
            let row = counted(bit / YARD_COLUMNS, side == Side::Second);
            W::bit(row * self.size + counted(bit % YARD_COLUMNS, is_right))
        };
        let mut own = ((yard as u64).ones()).fold(W::ZERO, |all, bit| all | square(bit));
        // Where an enemy can be by now, and where within so many moves if nothing is in its way.
        let (mut reached, mut within, mut moves) = (enemy, [enemy; LONGEST_PLAN + 1], 0);
        while let Some(plan) = plans[yard].filter(|plan| plan.steps > 0) {
            if !std::mem::take(&mut is_our_turn) {
                reached |= self.steps(reached, !side) & !(own | self.flanked_by(own));
                within[moves + 1] = within[moves] | self.steps(within[moves], !side);
                moves += 1;
            }
            let [from, to] = [plan.from, plan.to].map(|bit| square(bit.into()));
            let exposed = (own | to) & self.flanked_by(reached);
            // The two enemies of a capture must share the moves.
            let is_caught = |fewer: usize| {
                let [near, far] = [fewer, moves - fewer].map(|moves| within[moves] & reached);
                (exposed & self.beside(near) & self.flanked_by(far)).any()
            };
            if (to & reached).any() || (exposed.any() && (0..=moves / 2).any(is_caught)) {
                return false;
            }
            own ^= from | to;
            yard ^= 1 << plan.from | 1 << plan.to;
        }
        (SHUTTLE.into_iter()).all(|place| (square(in_yard(place)) & reached).is_empty())
    }

    /// Whether these pieces of H's hold a corner, whoever is to move. No enemy can be on `x`,
    /// since a position has no flanked piece.
    pub(super) fn has_fortress(&self, own: W, enemy: W) -> bool {
        let has = |corner: Corner, [row, column]: Place| corner[row as usize] >> column & 1 == 1;
        let [own, enemy] = [own, enemy].map(|pieces| self.corners(pieces, Side::First));
        let mut corners = own.into_iter().zip(enemy);
        corners.any(|(own, enemy)| {
            let [one, other] = SHUTTLE;
            WALL.into_iter().all(|place| has(own, place))
                && has(own, one) != has(own, other)
                && !(has(enemy, one) || has(enemy, other))
        })
    }

    /// About how many moves H needs to build one, if it has the pieces. It only guides a search.
    pub(super) fn steps_to_fortress(&self, own: W) -> Option<u32> {
        let corners = self.corners(own, Side::First);
        corners.into_iter().filter_map(steps_in).min()
    }

    /// The left and the right corner at `side`'s end.
    #[inline(always)]
    fn corners(&self, pieces: W, side: Side) -> [Corner; 2] {
        let both = match side {
            Side::First => pieces.limb(0),
            Side::Second => (pieces >> ((self.size - 2) * self.size)).limb(0),
        };
        let row = |row: u32| (both >> (row * self.size) & ((1 << self.size) - 1)) as u16;
        let left = [row(side as u32), row(!side as u32)];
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
    use crate::games::checkers::Checkers;
    use crate::games::checkers::tables::tests::{each_position, positions};
    use crate::games::checkers::tables::{self, Class, Tables};
    use crate::platform::bits::{U256, scramble};
    use crate::rules::{Outcome, Rules};

    /// Counts the claims that rest on a passed piece, on the row and on a corner.
    fn check_claims(size: usize, tables: &Tables) -> [u64; 3] {
        let (rules, mut claims) = (Checkers::<u64>::new(size as u32), [0; 3]);
        for class in Class::up_to(size, 2 * size) {
            each_position(class, |position| {
                for (side, excluded) in [(Side::First, Outcome::Loss), (Side::Second, Outcome::Win)]
                {
                    if rules.holds_draw(position, side) && rules.ending(position).is_none() {
                        let outcome = tables.probe(position).unwrap().outcome();
                        assert_ne!(outcome, excluded, "{position:?}");
                        let [own, enemy] = position.pieces_for(side);
                        claims[match rules.cannot_lose(own, enemy, side) {
                            true => 0,
                            false if rules.bars_row(position, side) => 1,
                            false => 2,
                        }] += 1;
                    }
                }
            });
        }
        claims
    }

    #[test]
    fn whoever_holds_the_draw_does_not_lose_on_4x4() {
        let claims = check_claims(4, &Tables::open(4, None));
        assert!(claims.iter().all(|&count| count > 1000), "{claims:?}");
    }

    #[test]
    #[ignore = "takes minutes; builds in PLYLINE_TEST_TABLES if that is set"]
    fn whoever_holds_the_draw_does_not_lose_on_5x5() {
        let scratch = tempfile::tempdir().unwrap();
        let folder =
            std::env::var_os("PLYLINE_TEST_TABLES").map_or(scratch.path().to_owned(), Into::into);
        tables::build(&folder, 5, 10, 1, &|_| {}).unwrap();
        let claims = check_claims(5, &Tables::open(5, Some(&folder)));
        println!("claims by a passed piece, the row and a corner: {claims:?}");
        assert!(claims.iter().all(|&count| count > 100_000));
    }

    #[test]
    fn every_corner_of_every_board_holds_alike() {
        let mut held = [0; 2];
        for size in 5..=16 {
            let rules = Checkers::<U256>::new(size);
            let turned = |pieces: U256| {
                let turn = |square| <U256 as Word>::bit(size * size - 1 - square);
                pieces.ones().fold(U256::ZERO, |all, it| all | turn(it))
            };
            let mut position = rules.start();
            for ply in 0..2000 {
                let moves = rules.moves(&position);
                position = rules.play(&position, moves[scramble(ply) as usize % moves.len()]);
                if rules.ending(&position).is_some() || ply % u64::from(10 * size) == 0 {
                    position = rules.start();
                }
                let twin = Position {
                    mover: turned(position.mover),
                    other: turned(position.other),
                    side: !position.side,
                };
                for side in [Side::First, Side::Second] {
                    let holds = rules.holds_draw(&position, side);
                    assert_eq!(holds, rules.holds_draw(&twin, !side), "{position:?}");
                    held[usize::from(holds)] += 1;
                }
            }
        }
        assert!(held.iter().all(|&count| count > 5000), "{held:?}");
    }

    #[test]
    fn no_corner_falls_in_the_tables() {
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
