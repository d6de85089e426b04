//! `plyline book`: builds and verifies the Connect Four opening book.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::{Outcome, progress, say};
use crate::games::connect4::book::build::{Plan, build};
use crate::games::connect4::book::{Book, EMBEDDED, verify};
use crate::platform::memory::HashMemory;
use crate::platform::threads::Pool;

/// More than a book of every position that books may hold, so a longer file is something else.
const MOST_BYTES: u64 = 1 << 29;

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The size of the hash table; a build gains from as much as there is
    #[arg(long, global = true, value_name = "MB", default_value = "1024")]
    hash: NonZero<usize>,
    /// Threads to work on [default: every core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

#[derive(Subcommand)]
enum Action {
    /// Solve the openings of 7x6; after a kill, the same command goes on where it was
    Build {
        /// The file to write. Work in progress is kept beside it, in OUT.journal
        #[arg(long, default_value = "7x6.book")]
        out: PathBuf,
        /// Solve every position up to this many plies deep
        #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(..=11))]
        plies: u32,
        /// Add this many deeper positions, which follow those that cost most
        #[arg(long, default_value_t = 0)]
        extra: u32,
        /// Start after these columns, counted from 0, like 3,3,2
        #[arg(long, value_delimiter = ',')]
        after: Vec<u32>,
    },
    /// Check the checksum, each position against its moves, and a sample against the solver
    Verify {
        /// A book file [default: the book in this program]
        file: Option<PathBuf>,
        /// How many positions to solve again
        #[arg(long, default_value_t = 200)]
        sample: usize,
    },
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let pool = &Pool::or_alone(arguments.threads.map_or(usize::MAX, NonZero::get));
    let memory = HashMemory::new(arguments.hash.get())?;
    match &arguments.action {
        Action::Build {
            out,
            plies,
            extra,
            after,
        } => {
            let plan = Plan {
                opening: after,
                plies: *plies,
                extra: *extra as usize,
                pool,
                table: memory.buckets(),
            };
            let bar = progress::bar(0);
            let built = build(&plan, out, &|solved, planned| {
                bar.set_length(planned as u64);
                bar.set_position(solved as u64);
                bar.set_message(format!("{solved} of {planned}"));
            });
            bar.finish_and_clear();
            say(format_args!(
                "Wrote {} positions to {}",
                built?,
                out.display()
            ));
        }
        Action::Verify { file, sample } => {
            let name = file
                .as_ref()
                .map_or("the built-in book".to_owned(), |file| {
                    file.display().to_string()
                });
            let checked = check(file.as_ref(), *sample, pool, &memory);
            say(format_args!(
                "{name}: {}",
                checked.map_err(|error| format!("{name}: {error}"))?
            ));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn check(
    file: Option<&PathBuf>,
    sample: usize,
    pool: &Pool,
    memory: &HashMemory,
) -> Outcome<String> {
    let read = |path| {
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        io::Result::Ok(bytes)
    };
    let bytes = file.map(read).transpose()?;
    let book = Book::read(bytes.as_deref().unwrap_or(EMBEDDED))?;
    let backed_up = verify::against_moves(book)?;
    let bar = progress::bar(sample as u64);
    let solved = verify::against_solver(book, sample, pool, memory.buckets(), || bar.inc(1));
    bar.finish_and_clear();
    Ok(format!(
        "sound; {} positions, {backed_up} checked against all their moves, {} solved again",
        book.positions(),
        solved?
    ))
}
