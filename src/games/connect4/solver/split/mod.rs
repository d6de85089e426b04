//! Proofs that cut a wide board of four rows in two, so that the costs of the parts add up instead
//! of multiplying.
//!
//! The side that is not to move, the responder, answers each move in the same part. Each of the
//! mover's lines across the cut is given to one part, where the responder must keep the mover from
//! filling that line's cells. If it can in both parts, the mover never wins. If it also gets a line
//! of its own in one, the mover loses.
//!
//! The parts may hand each other a turn. The responder *passes* in one, and moves in the other as if
//! the mover had passed there. Each pass serves once. Either side may take a *shared* pass in either
//! part, which evens out two odd parts. A part that *lends* a move must answer the *mover's* pass at
//! any time, and so the other part gets the *responder's* pass.

mod cut;
mod duel;
pub(crate) mod facts;
pub(crate) mod judge;
pub(crate) mod part;

use super::Discs;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::platform::memory::Bucket;
use crate::platform::sort::sort_few;
use cut::Cut;
use duel::{Duel, Pupil};
use facts::Facts;
use judge::{Judge, UNIT};
use part::{COLUMNS, Cells, ROWS};

/// A narrower board is proved as quickly in one piece.
const FEWEST_COLUMNS: u32 = 12;

pub(super) fn suits(shape: &impl Shape) -> bool {
    [shape.rows(), shape.run()] == [ROWS; 2]
        && (FEWEST_COLUMNS..=2 * COLUMNS).contains(&shape.columns())
}

/// A board of up to 16 columns, for each side: its columns from the left, and from the right.
type Packed = [[u64; 2]; 2];

#[derive(Clone, Copy)]
pub(crate) struct Splitter<'a> {
    facts: Facts<'a>,
    pub(crate) judge: &'a Judge,
    pub(crate) pupil: Option<Pupil<'a>>,
}

impl<'a> Splitter<'a> {
    /// `table` must not be empty.
    pub(crate) fn new(table: &'a [Bucket]) -> Self {
        Self {
            facts: Facts(table),
            judge: &judge::BUILT_IN,
            pupil: None,
        }
    }

    /// Whether some cut shows that the responder wins, or unless it `must_win`, that it holds a draw.
    /// `stake` is the nodes that this would save. `spend` counts a node, and says whether to give up.
    pub(crate) fn refutes<S: Shape>(
        self,
        shape: &S,
        discs: Discs<S::Word>,
        (must_win, stake): (bool, u64),
        spend: &mut dyn FnMut() -> bool,
    ) -> bool {
        let columns = shape.columns();
        let board = [discs.mover, discs.other].map(|discs| {
            (0..columns).fold([0_u64; 2], |[left, right], column| {
                let cells = (discs >> (column * shape.stride())).limb(0) & 0xf;
                [left | cells << (ROWS * column), right << ROWS | cells]
            })
        });
        let found = match Simd::detect() {
            Some(cpu) => try_cuts(Duel::new(cpu, self, spend), columns, board, must_win, stake),
            None => try_cuts(
                Duel::new(Portable, self, spend),
                columns,
                board,
                must_win,
                stake,
            ),
        };
        found == Some(true)
    }
}

/// The most doubt, as [`Cut::doubt`], at which parts with so many `empty` cells are worth a search. Large ones cost
/// more, and uneven ones save less.
fn bearable_doubt(stake: u64, [one, other]: [u32; 2]) -> i32 {
    let size = 2 * one.max(other) + one.abs_diff(other);
    let tenths = 36 + 4 * (stake | 1).ilog2() as i32 - size as i32;
    tenths.min(30) * UNIT / 10
}

/// Tries the most promising first. `None` on giving up.
fn try_cuts(
    mut duel: Duel<impl Cpu>,
    columns: u32,
    board: Packed,
    must_win: bool,
    stake: u64,
) -> Option<bool> {
    duel.cpu.run(
        #[inline(always)]
        || {
            let mut plans = Vec::new();
            for left in columns.saturating_sub(COLUMNS).max(1)..columns.min(COLUMNS + 1) {
                let parts = [(0, left), (1, columns - left)].map(|(end, width)| {
                    let absent = ROWS * (COLUMNS - width);
                    board.map(|side| (side[end] << absent) as Cells | ((1 << absent) - 1))
                });
                let empty = parts.map(|[mover, other]| (mover | other).count_zeros());
                let most_doubt = bearable_doubt(stake, empty) + duel.leniency();
                if most_doubt <= 0 {
                    continue;
                }
                duel.count_node()?;
                let Some(cut) = Cut::new(duel.cpu, duel.splitter.judge, parts) else {
                    continue;
                };
                for &(winner, lender) in cut.roles(must_win) {
                    let plan = cut.with(winner, lender, &duel);
                    let plan = plan.filter(|plan| plan.doubt <= most_doubt);
                    plans.extend(plan.map(|plan| (plan, most_doubt)));
                }
            }
            sort_few(&mut plans, |(plan, most_doubt)| plan.doubt - most_doubt);
            for (plan, most_doubt) in plans {
                if plan.holds(most_doubt, &mut duel)? {
                    return Some(true);
                }
            }
            Some(false)
        },
    )
}
