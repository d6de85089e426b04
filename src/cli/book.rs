//! `plyline book`: builds, imports and verifies Connect Four opening books.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};

use super::progress::Countdown;
use super::{Outcome, claims, complain, say};
use crate::error::{Error, Result};
use crate::games;
use crate::games::connect4::book::build::Plan;
use crate::games::connect4::book::verify::{Check, Examiner};
use crate::games::connect4::book::{Book, EMBEDDED, write};
use crate::games::connect4::import::Import;
use crate::games::connect4::size::Size;
use crate::platform::memory::HashMemory;
use crate::platform::threads::Pool;
use crate::play::Settings;
use crate::reader::{Judge, Options};
use crate::rules::notated::NOTATIONS;
use crate::text::choice;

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
    /// Solve a game's openings. Work is kept in OUT.journal, so after a kill the same command goes on
    Build {
        #[command(flatten)]
        target: Target,
        /// Solve every position up to this many plies deep
        #[arg(long, value_name = "N", default_value_t = 8)]
        plies: u32,
        /// Add this many deeper positions, which follow those that cost most
        #[arg(long, value_name = "N", default_value_t = 0)]
        extra: u32,
        /// Start after these columns, counted from 0, like 3,3,2
        #[arg(long, value_delimiter = ',')]
        after: Vec<u32>,
        /// Solve no more, and write the part of the book that the journal has
        #[arg(long)]
        unfinished: bool,
    },
    /// Make a book from a list of results, such as the answers of `plyline solve`, and prove each
    Import {
        #[command(flatten)]
        target: Target,
        /// On each line a position, then a claim like 'win', 'loss 12' or 'atleast draw' [default: stdin]
        file: Option<PathBuf>,
        /// How columns are written: zero, one or letter
        #[arg(long, default_value = "zero")]
        notation: String,
        /// Prove nothing. One false claim then makes the engine's answers wrong
        #[arg(long)]
        trust: bool,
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

#[derive(Args)]
struct Target {
    /// The game, like 'connect4 6x5' or 'connect4 9x6 connect 5'
    #[arg(long, default_value = "connect4")]
    game: String,
    /// The file to write [default: named after the board, like 7x6.book]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Target {
    fn resolve(&self) -> Result<(Size, PathBuf)> {
        let size = Size::of_game(&games::open(&self.game)?.name()).ok_or_else(|| {
            Error::syntax(
                "books are for Connect Four without a variant; checkers has `plyline tables`",
            )
        })?;
        let Size { columns, rows, run } = size;
        let usual = match run == Size::STANDARD.run {
            true => format!("{columns}x{rows}.book"),
            false => format!("{columns}x{rows}-connect{run}.book"),
        };
        let out = self.out.clone().unwrap_or(usual.into());
        if out.is_dir() {
            let out = out.display();
            return Err(Error::syntax(format!(
                "--out names a file, and {out} is a folder"
            )));
        }
        Ok((size, out))
    }
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let pool = || Pool::or_alone(arguments.threads.map_or(usize::MAX, NonZero::get));
    let memory = || HashMemory::new(arguments.hash.get());
    let countdown = Countdown::new();
    let progress = &|solved, planned| countdown.show(solved, planned);
    let wrote = |count: usize, out: &Path| format!("Wrote {count} positions to {}", out.display());
    let summary = match &arguments.action {
        Action::Build {
            target,
            plies,
            extra,
            after,
            unfinished,
        } => {
            let (size, out) = target.resolve()?;
            let positions = size.run_on(&Plan {
                opening: after,
                plies: *plies,
                extra: *extra as usize,
                is_unfinished: *unfinished,
                out: &out,
                pool: &pool(),
                table: memory()?.buckets(),
                progress: &|solved, planned| progress(solved as u64, planned as u64),
            })?;
            wrote(positions, &out)
        }
        Action::Import {
            target,
            file,
            notation,
            trust,
        } => {
            let (size, out) = target.resolve()?;
            let (pool, memory) = (&pool(), memory()?);
            let table = memory.buckets();
            let examiner = (!trust).then_some(Examiner {
                pool,
                table,
                progress,
            });
            let book = import(size, file.as_deref(), notation, examiner)?;
            write::save(&book, &out)?;
            wrote(book.positions(), &out)
        }
        Action::Verify { file, sample } => {
            let (pool, memory) = (&pool(), memory()?);
            let table = memory.buckets();
            verify(
                file.as_deref(),
                *sample,
                Examiner {
                    pool,
                    table,
                    progress,
                },
            )?
        }
    };
    drop(countdown);
    say(summary);
    Ok(ExitCode::SUCCESS)
}

fn import(
    size: Size,
    file: Option<&Path>,
    notation: &str,
    examiner: Option<Examiner>,
) -> Outcome<Book> {
    let input: Box<dyn Read + Send> = match file.filter(|path| path.as_os_str() != "-") {
        Some(path) => Box::new(File::open(path).map_err(|it| format!("{}: {it}", path.display()))?),
        None => Box::new(io::stdin()),
    };
    let settings = Settings {
        notation: choice("--notation", notation, NOTATIONS)?,
        ..Settings::default()
    };
    let game = games::open(&size.to_string())?;
    let judge = Judge::new(&*game, &settings, &Options::default());
    let mut claims = claims::read(input, &judge).peekable();
    if claims.peek().is_none() {
        return Err("no line has a position and a claim, as in '3344 win'".into());
    }
    if examiner.is_some() {
        complain("proving each claim, which takes as long as solving it; --trust skips that");
    }
    Ok(size.run_on(Import {
        claims: &mut claims,
        examiner,
    })?)
}

fn verify(file: Option<&Path>, sample: usize, examiner: Examiner) -> Result<String> {
    let (name, book) = match file {
        Some(file) => (file.display().to_string(), Book::open(file)?),
        None => ("the built-in book".into(), Book::read(EMBEDDED.into())?),
    };
    let checked = book.size().run_on(Check {
        book: &book,
        sample,
        rng: &mut rand::make_rng(),
        examiner,
    });
    let checked = checked.map_err(|error| error.at(&name))?;
    Ok(format!(
        "{name}: sound; {} positions, {} checked against all their moves, {} solved again",
        book.positions(),
        checked.backed_up,
        checked.solved
    ))
}
