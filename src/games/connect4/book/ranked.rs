//! A level with most of its positions, which stores no keys: every way to colour each of its
//! skylines has a slot, and a slot's symbol names its bounds. scripts/docs/formats.md gives the layout.

use std::ops::Range;

use super::coder::{self, Coder};
use super::key::{self, Entry, Key};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::games::connect4::solver::{Bounds, Discs};
use crate::platform::bits::Word;

/// A level says how often this is halved for its blocks.
const MOST_BLOCK_SLOTS: usize = 512;
/// A look-up unpacks half a block, at up to 20 ns a slot, and a block costs 6 bytes.
const HALVINGS: u16 = 2;
const BLOCK_SLOTS: usize = MOST_BLOCK_SLOTS >> HALVINGS;
/// With fewer positions than one in so many slots, a list does as well.
const SPARSEST: usize = 64;
const MOST_DISCS: usize = 32;

/// The ways to choose `k` of `n`, at `[n][k]`.
const CHOICES: [[u32; MOST_DISCS / 2 + 1]; MOST_DISCS + 1] = {
    let mut ways = [[0; _]; _];
    let mut n = 0;
    while n <= MOST_DISCS {
        ways[n][0] = 1;
        let mut k = 1;
        while n > 0 && k <= MOST_DISCS / 2 {
            ways[n][k] = ways[n - 1][k - 1] + ways[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    ways
};

/// The slots of a skyline: the ways to give the mover half of its discs, rounded down.
pub(super) fn colourings(discs: u32) -> Option<usize> {
    Some(CHOICES.get(discs as usize)?[discs as usize / 2] as usize)
}

/// The occupied cells, and the colouring's number, of the position or its mirror image. `None`
/// if the sides' counts are not those of a game.
fn place<S: Shape>(shape: &S, discs: Discs<S::Word>) -> Option<(S::Word, usize)> {
    let own = (discs.mover | discs.other, discs.mover);
    let (skyline, mover) = own.min((shape.mirror(own.0), shape.mirror(own.1)));
    if mover.count() != discs.count() / 2 || discs.count() as usize > MOST_DISCS {
        return None;
    }
    let (mut taken, mut colouring) = (0, 0);
    for (passed, cell) in skyline.ones().enumerate() {
        let is_taken = usize::from(mover.has(cell));
        taken += is_taken;
        colouring += is_taken * CHOICES[passed][taken] as usize;
    }
    Some((skyline, colouring))
}

/// Undoes [`place`].
fn colour<W: Word>(skyline: W, cells: &[u32], mut colouring: usize) -> Discs<W> {
    let (mut mover, mut left) = (W::ZERO, cells.len() / 2);
    for (passed, &cell) in cells.iter().enumerate().rev() {
        if let Some(rest) = colouring.checked_sub(CHOICES[passed][left] as usize)
            && left > 0
        {
            (mover, left, colouring) = (mover | W::bit(cell), left - 1, rest);
        }
    }
    let other = skyline ^ mover;
    Discs { mover, other }
}

/// `None` if the entries, which all have `discs` discs, don't suit this layout.
pub(super) fn write<S: Shape>(
    shape: &S,
    discs: u32,
    entries: &[Entry<S::Word>],
) -> Option<Vec<u8>> {
    let colourings = colourings(discs)?;
    let place_of = |key: Key<S::Word>| place(shape, key.discs(shape));
    let (mut skylines, mut kinds) = (Vec::new(), Vec::new());
    for &(key, bounds) in entries {
        skylines.push(place_of(key)?.0);
        if let Err(at) = kinds.binary_search(&bounds) {
            kinds.insert(at, bounds);
            u8::try_from(kinds.len()).ok()?;
        }
    }
    skylines.sort_unstable();
    skylines.dedup();
    let slots = skylines.len().checked_mul(colourings)?;
    if slots / SPARSEST > entries.len() {
        return None;
    }
    let mut symbols = vec![0; slots];
    for (key, bounds) in entries {
        let (skyline, colouring) = place_of(*key)?;
        let slot = skylines.binary_search(&skyline).ok()? * colourings + colouring;
        symbols[slot] = kinds.binary_search(bounds).ok()? as u8 + 1;
    }

    let mut bytes = Vec::new();
    bytes.extend(u16::try_from(kinds.len()).ok()?.to_le_bytes());
    bytes.extend(HALVINGS.to_le_bytes());
    bytes.extend(u32::try_from(skylines.len()).ok()?.to_le_bytes());
    let scores = kinds.iter().flat_map(|bounds| [bounds.lower, bounds.upper]);
    bytes.extend(scores.flat_map(|score| (score as i16).to_le_bytes()));
    let shares = coder::shares(symbols.chunks(BLOCK_SLOTS), kinds.len() + 1);
    bytes.extend(shares.iter().flat_map(|share| share.to_le_bytes()));
    bytes.extend(skylines.iter().flat_map(|&cells| key::spell(shape, cells)));
    let (coder, mut blocks) = (Coder::new(shares.into_iter(), kinds.len() + 1)?, Vec::new());
    for block in symbols.chunks(BLOCK_SLOTS) {
        bytes.extend(u32::try_from(blocks.len()).ok()?.to_le_bytes());
        blocks.extend(coder.encode(block));
    }
    bytes.extend(blocks);
    Some(bytes)
}

/// Where the parts of a level are. Its methods take the bytes that it was made from.
pub(super) struct Ranked {
    colourings: usize,
    block_slots: usize,
    /// The bounds of each symbol from 1.
    kinds: Vec<Bounds>,
    coder: Coder,
    skylines: Range<usize>,
    /// The blocks begin where these end.
    offsets: Range<usize>,
}

impl Ranked {
    pub(super) fn new(size: Size, discs: u32, bytes: &[u8]) -> Option<Self> {
        let mut end = 0_usize;
        let mut take = |count: usize, width: usize| {
            let start = end;
            end = start.checked_add(count.checked_mul(width)?)?;
            (end <= bytes.len()).then_some(start..end)
        };
        let &[kinds, 0, halvings @ 0..=9, 0, ref skylines @ ..] = &bytes[take(1, 8)?] else {
            return None;
        };
        let (kinds, block_slots) = (usize::from(kinds), MOST_BLOCK_SLOTS >> halvings);
        let skylines = u32::from_le_bytes(*skylines.first_chunk()?) as usize;
        let bounds = |&[a, b, c, d]: &[u8; 4]| Bounds {
            lower: i16::from_le_bytes([a, b]).into(),
            upper: i16::from_le_bytes([c, d]).into(),
        };
        let (colourings, symbols) = (colourings(discs)?, kinds + 1);
        let kinds = bytes[take(kinds, 4)?].as_chunks().0.iter().map(bounds);
        let shares = bytes[take(symbols * symbols, 2)?].as_chunks().0.iter();
        Some(Self {
            colourings,
            block_slots,
            kinds: kinds.collect(),
            coder: Coder::new(shares.copied().map(u16::from_le_bytes), symbols)?,
            skylines: take(skylines, key::width(size))?,
            offsets: take(skylines.checked_mul(colourings)?.div_ceil(block_slots), 4)?,
        })
    }

    fn block<'a>(&'a self, bytes: &'a [u8], number: usize) -> impl Iterator<Item = u8> + 'a {
        let offset = u32::from_le_bytes(bytes[self.offsets.clone()].as_chunks().0[number]);
        let block = bytes[self.offsets.end..].get(offset as usize..);
        let symbols = self.coder.decode(block.unwrap_or_default());
        symbols.chain(std::iter::repeat(0)).take(self.block_slots)
    }

    fn bounds(&self, symbol: u8) -> Option<Bounds> {
        Some(self.kinds[usize::from(symbol).checked_sub(1)?])
    }

    /// `discs` must be as many as the level has.
    pub(super) fn get<S: Shape>(
        &self,
        shape: &S,
        bytes: &[u8],
        discs: Discs<S::Word>,
    ) -> Option<Bounds> {
        let (skyline, colouring) = place(shape, discs)?;
        let skyline = key::spell(shape, skyline);
        let number = key::find(&bytes[self.skylines.clone()], skyline.len(), &skyline)?;
        let slot = number * self.colourings + colouring;
        let mut block = self.block(bytes, slot / self.block_slots);
        self.bounds(block.nth(slot % self.block_slots)?)
    }

    /// `None` if a skyline has not the level's number of `discs`.
    pub(super) fn entries<S: Shape>(
        &self,
        shape: &S,
        bytes: &[u8],
        discs: u32,
    ) -> Option<Vec<Entry<S::Word>>> {
        let blocks = 0..self.offsets.len() / 4;
        let mut symbols = blocks.flat_map(|number| self.block(bytes, number));
        let mut entries = Vec::new();
        for spelling in bytes[self.skylines.clone()].chunks(key::width(Size::of(shape))) {
            let skyline = key::read::<S::Word>(spelling) & shape.board();
            let cells: Vec<u32> = skyline.ones().collect();
            if cells.len() != discs as usize {
                return None;
            }
            for (colouring, symbol) in (0..self.colourings).zip(&mut symbols) {
                let key = || Key::of(shape, colour(skyline, &cells, colouring));
                entries.extend(self.bounds(symbol).map(|bounds| (key(), bounds)));
            }
        }
        Some(entries)
    }
}
