//! A short memory of which cells have worked. The network judges each position alone; leaning
//! towards the same cells as before makes neighbouring proofs run into each other in the table.

use crate::platform::bits::Word;

const CELLS: usize = 512;
const DEPTHS: usize = 64;
/// These are on the scale of the network's priorities, where about 5,000 is a factor of e.
const SAME_AS_LAST_TIME: i32 = 2100;
const SAME_REPLY: i32 = 2500;
const STRONGEST_RECORD: i16 = 8192;
/// Each lesson closes this fraction of the gap between a record and its limit.
const PATIENCE: i16 = 8;

pub(super) struct MoveHistory {
    /// The cell that last reached the target, by the number of empty cells.
    last: [u16; DEPTHS],
    /// How each cell has done where the first guess was wrong, for each side.
    records: [[i16; CELLS]; 2],
    /// The cell that last answered each cell, for each side.
    replies: [[u16; CELLS]; 2],
}

impl MoveHistory {
    pub(super) fn new() -> Self {
        Self {
            last: [u16::MAX; DEPTHS],
            records: [[0; CELLS]; 2],
            replies: [[u16::MAX; CELLS]; 2],
        }
    }

    #[inline(always)]
    pub(super) fn bonus(&self, empty: usize, last: u16, cell: u16) -> i32 {
        let record = self.records[empty % 2][usize::from(cell) % CELLS];
        i32::from(record)
            + i32::from(self.last[empty % DEPTHS] == cell) * SAME_AS_LAST_TIME
            + i32::from(self.replies[empty % 2][usize::from(last) % CELLS] == cell) * SAME_REPLY
    }

    /// Notes that `cell`, in reply to `last`, reached the target after the `failed` cells had not.
    #[inline(always)]
    pub(super) fn learn(&mut self, empty: usize, last: u16, cell: u16, failed: impl Word) {
        self.last[empty % DEPTHS] = cell;
        self.replies[empty % 2][usize::from(last) % CELLS] = cell;
        if failed.is_empty() {
            return;
        }
        let mut pull = |cell: usize, limit: i16| {
            let record = &mut self.records[empty % 2][cell % CELLS];
            *record += (limit - *record) / PATIENCE;
        };
        pull(cell.into(), STRONGEST_RECORD);
        for cell in failed.ones() {
            pull(cell as usize, -STRONGEST_RECORD);
        }
    }
}
