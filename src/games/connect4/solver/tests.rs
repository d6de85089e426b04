//! The solver and each of its shortcuts, against a minimax that takes none.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::children::Children;
use super::driver::Driver;
use super::expansion::Expander;
use super::pairing::Pairing;
use super::search::Search;
use super::*;
use crate::games::connect4::shape::{Custom, Standard};
use crate::platform::bits::Wide;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One, Vectorise, cpu_or_skip};

/// Tries every move, and finds lines by walking the grid.
struct BruteForce<S: Shape> {
    shape: S,
    known: HashMap<Discs<S::Word>, i32>,
}

impl<S: Shape<Word: std::hash::Hash>> BruteForce<S> {
    fn new(shape: S) -> Self {
        Self {
            shape,
            known: HashMap::new(),
        }
    }

    fn makes_line(&self, discs: S::Word, cell: u32) -> bool {
        let [columns, rows, stride] =
            [self.shape.columns(), self.shape.rows(), self.shape.stride()].map(|n| n as i32);
        let holds = |x: i32, y: i32| {
            (0..columns).contains(&x)
                && (0..rows).contains(&y)
                && discs.has((x * stride + y) as u32)
        };
        let (x, y) = (cell as i32 / stride, cell as i32 % stride);
        let reach =
            |dx: i32, dy: i32| (1..).take_while(|n| holds(x + n * dx, y + n * dy)).count() as u32;
        [(0, 1), (1, 0), (1, 1), (1, -1)]
            .iter()
            .any(|&(dx, dy)| reach(dx, dy) + 1 + reach(-dx, -dy) >= self.shape.run())
    }

    fn move_score(&mut self, discs: Discs<S::Word>, cell: u32) -> i32 {
        if self.makes_line(discs.mover, cell) {
            1 + (discs.empty_cells(&self.shape) - 1) / 2
        } else {
            -self.score(discs.after(cell))
        }
    }

    fn score(&mut self, discs: Discs<S::Word>) -> i32 {
        if let Some(&score) = self.known.get(&discs) {
            return score;
        }
        let cells = self.shape.playable(discs.mover | discs.other).ones();
        let score = cells
            .map(|cell| self.move_score(discs, cell))
            .max()
            .unwrap_or(0);
        self.known.insert(discs, score);
        score
    }

    /// A board without lines and with `empty` cells left, on which colours need not alternate.
    fn random_board(&self, rng: &mut Xoshiro256PlusPlus, empty: u32) -> Option<Discs<S::Word>> {
        let mut sides = [S::Word::ZERO; 2];
        // Some columns are held back, since the proofs are about tall empty stretches.
        let held = (0..2).fold(S::Word::ZERO, |held, _| {
            held | self.shape.column(rng.random_range(0..self.shape.columns()))
        });
        let mut failures = 0;
        while (sides[0] | sides[1]).count() + empty < self.shape.cells() {
            let cell = self
                .shape
                .playable(sides[0] | sides[1])
                .ones()
                .choose(rng)?;
            let side = rng.random_range(0..2);
            if held.has(cell) && rng.random_ratio(2, 3) {
                continue;
            }
            if !self.makes_line(sides[side], cell) {
                sides[side] |= S::Word::bit(cell);
                continue;
            }
            failures += 1;
            if failures > 20 * self.shape.cells() {
                return None;
            }
        }
        Some(Discs {
            mover: sides[0],
            other: sides[1],
        })
    }
}

/// Calls `check` on `count` random boards and on the positions of a random game from each.
fn each_position<S: Shape<Word: std::hash::Hash>>(
    shape: S,
    count: u64,
    mut check: impl FnMut(&mut BruteForce<S>, Discs<S::Word>),
) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(u64::from(shape.cells() * 32 + shape.run()));
    for _ in 0..count {
        let mut judge = BruteForce::new(shape);
        let empty = rng.random_range(6..=12).min(shape.cells());
        let Some(start) = judge.random_board(&mut rng, empty) else {
            continue;
        };
        for _ in 0..6 {
            let mut discs = start;
            loop {
                check(&mut judge, discs);
                let cells = shape.playable(discs.mover | discs.other).ones();
                let Some(cell) = cells
                    .filter(|&cell| !judge.makes_line(discs.mover, cell))
                    .choose(&mut rng)
                else {
                    break;
                };
                discs = discs.after(cell);
            }
        }
    }
}

fn custom<W: Vectorise>(columns: u32, rows: u32, run: u32) -> Custom<W> {
    Custom::new(columns, rows, run).unwrap()
}

