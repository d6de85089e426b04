//! `plyline fit`: makes the weights of the Connect Four evaluation.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Outcome, say};
use crate::games::connect4::evaluation::fit::Fitting;
use crate::memory::HashMemory;

const HASH_MB: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Boards {
    /// 7x6 with four in a line
    Standard,
    /// Every other board
    General,
}

#[derive(Args)]
pub(super) struct Arguments {
    /// Which of the two networks to fit
    boards: Boards,
    /// Where the weights go after each round; the built-in ones are in src/games/connect4/evaluation
    out: PathBuf,
    /// New positions in each round
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "30000,100000,300000,500000"
    )]
    rounds: Vec<u32>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn run(arguments: &Arguments) -> Outcome<()> {
    let mut fitting = Fitting::new(
        arguments.boards == Boards::Standard,
        arguments.seed,
        HashMemory::new(HASH_MB)?,
    );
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
