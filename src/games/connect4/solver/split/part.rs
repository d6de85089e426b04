//! The columns on one side of a cut, as a game of their own.
//!
//! A part has eight columns of four cells, numbered upwards and towards the cut. A narrower one
//! begins with columns that belong to neither side.

/// A bit for each cell.
pub(super) type Cells = u32;
/// A bit for each of [`LINES`].
pub(super) type Lines = u64;

pub(super) const COLUMNS: u32 = 8;
pub(super) const ROWS: u32 = 4;
const BOTTOM: Cells = 0x1111_1111;
pub(super) const THIRD_ROW: Cells = 0x4444_4444;
pub(super) const TOP_ROW: Cells = 0x8888_8888;
/// The second and fourth rows.
const UPPERS: Cells = 0xaaaa_aaaa;

/// Turns that a side may let pass in a part, because of a move in the other. [`super`] explains them.
pub(super) type Passes = u8;
pub(super) const SHARED_PASS: Passes = 1;
pub(super) const MOVERS_PASS: Passes = 2;
pub(super) const RESPONDERS_PASS: Passes = 4;
/// The moves of a part are its cells, and then its passes.
pub(super) type Moves = u64;

/// The lines that run on across the cut: six with one cell in the part, six with two, six with three.
pub(super) const CROSSING: Lines = (1 << 18) - 1;

/// The cells of each line that lie in the part. From the cut backwards, each column starts four
/// level lines, a rising and a falling one. The upright lines come last.
pub(super) const LINES: [Cells; 56] = {
    let starts: [u64; 6] = [0x1111, 0x2222, 0x4444, 0x8888, 0x8421, 0x1248];
    let (mut lines, mut line) = ([0; _], 0);
    while line < lines.len() {
        lines[line] = match line {
            0..48 => (starts[line % 6] << (4 * (7 - line / 6))) as Cells,
            _ => 0xf << (4 * (line - 48)),
        };
        line += 1;
    }
    lines
};

/// For each byte of some cells the lines through them, and for each byte of some lines their cells.
static MEETINGS: ([[Lines; 256]; 4], [[Cells; 256]; 7]) = {
    let (mut through, mut cells, mut index) = ([[0; _]; _], [[0; _]; _], 0);
    while index < 256 * LINES.len() {
        let (byte, line, mut place) = (index % 256, index / 256, 0);
        while place < 4 {
            through[place][byte] |=
                (((LINES[line] >> (8 * place)) & byte as u32 != 0) as u64) << line;
            place += 1;
        }
        cells[line / 8][byte] |= LINES[line] * (byte as u32 >> (line % 8) & 1);
        index += 1;
    }
    (through, cells)
};

#[inline(always)]
pub(super) fn through(cells: Cells) -> Lines {
    let bytes = MEETINGS.0.iter().zip(cells.to_le_bytes());
    bytes.fold(0, |lines, (table, byte)| lines | table[usize::from(byte)])
}

#[inline(always)]
pub(super) fn cells_of(lines: Lines) -> Cells {
    let bytes = MEETINGS.1.iter().zip(lines.to_le_bytes());
    bytes.fold(0, |cells, (table, byte)| cells | table[usize::from(byte)])
}

/// The same crossing lines, as the part beyond the cut numbers them.
pub(super) fn from_beyond(lines: Lines) -> Lines {
    const LEVEL: Lines = 0o17_17_17;
    const RISING: Lines = 0o20_20_20;
    let lines = (lines & 0o77) << 12 | lines & 0o77_00 | lines >> 12 & 0o77;
    lines & LEVEL | (lines & RISING) << 1 | lines >> 1 & RISING
}

/// The cell under each of `cells`.
#[inline(always)]
pub(super) fn under(cells: Cells) -> Cells {
    (cells & !BOTTOM) >> 1
}

/// The lines that one side can still make.
#[derive(Clone, Copy)]
pub(super) struct Chances {
    pub(super) open: Lines,
    /// Those that lack at most one, two and three cells, and perhaps some that are not open.
    lacking: [Lines; 3],
}

impl Chances {
    fn new(open: Lines, empty: Cells) -> Self {
        let (mut lacking, mut rest) = ([!0; 3], empty);
        let mut touched = 0;
        while rest != 0 {
            let lines = through(rest & rest.wrapping_neg());
            lacking[2] &= lacking[1] | !lines;
            lacking[1] &= lacking[0] | !lines;
            lacking[0] &= !(touched & lines);
            (touched, rest) = (touched | lines, rest & (rest - 1));
        }
        let open = open & touched;
        Self { open, lacking }
    }

