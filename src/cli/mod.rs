//! The command line.

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::engine::Engine;
use crate::protocol;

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
    /// Run a fixed search, and print its speed and node count
    Bench,
}

/// Runs the `plyline` program with the arguments of this process.
pub fn run() -> ExitCode {
    env_logger::init();
    dispatch(Arguments::parse().command).unwrap_or_else(|error| {
        eprintln!("plyline: {error}");
        ExitCode::FAILURE
    })
}

fn dispatch(command: Option<Command>) -> Result<ExitCode, Box<dyn Error>> {
    match command {
        None => protocol::serve(Engine::new()?)?,
        Some(Command::Bench) => protocol::run_once(Engine::new()?, "bench"),
    }
    Ok(ExitCode::SUCCESS)
}
