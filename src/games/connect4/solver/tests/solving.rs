//! Whole solves, whatever the vectors, the network, the threads and the interruptions.

use super::super::driver::Driver;
use super::super::expansion::Expander;
use super::super::planner::Unplanned;
use super::super::search::Search;
use super::*;
use crate::games::connect4::network::Network;
use crate::platform::lanes::{Vectorise, cpu_or_skip};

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

#[test]
fn the_move_behind_a_proof_is_read_from_the_table() {
    let memory = table(1 << 16);
    for plies in 8..=OPENING.len() {
        let (mut solver, discs) = (
            Solver::new(Standard, &memory),
            after_columns(&Standard, &OPENING[..plies]),
        );
        solver.score(discs, &|_| false);
        let proof = solver.nodes();
        solver.best_move(discs, &|_| false).unwrap();
        assert!(solver.nodes() - proof < 100, "{plies}");
    }
}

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
            |target| driver.search_in::<L>(cpu, &node, target, None, &|nodes| nodes > 8000);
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
    check(custom::<u64>(9, 5, 4), &OPENING[..4]);
    check(custom::<u64>(8, 7, 4), OPENING);
    check(custom::<u128>(10, 6, 4), OPENING);
    check(custom::<u128>(9, 7, 4), OPENING);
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
            if expected.score().is_none() || plain.nodes < 2 * Unplanned::of::<S>().first + 1000 {
                continue;
            }
            planned += 1;
            // Fifteen buckets leave no room for forecasts.
            for (network, size) in [
                (&network::FORECASTER, 5000),
                (noise, 5000),
                (&network::FORECASTER, 15),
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
    check(Standard, 31, &noise);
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
fn a_weak_solve_costs_less_than_an_exact_one() {
    let mut totals = [0; 2];
    for shape in small_shapes() {
        each_position(shape, 10, |_, discs| {
            let [weak, exact] = [Precision::Weak, Precision::Exact].map(|precision| {
                let table = table(100);
                let mut solver = Solver::new(shape, &table);
                solver.solve(discs, precision, &|_| false);
                solver.nodes()
            });
            totals = [totals[0] + weak, totals[1] + exact];
        });
    }
    assert!(totals[0] < totals[1], "{totals:?}");
}

#[test]
fn the_windows_close_on_any_score_from_any_guess() {
    struct Guesser(i32, i32);
    impl windows::Examiner for Guesser {
        fn test(&mut self, target: i32) -> Option<i32> {
            Some(target - i32::from(self.0 < target))
        }
        fn guess(&mut self, _: Bounds, _: Precision) -> Option<i32> {
            Some(self.1)
        }
    }
    let open = Bounds::of_quiet(42);
    for score in open.lower..=open.upper {
        for guess in -25..=25 {
            let [weak, exact] = [Precision::Weak, Precision::Exact]
                .map(|precision| windows::narrow(open, precision, Guesser(score, guess)));
            assert_eq!(exact, Bounds::exactly(score));
            assert_eq!(
                [weak.lower, weak.upper].map(i32::signum),
                [score.signum(); 2]
            );
        }
    }
}
