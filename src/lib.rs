//! An engine that plays and solves Connect Four and baby checkers.

mod bits;
mod cpu;
mod games;
mod lanes;
mod memory;
