//! The geometry of a board: where its cells lie in a word, and which of them form lines.
//!
//! Cells are numbered up each column from the bottom left. A spare bit above every column is
//! never set, so that a line cannot wrap from one column into the next.

use crate::platform::bits::{Bits, Word};
use crate::platform::lanes::Vectorise;

/// The most columns, rows or discs in a line.
pub(crate) const MAX_SIDE: u32 = 20;

pub(crate) trait Shape: Copy + Send + Sync + 'static {
    type Word: Vectorise;
    /// Whether it is [`Standard`].
    const IS_STANDARD: bool = false;
    /// Whether the compiler knows the rows and the run.
    const FIXED_ROWS: bool = Self::IS_STANDARD;

    fn columns(&self) -> u32;
    fn rows(&self) -> u32;
    /// How many discs in a line win.
    fn run(&self) -> u32;
    /// The lowest cell of every column.
    fn bottom(&self) -> Self::Word;
    /// Every cell.
    fn board(&self) -> Self::Word;
    /// Rows 1, 3, 5 and so on, counting the bottom row as 1.
    fn odd_rows(&self) -> Self::Word;

    #[inline(always)]
    fn cells(&self) -> u32 {
        self.columns() * self.rows()
    }

    /// Bits from one column to the next.
    #[inline(always)]
    fn stride(&self) -> u32 {
        self.rows() + 1
    }

    /// Bits between neighbours: vertical, horizontal, falling and rising.
    #[inline(always)]
    fn steps(&self) -> [u32; 4] {
        [1, self.stride(), self.stride() - 1, self.stride() + 1]
    }

    /// The cell `height` rows above the bottom of `column`.
    #[inline(always)]
    fn cell(&self, column: u32, height: u32) -> Self::Word {
        Self::Word::bit(column * self.stride() + height)
    }

    #[inline(always)]
    fn column(&self, column: u32) -> Self::Word {
        Self::Word::from_u64((1 << self.rows()) - 1) << (column * self.stride())
    }

    /// Twice the columns between the cell with this index and the middle.
    fn off_centre(&self, cell: u32) -> u32 {
        (cell / self.stride() * 2 + 1).abs_diff(self.columns())
    }

    /// Where a disc would land in each open column.
    #[inline(always)]
    fn playable(&self, occupied: Self::Word) -> Self::Word {
        occupied.wrapping_add(self.bottom()) & self.board()
    }

    /// The playable cells that do not let the other side take one of its `threats` at once.
    #[inline(always)]
    fn safe_cells(&self, occupied: Self::Word, threats: Self::Word) -> Self::Word {
        let playable = self.playable(occupied);
        match playable & threats {
            blocks if blocks.is_empty() => playable & !threats.down(1),
            blocks if blocks.without_lowest().is_empty() => blocks & !threats.down(1),
            _ => Self::Word::ZERO,
        }
    }

    /// `discs` after the lowest cell of `column`, which is a mask, is pulled out.
    #[inline(always)]
    fn popped(&self, discs: Self::Word, column: Self::Word) -> Self::Word {
        (discs & !column) | ((discs & column).down(1) & column)
    }

    /// The top row, and every second row below it.
    #[inline(always)]
    fn top_parity(&self) -> Self::Word {
        if self.rows() % 2 == 1 {
            self.odd_rows()
        } else {
            self.board() ^ self.odd_rows()
        }
    }

    /// The cells from the lowest of `cells` upwards, in every column.
    #[inline(always)]
    fn at_or_above(&self, cells: Self::Word) -> Self::Word {
        let stops = cells | self.board().wrapping_add(self.bottom());
        self.board() & (stops | !stops.wrapping_sub(self.bottom()))
    }

    /// The spare bit above each column that holds one of `cells`.
    #[inline(always)]
    fn columns_of(&self, cells: Self::Word) -> Self::Word {
        cells.wrapping_add(self.board()) & !self.board()
    }

    /// Every cell of the columns that [`Self::columns_of`] gave.
    #[inline(always)]
    fn whole_columns(&self, columns: Self::Word) -> Self::Word {
        columns.wrapping_sub(columns.down(self.rows()))
    }

    /// The first cell of each line along `step` that lies wholly within `discs`.
    #[inline(always)]
    fn line_starts<B: Bits>(&self, discs: B, step: u32) -> B {
        if self.run() == 4 {
            let pairs = discs & discs.down(step);
            return pairs & pairs.down(2 * step);
        }
        let mut starts = discs;
        for _ in 1..self.run() {
            starts = starts & starts.down(step);
        }
        starts
    }

    /// All cells of the lines along `step` that begin at `starts`.
    #[inline(always)]
    fn line_cells<B: Bits>(&self, starts: B, step: u32) -> B {
        if self.run() == 4 {
            let pairs = starts | starts.up(step);
            return pairs | pairs.up(2 * step);
        }
        let mut cells = starts;
        for _ in 1..self.run() {
            cells = cells | cells.up(step);
        }
        cells
    }

    #[inline(always)]
    fn has_line(&self, discs: Self::Word) -> bool {
        let mut starts = Self::Word::ZERO;
        for step in self.steps() {
            starts |= self.line_starts(discs, step);
        }
        starts.any()
    }

    /// The empty cells, playable or not, at which one more disc would give `discs` a line.
    #[inline(always)]
    fn threats(&self, discs: Self::Word, occupied: Self::Word) -> Self::Word {
        self.completions(discs) & self.board() & !occupied
    }

    /// As `threats`, but with occupied cells and bits off the board left in.
    #[inline(always)]
    fn completions<B: Bits>(&self, discs: B) -> B {
        self.with_slanted_completions(self.stack_tops(discs), discs)
    }

    /// The completions of vertical lines.
    #[inline(always)]
    fn stack_tops<B: Bits>(&self, discs: B) -> B {
        let mut cells = discs.up(1);
        for _ in 2..self.run() {
            cells = (cells & discs).up(1);
        }
        cells
    }

    /// `cells`, and the completions of all lines but the vertical ones.
    #[inline(always)]
    fn with_slanted_completions<B: Bits>(&self, mut cells: B, discs: B) -> B {
        let [_, slanted @ ..] = self.steps();
        for step in slanted {
            if self.run() == 4 {
                let (before, after) = (discs.up(step), discs.down(step));
                cells = cells | (before & discs.up(2 * step) & (before.up(2 * step) | after));
                cells = cells | (after & discs.down(2 * step) & (after.down(2 * step) | before));
            } else {
                cells = cells | completing_cells(discs, step, self.run());
            }
        }
        cells
    }

    /// `bits` with left and right swapped, the spare bits included.
    #[inline(always)]
    fn mirror(&self, bits: Self::Word) -> Self::Word {
        self.mirror_with(bits, |word| word)
    }

    /// As `mirror`, for any bits that `lift` can make from a word.
    #[inline(always)]
    fn mirror_with<B: Bits>(&self, bits: B, lift: impl Fn(Self::Word) -> B) -> B {
        let column = lift(Self::Word::from_u64((1 << self.stride()) - 1));
        let (mut rest, mut mirrored) = (bits, bits & column);
        for _ in 1..self.columns() {
            rest = rest.down(self.stride());
            mirrored = mirrored.up(self.stride()) | (rest & column);
        }
        mirrored
    }
}

