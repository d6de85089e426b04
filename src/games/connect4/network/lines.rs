//! The network's view of the lines of a board. Each line that holds discs of one side only picks
//! a row of weights for its *pattern*, and one for its *place*. Lines that are alike share rows,
//! so the same weights serve every board.

use crate::games::connect4::shape::Shape;

/// One side's discs in a line, with the cells that can be played now.
const PATTERNS: u16 = 128;
/// One side's discs in a line of four.
const DISC_PATTERNS: u16 = 28;
/// Each direction with both parities for lines of four, and once more for all other lengths.
const KINDS: u16 = 9;
/// Sixteen heights, at three distances from the edge for level lines and five for slanted ones.
const PLACES: u16 = 16 * (3 + 5);

/// Row 0 stands for no row, and its weights are zero.
pub(super) const PATTERN_ROWS: u16 = 1 + KINDS * PATTERNS;
pub(super) const ROWS: u16 = PATTERN_ROWS + PLACES * DISC_PATTERNS;

/// For each state of a line of four, its pattern and its disc pattern, counted from 1. The state
/// has four bits each for the leader's discs, the follower's discs and the playable cells.
static FOURS: [[u8; 2]; 1 << 12] = {
    let (mut table, mut state, mut patterns) = ([[0; 2]; 1 << 12], 0, 0);
    while state < table.len() {
        let (leader, follower, playable) = (state & 15, state >> 4 & 15, state >> 8);
        let discs = leader | follower;
        if (leader == 0) != (follower == 0) && discs != 15 && discs & playable == 0 {
            patterns += 1;
            table[state] = [patterns, discs as u8 + if leader == 0 { 14 } else { 0 }];
        }
        state += 1;
    }
    table
};

// A line of another length is known by counts, five bits each, which start at these bits: the
// leader's discs at 0, the follower's, the empty cells on the follower's home rows, playable cells.
const FOLLOWER_COUNT: u32 = 5;
const HOME_COUNT: u32 = 10;
const PLAYABLE_COUNT: u32 = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Level,
    Slanted,
    Upright,
}

/// A cell's part in one line.
#[derive(Clone, Copy, Default)]
pub(super) struct Crossing {
    pub(super) line: u16,
    /// The rows before the line's first pattern, and before its first disc pattern, if it has a place.
    first_rows: [u16; 2],
    /// Which of a line of four's cells it is.
    pub(super) order: u16,
    /// What the line's state gains when the cell becomes playable.
    pub(super) opened: u32,
    /// What it gains, wrapping, when the leader or the follower takes the cell.
    pub(super) taken: [u32; 2],
}

#[derive(Clone)]
pub(super) struct Lines {
    run: u32,
    crossings: Vec<Crossing>,
    /// Where each cell's crossings are.
    spans: Vec<(u16, u16)>,
    /// The state of each line on the empty board.
    pub(super) start: Vec<u32>,
}

