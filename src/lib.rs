//! An engine that plays and solves Connect Four and baby checkers.

mod bits;
mod cli;
mod cpu;
mod engine;
mod error;
mod games;
mod history;
mod lanes;
mod memory;
mod protocol;
mod rules;
mod search;
mod text;

#[doc(hidden)]
pub use cli::run;
pub use error::{Error, ErrorKind};
pub use rules::Verdict;
