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

// Some of the lower layers serve only the command line or training.
#![cfg_attr(not(feature = "train"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
#[cfg(all(any(test, fuzzing), feature = "cli"))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzz_targets;
mod games;
mod platform;
mod play;
#[cfg(feature = "cli")]
mod protocol;
mod rules;
mod search;
mod text;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use engine::{Analysis, Engine, Limit, Limits, Line, Progress, Solved, StopHandle};
pub use error::{Error, ErrorKind};
pub use play::Goal;
pub use rules::{Outcome, Solution, Verdict};
pub use search::{Score, Stats};
