//! Lists the rows of whole positions, without any increments, for training.

use super::columns;
use super::features::{Features, Question};
use super::lines::{Crossing, Lines};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;

pub(crate) struct Lister<S: Shape> {
    shape: S,
    lines: Lines,
    /// One crossing of each line.
    each_line: Vec<Crossing>,
    features: Features<S::Word>,
}

impl<S: Shape> Lister<S> {
    pub(crate) fn new(shape: S) -> Self {
        let lines = Lines::new(&shape);
        let mut each_line = vec![Crossing::default(); lines.start.len()];
        for &crossing in shape.board().ones().flat_map(|cell| lines.through(cell)) {
            each_line[usize::from(crossing.line)] = crossing;
        }
        Self {
            shape,
            features: Features::new(&lines),
            lines,
            each_line,
        }
    }

    /// Replaces `rows` by those of the position and the `question`.
    #[inline(always)]
    pub(crate) fn position(
        &mut self,
        sides: [S::Word; 2],
        question: Question,
        rows: &mut Vec<u16>,
    ) {
        let (shape, lines, features) = (&self.shape, &self.lines, &mut self.features);
        features.lines.copy_from_slice(&lines.start);
        for cell in (sides[0] | sides[1]).ones() {
            let owner = usize::from(sides[1].has(cell));
            for crossing in lines.through(cell) {
                let state = &mut features.lines[usize::from(crossing.line)];
                *state = state.wrapping_add(crossing.taken[owner]);
            }
            for crossing in lines.through(cell + 1) {
                let state = &mut features.lines[usize::from(crossing.line)];
                *state = state.wrapping_add(crossing.opened);
            }
        }
        rows.clear();
        rows.extend(Features::<S::Word>::board_rows(shape));
        rows.extend(question.rows);
        for (crossing, &state) in self.each_line.iter().zip(&features.lines) {
            rows.extend(lines.rows(crossing, state));
        }
        columns::each(
            shape,
            sides,
            #[inline(always)]
            |column, picked| {
                features.columns[column] = picked;
                rows.extend(picked);
            },
        );
        drop_zeros(rows);
    }

    /// Replaces `rows` by those of the move to `cell` in the last position.
    #[inline(always)]
    #[cfg(feature = "train")]
    pub(crate) fn move_to(&self, cell: u32, rows: &mut Vec<u16>) {
        rows.clear();
        self.features
            .each_move_row((&self.shape, &self.lines), cell, |row| rows.push(row));
        drop_zeros(rows);
    }
}

/// `retain` would branch on every row.
#[inline(always)]
fn drop_zeros(rows: &mut Vec<u16>) {
    let mut kept = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        rows[kept] = row;
        kept += usize::from(row != 0);
    }
    rows.truncate(kept);
}
