//! Which rows of weights a position picks, kept up to date as discs are added.

use super::GAME_HEADS;
use super::columns::{self, Column};
use super::lines::{self, Lines};
use crate::games::connect4::shape::{MAX_SIDE, Shape};
use crate::platform::bits::Word;

const COLUMN_COUNT_ROWS: u16 = columns::END;
const ROW_COUNT_ROWS: u16 = COLUMN_COUNT_ROWS + 7;
const RUN_ROWS: u16 = ROW_COUNT_ROWS + 6;
const EMPTY_ROWS: u16 = RUN_ROWS + 3;
const MOVES_LEFT_ROWS: u16 = EMPTY_ROWS + 64;
const GOAL_ROWS: u16 = MOVES_LEFT_ROWS + 4 * 32;
/// The rows of the first layer.
pub(crate) const ROWS: usize = GOAL_ROWS as usize + 2 * 32;

/// The rows of the lines' patterns, which every board picks.
#[cfg(feature = "train")]
pub(crate) const COMMON_ROWS: std::ops::Range<usize> = 1..lines::PATTERN_ROWS as usize;

/// The ranking has a row for each of a line pattern's four cells, and then those of the columns.
const COLUMN_MOVE_ROWS: u16 = 4 * lines::PATTERN_ROWS;
pub(crate) const MOVE_ROWS: usize = (COLUMN_MOVE_ROWS + columns::END - columns::FIRST_ROW) as usize;

/// What the network is asked about a position.
#[derive(Clone, Copy)]
pub(crate) struct Question {
    /// The head that answers it.
    pub(crate) head: usize,
    /// The rows that it adds to those of the position.
    pub(crate) rows: [u16; 3],
}

impl Question {
    /// What can the side to move expect of a game with `empty` cells left?
    #[inline(always)]
    pub(crate) fn of_game(empty: u32) -> Self {
        Self {
            head: empty as usize % 2,
            rows: [EMPTY_ROWS + empty.min(62 + empty % 2) as u16, 0, 0],
        }
    }

    /// Can it reach `target`, a score of the solver, and what would the proof cost?
    #[inline(always)]
    pub(crate) fn of_proof(empty: u32, target: i32) -> Self {
        let (turn, attacks) = (empty as u16 % 2, u16::from(target > 0));
        let goal = target.max(1 - target);
        let moves_left = (empty.div_ceil(2) as i32 - goal).clamp(0, 31) as u16;
        Self {
            head: GAME_HEADS + usize::from(2 * turn + attacks),
            rows: [
                Self::of_game(empty).rows[0],
                MOVES_LEFT_ROWS + 32 * (2 * turn + attacks) + moves_left,
                GOAL_ROWS + 32 * (turn ^ attacks) + goal.min(31) as u16,
            ],
        }
    }
}

/// The state of every line and column of one position.
#[derive(Clone)]
pub(super) struct Features<W> {
    /// The leader's and the follower's discs.
    pub(super) sides: [W; 2],
    pub(super) lines: Vec<u32>,
    pub(super) columns: [Column; MAX_SIDE as usize],
}

impl<W: Word> Features<W> {
    /// The empty board, before any of its rows is picked.
    pub(super) fn new(lines: &Lines) -> Self {
        Self {
            sides: [W::ZERO; 2],
            lines: lines.start.clone(),
            columns: Default::default(),
        }
    }

    /// The rows that say which board it is.
    pub(super) fn board_rows(shape: &impl Shape) -> [u16; 3] {
        let rows = shape
            .rows()
            .clamp(4 + shape.rows() % 2, 8 + shape.rows() % 2);
        [
            COLUMN_COUNT_ROWS + shape.columns().clamp(5, 11) as u16 - 5,
            ROW_COUNT_ROWS + rows as u16 - 4,
            RUN_ROWS + shape.run().clamp(3, 5) as u16 - 3,
        ]
    }

    /// Whether more discs can turn this position into `sides`.
    #[inline(always)]
    pub(super) fn leads_to(&self, sides: [W; 2]) -> bool {
        ((self.sides[0] & !sides[0]) | (self.sides[1] & !sides[1])).is_empty()
    }

    /// Becomes the position `sides`, which `from` must lead to. `change` hears of the row that
    /// each line and column picked before and picks after each step, be they the same or 0.
    #[inline(always)]
    pub(super) fn advance<S: Shape<Word = W>>(
        &mut self,
        (shape, lines): (&S, &Lines),
        from: &Self,
        sides: [W; 2],
        change: &mut impl Changes,
    ) {
        self.sides = sides;
        self.lines.copy_from_slice(&from.lines);
        let states = &mut self.lines[..];
        for cell in ((sides[0] ^ from.sides[0]) | (sides[1] ^ from.sides[1])).ones() {
            change.make_room(12 * shape.run() as usize);
            let owner = usize::from(sides[1].has(cell));
            for crossing in lines.through(cell) {
                let state = &mut states[usize::from(crossing.line)];
                let before = lines.rows(crossing, *state);
                *state = state.wrapping_add(crossing.taken[owner]);
                let after = lines.rows(crossing, *state);
                change.note(before[0], after[0]);
                change.note(before[1], after[1]);
            }
            for crossing in lines.through(cell + 1) {
                let state = &mut states[usize::from(crossing.line)];
                let before = lines.rows(crossing, *state);
                *state += crossing.opened;
                change.note(before[0], lines.rows(crossing, *state)[0]);
            }
        }
        change.make_room(6 * shape.columns() as usize);
        columns::each(
            shape,
            sides,
            #[inline(always)]
            |column, rows| {
                for (before, after) in from.columns[column].into_iter().zip(rows) {
                    change.note(before, after);
                }
                self.columns[column] = rows;
            },
        );
    }

    /// Calls `visit` with the rows of the ranking that the move to `cell` picks, some of them 0.
    #[inline(always)]
    pub(super) fn each_move_row(
        &self,
        (shape, lines): (&impl Shape, &Lines),
        cell: u32,
        mut visit: impl FnMut(u16),
    ) {
        for crossing in lines.through(cell) {
            let [pattern, _] = lines.rows(crossing, self.lines[usize::from(crossing.line)]);
            visit((4 * pattern + crossing.order) * u16::from(pattern != 0));
        }
        for row in self.columns[(cell / shape.stride()) as usize] {
            visit((row + COLUMN_MOVE_ROWS).wrapping_sub(columns::FIRST_ROW) * u16::from(row != 0));
        }
    }
}

/// Takes note of the rows that come and go.
pub(super) trait Changes {
    /// Up to this many notes follow.
    fn make_room(&mut self, notes: usize);
    fn note(&mut self, before: u16, after: u16);
}
