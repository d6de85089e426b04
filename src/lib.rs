//! An engine that plays and solves Connect Four and baby checkers.
//!
//! Most users run the `plyline` program and speak its line protocol. [`Engine`] offers the same
//! games to Rust code.
//!
//! ```
//! use plyline::{Engine, Limit, Verdict};
//!
//! let mut engine = Engine::new("connect4 7x6")?;
//! engine.play("3 3 4 4")?;
//! assert_eq!(engine.solve(None), Some(Verdict::Win(3)));
//!
//! let reply = engine.best_move(Limit::Depth(4)).expect("the game is not over");
//! assert!(reply == "2" || reply == "5");
//! assert!(engine.play("7").is_err());
//! assert_eq!(engine.fen(), "7/7/7/7/3OO2/3XX2 X");
//! # Ok::<(), plyline::Error>(())
//! ```

mod api;
mod bits;
mod cli;
mod cpu;
mod engine;
mod error;
#[cfg(any(test, fuzzing))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzz_targets;
mod games;
mod history;
mod lanes;
mod memory;
mod protocol;
mod rules;
mod search;
mod text;
mod threads;

pub use api::{Engine, Limit};
#[doc(hidden)]
pub use cli::run;
pub use error::{Error, ErrorKind};
pub use rules::Verdict;
