//! Layers in floating point, as they are trained, and their rounding to integers.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use rand::{Rng, RngExt};

use crate::learn::layers::{Dense, float_dot};

/// Turns log-odds into chances that add up to 1.
#[inline(always)]
pub(crate) fn softmax(values: &mut [f32]) {
    let most = values.iter().fold(f32::MIN, |most, value| value.max(most));
    values
        .iter_mut()
        .for_each(|value| *value = (*value - most).max(-30.0).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    for unit in 0..N {
        sums[unit] += scale * terms[unit];
    }
}

/// The output of a sparse layer: the positive part of `sums` plus the `chosen` rows.
#[inline(always)]
pub(crate) fn rectified_sum<const N: usize>(
    mut sums: [f32; N],
    rows: &[[f32; N]],
    chosen: &[u16],
) -> [f32; N] {
    for &row in chosen {
        add_scaled(&mut sums, 1.0, &rows[usize::from(row)]);
    }
    rectified(sums)
}

#[inline(always)]
pub(crate) fn rectified<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}

/// Passes `errors` back through the rectifier that gave `outputs`.
#[inline(always)]
pub(crate) fn where_active<const N: usize>(mut errors: [f32; N], outputs: &[f32; N]) -> [f32; N] {
    for unit in 0..N {
        errors[unit] = if outputs[unit] > 0.0 {
            errors[unit]
        } else {
            0.0
        };
    }
    errors
}

/// Adds `errors` to the gradient of each of the `chosen` rows.
#[inline(always)]
pub(crate) fn blame_rows<const N: usize>(rows: &mut [[f32; N]], chosen: &[u16], errors: [f32; N]) {
    for &row in chosen {
        add_scaled(&mut rows[usize::from(row)], 1.0, &errors);
    }
}

pub(crate) fn randomise(parameters: &mut [f32], spread: f32, rng: &mut impl Rng) {
    parameters.fill_with(|| rng.random_range(-spread..spread));
}

pub(crate) fn round_to_bytes<const N: usize>(row: &[f32; N], scale: f32) -> [i8; N] {
    row.map(|weight| (weight * scale).round() as i8)
}

pub(crate) fn round_to_words<const N: usize>(row: &[f32; N], scale: f32) -> [i16; N] {
    row.map(|weight| (weight * scale).round() as i16)
}

pub(crate) fn restored<const N: usize>(row: &[impl Into<f32> + Copy; N], scale: f32) -> [f32; N] {
    row.map(|weight| weight.into() / scale)
}

/// A [`Dense`] layer in training. Its inputs are rectified, and it skips the many that are zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct FloatDense<const IN: usize, const OUT: usize> {
    pub(crate) weights: [[f32; OUT]; IN],
    pub(crate) biases: [f32; OUT],
}

// SAFETY: it holds nothing but floats.
unsafe impl<const IN: usize, const OUT: usize> Zeroable for FloatDense<IN, OUT> {}
// SAFETY: it holds nothing but floats, so nothing pads them.
unsafe impl<const IN: usize, const OUT: usize> Pod for FloatDense<IN, OUT> {}

/// The indices of the positive ones among at most 256 `inputs`, and how many there are.
#[inline(always)]
fn active<const IN: usize>(inputs: &[f32; IN]) -> ([u8; IN], usize) {
    let (mut units, mut count) = ([0; IN], 0);
    for (unit, &input) in inputs.iter().enumerate() {
        units[count % IN] = unit as u8;
        count += usize::from(input > 0.0);
    }
    (units, count)
}

impl<const IN: usize, const OUT: usize> FloatDense<IN, OUT> {
    #[inline(always)]
    pub(crate) fn apply(&self, inputs: &[f32; IN]) -> [f32; OUT] {
        let (mut sums, (units, count)) = (self.biases, active(inputs));
        for &unit in &units[..count] {
            let unit = usize::from(unit);
            add_scaled(&mut sums, inputs[unit], &self.weights[unit]);
        }
        sums
    }

    /// Adds to `gradient` what the `errors` of the outputs call for, and to `input_errors` their
    /// share in each active input.
    #[inline(always)]
    pub(crate) fn backward(
        &self,
        gradient: &mut Self,
        inputs: &[f32; IN],
        errors: [f32; OUT],
        input_errors: &mut [f32; IN],
    ) {
        add_scaled(&mut gradient.biases, 1.0, &errors);
        let (units, count) = active(inputs);
        for &unit in &units[..count] {
            let unit = usize::from(unit);
            add_scaled(&mut gradient.weights[unit], inputs[unit], &errors);
            input_errors[unit] += float_dot(&errors, &self.weights[unit]);
        }
    }

    /// What [`Self::round`] made `rounded` from, if it multiplied the weights and the biases so.
    pub(crate) fn restored<const PAIRS: usize>(
        rounded: &Dense<PAIRS, OUT>,
        weight_scale: f32,
        bias_scale: f32,
    ) -> Self {
        let row = |input: usize| rounded.weights[input / 2].map(|pair| pair[input % 2]);
        Self {
            weights: from_fn(|input| restored(&row(input), weight_scale)),
            biases: rounded.biases.map(|bias| bias as f32 / bias_scale),
        }
    }

    /// For inputs that are multiplied by `input_scale`, and outputs by `output_scale`.
    pub(crate) fn round<const PAIRS: usize>(
        &self,
        input_scale: impl Fn(usize) -> f32,
        output_scale: f32,
    ) -> Dense<PAIRS, OUT> {
        let row = |input| round_to_words(&self.weights[input], output_scale / input_scale(input));
        Dense {
            weights: from_fn(|pair| {
                let (even, odd) = (row(2 * pair), row(2 * pair + 1));
                from_fn(|output| [even[output], odd[output]])
            }),
            biases: self.biases.map(|bias| (bias * output_scale).round() as i32),
        }
    }
}
