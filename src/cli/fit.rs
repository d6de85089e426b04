//! `plyline fit`: makes the weights that are built in for Connect Four.

use std::fs::File;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Outcome, every_core, progress, say};
use crate::games::connect4::evaluation::fit::Fitting;
use crate::games::connect4::solver::training;
use crate::platform::memory::HashMemory;

const HASH_MB: usize = 32;

#[derive(Subcommand)]
pub(super) enum Model {
    /// The evaluation of 7x6, for src/games/connect4/evaluation/standard.weights
    Standard(Evaluation),
    /// The evaluation of every other board, for src/games/connect4/evaluation/general.weights
    General(Evaluation),
    /// The solver's move order, for src/games/connect4/solver/order.weights
    Order(Order),
}

#[derive(Args)]
pub(super) struct Evaluation {
    /// Where the weights go after each round
    out: PathBuf,
    /// New positions in each round
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "30000,100000,400000,1200000"
    )]
    rounds: Vec<u32>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Args)]
pub(super) struct Order {
    /// The file to write
    out: PathBuf,
    /// Random games in the last round; a thousand need about 25 s and 40 MB
    #[arg(long, default_value_t = 64_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Threads to work on [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub(super) fn run(model: &Model) -> Outcome<()> {
    match model {
        Model::Standard(arguments) => evaluation(arguments, true),
        Model::General(arguments) => evaluation(arguments, false),
        Model::Order(arguments) => order(arguments),
    }
}

fn evaluation(arguments: &Evaluation, is_standard: bool) -> Outcome<()> {
    let mut fitting = Fitting::new(is_standard, arguments.seed, HashMemory::new(HASH_MB)?);
    for &positions in &arguments.rounds {
        let round = fitting.round(positions as usize);
        std::fs::write(&arguments.out, fitting.weights())
            .map_err(|error| format!("cannot write {}: {error}", arguments.out.display()))?;
        say(format_args!(
            "{} positions; squared error on the new ones {:.4} before training, {:.4} after",
            round.positions, round.error_before, round.error_after
        ));
    }
    Ok(())
}

fn order(arguments: &Order) -> Outcome<()> {
    let name = arguments.out.display();
    let failed = |error| format!("{name}: {error}");
    // Opened first, so that a bad path does not waste the work, and emptied only at the end.
    let mut file = File::options()
        .append(true)
        .create(true)
        .open(&arguments.out)
        .map_err(failed)?;
    let threads = arguments.threads.map_or_else(every_core, NonZero::get);
    let bar = progress::bar(0);
    let weights = training::train(arguments.games.into(), threads, |done, planned| {
        bar.set_length(planned);
        bar.set_position(done);
    })?;
    bar.finish_and_clear();
    file.set_len(0)
        .and_then(|()| file.write_all(&weights))
        .map_err(failed)?;
    say(format_args!("Wrote {name}"));
    Ok(())
}
