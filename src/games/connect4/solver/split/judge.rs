//! The small network that guesses whether the responder can do its task in a part. It chooses what
//! is tried, so a wrong guess can cost a proof but never makes one.

use bytemuck::{Pod, Zeroable};

use super::facts::Task;
use super::part::{COLUMNS, LINES, Lines, MOVERS_PASS, Part, RESPONDERS_PASS, ROWS};
use crate::learn::layers::{add_row, rectified_dot, subtract_row};
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;

pub(crate) const HIDDEN: usize = 64;
/// A line has a row for each side, number of cells that it lacks, and fate in a plain pairing.
const ROWS_A_LINE: usize = 16;
const FIRST_COLUMN: usize = LINES.len() * ROWS_A_LINE;
const ROWS_A_COLUMN: usize = ROWS as usize + 1;
const FIRST_BIAS: usize = FIRST_COLUMN + COLUMNS as usize * ROWS_A_COLUMN;
/// For each set of passes, task and side to move.
const HEADS: usize = 32;
pub(crate) const FIRST_HEAD: usize = FIRST_BIAS + HEADS;
pub(crate) const ALL_ROWS: usize = FIRST_HEAD + HEADS;
/// Integer steps to one unit of weight, and to one of log-odds.
pub(crate) const SCALE: i32 = 64;
pub(super) const UNIT: i32 = SCALE * SCALE;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Judge(pub(crate) [[i8; HIDDEN]; ALL_ROWS]);

impl Model for Judge {
    const NAME: &str = "connect4 split 1";
}

/// Made by `plyline-train split`.
pub(crate) static BUILT_IN: BuiltIn<Judge> = built_in!("games/connect4/solver/split/judge.weights");

/// Visits each of these lines of the two sides that is open, with its row.
#[inline(always)]
pub(super) fn line_rows(
    part: &Part,
    movers: Lines,
    responders: Lines,
    mut visit: impl FnMut(usize, usize),
) {
    let (unpaired, won) = part.paired(part.claims());
    let sides = [
        (&part.mover, movers, unpaired),
        (&part.responder, responders, won),
    ];
    for (side, (chances, counted, made)) in sides.into_iter().enumerate() {
        let (low, high) = (
            chances.within(1) ^ chances.within(2) ^ chances.within(3),
            chances.within(2),
        );
        for line in (chances.open & counted).ones() {
            let bit = |lines: Lines| (lines >> line & 1) as usize;
            let kind = 8 * side + 4 * bit(made) + 2 * bit(high) + bit(low);
            visit(line as usize, line as usize * ROWS_A_LINE + kind);
        }
    }
}

/// Visits the rows of a part in which the mover's `lines` count.
#[inline(always)]
pub(crate) fn rows(part: &Part, lines: Lines, mut visit: impl FnMut(usize)) {
    line_rows(
        part,
        lines,
        !0,
        #[inline(always)]
        |_, row| visit(row),
    );
    for column in 0..COLUMNS {
        let room = (part.empty >> (ROWS * column) & 0xf).count_ones() as usize;
        visit(FIRST_COLUMN + column as usize * ROWS_A_COLUMN + room);
    }
}

/// The row that is added to those, and the row of the head.
#[inline(always)]
pub(crate) fn last_rows(part: &Part, task: Task) -> [usize; 2] {
    let turn = part.empty.count_ones() as usize % 2;
    // No part has both sides' own passes, so those rows are free.
    let passes = part.passes
        | if task.is_odd {
            MOVERS_PASS | RESPONDERS_PASS
        } else {
            0
        };
    let head = 4 * usize::from(passes) + 2 * usize::from(task.must_win) + turn;
    [FIRST_BIAS + head, FIRST_HEAD + head]
}

/// What the [`rows`] add up to.
pub(super) type Sums = [i16; HIDDEN];

impl Judge {
    #[inline(always)]
    pub(super) fn sums(&self, cpu: impl Cpu, part: &Part, lines: Lines) -> Sums {
        let mut sums = [0; HIDDEN];
        rows(
            part,
            lines,
            #[inline(always)]
            |row| add_row(cpu, &mut sums, &self.0[row]),
        );
        sums
    }

    #[inline(always)]
    pub(super) fn toggled(
        &self,
        cpu: impl Cpu,
        mut sums: Sums,
        row: usize,
        is_added: bool,
    ) -> Sums {
        match is_added {
            true => add_row(cpu, &mut sums, &self.0[row]),
            false => subtract_row(&mut sums, &self.0[row]),
        }
        sums
    }

    /// The log-odds that the responder succeeds.
    #[inline(always)]
    pub(super) fn odds_of(&self, cpu: impl Cpu, mut sums: Sums, part: &Part, task: Task) -> i32 {
        let [bias, head] = last_rows(part, task);
        add_row(cpu, &mut sums, &self.0[bias]);
        rectified_dot(cpu, sums, &self.0[head])
    }
}