impl Lines {
    pub(super) fn new(shape: &impl Shape) -> Self {
        let [columns, rows, run] = [shape.columns(), shape.rows(), shape.run()].map(|n| n as i32);
        let cell = |column: i32, row: i32| (column * (rows + 1) + row) as usize;
        let room = 4 * run as usize;
        let mut spans: Vec<_> = (0..cell(columns, 0))
            .map(|cell| ((cell * room) as u16, (cell * room) as u16))
            .collect();
        let mut crossings = vec![Crossing::default(); spans.len() * room];
        let mut start = Vec::new();
        for (across, up) in [(1_i32, 0), (-1, 0), (1, 1), (-1, 1), (0, 1)] {
            for column in 0..columns {
                // The columns behind the first cell and beyond the last.
                let behind = if across < 0 {
                    columns - 1 - column
                } else {
                    column
                };
                let beyond = columns - 1 - behind - (run - 1) * across.abs();
                // A level line runs away from the nearer edge, so that mirror images are alike.
                if beyond < 0 || (up == 0 && (behind, -across) > (beyond, 0)) {
                    continue;
                }
                let direction = match (across, up) {
                    (0, _) => Direction::Upright,
                    (_, 0) => Direction::Level,
                    _ => Direction::Slanted,
                };
                for row in 0..rows - (run - 1) * up {
                    let above = rows - 1 - row - (run - 1) * up;
                    let first_rows = first_rows(run, direction, [behind, beyond, row, above]);
                    let mut state = 0;
                    for order in 0..run {
                        let row = row + order * up;
                        let home = u32::from((rows - row) % 2 == 1) << HOME_COUNT;
                        let (discs, opened, home) = match run {
                            4 => ([1 << order, 16 << order], 256 << order, 0),
                            _ => ([1, 1 << FOLLOWER_COUNT], 1 << PLAYABLE_COUNT, home),
                        };
                        // An upright line that holds discs always has its next cell playable.
                        let opened = if across == 0 { 0 } else { opened };
                        state += home + if row == 0 { opened } else { 0 };
                        let end = &mut spans[cell(column + order * across, row)].1;
                        crossings[usize::from(*end)] = Crossing {
                            line: start.len() as u16,
                            first_rows,
                            order: if run == 4 { order as u16 } else { 0 },
                            opened,
                            taken: discs.map(|disc: u32| disc.wrapping_sub(opened + home)),
                        };
                        *end += 1;
                    }
                    start.push(state);
                }
            }
        }
        Self {
            run: shape.run(),
            crossings,
            spans,
            start,
        }
    }

    /// None for the spare bit above a column.
    #[inline(always)]
    pub(super) fn through(&self, cell: u32) -> &[Crossing] {
        let (start, end) = self.spans[cell as usize];
        &self.crossings[start.into()..end.into()]
    }

    /// The rows for the pattern and the place of a line in this `state`, or 0 for none.
    #[inline(always)]
    pub(super) fn rows(&self, crossing: &Crossing, state: u32) -> [u16; 2] {
        let [pattern, discs] = match self.run {
            4 => FOURS[state as usize % FOURS.len()],
            run => [counted_pattern(run, state), 0],
        };
        let [patterns, places] = crossing.first_rows;
        [
            (patterns + u16::from(pattern)) * u16::from(pattern != 0),
            (places + u16::from(discs)) * u16::from((discs != 0) & (places != 0)),
        ]
    }
}

/// From 1 up, or 0 for a line that is empty, spoiled, complete or more than four discs short.
#[inline(always)]
fn counted_pattern(run: u32, state: u32) -> u8 {
    let count = |at: u32| state >> at & 31;
    let (leader, follower) = (count(0), count(FOLLOWER_COUNT));
    let missing = run - leader - follower;
    let kind = 4 * u32::from(leader == 0) + missing;
    let pattern = (kind * 5 + count(HOME_COUNT)) * 3 + count(PLAYABLE_COUNT).min(2);
    let counts = ((leader == 0) != (follower == 0)) & (1..=4).contains(&missing);
    (pattern as u8).wrapping_sub(14) * u8::from(counts)
}

/// `margins` are the cells behind the line, beyond it, below it and above it.
fn first_rows(run: i32, direction: Direction, margins: [i32; 4]) -> [u16; 2] {
    let [behind, beyond, below, above] = margins.map(|margin| margin as u16);
    if run != 4 {
        return [(6 + direction as u16) * PATTERNS, 0];
    }
    let patterns = (2 * direction as u16 + above % 2) * PATTERNS;
    let side = match direction {
        Direction::Upright => return [patterns, 0],
        Direction::Level => behind.min(2),
        Direction::Slanted if behind <= beyond => 3 + behind.min(2),
        Direction::Slanted => 7 - beyond.min(2),
    };
    let height = 4 * below.min(3) + above.min(2 + above % 2);
    [
        patterns,
        PATTERN_ROWS - 1 + (16 * side + height) * DISC_PATTERNS,
    ]
}