fn small_shapes() -> impl Iterator<Item = Custom<u64>> {
    let sizes = [
        (7, 6, 4),
        (4, 4, 4),
        (5, 4, 4),
        (4, 5, 4),
        (4, 7, 4),
        (5, 6, 4),
        (6, 5, 4),
        (3, 7, 3),
        (4, 4, 3),
        (5, 3, 3),
        (3, 6, 4),
        (6, 6, 5),
        (5, 7, 5),
        (2, 5, 2),
        (9, 1, 3),
        (1, 9, 2),
    ];
    sizes
        .into_iter()
        .map(|(columns, rows, run)| custom(columns, rows, run))
}

/// `PLYLINE_TEST_BOARDS` asks for a longer run.
fn boards() -> u64 {
    std::env::var("PLYLINE_TEST_BOARDS").map_or(150, |count| count.parse().unwrap())
}

/// Calls `check` on the first position with a choice after each move.
fn each_child(mut check: impl FnMut(&mut BruteForce<Custom<u64>>, &Children<One<u64>>)) {
    for shape in small_shapes() {
        each_position(shape, boards(), |judge, discs| {
            let Ok(node) = Node::new(&shape, discs) else {
                return;
            };
            for cell in node.moves.ones() {
                let children = Children::new(
                    Portable,
                    &shape,
                    &node,
                    One::splat(Portable, u64::bit(cell)),
                );
                if children.moves.occupied_lanes() == 1 {
                    check(judge, &children);
                }
            }
        });
    }
}

#[test]
fn a_pairing_never_promises_too_much() {
    let (mut holds, mut wins) = (0, 0);
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let pairing = Pairing::new(Portable, &shape, children);
        if pairing.proven & 1 == 1 {
            let bound = pairing.upper_bound(&shape, children, 0);
            assert!(judge.score(discs) <= bound, "{shape:?} {discs:?}");
            *if bound < 0 { &mut wins } else { &mut holds } += 1;
        }
    });
    assert!(holds > 1000 && wins > 100, "{holds} {wins}");
}

#[test]
fn a_guard_never_promises_too_much() {
    let (mut holds, mut delays) = (0, 0);
    for shape in small_shapes() {
        each_position(shape, boards(), |judge, discs| {
            let Ok(node) = Node::new(&shape, discs) else {
                return;
            };
            for target in 1..6 {
                if let Some(bound) = guard::upper_bound(&shape, &node, target) {
                    assert!(
                        judge.score(discs) <= bound && bound < target,
                        "{shape:?} {discs:?}"
                    );
                    *if bound > 0 { &mut delays } else { &mut holds } += 1;
                }
            }
        });
    }
    assert!(holds > 1000 && delays > 1000, "{holds} {delays}");
}

#[test]
fn a_key_is_a_board_with_the_same_score() {
    let mut recoloured = 0;
    each_child(|judge, children| {
        let (shape, discs) = (judge.shape, children.node(0).discs());
        let [key, mirrored] = key::keys(Portable, &shape, children).map(|key| key.lane(0));
        let occupied = discs.mover | discs.other;
        assert_eq!(key & !occupied, occupied + shape.bottom());
        assert_eq!(shape.mirror(mirrored), key);
        let board = Discs {
            mover: occupied & !key,
            other: occupied & key,
        };
        assert_eq!(
            judge.score(board),
            judge.score(discs),
            "{shape:?} {discs:?}"
        );
        recoloured += u32::from(board != discs);
    });
    assert!(recoloured > 1000);
}

fn table(buckets: usize) -> Vec<Bucket> {
    std::iter::repeat_with(Bucket::default)
        .take(buckets)
        .collect()
}

fn agrees_with_brute_force<S: Shape<Word: std::hash::Hash>>(shape: S, count: u64) {
    let tables = [1, 3, 1000].map(table);
    let mut checked = 0;
    each_position(shape, count, |judge, discs| {
        checked += 1;
        let mut solver = Solver::new(shape, &tables[checked % 3]);
        let score = judge.score(discs);
        assert_eq!(solver.score(discs, &|_| false), Some(score), "{discs:?}");
        let weak = solver.solve(discs, Precision::Weak, &|_| false);
        assert_eq!(
            weak.outcome().map(|outcome| outcome as i32 - 1),
            Some(score.signum())
        );
        if let Some((column, _)) = solver.best_move(discs, &|_| false) {
            let cell = shape.playable(discs.mover | discs.other) & shape.column(column);
            assert_eq!(judge.move_score(discs, cell.trailing_zeros()), score);
        } else {
            assert_eq!(discs.empty_cells(&shape), 0);
        }
    });
    assert!(checked > 0, "{}x{}", shape.columns(), shape.rows());
}