/// Cells whose neighbours on both sides along `step` add up to `run - 1` discs.
#[inline(always)]
fn completing_cells<B: Bits>(discs: B, step: u32, run: u32) -> B {
    // Windows that are all discs, and windows with one gap at most, grown a cell at a time.
    let (mut whole, mut nearly) = (discs, discs | !discs);
    let mut next = discs;
    for _ in 1..run {
        next = next.down(step);
        nearly = (nearly & next) | whole;
        whole = whole & next;
    }
    let mut cells = nearly;
    for _ in 1..run {
        cells = cells | cells.up(step);
    }
    cells
}

/// Seven columns, six rows, four in a line: every mask and shift is a constant.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standard;

impl Shape for Standard {
    type Word = u64;
    const IS_STANDARD: bool = true;

    #[inline(always)]
    fn columns(&self) -> u32 {
        7
    }
    #[inline(always)]
    fn rows(&self) -> u32 {
        6
    }
    #[inline(always)]
    fn run(&self) -> u32 {
        4
    }
    #[inline(always)]
    fn bottom(&self) -> u64 {
        ((1 << 49) - 1) / 0b111_1111
    }
    #[inline(always)]
    fn board(&self) -> u64 {
        self.bottom() * 0b11_1111
    }
    #[inline(always)]
    fn odd_rows(&self) -> u64 {
        self.bottom() * 0b01_0101
    }
}

