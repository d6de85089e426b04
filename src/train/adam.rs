//! Gradient descent with a step size for each parameter (AdamW).

use bytemuck::{Pod, cast_slice_mut, zeroed_box};

/// Parameters rest, a run of this many at a time, while no sample touches them. That spares the
/// unused rows of a sparse layer both the work and the decay.
const RUN: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    /// Gradients that are small beside this move a parameter less than a full step.
    pub(crate) damping: f32,
    pub(crate) decay: f32,
    /// No parameter grows beyond this, either way.
    pub(crate) limit: f32,
}

impl Tuning {
    pub(crate) const FREE: Self = Self {
        damping: 0.01,
        decay: 0.0,
        limit: f32::MAX,
    };
}

/// `P` must be made of `f32` alone.
pub(crate) struct Adam<P> {
    pub(crate) parameters: Box<P>,
    /// Summed over a batch by the caller, and cleared by [`Adam::step`].
    pub(crate) gradient: Box<P>,
    mean: Box<P>,
    square: Box<P>,
    tuning: Tuning,
}

#[inline(always)]
fn runs<P: Pod>(parameters: &mut P) -> std::slice::ChunksMut<'_, f32> {
    cast_slice_mut(std::slice::from_mut(parameters)).chunks_mut(RUN)
}

impl<P: Pod> Adam<P> {
    pub(crate) fn new(parameters: Box<P>, tuning: Tuning) -> Self {
        Self {
            parameters,
            gradient: zeroed_box(),
            mean: zeroed_box(),
            square: zeroed_box(),
            tuning,
        }
    }

    #[inline(always)]
    pub(crate) fn step(&mut self, rate: f32) {
        // Keeps what only decays from becoming subnormal, which is very slow.
        const FLOOR: f32 = 1e-20;
        let Tuning {
            damping,
            decay,
            limit,
        } = self.tuning;
        let current = runs(&mut *self.parameters).zip(runs(&mut *self.gradient));
        let averages = runs(&mut *self.mean).zip(runs(&mut *self.square));
        for ((parameters, slopes), (means, squares)) in current.zip(averages) {
            if slopes.iter().fold(0, |bits, slope| bits | slope.to_bits()) == 0 {
                continue;
            }
            let current = parameters.iter_mut().zip(slopes);
            for ((parameter, slope), (mean, square)) in current.zip(means.iter_mut().zip(squares)) {
                let slope = std::mem::take(slope);
                *mean = 0.9 * *mean + 0.1 * slope + FLOOR;
                *square = 0.99 * *square + 0.01 * slope * slope + FLOOR;
                let change = *mean / (square.sqrt() + damping) + decay * *parameter;
                *parameter = (*parameter - rate * change).max(-limit).min(limit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_a_minimum_within_its_limit_and_leaves_the_untouched_alone() {
        let tuning = Tuning {
            limit: 2.0,
            decay: 1e-4,
            ..Tuning::FREE
        };
        let mut adam = Adam::new(Box::new([0.5_f32; 2 * RUN]), tuning);
        for step in 0..2000 {
            for (index, best) in [(0, -1.25), (1, 7.0)] {
                adam.gradient[index] = adam.parameters[index] - best;
            }
            adam.step(0.02 * (1.0 - step as f32 / 2000.0));
        }
        assert!((adam.parameters[0] + 1.25).abs() < 0.01);
        assert_eq!((adam.parameters[1], adam.parameters[RUN]), (2.0, 0.5));
    }
}