#[test]
fn scores_and_best_moves_agree_with_brute_force() {
    for shape in small_shapes() {
        agrees_with_brute_force(shape, boards() / 3);
    }
    agrees_with_brute_force(Standard, boards());
    agrees_with_brute_force(custom::<u64>(8, 7, 4), boards() / 3);
    agrees_with_brute_force(custom::<u64>(3, 20, 4), boards() / 3);
    agrees_with_brute_force(custom::<u128>(10, 6, 4), boards() / 3);
    agrees_with_brute_force(custom::<u128>(16, 7, 5), boards() / 10);
    agrees_with_brute_force(custom::<Wide>(13, 12, 6), 4);
    agrees_with_brute_force(custom::<Wide>(20, 20, 9), 2);
}

fn after_columns<S: Shape>(shape: &S, columns: &[u32]) -> Discs<S::Word> {
    columns.iter().fold(Discs::NONE, |discs, &column| {
        discs.after(
            (shape.playable(discs.mover | discs.other) & shape.column(column)).trailing_zeros(),
        )
    })
}

const OPENING: &[u32] = &[3, 3, 3, 3, 3, 2, 4, 4, 4, 1];

#[test]
fn every_instruction_set_searches_the_same_tree() {
    fn outcomes<S: Shape, L: Lanes<Word = S::Word>>(
        shape: S,
        opening: &[u32],
    ) -> Option<Vec<(Option<i32>, u64)>> {
        let (cpu, buckets) = (cpu_or_skip::<L>()?, table(5000));
        let driver: Driver<_> = Solver::new(shape, &buckets).0;
        let node = Node::new(&shape, after_columns(&shape, opening)).unwrap();
        let outcome =
            |target| driver.search_in::<L>(cpu, &node, target, None, &|nodes| nodes > 5000);
        Some((-3..=4).map(outcome).collect())
    }
    fn check<S: Shape>(shape: S, opening: &[u32]) {
        let portable = outcomes::<S, One<S::Word>>(shape, opening).unwrap();
        assert!(portable.iter().any(|&(_, nodes)| nodes > 1000));
        let vectors = [
            outcomes::<S, <S::Word as Vectorise>::Simd>(shape, opening),
            outcomes::<S, <S::Word as Vectorise>::Widest>(shape, opening),
        ];
        assert!(
            vectors
                .into_iter()
                .flatten()
                .all(|outcomes| outcomes == portable)
        );
    }
    check(Standard, &OPENING[..6]);
    check(custom::<u64>(9, 4, 4), &[4, 4]);
    check(custom::<u128>(10, 6, 4), OPENING);
}

/// Positions that brute force can judge are too small to be planned, so the plain search, which
/// is checked against brute force, is the judge here.
#[test]
fn plans_by_any_network_agree_with_the_plain_search() {
    fn check<S: Shape<Word: std::hash::Hash>>(shape: S, empty: u32, noise: &Network) {
        let (mut rng, mut planned) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        while planned < 25 {
            let board = BruteForce::new(shape).random_board(&mut rng, empty);
            let Some(node) = board.and_then(|discs| Node::new(&shape, discs).ok()) else {
                continue;
            };
            let buckets = table(5000);
            let expander =
                Expander::<S, One<_>>::new(Portable, shape, Table::new(&buckets, &shape));
            let mut plain = Search::new(expander, &order::BUILT_IN, &|_| false);
            let bounds = Bounds::of_quiet(empty as i32);
            let expected = windows::narrow(bounds, Precision::Exact, |target| {
                plain.test(&node, target, 20_000)
            });
            if expected.score().is_none() || plain.nodes < 1500 {
                continue;
            }
            planned += 1;
            // Fifteen buckets leave no room for forecasts.
            for (network, size) in [
                (&network::BUILT_IN, 5000),
                (noise, 5000),
                (&network::BUILT_IN, 15),
            ] {
                let buckets = table(size);
                let mut solver = Solver::new(shape, &buckets);
                solver.0.network = network;
                assert_eq!(
                    solver.score(node.discs(), &|_| false),
                    expected.score(),
                    "{node:?}"
                );
            }
        }
    }
    let mut noise: Box<Network> = bytemuck::zeroed_box();
    Xoshiro256PlusPlus::seed_from_u64(1).fill(bytemuck::bytes_of_mut(&mut *noise));
    check(Standard, 28, &noise);
    check(custom::<u64>(9, 5, 4), 27, &noise);
    check(custom::<u128>(9, 7, 5), 24, &noise);
}

