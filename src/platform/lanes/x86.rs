//! Lanes of 64 bits in AVX2 and AVX-512 registers.

use std::arch::x86_64::*;

use super::vector::{intrinsic, vector};
use crate::platform::cpu::{Avx512, Simd};

pub(crate) type Usual = Four;
pub(crate) type Widest = Eight;

vector!(
    Four(__m256i; 4), Simd,
    _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256, _mm256_add_epi64, _mm256_sub_epi64,
    _mm256_set1_epi64x,
    |value, step| up: _mm256_sllv_epi64(value, _mm256_set1_epi64x(step.into())),
    down: _mm256_srlv_epi64(value, _mm256_set1_epi64x(step.into())),
    where_empty: _mm256_cmpeq_epi64(value, _mm256_setzero_si256()),
    occupied_lanes: {
        let empty = _mm256_cmpeq_epi64(value, _mm256_setzero_si256());
        _mm256_movemask_pd(_mm256_castsi256_pd(empty)) as u32 ^ 0b1111
    }
);

vector!(
    Eight(__m512i; 8), Avx512,
    _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512, _mm512_add_epi64, _mm512_sub_epi64,
    _mm512_set1_epi64,
    |value, step| up: _mm512_sllv_epi64(value, _mm512_set1_epi64(step.into())),
    down: _mm512_srlv_epi64(value, _mm512_set1_epi64(step.into())),
    where_empty: _mm512_movm_epi64(_mm512_testn_epi64_mask(value, value)),
    occupied_lanes: u32::from(_mm512_test_epi64_mask(value, value))
);
