//! Proofs by cutting the board in two.

use rand::seq::IteratorRandom;

use super::split::judge::{self, Judge};
use super::*;

/// With a judge that knows nothing, every cut and every use of passes is tried.
#[test]
fn a_split_never_promises_too_much() {
    let blind: Box<Judge> = bytemuck::zeroed_box();
    let (mut true_claims, mut proofs) = (0, [0; 2]);
    for columns in [4, 6, 7, 9] {
        let (shape, tables) = (custom::<u64>(columns, 4, 4), [table(3), table(4000)]);
        each_position(shape, boards(), |brute_force, discs| {
            let score = brute_force.score(discs);
            for must_win in [false, true] {
                let is_true = score < i32::from(!must_win);
                true_claims += u32::from(is_true);
                for (index, judge) in [&*blind, &judge::BUILT_IN].into_iter().enumerate() {
                    let mut splitter = Splitter::new(&tables[index]);
                    splitter.judge = judge;
                    if splitter.refutes(&shape, discs, (must_win, u64::MAX), &mut || false) {
                        assert!(is_true, "{columns} columns, {must_win}: {discs:?}");
                        proofs[index] += 1;
                    }
                }
            }
        });
    }
    assert!(
        proofs.iter().all(|&count| 2 * count > true_claims),
        "{proofs:?} of {true_claims}"
    );
}

/// Boards this open are beyond brute force, so they are held against the solver without splits.
#[test]
fn wide_boards_have_the_same_outcomes_in_one_piece() {
    let (rng, mut nodes) = (&mut Xoshiro256PlusPlus::seed_from_u64(2), [0; 2]);
    for columns in 12..=16 {
        let (shape, tables) = (
            custom::<u128>(columns, 4, 4),
            [table(20_000), table(20_000)],
        );
        for round in 0..boards() / 10 {
            let mut discs = Discs::NONE;
            while discs.empty_cells(&shape) > 32 + round as i32 % 2 {
                let cell = Node::new(&shape, discs)
                    .ok()
                    .and_then(|node| node.moves.ones().choose(rng));
                discs = cell.map_or(Discs::NONE, |cell| discs.after(cell));
            }
            let outcomes = [0, 1].map(|index| {
                let mut solver = Solver::new(shape, &tables[index]);
                solver.0.splitter = solver.0.splitter.filter(|_| index == 1);
                let outcome = solver.solve(discs, Precision::Weak, &|_| false).outcome();
                nodes[index] += solver.nodes();
                outcome.unwrap()
            });
            assert_eq!(outcomes[0], outcomes[1], "{columns} columns: {discs:?}");
        }
    }
    assert_ne!(nodes[0], nodes[1]);
}

/// In one piece, this win takes millions of nodes.
#[test]
fn a_split_proves_an_opening_of_a_wide_board_at_once() {
    let (shape, table) = (custom::<u128>(13, 4, 4), table(20_000));
    let discs = after_columns(&shape, &[5, 4, 9, 8, 5]);
    let found = Solver::new(shape, &table).secures(discs, Outcome::Win, &|nodes| nodes > 300_000);
    assert_eq!(found, Some(true));
}
