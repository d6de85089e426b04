//! Trains the move order, on positions that it makes up itself.

mod fit;
mod samples;

use crate::games::connect4::shape::Custom;
use crate::games::connect4::solver::order::Order;
use crate::learn::weights;
use crate::platform::threads::Pool;
use samples::Choice;

/// Columns and rows. A board that stands more than once counts for more.
const BOARDS: [(u32, u32); 18] = [
    (7, 6),
    (7, 6),
    (7, 6),
    (9, 4),
    (10, 4),
    (12, 4),
    (8, 5),
    (9, 5),
    (10, 5),
    (8, 6),
    (9, 6),
    (10, 6),
    (7, 7),
    (8, 7),
    (9, 7),
    (6, 8),
    (8, 8),
    (6, 11),
];

/// Each round proves positions with the last round's order, and learns from those proofs.
/// The early rounds only have to make the last one cheap, so they get these fractions of it.
const ROUND_DIVISORS: [usize; 4] = [100, 25, 4, 1];
const EPOCHS: usize = 3;
const LEARNING_RATE: f32 = 0.002;

/// Returns the weights as the bytes of their file. `choices` is their number on 7x6 in the last
/// round, which is the only one after a `start`. `progress` is told each round, and their number.
pub(crate) fn train(
    start: Option<&Order>,
    choices: usize,
    threads: usize,
    progress: impl Fn(usize, usize),
) -> Vec<u8> {
    let mut student = start.map_or_else(fit::untrained, fit::student_of);
    let divisors = &ROUND_DIVISORS[start.map_or(0, |_| ROUND_DIVISORS.len() - 1)..];
    let (pool, mut recent) = (Pool::or_alone(threads), Vec::new());
    for (round, &divisor) in divisors.iter().enumerate() {
        progress(round + 1, divisors.len());
        let order = fit::round(&student);
        let mut made: Vec<_> = pool.map((round * BOARDS.len()..).zip(BOARDS), |(seed, board)| {
            (
                seed,
                gather(board, &order, choices.div_ceil(divisor), seed as u64),
            )
        });
        made.sort_unstable_by_key(|&(seed, _)| seed);
        recent.drain(..recent.len().saturating_sub(BOARDS.len()));
        recent.extend(made.into_iter().map(|(_, choices)| choices));
        let mut choices: Vec<_> = recent.iter().flatten().collect();
        student = fit::fit(student, &mut choices, EPOCHS, LEARNING_RATE);
    }
    weights::encode(&*fit::round(&student))
}

/// Larger boards get fewer than `count`, since their choices take longer to find.
fn gather((columns, rows): (u32, u32), order: &Order, count: usize, seed: u64) -> Vec<Choice> {
    let count = count * 42 / (columns * columns.max(rows) - 7) as usize;
    match (
        Custom::<u64>::new(columns, rows, 4),
        Custom::<u128>::new(columns, rows, 4),
    ) {
        (Some(shape), _) => samples::gather(shape, order, count, seed),
        (_, Some(shape)) => samples::gather(shape, order, count, seed),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::connect4::solver::order::{BUILT_IN, HIDDEN};

    #[test]
    fn fitting_finds_cheap_moves_in_unseen_games() {
        let built_in = &BUILT_IN;
        let games = |count, seed| gather((7, 6), built_in, count, seed);
        let (seen, unseen) = (games(6000, 1 << 40), games(2000, 1 << 41));
        let student = fit::fit(
            fit::untrained(),
            &mut seen.iter().collect::<Vec<_>>(),
            30,
            0.004,
        );
        let trained = fit::round(&student);
        let share_of_first_choices = |order: &Order| -> f32 {
            let priority = |&(rows, head, _): &(&[u16], usize, f32)| -> i32 {
                let weight = |row: usize, unit: usize| i32::from(order.0[row][unit]);
                let sum = |unit| {
                    rows.iter()
                        .map(|&row| weight(row.into(), unit))
                        .sum::<i32>()
                };
                (0..HIDDEN)
                    .map(|unit| sum(unit).max(0) * weight(head, unit))
                    .sum()
            };
            let first = |choice: &Choice| choice.moves().max_by_key(priority).unwrap().2;
            unseen.iter().map(first).sum()
        };
        let by_chance: f32 = unseen
            .iter()
            .map(|choice| 1.0 / choice.shares.len() as f32)
            .sum();
        assert!(share_of_first_choices(&trained) > 1.3 * by_chance);
        assert!(share_of_first_choices(built_in) > share_of_first_choices(&trained));
    }
}
