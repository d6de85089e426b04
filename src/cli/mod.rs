//! The command line.

pub(crate) mod batch;
mod book;
#[cfg(feature = "train")]
mod fit;
mod progress;
mod solve;
mod tables;

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::engine::Engine;
use crate::protocol;

type Outcome<T = ExitCode> = Result<T, Box<dyn Error>>;

/// Plays and solves Connect Four and baby checkers.
///
/// Without a command it speaks a UCI-style protocol on stdin and stdout; type `help` there.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Solve one position for each line of a file, or of stdin
    Solve(solve::Arguments),
    /// Build or verify the Connect Four opening book
    Book(book::Arguments),
    /// Run a fixed search, and print its speed and node count
    Bench,
    /// Build, verify and list the exact checkers tables
    Tables(tables::Arguments),
    /// Make the weights that are built in for Connect Four
    #[cfg(feature = "train")]
    #[command(subcommand)]
    Fit(fit::Model),
}

/// Runs the `plyline` program with the arguments of this process.
pub fn run() -> ExitCode {
    env_logger::init();
    dispatch(Arguments::parse().command).unwrap_or_else(|error| {
        complain(error);
        ExitCode::FAILURE
    })
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        None => protocol::serve(Engine::new()?)?,
        Some(Command::Solve(arguments)) => return solve::run(&arguments),
        Some(Command::Book(arguments)) => return book::run(&arguments),
        Some(Command::Bench) => protocol::run_once(Engine::new()?, "bench"),
        Some(Command::Tables(arguments)) => return Ok(tables::run(&arguments)?),
        #[cfg(feature = "train")]
        Some(Command::Fit(model)) => fit::run(&model)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn every_core() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// Prints a line. A closed pipe must not end a long job, so a failure is ignored.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Tells of a fault on stderr, which may be closed too.
fn complain(fault: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "plyline: {fault}");
}
