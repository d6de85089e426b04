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
//!
//! # A game loop
//!
//! The full engine plays the first side, and its weakest level the second.
//!
//! ```
//! use plyline::{Engine, Limit};
//!
//! let mut engine = Engine::new("connect4 8x7")?;
//! for level in ["10", "1"].into_iter().cycle() {
//!     engine.set_option("Level", level)?;
//!     let Some(mv) = engine.best_move(Limit::Nodes(10_000)) else {
//!         break;
//!     };
//!     engine.play(&mv)?;
//!     println!("level {level} plays {mv}: {}", engine.fen());
//! }
//! let result = engine.result().expect("only a finished game has no move");
//! println!("a {} for the side to move", result.outcome());
//! # Ok::<(), plyline::Error>(())
//! ```
//!
//! # An analyser
//!
//! It shows the search as it deepens, until another thread ends it. Then it proves what it can
//! about every move.
//!
//! ```
//! use std::{thread, time::Duration};
//! use plyline::{Engine, Goal, Limit, Limits, Progress, StopHandle};
//!
//! let mut engine = Engine::new("connect4 8x5")?;
//! engine.play("3 4 4 3 3 4 2 5")?;
//!
//! let stop = StopHandle::default();
//! let limits = Limits::default().until(&stop);
//! thread::spawn(move || {
//!     thread::sleep(Duration::from_millis(100));
//!     stop.stop();
//! });
//! let found = engine.search(limits, |progress| {
//!     if let Progress::Found { analysis, .. } = progress {
//!         let line = &analysis.lines[0];
//!         println!("depth {}: {:?} {}", analysis.depth, line.score, line.moves.join(" "));
//!     }
//! })?;
//! println!("play {:?}, after {} nodes", found.best_move(), found.stats.nodes);
//!
//! let goal = Goal { every_move: true, ..Goal::default() };
//! for (mv, solution) in engine.solve_for(goal, Limit::Nodes(200_000), |_| {}).moves {
//!     match solution.verdict() {
//!         Some(verdict) => println!("{mv}: {verdict}"),
//!         None => println!("{mv}: from {} to {}", solution.at_least(), solution.at_most()),
//!     }
//! }
//! # Ok::<(), plyline::Error>(())
//! ```
//!
//! # Features
//!
//! `cli` builds the `plyline` program. It is on by default, and the library does not need it.
//! Without it the library builds for `wasm32-unknown-unknown`, where it imports `now` and `random`
//! from a module `plyline`: give it `performance.now` and `Math.random`.

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
#[cfg(all(any(test, fuzzing), feature = "cli"))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzz_targets;
mod games;
mod learn;
mod platform;
mod play;
mod protocol;
mod reader;
mod rules;
mod search;
mod text;
#[cfg(feature = "train")]
mod train;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use engine::{Analysis, Engine, Limit, Limits, Line, Progress, Solved, StopHandle};
pub use error::{Error, ErrorKind};
pub use play::Goal;
#[doc(hidden)]
pub use protocol::serve;
pub use rules::{Outcome, Solution, Verdict};
pub use search::{Score, Stats};
#[cfg(feature = "train")]
#[doc(hidden)]
pub use train::train;
