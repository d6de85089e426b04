//! `plyline-train`: makes the built-in weights. It is for working on the engine, and is left out
//! of the packed crate.

mod adam;
mod checkers;
mod drill;
mod float;
mod network;
mod order;
mod split;

use std::fs::{self, File};
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::cli::{Outcome, carry_out, say};
use crate::games::checkers::tables;
use crate::games::connect4;
use crate::platform::threads;
use network::{Role, Training};

/// Makes the weights that are built into plyline.
#[derive(Parser)]
#[command(name = "plyline-train")]
struct Arguments {
    #[command(subcommand)]
    model: Model,
    /// Threads that make the samples of Connect Four [default: every core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Starts a model of Connect Four from its built-in weights, and not from nothing
    #[arg(long, global = true)]
    further: bool,
}

#[derive(Subcommand)]
enum Model {
    /// The network that plays Connect Four, for src/games/connect4/network/player.weights
    Player(Network),
    /// The network that prices its proofs, for src/games/connect4/network/forecaster.weights
    Forecaster(Network),
    /// The solver's move order, for src/games/connect4/solver/order.weights
    Order {
        /// The file to write
        out: PathBuf,
        /// Choices of a move to learn from on 7x6, and fewer on each larger board
        #[arg(long, default_value = "80000")]
        choices: NonZero<u32>,
    },
    /// The judge of split boards, for src/games/connect4/solver/split/judge.weights
    Split {
        /// The file to write
        out: PathBuf,
        /// Rounds of about 100,000 new samples
        #[arg(long, value_name = "N", default_value_t = 600)]
        rounds: usize,
    },
    /// The network of checkers, for src/games/checkers/network.weights
    Checkers(Checkers),
}

#[derive(Args)]
struct Network {
    /// Where the weights go after each round
    out: PathBuf,
    /// The folder that keeps the finished rounds, from which a later run goes on
    #[arg(long, value_name = "FOLDER")]
    dir: PathBuf,
    /// The round to end with
    #[arg(long, value_name = "N", default_value_t = 100)]
    rounds: u32,
    /// New samples in a full round
    #[arg(long, value_name = "N", default_value_t = 600_000)]
    samples: u32,
}

#[derive(Args)]
struct Checkers {
    /// The file to write
    out: PathBuf,
    /// The folder of the 5x5 tables [default: as for 'plyline tables']
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,
    /// Rounds of about 60,000 new samples
    #[arg(long, value_name = "N", default_value_t = 1600)]
    rounds: u32,
}

/// Runs the `plyline-train` program with the arguments of this process.
pub fn train() -> ExitCode {
    let Arguments {
        model,
        threads,
        further,
    } = Arguments::parse();
    let threads = threads.map_or_else(threads::cores, NonZero::get);
    carry_out(move || {
        match model {
            Model::Player(arguments) => network(Role::Player, &arguments, further, threads),
            Model::Forecaster(arguments) => network(Role::Forecaster, &arguments, further, threads),
            Model::Order { out, choices } => write(&out, || Ok(order(choices, further, threads))),
            Model::Split { out, rounds } => write(&out, || Ok(split(rounds, further))),
            Model::Checkers(_) if further => Err("--further is for Connect Four only".into()),
            Model::Checkers(arguments) => checkers(&arguments),
        }?;
        Ok(ExitCode::SUCCESS)
    })
}

fn checkers(arguments: &Checkers) -> Outcome<()> {
    let folder = tables::folder(arguments.tables.as_deref())?;
    write(&arguments.out, || {
        Ok(checkers::train(&folder, arguments.rounds, &|line| {
            say(line)
        })?)
    })
}

fn network(role: Role, arguments: &Network, further: bool, threads: usize) -> Outcome<()> {
    let in_folder = |error| format!("{}: {error}", arguments.dir.display());
    let start = further.then_some(role.built_in());
    let mut training = Training::open(role, &arguments.dir, start).map_err(in_folder)?;
    loop {
        let name = arguments.out.display();
        fs::write(&arguments.out, training.weights())
            .map_err(|error| format!("{name}: {error}"))?;
        if training.rounds() >= arguments.rounds {
            say(format_args!("Wrote {name}"));
            return Ok(());
        }
        let errors = training
            .round(arguments.samples as usize, threads)
            .map_err(in_folder)?;
        let [points, targets, best_moves, costs] = errors.means();
        let (error, second) = match role {
            Role::Player => (
                points,
                format!("{:.0}% of best moves were missed", 100.0 * best_moves),
            ),
            Role::Forecaster => (targets, format!("costs were {costs:.2} doublings off")),
        };
        let round = training.rounds();
        say(format_args!(
            "Round {round}: on its new samples, the squared error was {error:.4}, and {second}"
        ));
    }
}

fn order(choices: NonZero<u32>, further: bool, threads: usize) -> Vec<u8> {
    let start = further.then_some(&connect4::solver::order::BUILT_IN);
    order::train(start, choices.get() as usize, threads, |round, rounds| {
        say(format_args!("Round {round} of {rounds}"));
    })
}

fn split(rounds: usize, further: bool) -> Vec<u8> {
    let start = further.then_some(&connect4::solver::split::judge::BUILT_IN);
    split::train(start, rounds, |round, loss| {
        say(format_args!(
            "Round {round}: the loss on its new samples was {loss:.4}"
        ));
    })
}

/// Opens the file first, so that a bad path does not waste the work, and empties it only at the end.
fn write(out: &Path, weights: impl FnOnce() -> Outcome<Vec<u8>>) -> Outcome<()> {
    let failed = |error| format!("{}: {error}", out.display());
    let opened = File::options().append(true).create(true).open(out);
    let (mut file, weights) = (opened.map_err(failed)?, weights()?);
    file.set_len(0)
        .and_then(|()| file.write_all(&weights))
        .map_err(failed)?;
    say(format_args!("Wrote {}", out.display()));
    Ok(())
}