/// A size chosen at run time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Custom<W> {
    columns: u32,
    rows: u32,
    run: u32,
    bottom: W,
    board: W,
    odd_rows: W,
}

impl<W: Word> Custom<W> {
    /// `None` if a number is out of range or the board does not fit in `W`.
    pub(crate) fn new(columns: u32, rows: u32, run: u32) -> Option<Self> {
        let sides = 1..=MAX_SIDE;
        let in_range =
            sides.contains(&columns) && sides.contains(&rows) && (2..=MAX_SIDE).contains(&run);
        if !in_range || columns * (rows + 1) > W::BITS {
            return None;
        }
        let in_every_column = |cells: u64| {
            let column = W::from_u64(cells & ((1 << rows) - 1));
            (0..columns).fold(W::ZERO, |all, index| all | column << (index * (rows + 1)))
        };
        Some(Self {
            columns,
            rows,
            run,
            bottom: in_every_column(1),
            board: in_every_column(u64::MAX),
            odd_rows: in_every_column(u64::MAX / 3),
        })
    }
}

#[cfg(test)]
pub(super) fn custom<W: Word>(columns: u32, rows: u32, run: u32) -> Custom<W> {
    Custom::new(columns, rows, run).unwrap()
}

impl<W: Vectorise> Shape for Custom<W> {
    type Word = W;

    #[inline(always)]
    fn columns(&self) -> u32 {
        self.columns
    }
    #[inline(always)]
    fn rows(&self) -> u32 {
        self.rows
    }
    #[inline(always)]
    fn run(&self) -> u32 {
        self.run
    }
    #[inline(always)]
    fn bottom(&self) -> W {
        self.bottom
    }
    #[inline(always)]
    fn board(&self) -> W {
        self.board
    }
    #[inline(always)]
    fn odd_rows(&self) -> W {
        self.odd_rows
    }
}

/// A shape that has `ROWS` rows and four in a line, which makes every shift a constant.
#[derive(Clone, Copy)]
pub(crate) struct WithRows<S, const ROWS: u32>(S);

impl<S, const ROWS: u32> From<S> for WithRows<S, ROWS> {
    #[inline(always)]
    fn from(shape: S) -> Self {
        Self(shape)
    }
}

impl<S: Shape, const ROWS: u32> Shape for WithRows<S, ROWS> {
    type Word = S::Word;
    const FIXED_ROWS: bool = true;

    #[inline(always)]
    fn columns(&self) -> u32 {
        self.0.columns()
    }
    #[inline(always)]
    fn rows(&self) -> u32 {
        ROWS
    }
    #[inline(always)]
    fn run(&self) -> u32 {
        4
    }
    #[inline(always)]
    fn bottom(&self) -> S::Word {
        self.0.bottom()
    }
    #[inline(always)]
    fn board(&self) -> S::Word {
        self.0.board()
    }
    #[inline(always)]
    fn odd_rows(&self) -> S::Word {
        self.0.odd_rows()
    }
}
