//! The games.

pub(crate) mod connect4;