#[test]
fn what_is_recalled_of_a_move_is_true() {
    let mut wins = 0;
    for shape in small_shapes() {
        each_position(shape, 20, |judge, discs| {
            let table = table(100);
            let mut solver = Solver::new(shape, &table);
            solver.solve(discs, Precision::Weak, &|_| false);
            for cell in shape.playable(discs.mover | discs.other).ones() {
                if let Some(known) = solver.recall(discs, cell / shape.stride()) {
                    let truth = solver.verdict(discs, judge.move_score(discs, cell));
                    assert!(
                        (known.at_least()..=known.at_most()).contains(&truth),
                        "{shape:?} {discs:?}"
                    );
                    wins += u32::from(known.at_least() > Verdict::Draw);
                }
            }
        });
    }
    assert!(wins > 100, "{wins}");
}

#[test]
fn threads_agree_with_known_results_in_any_table() {
    fn second_player_wins_with_the_last_disc<S: Shape>(shape: S) {
        let pool = Pool::exactly(3).unwrap();
        for buckets in [500, 50_000] {
            let table = table(buckets);
            let mut solver = Solver::new(shape, &table).with_pool(&pool);
            let solution = solver.solve(Discs::NONE, Precision::Exact, &|_| false);
            assert_eq!(solution.verdict(), Some(Verdict::Loss(shape.cells())));
        }
    }
    second_player_wins_with_the_last_disc(custom::<u64>(6, 4, 4));
    second_player_wins_with_the_last_disc(custom::<u128>(6, 4, 4));
}

/// The keys share their first word or their second, so that half of one entry and half of another
/// make a third key. Each has a score of its own.
#[test]
fn threads_never_read_half_of_a_long_entry() {
    let (shape, buckets) = (custom::<u128>(16, 6, 4), table(1));
    let table = Table::new(&buckets, &shape);
    let key = |number: u64| u128::from(number / 4 + 1) << 64 | u128::from(number % 4 + 1);
    let hits = Pool::exactly(4)
        .unwrap()
        .map::<_, _, Vec<u32>>(0..4, |seed| {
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
fn giving_up_leaves_true_bounds_and_a_sound_table() {
    let (shape, pool) = (custom::<u64>(6, 4, 4), Pool::exactly(2).unwrap());
    for (pool, step) in [(&ALONE, 300), (&pool, 1500)] {
        let (table, mut interruptions) = (table(50_000), 0);
        // Each attempt is cut off in the middle of a proof, and the next one builds on its table.
        let solution = loop {
            let mut solver = Solver::new(shape, &table).with_pool(pool);
            let most = step + 20 * interruptions;
            let solution = solver.solve(Discs::NONE, Precision::Exact, &|nodes| nodes >= most);
            assert!((solution.at_least()..=solution.at_most()).contains(&Verdict::Loss(24)));
            if let Some(verdict) = solution.verdict() {
                break verdict;
            }
            assert!(solver.nodes() >= most);
            interruptions += 1;
        };
        assert_eq!(solution, Verdict::Loss(24));
        assert!(interruptions > 0);
    }
}

#[test]
fn a_weak_solve_never_costs_more_than_an_exact_one() {
    let mut savings = 0;
    for shape in small_shapes() {
        each_position(shape, 10, |_, discs| {
            let [weak, exact] = [Precision::Weak, Precision::Exact].map(|precision| {
                let table = table(100);
                let mut solver = Solver::new(shape, &table);
                solver.solve(discs, precision, &|_| false);
                solver.nodes()
            });
            assert!(weak <= exact, "{shape:?} {discs:?}");
            savings += exact - weak;
        });
    }
    assert!(savings > 0);
}

#[test]
fn the_table_tells_apart_keys_that_differ_in_any_bit() {
    fn check<S: Shape>(shape: S, buckets: usize) {
        let buckets = table(buckets);
        let table = Table::new(&buckets, &shape);
        let bits = shape.columns() * shape.stride();
        let key = shape.bottom();
        table.store(key, Bounds::exactly(-3), 1);
        assert_eq!(table.probe(key), Bounds::exactly(-3));
        // The top bits are the ones that short entries leave out.
        let top_bits = (1..1 << 12).map(|high| S::Word::from_u64(high) << (bits - 12));
        for difference in (0..bits).map(S::Word::bit).chain(top_bits) {
            assert_eq!(table.probe(key ^ difference).decides(0), None);
        }
    }
    for buckets in [1, 2, 3, 4, 7, 100, 128, 1000] {
        check(Standard, buckets);
        check(custom::<u64>(9, 5, 4), buckets);
        check(custom::<u64>(8, 7, 4), buckets);
        check(custom::<u128>(10, 6, 4), buckets);
        check(custom::<u128>(16, 7, 4), buckets);
        check(custom::<Wide>(20, 20, 4), buckets);
    }
}