    /// The open lines that lack at most so many cells, from 1 to 3.
    #[inline(always)]
    pub(super) fn within(&self, cells: usize) -> Lines {
        self.open & self.lacking[cells - 1]
    }

    /// After this side takes a cell that these `lines` pass through.
    #[inline(always)]
    fn advanced(self, lines: Lines) -> Self {
        let [one, two, three] = self.lacking;
        Self {
            open: self.open & !(one & lines),
            lacking: [one | two & lines, two | three & lines, three | lines],
        }
    }

    #[inline(always)]
    fn blocked(self, lines: Lines) -> Self {
        let open = self.open & !lines;
        Self { open, ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    /// For each side, the empty cells and the discs in its open lines.
    pub(super) cells: u64,
    /// The responder's crossing lines and the passes, in 21 bits.
    pub(super) rest: u64,
}

/// The mover is the side that is to move on the whole board. It moves first here too.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(super) empty: Cells,
    pub(super) passes: Passes,
    pub(super) mover: Chances,
    pub(super) responder: Chances,
}

impl Part {
    /// Cells that are in both `mover` and `responder` belong to neither. Of the part `beyond` the
    /// cut, the responder counts only on the discs that it has.
    pub(super) fn new([mover, responder]: [Cells; 2], beyond: [Cells; 2]) -> Self {
        let (empty, unsure) = (
            !(mover | responder),
            from_beyond(through(beyond[0] | !beyond[1])),
        );
        Self {
            empty,
            passes: 0,
            mover: Chances::new(!through(responder), empty),
            responder: Chances::new(!(through(mover) | unsure), empty),
        }
    }

    #[inline(always)]
    pub(super) fn playable(&self) -> Cells {
        self.empty & (BOTTOM | !(self.empty << 1))
    }

    #[inline(always)]
    pub(super) fn after_move(&self, taken: Moves) -> Self {
        let lines = through(taken as Cells);
        Self {
            mover: self.mover.advanced(lines),
            responder: self.responder.blocked(lines),
            ..self.without(taken)
        }
    }

    #[inline(always)]
    pub(super) fn after_reply(&self, taken: Moves) -> Self {
        let lines = through(taken as Cells);
        Self {
            mover: self.mover.blocked(lines),
            responder: self.responder.advanced(lines),
            ..self.without(taken)
        }
    }

    #[inline(always)]
    fn without(&self, taken: Moves) -> Self {
        Self {
            empty: self.empty ^ taken as Cells,
            passes: self.passes ^ (taken >> Cells::BITS) as Passes,
            ..*self
        }
    }

    /// The empty cells at which a side would complete one of these `lines`, which lack one cell.
    #[inline(always)]
    pub(super) fn threats(&self, lines: Lines) -> Cells {
        cells_of(lines) & self.empty
    }

    /// The lines that the mover can complete with its next move.
    #[inline(always)]
    pub(super) fn at_once(&self) -> Lines {
        self.mover.within(1) & through(self.playable())
    }

    /// Whether the responder needs a line, and has none left. One that lends a move needs a threat
    /// to keep that move for.
    #[inline(always)]
    pub(super) fn is_barren(&self, must_win: bool) -> bool {
        (must_win || self.passes & MOVERS_PASS != 0) && self.responder.open == 0
    }

    /// Equal keys mean equal games. With the mover to move, they also tell whether it has the last turn.
    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        let cells = |side: &Chances| u64::from(cells_of(side.open) | self.empty);
        Key {
            cells: cells(&self.mover) << 32 | cells(&self.responder),
            rest: (self.responder.open & CROSSING) << 3 | u64::from(self.passes),
        }
    }

    /// The cells that the responder gets by answering on top. A move in a playable upper cell is
    /// answered with another such cell, or with a pass.
    #[inline(always)]
    pub(super) fn claims(&self) -> Cells {
        self.empty & UPPERS & !self.playable()
    }

    /// The mover's lines that these `claims` leave open, and the lines that they give the responder.
    #[inline(always)]
    pub(super) fn paired(&self, claims: Cells) -> (Lines, Lines) {
        let own = self.responder.open & !through(self.empty ^ claims);
        let (mut open, mut rest) = (self.mover.open & !through(claims), own);
        while rest != 0 {
            // A line that needs a cell above each of these comes too late.
            let (mut cells, mut late) = (LINES[rest.trailing_zeros() as usize] & claims, !0);
            while cells != 0 {
                let cell = cells.trailing_zeros();
                late &= through(if cell % ROWS == 1 { 0b110 << cell } else { 0 });
                cells &= cells - 1;
            }
            (open, rest) = (open & !late, rest & (rest - 1));
        }
        (open, own)
    }
}
