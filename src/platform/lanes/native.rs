//! Any processor that has no file of its own gets one lane.

pub(crate) type Usual = super::One<u64>;
pub(crate) type Widest = Usual;
