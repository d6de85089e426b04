//! The solver and each of its shortcuts, against a minimax that takes none.

mod brute_force;
mod entries;
mod shortcuts;
mod solving;
mod splits;

use brute_force::{BruteForce, boards, each_position, small_shapes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::games::connect4::shape::{Custom, Standard, custom};
use crate::platform::bits::Wide;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One};

fn table(buckets: usize) -> Vec<Bucket> {
    std::iter::repeat_with(Bucket::default)
        .take(buckets)
        .collect()
}

fn after_columns<S: Shape>(shape: &S, columns: &[u32]) -> Discs<S::Word> {
    columns.iter().fold(Discs::NONE, |discs, &column| {
        discs.after(
            (shape.playable(discs.mover | discs.other) & shape.column(column)).trailing_zeros(),
        )
    })
}

const OPENING: &[u32] = &[3, 3, 3, 3, 3, 2, 4, 4, 4, 1];
