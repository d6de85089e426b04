//! The two networks that serve every board. The *player* judges positions and ranks moves for the
//! search, and the *forecaster* prices proofs for the solver. They only guide: no proof rests on them.
//!
//! If the board were filled, one side would play the last disc. Call it the *follower*: by always
//! answering in the same column it gets the top row and every second row below, its *home rows*.
//! The other side is the *leader*. The network tells the sides apart by these roles, which never
//! change during a game and decide what each threat is worth.
//!
//! The lines and columns of a position pick rows of weights, whose sum is kept up to date move by
//! move. A head for each kind of [`Question`] turns the sum into an answer.

mod columns;
mod evaluator;
pub(crate) mod features;
mod lines;
#[cfg(any(test, feature = "train"))]
pub(crate) mod lister;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};

pub(crate) use evaluator::Evaluator;
use features::{MOVE_ROWS, Question, ROWS};

use super::shape::Shape;
use crate::learn::layers::{Dense, add_row, dot};
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;

pub(crate) const WIDE: usize = 128;
pub(crate) const NARROW: usize = 32;
/// The units that rank a move.
pub(crate) const RANKING: usize = 16;
/// For each side to move: one for the game, one for a defence and one for an attack.
pub(crate) const HEADS: usize = 6;
/// Those for the game come first.
pub(crate) const GAME_HEADS: usize = 2;
pub(crate) const OUTPUTS: usize = 3;

// The powers of two that stand for 1: in rows and their sums, in other weights, in the narrow
// layer, and in the answers.
pub(crate) const ROW_BITS: u32 = 7;
pub(crate) const WEIGHT_BITS: u32 = 12;
pub(crate) const NARROW_BITS: u32 = 10;
pub(crate) const ANSWER_BITS: u32 = 10;
/// The doublings of a proof's cost that an answer of 1 stands for.
pub(crate) const COST_GAIN: f32 = 3.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Head {
    pub(crate) hidden: Dense<{ WIDE / 2 }, NARROW>,
    pub(crate) outputs: [[i16; NARROW]; OUTPUTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Ranker {
    /// What the whole position adds to the rows of each move.
    pub(crate) position: Dense<{ WIDE / 2 }, RANKING>,
    pub(crate) output: [i16; RANKING],
    pub(crate) rows: [[i8; RANKING]; MOVE_ROWS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    pub(crate) rows: [[i8; WIDE]; ROWS],
    pub(crate) heads: [Head; HEADS],
    /// For each side to move.
    pub(crate) rankers: [Ranker; 2],
}

impl Model for Network {
    const NAME: &str = "connect4 network";
}

/// Made by `plyline-train player`. Its heads for proofs are zero.
pub(crate) static PLAYER: BuiltIn<Network> = built_in!("games/connect4/network/player.weights");
/// Made by `plyline-train forecaster`. It has only the heads for proofs.
pub(crate) static FORECASTER: BuiltIn<Network> =
    built_in!("games/connect4/network/forecaster.weights");

/// The leader's and the follower's discs, and the number of empty cells.
#[inline(always)]
pub(crate) fn by_role<S: Shape>(shape: &S, mover: S::Word, other: S::Word) -> ([S::Word; 2], u32) {
    let empty = shape.cells() - (mover | other).count();
    let sides = if empty.is_multiple_of(2) {
        [mover, other]
    } else {
        [other, mover]
    };
    (sides, empty)
}

impl Network {
    /// The wide layer. Its ceiling, which trained sums stay below, keeps the next sums in range.
    #[inline(always)]
    fn activate(&self, cpu: impl Cpu, mut sums: [i16; WIDE], question: Question) -> [i16; WIDE] {
        for row in question.rows {
            if row != 0 {
                add_row(cpu, &mut sums, &self.rows[usize::from(row)]);
            }
        }
        for sum in &mut sums {
            *sum = (*sum).clamp(0, 2047);
        }
        sums
    }
}

impl Head {
    /// The first `N` outputs.
    #[inline(always)]
    fn answer<const N: usize>(&self, cpu: impl Cpu, wide: &[i16; WIDE]) -> [i32; N] {
        let (sums, mut narrow) = (self.hidden.apply(cpu, wide), [0; NARROW]);
        for unit in 0..NARROW {
            let sum = sums[unit] >> (ROW_BITS + WEIGHT_BITS - NARROW_BITS);
            narrow[unit] = sum.clamp(0, 16_000) as i16;
        }
        let mut answers = [0; N];
        for (answer, weights) in answers.iter_mut().zip(&self.outputs) {
            *answer = dot(&narrow, weights) >> (NARROW_BITS + WEIGHT_BITS - ANSWER_BITS);
        }
        answers
    }
}
