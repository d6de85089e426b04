//! A minimax that takes no shortcut, and random boards that are small enough for it.

use std::collections::HashMap;

use rand::seq::IteratorRandom;

use super::*;

/// Tries every move, and finds lines by walking the grid.
pub(super) struct BruteForce<S: Shape> {
    pub(super) shape: S,
    known: HashMap<Discs<S::Word>, i32>,
}

impl<S: Shape<Word: std::hash::Hash>> BruteForce<S> {
    pub(super) fn new(shape: S) -> Self {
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

    pub(super) fn move_score(&mut self, discs: Discs<S::Word>, cell: u32) -> i32 {
        if self.makes_line(discs.mover, cell) {
            1 + (discs.empty_cells(&self.shape) - 1) / 2
        } else {
            -self.score(discs.after(cell))
        }
    }

    pub(super) fn score(&mut self, discs: Discs<S::Word>) -> i32 {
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
    pub(super) fn random_board(
        &self,
        rng: &mut Xoshiro256PlusPlus,
        empty: u32,
    ) -> Option<Discs<S::Word>> {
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
pub(super) fn each_position<S: Shape<Word: std::hash::Hash>>(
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

pub(super) fn small_shapes() -> impl Iterator<Item = Custom<u64>> {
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
pub(super) fn boards() -> u64 {
    std::env::var("PLYLINE_TEST_BOARDS").map_or(150, |count| count.parse().unwrap())
}
