//! All that differs by processor or system.

pub(crate) mod bits;
pub(crate) mod cpu;
pub(crate) mod file;
pub(crate) mod host;
pub(crate) mod lanes;
pub(crate) mod memory;
pub(crate) mod sort;
pub(crate) mod threads;
