//! Layers as the searches use them. They give the same numbers on every processor.

use bytemuck::{Pod, Zeroable};

use crate::platform::cpu::Cpu;

/// The chance that has these log-odds.
#[cfg_attr(not(feature = "train"), allow(dead_code))]
#[inline(always)]
pub(crate) fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// Adds a row of a sparse layer. Sums wrap, so that taking the row away always undoes this. `N` is
/// a multiple of 16.
#[inline(always)]
pub(crate) fn add_row<const N: usize>(cpu: impl Cpu, sums: &mut [i16; N], row: &[i8; N]) {
    let (sums, last_sums) = sums.as_chunks_mut().0.as_chunks_mut();
    let (bytes, last_bytes) = row.as_chunks().0.as_chunks();
    for (sums, bytes) in sums.iter_mut().zip(bytes) {
        *sums = cpu.add_more_bytes(*sums, bytes);
    }
    for (sums, bytes) in last_sums.iter_mut().zip(last_bytes) {
        *sums = cpu.add_bytes(*sums, bytes);
    }
}

#[inline(always)]
pub(crate) fn subtract_row<const N: usize>(sums: &mut [i16; N], row: &[i8; N]) {
    for unit in 0..N {
        sums[unit] = sums[unit].wrapping_sub(row[unit].into());
    }
}

#[inline(always)]
pub(crate) fn dot<const N: usize>(inputs: &[i16; N], weights: &[i16; N]) -> i32 {
    #[cfg(target_feature = "simd128")]
    if N.is_multiple_of(8) {
        return crate::platform::cpu::dot(inputs.as_chunks().0, weights.as_chunks().0);
    }
    let mut sum = 0_i32;
    for unit in 0..N {
        sum = sum.wrapping_add(i32::from(inputs[unit]) * i32::from(weights[unit]));
    }
    sum
}

/// The output of a sparse layer with these `sums`: their positive parts, weighed by `head`.
#[inline(always)]
pub(crate) fn rectified_dot<const N: usize>(
    cpu: impl Cpu,
    mut sums: [i16; N],
    head: &[i8; N],
) -> i32 {
    let mut weights = [0; N];
    add_row(cpu, &mut weights, head);
    for sum in &mut sums {
        *sum = (*sum).max(0);
    }
    dot(&sums, &weights)
}

/// Adds in a fixed order that suits vector registers.
#[inline(always)]
pub(crate) fn float_dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    // Unlike 0, this leaves every number as it is, so adding it costs nothing.
    let mut sums = [-0.0; 8];
    for unit in 0..N {
        sums[unit % 8] += left[unit] * right[unit];
    }
    let halves: [f32; 4] = std::array::from_fn(|index| sums[index] + sums[index + 4]);
    (halves[0] + halves[2]) + (halves[1] + halves[3])
}

/// A layer in which each of `2 * PAIRS` inputs feeds each output. `OUT` is a multiple of 8.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Dense<const PAIRS: usize, const OUT: usize> {
    /// Those of two neighbouring inputs lie side by side, as the vector instructions want them.
    pub(crate) weights: [[[i16; 2]; OUT]; PAIRS],
    pub(crate) biases: [i32; OUT],
}

// SAFETY: it holds nothing but integers.
unsafe impl<const PAIRS: usize, const OUT: usize> Zeroable for Dense<PAIRS, OUT> {}
// SAFETY: the weights fill a multiple of four bytes, so nothing pads the integers.
unsafe impl<const PAIRS: usize, const OUT: usize> Pod for Dense<PAIRS, OUT> {}

impl<const PAIRS: usize, const OUT: usize> Dense<PAIRS, OUT> {
    #[inline(always)]
    pub(crate) fn apply<const IN: usize>(&self, cpu: impl Cpu, inputs: &[i16; IN]) -> [i32; OUT] {
        let pairs: &[[i16; 2]; PAIRS] = bytemuck::must_cast_ref(inputs);
        let mut sums = self.biases;
        for (&pair, weights) in pairs.iter().zip(&self.weights) {
            let eights = sums.as_chunks_mut().0.iter_mut();
            for (sums, weights) in eights.zip(weights.as_chunks().0) {
                *sums = cpu.add_products(*sums, pair, weights);
            }
        }
        sums
    }
}
