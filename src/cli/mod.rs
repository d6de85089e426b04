//! The command line.

pub(crate) mod batch;
mod book;
mod claims;
mod input;
mod output;
pub(crate) mod progress;
mod read;
mod solve;
mod tables;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::platform::threads::{self, cores as every_core};
use crate::protocol;

pub(crate) type Outcome<T = ExitCode> = Result<T, Box<dyn Error>>;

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
    /// Solve each position of a file, or of stdin
    Solve(solve::Arguments),
    /// Print each position of a file, or of stdin, as a line of JSON
    Read(read::Arguments),
    /// Build, import and verify Connect Four opening books
    Book(book::Arguments),
    /// Run a fixed search, and print its speed and node count
    Bench,
    /// Build, verify and list the exact checkers tables
    Tables(tables::Arguments),
}

/// Runs the `plyline` program with the arguments of this process.
pub fn run() -> ExitCode {
    env_logger::init();
    let command = Arguments::parse().command;
    carry_out(move || dispatch(command))
}

/// Runs a command, and tells of its failure.
pub(crate) fn carry_out(command: impl FnOnce() -> Outcome + Send + 'static) -> ExitCode {
    let fail = |error: Box<dyn Error>| {
        complain(error);
        ExitCode::FAILURE
    };
    // On this thread the engine would hand every piece of work to another.
    match threads::spawn(move || command().unwrap_or_else(fail)) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        Err(error) => fail(threads::refusal(error).into()),
    }
}

fn dispatch(command: Option<Command>) -> Outcome {
    match command {
        None => protocol::serve()?,
        Some(Command::Solve(arguments)) => return solve::run(&arguments),
        Some(Command::Read(arguments)) => return read::run(&arguments),
        Some(Command::Book(arguments)) => return book::run(&arguments),
        Some(Command::Bench) => protocol::run_once("bench")?,
        Some(Command::Tables(arguments)) => return Ok(tables::run(&arguments)?),
    }
    Ok(ExitCode::SUCCESS)
}

/// The end of a command that answers its input. Nobody is left to tell of a closed pipe.
fn exit_code(printed: io::Result<()>, has_refused: bool) -> Outcome {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(has_refused))),
    }
}

/// Prints a line. A closed pipe must not end a long job, so a failure is ignored.
pub(crate) fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Prints on stderr, which may be closed too.
fn complain(fault: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "plyline: {fault}");
}
