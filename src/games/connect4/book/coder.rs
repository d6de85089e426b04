//! Packs blocks of symbols by asymmetric numeral systems (rANS), with odds that depend on the
//! symbol before. Each block is read by itself.

const SHARE_BITS: u32 = 11;
/// What the shares of all symbols add up to, after any one symbol.
const WHOLE: usize = 1 << SHARE_BITS;
/// The state stays from here to 256 times as much, and so fits three bytes.
const LEAST_STATE: u32 = 1 << 16;

#[derive(Clone, Copy)]
struct Share {
    start: u16,
    length: u16,
}

pub(super) struct Coder {
    symbols: usize,
    /// By the symbol before, which is 0 at the start of a block, and then by the symbol.
    shares: Vec<Share>,
    /// By the symbol before, the symbol that owns each part of the whole.
    owners: Vec<u8>,
}

/// The shares that suit `blocks`, whose symbols are below `symbols`, in the order of a [`Coder`].
pub(super) fn shares<'a>(blocks: impl Iterator<Item = &'a [u8]>, symbols: usize) -> Vec<u16> {
    let mut counts = vec![0_u64; symbols * symbols];
    for block in blocks {
        for (&before, &symbol) in [0].iter().chain(block).zip(block) {
            counts[usize::from(before) * symbols + usize::from(symbol)] += 1;
        }
    }
    let divide = |counts: &[u64]| {
        let total = counts.iter().sum::<u64>().max(1);
        let share = |&count: &u64| (count * WHOLE as u64 / total).max(count.min(1)) as u16;
        let mut shares: Vec<u16> = counts.iter().map(share).collect();
        // The largest share feels the rounding least.
        while let sum = shares.iter().sum::<u16>()
            && usize::from(sum) != WHOLE
            && let Some(largest) = shares.iter_mut().max()
        {
            *largest = (*largest + (WHOLE as u16).saturating_sub(sum))
                - u16::from(usize::from(sum) > WHOLE);
        }
        shares
    };
    counts.chunks(symbols).flat_map(divide).collect()
}

impl Coder {
    /// `None` unless there are at most 256 symbols, and the shares after each make a whole.
    pub(super) fn new(lengths: impl Iterator<Item = u16>, symbols: usize) -> Option<Self> {
        let (mut shares, mut owners) = (Vec::new(), Vec::with_capacity(symbols.min(256) * WHOLE));
        for (index, length) in lengths.enumerate() {
            let (before, symbol) = (index / symbols, u8::try_from(index % symbols).ok()?);
            let start = owners.len().checked_sub(before * WHOLE)?;
            if start + usize::from(length) > WHOLE {
                return None;
            }
            owners.resize(owners.len() + usize::from(length), symbol);
            let start = start as u16;
            shares.push(Share { start, length });
        }
        (owners.len() == symbols * WHOLE).then_some(Self {
            symbols,
            shares,
            owners,
        })
    }

    fn share(&self, before: u8, symbol: u8) -> [u32; 2] {
        let share = self.shares[usize::from(before) * self.symbols + usize::from(symbol)];
        [share.start, share.length].map(u32::from)
    }

    /// `block` must be one of those that the shares were made for.
    pub(super) fn encode(&self, block: &[u8]) -> Vec<u8> {
        let (mut state, mut bytes) = (LEAST_STATE, Vec::new());
        for (index, &symbol) in block.iter().enumerate().rev() {
            let before = index.checked_sub(1).map_or(0, |before| block[before]);
            let [start, length] = self.share(before, symbol);
            while state >= (LEAST_STATE >> SHARE_BITS << 8) * length {
                bytes.push(state as u8);
                state >>= 8;
            }
            state = ((state / length) << SHARE_BITS) + state % length + start;
        }
        bytes.extend(&state.to_le_bytes()[..3]);
        bytes.reverse();
        bytes
    }

    /// The symbols of the block that `bytes` begin with, and then nonsense.
    pub(super) fn decode<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = u8> + 'a {
        let (mut bytes, mut state, mut symbol) = (bytes.iter(), 0_u32, 0);
        std::iter::from_fn(move || {
            while state < LEAST_STATE {
                state = state << 8 | u32::from(*bytes.next()?);
            }
            let (before, part) = (symbol, state % WHOLE as u32);
            symbol = self.owners[usize::from(before) * WHOLE + part as usize];
            let [start, length] = self.share(before, symbol);
            state = length * (state >> SHARE_BITS) + part - start;
            Some(symbol)
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn even_and_lopsided_symbols_come_back() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (symbols, rare) in [(1, 1.0), (2, 0.001), (40, 0.5), (256, 1.0), (256, 0.02)] {
            let draw = |_| match rng.random_bool(rare) {
                true => rng.random_range(0..symbols) as u8,
                false => 0,
            };
            let all: Vec<u8> = (0..60_001).map(draw).collect();
            let shares = shares(all.chunks(300), symbols);
            let coder = Coder::new(shares.into_iter(), symbols).unwrap();
            for block in all.chunks(300) {
                let bytes = coder.encode(block);
                assert!(coder.decode(&bytes).take(block.len()).eq(block.to_vec()));
                assert!(rare > 0.1 || bytes.len() < 50);
            }
        }
    }
}
