//! Connect Four on any board.

pub(crate) mod shape;
pub(crate) mod solver;
