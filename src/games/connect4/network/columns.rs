//! The network's view of the columns: what the lines make of the next few cells of each. A sum
//! over lines cannot tell which of them meet in a cell, or whose threat comes first.

use super::lines;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};

/// The rows that a column picks. Each is 0 where there is nothing to see, so that the empty
/// stretches of a large board add nothing.
pub(super) type Column = [u16; 6];

pub(super) const FIRST_ROW: u16 = lines::ROWS;
const THREAT_ROWS: u16 = FIRST_ROW;
/// Four kinds, each for two sets of four cells and the column's parity.
const WINDOW_ROWS: u16 = THREAT_ROWS + (1 << 11);
const HEIGHT_ROWS: u16 = WINDOW_ROWS + (4 << 9);
pub(super) const END: u16 = HEIGHT_ROWS + 10 * 5 * 3;

/// The empty cells, by what they offer one side.
struct Prospects<W> {
    /// Those that complete a line.
    threats: W,
    /// Those that at least make a threat.
    builders: W,
    /// Those that do so in two directions.
    forks: W,
    /// Those in no open line but an upright one.
    useless: W,
}

impl<W: Word> Prospects<W> {
    #[inline(always)]
    fn new<S: Shape<Word = W>>(shape: &S, discs: W, empty: W, run: u32) -> Self {
        let [mut threats, mut builders, mut forks, mut useful] = [W::ZERO; 4];
        for (direction, step) in shape.steps().into_iter().enumerate() {
            // The first cells of the lines that are open, and that lack at most 0, 1 and 2 discs.
            let [mut open, mut none, mut one, mut two] = [discs | empty, discs, !W::ZERO, !W::ZERO];
            let mut next = discs;
            for _ in 1..run {
                next = next.down(step);
                (two, one, none) = ((two & next) | one, (one & next) | none, none & next);
                open &= open.down(step);
            }
            let cells = shape.line_cells(open & two, step);
            threats |= shape.line_cells(open & one, step);
            forks |= builders & cells;
            builders |= cells;
            if direction > 0 {
                useful |= shape.line_cells(open, step);
            }
        }
        Self {
            threats,
            builders,
            forks,
            useless: !useful,
        }
    }

    /// Two bits for each cell, which tell a builder, a fork and a threat apart.
    #[inline(always)]
    fn grades(&self) -> [W; 2] {
        [
            self.threats | self.forks,
            self.threats | (self.builders & !self.forks),
        ]
    }
}

/// Calls `visit` with each column in turn. `sides` are the leader's and the follower's discs.
#[inline(always)]
pub(super) fn each<S: Shape>(shape: &S, sides: [S::Word; 2], mut visit: impl FnMut(usize, Column)) {
    let mut empty = shape.board() & !(sides[0] | sides[1]);
    // The usual run is worth a copy with its loops unrolled.
    let (leader, follower) = match shape.run() {
        4 => (
            Prospects::new(shape, sides[0], empty, 4),
            Prospects::new(shape, sides[1], empty, 4),
        ),
        run => (
            Prospects::new(shape, sides[0], empty, run),
            Prospects::new(shape, sides[1], empty, run),
        ),
    };
    let mut planes = [
        leader.grades(),
        follower.grades(),
        [leader.builders, follower.builders],
        [leader.useless, follower.useless],
        [leader.threats, follower.threats],
    ];
    for column in 0..shape.columns() {
        let cells = empty.limb(0) as u32 & ((1 << shape.rows()) - 1);
        let left = cells.count_ones();
        let height = shape.rows() - left;
        let mut rows = [0; 6];
        for (kind, pair) in planes.iter_mut().enumerate() {
            let (first, seen) = match kind {
                4 => (THREAT_ROWS, 5),
                _ => (WINDOW_ROWS + ((kind as u16) << 9), 4),
            };
            let window =
                |plane: S::Word| (plane.limb(0) as u32 & cells) >> height & ((1 << seen) - 1);
            let pattern = window(pair[0]) << seen | window(pair[1]);
            rows[kind] = (first + (pattern << 1 | left & 1) as u16) * u16::from(pattern != 0);
            *pair = [pair[0].down(shape.stride()), pair[1].down(shape.stride())];
        }
        let inset = column.min(shape.columns() - 1 - column).min(4);
        let place = (left.min(8 + left % 2) * 5 + inset) * 3 + height.min(3);
        rows[5] = (HEIGHT_ROWS - 1 + place as u16) * u16::from(height != 0);
        visit(column as usize, rows);
        empty = empty.down(shape.stride());
    }
}
