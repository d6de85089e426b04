//! `plyline fit`: makes the weights that are built in for Connect Four.

use std::fs::File;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::{Outcome, every_core, progress, say};
use crate::games::connect4::solver::training;
use crate::games::connect4::training::Training;

#[derive(Subcommand)]
pub(super) enum Model {
    /// The network of every board, for src/games/connect4/network/network.weights
    Network(Network),
    /// The solver's move order, for src/games/connect4/solver/order.weights
    Order(Order),
}

#[derive(Args)]
pub(super) struct Network {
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
    /// Threads that make the samples [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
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
        Model::Network(arguments) => network(arguments),
        Model::Order(arguments) => order(arguments),
    }
}

fn network(arguments: &Network) -> Outcome<()> {
    let in_folder = |error| format!("{}: {error}", arguments.dir.display());
    let threads = arguments.threads.map_or_else(every_core, NonZero::get);
    let mut training = Training::open(&arguments.dir).map_err(in_folder)?;
    loop {
        let name = arguments.out.display();
        std::fs::write(&arguments.out, training.weights())
            .map_err(|error| format!("{name}: {error}"))?;
        if training.rounds() >= arguments.rounds {
            say(format_args!("Wrote {name}"));
            return Ok(());
        }
        let errors = training
            .round(arguments.samples as usize, threads)
            .map_err(in_folder)?;
        let [points, targets, best_moves, costs] = errors.means();
        say(format_args!(
            "Round {}: on its new samples, squared errors were {points:.4} in games and {targets:.4} \
             at targets; {:.0}% of best moves were missed; costs were {costs:.2} doublings off",
            training.rounds(),
            100.0 * best_moves
        ));
    }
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
