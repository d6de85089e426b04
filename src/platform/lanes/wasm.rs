//! Lanes of 64 bits in WebAssembly's vectors.

// Unlike those of real processors, these intrinsics are safe.
#![allow(unused_unsafe)]

use std::arch::wasm32::*;

use super::vector::{intrinsic, vector};
use crate::platform::cpu::Simd;

pub(crate) type Usual = Two;
pub(crate) type Widest = Usual;

vector!(
    Two(v128; 2), Simd,
    v128_and, v128_or, v128_xor, u64x2_add, u64x2_sub, u64x2_splat,
    |value, step| up: u64x2_shl(value, step),
    down: u64x2_shr(value, step),
    where_empty: u64x2_eq(value, u64x2_splat(0)),
    occupied_lanes: u32::from(u64x2_bitmask(u64x2_eq(value, u64x2_splat(0))) ^ 0b11)
);
