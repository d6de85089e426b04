//! Lanes of 64 bits in NEON registers.

use std::arch::aarch64::*;

use super::twice::Twice;
use super::vector::{intrinsic, vector};
use crate::platform::cpu::Simd;

/// Two registers hold as many moves as one of AVX2, and there are twice as many of them.
pub(crate) type Usual = Twice<Two>;
pub(crate) type Widest = Usual;

vector!(
    Two(uint64x2_t; 2), Simd,
    vandq_u64, vorrq_u64, veorq_u64, vaddq_u64, vsubq_u64, vdupq_n_u64,
    |value, step| up: vshlq_u64(value, vdupq_n_s64(step.into())),
    down: vshlq_u64(value, vdupq_n_s64(-i64::from(step))),
    where_empty: vceqzq_u64(value),
    occupied_lanes: {
        let marks = vbicq_u64(bytemuck::must_cast([1_u64, 2]), vceqzq_u64(value));
        vaddvq_u64(marks) as u32
    }
);
