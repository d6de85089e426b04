//! All that differs by processor or system.

pub(crate) mod bits;
pub(crate) mod cpu;
pub(crate) mod file;
pub(crate) mod lanes;
pub(crate) mod memory;
pub(crate) mod threads;

/// The standard clock, or the browser's where that is all there is.
pub(crate) use web_time::Instant;
