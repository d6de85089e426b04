//! The incremental sums against sums made afresh, and the built-in weights against the solver.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::lister::Lister;
use super::*;
use crate::games::connect4::shape::{Standard, custom};
use crate::games::connect4::solver::{Discs, Solver};
use crate::platform::bits::Wide;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Vectorise, cpu_or_skip};
use crate::platform::memory::Bucket;

/// Positions along one walk that plays up to three discs or takes some back, lines or not.
fn walk<S: Shape>(shape: S, steps: usize) -> Vec<[S::Word; 2]> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(shape.cells().into());
    let mut game = vec![[S::Word::ZERO; 2]];
    let step = |_| {
        if rng.random_ratio(1, 4) {
            game.truncate(game.len().saturating_sub(rng.random_range(1..=7)).max(1));
        }
        for _ in 0..rng.random_range(0..=3) {
            let [mover, other] = game[game.len() - 1];
            match shape.playable(mover | other).ones().choose(&mut rng) {
                Some(cell) => game.push([other, mover | S::Word::bit(cell)]),
                None => game.truncate(1),
            }
        }
        game[game.len() - 1]
    };
    (0..steps).map(step).collect()
}

macro_rules! on_each_kind_of_board {
    ($check:ident) => {
        $check(Standard);
        for (columns, rows, run) in [
            (8, 7, 4),
            (9, 4, 4),
            (5, 5, 3),
            (9, 6, 5),
            (1, 1, 2),
            (2, 20, 4),
        ] {
            $check(custom::<u64>(columns, rows, run));
        }
        $check(custom::<u128>(9, 7, 4));
        for run in [4, 7, 20] {
            $check(custom::<Wide>(20, 20, run));
        }
    };
}

#[test]
fn incremental_sums_equal_a_full_recomputation() {
    fn check<S: Shape>(shape: S) {
        // Random weights tell every row from every other, which trained ones need not.
        let mut network: Box<Network> = bytemuck::zeroed_box();
        Xoshiro256PlusPlus::seed_from_u64(1).fill(network.rows[1..].as_flattened_mut());
        let (mut evaluator, mut lister) = (Evaluator::new(shape, &network), Lister::new(shape));
        let (no_question, mut rows) = (
            Question {
                head: 0,
                rows: [0; 3],
            },
            Vec::new(),
        );
        for [mover, other] in walk(shape, 800) {
            let (sides, _) = by_role(&shape, mover, other);
            lister.position(sides, no_question, &mut rows);
            let weight = |row: &u16, unit: usize| i32::from(network.rows[usize::from(*row)][unit]);
            let expected: [i16; WIDE] = std::array::from_fn(|unit| {
                rows.iter().map(|row| weight(row, unit)).sum::<i32>() as i16
            });
            assert_eq!(evaluator.sums(Portable, &network, sides), expected);
        }
    }
    on_each_kind_of_board!(check);
}

#[test]
fn a_line_picks_a_pattern_just_when_one_side_could_complete_it() {
    fn check<S: Shape>(shape: S) {
        let [columns, height, run] = [shape.columns(), shape.rows(), shape.run()].map(|n| n as i32);
        let (mut lister, mut rows) = (Lister::new(shape), Vec::new());
        for sides in walk(shape, 300).into_iter().step_by(10) {
            let mut open = 0;
            for (x, y) in (0..columns).flat_map(|x| (0..height).map(move |y| (x, y))) {
                for (dx, dy) in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
                    if !(0..columns).contains(&(x + dx * (run - 1))) || y + dy * (run - 1) >= height
                    {
                        continue;
                    }
                    let cell = |n| ((x + dx * n) * (height + 1) + y + dy * n) as u32;
                    let [a, b] =
                        sides.map(|side| (0..run).filter(|&n| side.has(cell(n))).count() as i32);
                    open += usize::from((a == 0) != (b == 0) && (1..=4).contains(&(run - a - b)));
                }
            }
            lister.position(sides, Question::of_game(0), &mut rows);
            assert_eq!(
                rows.iter()
                    .filter(|&&row| row < lines::PATTERN_ROWS)
                    .count(),
                open
            );
        }
    }
    on_each_kind_of_board!(check);
}

#[test]
fn every_instruction_set_gives_the_same_answers() {
    fn answers<S: Shape>(cpu: impl Cpu, shape: S) -> Vec<i32> {
        let (mut evaluator, mut answers) = (Evaluator::new(shape, &PLAYER), Vec::new());
        let mut forecaster = Evaluator::new(shape, &FORECASTER);
        for (index, discs) in walk(shape, 200).into_iter().enumerate() {
            answers.push(evaluator.value(cpu, &PLAYER, discs));
            answers.extend(forecaster.forecast(cpu, &FORECASTER, discs, index as i32 % 21 - 10));
            let ranking = evaluator.ranking(cpu, &PLAYER, discs);
            answers.extend(
                shape
                    .playable(discs[0] | discs[1])
                    .ones()
                    .map(|cell| ranking.of(cpu, cell)),
            );
        }
        answers
    }
    fn check<S: Shape>(shape: S) {
        let portable = answers(Portable, shape);
        assert!(portable.iter().any(|&answer| answer != 0));
        assert!(
            cpu_or_skip::<<u64 as Vectorise>::Simd>()
                .is_none_or(|cpu| answers(cpu, shape) == portable)
        );
        assert!(
            cpu_or_skip::<<u64 as Vectorise>::Widest>()
                .is_none_or(|cpu| answers(cpu, shape) == portable)
        );
    }
    on_each_kind_of_board!(check);
}

#[test]
fn the_built_in_weights_know_who_wins_on_boards_of_both_parities() {
    fn check<S: Shape>(shape: S) {
        let table: Vec<Bucket> = (0..1 << 14).map(|_| Bucket::default()).collect();
        let mut evaluator = Evaluator::new(shape, &PLAYER);
        let mut forecaster = Evaluator::new(shape, &FORECASTER);
        let (mut rng, mut asked, mut right) = (Xoshiro256PlusPlus::seed_from_u64(1), 0, [0; 2]);
        while asked < 200 {
            let mut game = Some(Discs::NONE);
            while let Some(discs) = game.filter(|discs| discs.empty_cells(&shape) > 24) {
                let cell = shape
                    .playable(discs.mover | discs.other)
                    .ones()
                    .choose(&mut rng);
                game = discs.after(cell.unwrap()).next_choice(&shape);
            }
            let Some(discs @ Discs { mover, other }) = game else {
                continue;
            };
            let score = Solver::new(shape, &table).score(discs, &|_| false).unwrap();
            if score != 0 {
                asked += 1;
                let value = evaluator.value(Portable, &PLAYER, [mover, other]);
                let [odds, ..] = forecaster.forecast(Portable, &FORECASTER, [mover, other], 1);
                right[0] += u32::from(value.signum() == score.signum());
                right[1] += u32::from(odds.signum() == score.signum());
            }
        }
        assert!(right[0] > 165 && right[1] > 165, "{right:?}");
    }
    check(Standard);
    // Neither of these is trained on.
    check(custom::<u64>(7, 5, 4));
    check(custom::<u64>(6, 7, 4));
}
