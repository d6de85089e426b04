//! Any processor that has no file of its own: it gets plain instructions.

use super::{Portable, allows_tier};

pub(crate) type Simd = Portable;

impl Simd {
    pub(crate) fn detect() -> Option<Self> {
        allows_tier(1).then_some(Self)
    }
}

#[inline(always)]
pub(crate) fn prefetch<T>(_: &T) {}
