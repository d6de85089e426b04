//! The table never answers for another position.

use std::sync::atomic::Ordering::Relaxed;

use super::*;
use crate::platform::memory::HashMemory;

/// The keys share their first word or their second, so that half of one entry and half of another
/// make a third key. Each has a score of its own.
#[test]
fn threads_never_read_half_of_a_long_entry() {
    let (shape, buckets) = (custom::<u128>(16, 6, 4), table(1));
    let table = Table::new(&buckets, &shape);
    let key = |n: u64| table.key(u128::from(n / 4 + 1) << 64 | u128::from(n % 4 + 1), 0);
    let hits = Pool::exactly(4).unwrap().map(0..4, |seed| {
        let (mut rng, mut hits) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0);
        for _ in 0..1_000_000 {
            let [stored, probed] = [(); 2].map(|()| rng.random_range(0..16));
            table.store(key(stored), Bounds::exactly(stored as i32), 1);
            let found = table.probe(key(probed));
            assert!((found.lower..=found.upper).contains(&(probed as i32)));
            hits += u32::from(found.score().is_some());
        }
        hits
    });
    assert!(hits.iter().sum::<u32>() > 1000);
    assert_ne!(
        buckets[0].0[0].load(Relaxed),
        0,
        "the lock of long entries was never taken"
    );
}

#[test]
fn the_table_tells_apart_keys_that_differ_in_any_bit() {
    fn check<S: Shape>(shape: S, buckets: usize, empty: u32) {
        let memory = HashMemory::new(1 + buckets / 16_384).unwrap();
        let table = Table::new(&memory.buckets()[..buckets], &shape);
        let bits = shape.columns() * shape.stride();
        let key = shape.bottom();
        table.store(table.key(key, empty), Bounds::exactly(-3), 1);
        assert_eq!(table.probe(table.key(key, empty)), Bounds::exactly(-3));
        // The top bits are the ones that short entries leave out.
        let top_bits = (1..1 << 12).map(|high| S::Word::from_u64(high) << (bits - 12));
        for difference in (0..bits).map(S::Word::bit).chain(top_bits) {
            assert_eq!(
                table.probe(table.key(key ^ difference, empty)).decides(0),
                None
            );
        }
    }
    // From 2^17 buckets an entry of 8x7 is one word, and from 2^19 late positions lie apart.
    let sizes = [1, 2, 3, 4, 7, 100, 128, 1000, 1 << 17, 1 << 19].map(|buckets| (buckets, 10));
    for (buckets, empty) in sizes.into_iter().chain([(1 << 19, 30)]) {
        check(Standard, buckets, empty);
        check(custom::<u64>(9, 5, 4), buckets, empty);
        check(custom::<u64>(8, 7, 4), buckets, empty);
        check(custom::<u128>(10, 6, 4), buckets, empty);
        check(custom::<u128>(16, 7, 4), buckets, empty);
        check(custom::<Wide>(20, 20, 4), buckets, empty);
    }
}

#[test]
fn a_flood_of_late_positions_leaves_the_early_ones_of_a_large_table() {
    let memory = HashMemory::new(32).unwrap();
    let table = Table::new(memory.buckets(), &Standard);
    let early = (1..1000_u64).map(|board| table.key(board, 30));
    early
        .clone()
        .for_each(|key| table.store(key, Bounds::exactly(2), 1));
    for board in 1000..6_000_000_u64 {
        table.store(table.key(board, 10), Bounds::exactly(-1), 1000);
    }
    assert!(
        early
            .into_iter()
            .all(|key| table.probe(key) == Bounds::exactly(2))
    );
}
