//! `plyline train-order`: makes the weights that order the Connect Four solver's moves.

use std::fs::File;
use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{Outcome, every_core, progress, say};
use crate::games::connect4::solver::training;

#[derive(Args)]
pub(super) struct Arguments {
    /// The file to write
    out: PathBuf,
    /// Random games in the last round; a thousand need about 25 s and 40 MB
    #[arg(long, default_value_t = 36_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Threads to work on [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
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
    Ok(ExitCode::SUCCESS)
}
