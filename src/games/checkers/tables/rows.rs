//! Numbers for the arrangements of one row, which are the digits of a position's slot.

use std::sync::OnceLock;

use super::class::MAX_SIZE;

/// What is known of one arrangement.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Row {
    /// Its place among the arrangements of the same pieces.
    pub(super) rank: u16,
    /// The rank of its mirror image.
    pub(super) mirror: u16,
    pub(super) movers: u8,
    pub(super) others: u8,
}

/// The arrangements of so many pieces of each side in a row, as `(mover, other)` bits, by rank.
#[derive(Default)]
pub(super) struct Arrangements {
    pub(super) all: Vec<(u8, u8)>,
    /// The first `upright` of them hold one of each mirror pair, and every symmetric one.
    pub(super) upright: usize,
}

pub(super) struct Rows {
    size: usize,
    rows: Vec<Row>,
    arrangements: [[Arrangements; MAX_SIZE + 1]; MAX_SIZE + 1],
}

impl Rows {
    pub(super) fn of(size: usize) -> &'static Self {
        static ROWS: [OnceLock<Rows>; MAX_SIZE + 1] = [const { OnceLock::new() }; MAX_SIZE + 1];
        ROWS[size].get_or_init(|| Self::new(size))
    }

    fn new(size: usize) -> Self {
        let reverse = |bits: u8| bits.reverse_bits() >> (8 - size);
        let mirror = |(mover, other): (u8, u8)| (reverse(mover), reverse(other));
        let key = |(mover, other): (u8, u8)| usize::from(mover) << size | usize::from(other);
        let full = u8::MAX >> (8 - size);
        let mut possible: Vec<(u8, u8)> = (0..=full)
            .flat_map(|mover| (0..=full).map(move |other| (mover, other)))
            .filter(|&(mover, other)| {
                let sandwiched = |piece: u8, enemy: u8| piece & enemy << 1 & enemy >> 1;
                mover & other | sandwiched(mover, other) | sandwiched(other, mover) == 0
            })
            .collect();
        possible.sort_by_key(|&row| row > mirror(row));

        let mut rows = vec![Row::default(); 1 << (2 * size)];
        let mut arrangements: [[Arrangements; MAX_SIZE + 1]; MAX_SIZE + 1] = Default::default();
        for &row in &possible {
            let (movers, others) = (row.0.count_ones() as u8, row.1.count_ones() as u8);
            let kind = &mut arrangements[usize::from(movers)][usize::from(others)];
            rows[key(row)] = Row {
                rank: kind.all.len() as u16,
                mirror: 0,
                movers,
                others,
            };
            kind.all.push(row);
            kind.upright += usize::from(row <= mirror(row));
        }
        for &row in &possible {
            rows[key(row)].mirror = rows[key(mirror(row))].rank;
        }
        Self {
            size,
            rows,
            arrangements,
        }
    }

    /// The row that starts at bit `shift` of two bitboards.
    #[inline(always)]
    pub(super) fn at(&self, mover: u64, other: u64, shift: usize) -> Row {
        let mask = (1 << self.size) - 1;
        self.rows[((mover >> shift & mask) << self.size | other >> shift & mask) as usize]
    }

    pub(super) fn arrangements(&self, movers: u8, others: u8) -> &Arrangements {
        &self.arrangements[usize::from(movers)][usize::from(others)]
    }
}
