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
use crate::games::connect4::book::built_in::BuiltIn;
use crate::games::connect4::book::verify::{Check, Examiner, Trial};
use crate::games::connect4::book::{Book, write};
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
        /// Write a book to play from instead: it has a move wherever one takes over N nodes to find
        #[arg(long, value_name = "N")]
        cut: Option<NonZero<u64>>,
    },
    /// Check the checksum, each position against its moves, and a sample against the solver
    Verify {
        /// A book file [default: the built-in book of --game]
        file: Option<PathBuf>,
        /// The game whose built-in book to check
        #[arg(long, default_value = "connect4", conflicts_with = "file")]
        game: String,
        /// Also solve this many random leaves, each from an empty table, and tell the costliest
        #[arg(long, value_name = "N")]
        leaves: Option<NonZero<usize>>,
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

fn board_size(game: &str) -> Result<Size> {
    let refusal = "books are for Connect Four without a variant; checkers has `plyline tables`";
    Size::of_game(&games::open(game)?.name()).ok_or_else(|| Error::syntax(refusal))
}

impl Target {
    fn resolve(&self) -> Result<(Size, PathBuf)> {
        let size = board_size(&self.game)?;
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
    let pool = &Pool::or_alone(arguments.threads.map_or(usize::MAX, NonZero::get));
    let memory = HashMemory::new(arguments.hash.get())?;
    let (table, countdown) = (memory.buckets(), Countdown::new());
    let progress = &|solved, planned| countdown.show(solved, planned);
    let examiner = Examiner {
        pool,
        table,
        progress,
    };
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
                pool,
                table,
                progress: &|solved, planned| progress(solved as u64, planned as u64),
            })?;
            wrote(positions, &out)
        }
        Action::Import {
            target,
            file,
            notation,
            trust,
            cut,
        } => {
            let (size, out) = target.resolve()?;
            let game = games::open(&size.to_string())?;
            let settings = Settings {
                notation: choice("--notation", notation, NOTATIONS)?,
                ..Settings::default()
            };
            let judge = Judge::new(&*game, &settings, &Options::default());
            let mut claims = claims::read(open(file.as_deref())?, &judge).peekable();
            if claims.peek().is_none() {
                return Err("no line has a position and a claim, as in '3344 win'".into());
            }
            if !trust {
                complain(
                    "proving each claim, which takes as long as solving it; --trust skips that",
                );
            }
            let book = size.run_on(Import {
                claims: &mut claims,
                examiner,
                is_trusted: *trust,
                leaf_nodes: cut.map(NonZero::get),
            })?;
            write::save(&book, &out)?;
            wrote(book.positions(), &out)
        }
        Action::Verify {
            file,
            game,
            sample,
            leaves,
        } => {
            let (name, book) = match file {
                Some(file) => (file.display().to_string(), Book::open(file)?),
                None => ("the built-in book".into(), built_in(board_size(game)?)?),
            };
            let summary = verify(&book, *sample, *leaves, examiner);
            format!("{name}: {}", summary.map_err(|error| error.at(&name))?)
        }
    };
    drop(countdown);
    say(summary);
    Ok(ExitCode::SUCCESS)
}

fn open(file: Option<&Path>) -> Outcome<Box<dyn Read + Send>> {
    Ok(match file.filter(|path| path.as_os_str() != "-") {
        Some(path) => Box::new(File::open(path).map_err(|it| format!("{}: {it}", path.display()))?),
        None => Box::new(io::stdin()),
    })
}

fn built_in(size: Size) -> Result<Book> {
    let missing = || Error::range(format!("no book of {size} is built in"));
    Book::read(BuiltIn::of(size).ok_or_else(missing)?.file.into())
}

fn verify(
    book: &Book,
    sample: usize,
    leaves: Option<NonZero<usize>>,
    examiner: Examiner,
) -> Result<String> {
    let rng = &mut rand::make_rng();
    let checked = book.size().run_on(Check {
        book,
        sample,
        rng,
        examiner,
    })?;
    let mut summary = format!(
        "sound; {} positions, {} checked against all their moves, {} solved again",
        book.positions(),
        checked.backed_up,
        checked.solved
    );
    if let Some(sample) = leaves.map(NonZero::get) {
        let tried = book.size().run_on(Trial(Check {
            book,
            sample,
            rng,
            examiner,
        }))?;
        summary += &format!(
            "\n{} of its {} leaves solved from an empty table; the costliest took {} nodes",
            tried.costs.len(),
            tried.leaves,
            tried.costs.iter().max().unwrap_or(&0)
        );
    }
    Ok(summary)
}
