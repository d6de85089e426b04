//! Positions as books and journals name them. Inlining this into its many callers would only slow
//! the build.

use arrayvec::ArrayVec;

use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::games::connect4::solver::{Bounds, Discs};
use crate::platform::bits::{Bits, Wide, Word};

/// A position up to mirroring: the mover's discs, and a bit on top of every column. It holds
/// every disc and knows who is to move, so no two different games share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key<W>(pub(crate) W);

/// What a book holds of one position.
pub(crate) type Entry<W> = (Key<W>, Bounds);

/// A word, big-endian, so that bytes sort as words do.
pub(super) type Spelling = ArrayVec<u8, { <Wide as Word>::BITS as usize / 8 }>;

impl<W: Word> Key<W> {
    #[inline(never)]
    pub(crate) fn of(shape: &impl Shape<Word = W>, discs: Discs<W>) -> Self {
        let key = discs.mover | (discs.mover | discs.other).wrapping_add(shape.bottom());
        Self(key.min(shape.mirror(key)))
    }

    #[inline(never)]
    pub(super) fn discs(self, shape: &impl Shape<Word = W>) -> Discs<W> {
        let mut occupied = W::ZERO;
        for start in (0..shape.columns()).map(|column| column * shape.stride()) {
            let column = (self.0 >> start).limb(0) & ((1 << shape.stride()) - 1);
            occupied |= W::from_u64((1 << (column | 1).ilog2()) - 1) << start;
        }
        Discs {
            mover: self.0 & occupied,
            other: !self.0 & occupied,
        }
    }

    /// The position as `BOARD SIDE`, with X as the mover after an even number of discs.
    #[inline(never)]
    pub(super) fn board(self, shape: &impl Shape<Word = W>) -> String {
        let discs = self.discs(shape);
        let [mover, other] = [['X', 'O'], ['O', 'X']][discs.count() as usize % 2];
        let letter = |cell: W| match ((cell & discs.mover).any(), (cell & discs.other).any()) {
            (true, _) => mover,
            (_, true) => other,
            _ => '.',
        };
        let row = |height| {
            let cells = (0..shape.columns()).map(|column| shape.cell(column, height));
            cells.map(letter).collect()
        };
        let rows: Vec<String> = (0..shape.rows()).rev().map(row).collect();
        format!("{} {mover}", rows.join("/"))
    }
}

/// How many bytes spell a word of this board.
pub(super) fn width(size: Size) -> usize {
    (size.columns * (size.rows + 1)).div_ceil(8) as usize
}

#[inline(never)]
pub(super) fn spell<S: Shape>(shape: &S, word: S::Word) -> Spelling {
    let places = (0..width(Size::of(shape))).rev();
    let byte = |place: usize| (word.limb(place / 8) >> (place % 8 * 8)) as u8;
    places.map(byte).collect()
}

#[inline(never)]
pub(super) fn read<W: Word>(spelling: &[u8]) -> W {
    let append = |word: W, &byte: &u8| Bits::up(word, 8) | W::from_u64(byte.into());
    spelling.iter().fold(W::ZERO, append)
}

/// The index of the record of `length` bytes that begins with `spelling`, among sorted `records`.
pub(super) fn find(records: &[u8], length: usize, spelling: &[u8]) -> Option<usize> {
    let (mut low, mut high) = (0, records.len() / length);
    while low < high {
        let middle = low.midpoint(high);
        match records[middle * length..][..spelling.len()].cmp(spelling) {
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Equal => return Some(middle),
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    None
}

/// One entry for each key, with all that `entries` say of it. The error is a key on which they
/// contradict each other.
pub(crate) fn merge<W: Word>(mut entries: Vec<Entry<W>>) -> Result<Vec<Entry<W>>, Key<W>> {
    entries.sort_unstable();
    let together = |same: &[Entry<W>]| {
        let key = same[0].0;
        let all = (same.iter()).try_fold(Bounds::ANY, |all, entry| all.and(entry.1));
        all.map(|all| (key, all)).ok_or(key)
    };
    let by_key = entries.chunk_by(|one, other| one.0 == other.0);
    by_key.map(together).collect()
}
