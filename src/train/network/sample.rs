//! One lesson for the network, in the form in which it is kept on disk.

use bytemuck::{Pod, Zeroable};

use crate::games::connect4::solver::planner::Exercise;
use crate::platform::bits::Word;

/// Columns, rows and run of a board that fits in 128 bits.
pub(super) type Size = [u8; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sample {
    /// The mover's discs and the other side's, low half first.
    discs: [[u64; 2]; 2],
    /// The mover's expected share of the points, or its chance to reach the target.
    pub(super) result: f32,
    /// As in [`Exercise::nodes`].
    pub(super) nodes: [f32; 2],
    /// The target, or in a game the cell of the best move.
    pub(super) subject: i8,
    pub(super) size: Size,
}

impl Sample {
    pub(super) fn of_game<W: Word>(size: Size, discs: [W; 2], points: f32, best_cell: u32) -> Self {
        let halves = |discs: W| [discs.limb(0), if W::LIMBS > 1 { discs.limb(1) } else { 0 }];
        Self {
            discs: discs.map(halves),
            result: points,
            nodes: [0.0; 2],
            subject: best_cell as i8,
            size,
        }
    }

    pub(super) fn of_exercise<W: Word>(size: Size, exercise: &Exercise<W>) -> Self {
        let discs = [exercise.discs.mover, exercise.discs.other];
        Self {
            nodes: exercise.nodes,
            subject: exercise.target as i8,
            ..Self::of_game(size, discs, exercise.chance, 0)
        }
    }

    /// An exercise always has a cost.
    #[inline(always)]
    pub(super) fn is_of_game(&self) -> bool {
        self.nodes == [0.0; 2]
    }

    #[inline(always)]
    pub(super) fn discs(&self) -> [u128; 2] {
        self.discs
            .map(|[low, high]| u128::from(high) << 64 | u128::from(low))
    }
}
