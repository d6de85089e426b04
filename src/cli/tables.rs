//! `plyline tables`: builds, verifies and lists the checkers tables.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use indicatif::DecimalBytes;

use super::{complain, every_core, progress, say};
use crate::games::checkers::tables::{self, Class, Progress, TableError, Tally};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(subcommand)]
    action: Action,
    /// The folder of tables [default: $PLYLINE_TABLES, else plyline in the user's cache folder]
    #[arg(long, global = true)]
    dir: Option<PathBuf>,
    /// Threads to work on [default: every core]
    #[arg(long, global = true)]
    threads: Option<NonZero<usize>>,
}

#[derive(Subcommand)]
enum Action {
    /// Solve a board, or its endgames; keep what is already built
    Build {
        /// The board's size, from 3 to 8
        size: usize,
        /// Only positions with at most this many pieces, both sides together
        #[arg(long)]
        pieces: Option<usize>,
    },
    /// Check every checksum, and every position against its moves
    Verify {
        /// Only the tables of this board size
        size: Option<usize>,
    },
    /// Show each table with its wins, draws and losses
    List {
        /// Only the tables of this board size
        size: Option<usize>,
    },
}

pub(super) fn run(arguments: &Arguments) -> Result<ExitCode, TableError> {
    let threads = arguments.threads.map_or_else(every_core, NonZero::get);
    let folder = &tables::folder(arguments.dir.as_deref())?;
    let succeeded = match arguments.action {
        Action::Build { size, pieces } => {
            build(folder, size, pieces.unwrap_or(usize::MAX), threads)
        }
        Action::Verify { size } => verify(folder, size, threads),
        Action::List { size } => list(folder, size),
    }?;
    Ok(if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn summary(class: Class, tally: Tally) -> String {
    let Tally {
        wins,
        draws,
        losses,
        longest,
    } = tally;
    format!("{class}: {wins} wins, {draws} draws, {losses} losses, longest {longest} plies")
}

/// Runs `work` with a bar on a terminal, and a line for each finished class anywhere.
fn with_progress<R>(work: impl FnOnce(&(dyn Fn(Progress) + Sync)) -> R) -> R {
    let bar = progress::bar(0);
    let result = work(&|news| match news {
        Progress::Planned(slots) => bar.set_length(slots),
        Progress::Started(class) => bar.set_message(class.to_string()),
        Progress::Advanced(slots) => bar.inc(slots),
        Progress::Finished(class, tally) => bar.suspend(|| say(summary(class, tally))),
        Progress::Rejected(error) => bar.suspend(|| complain(error)),
    });
    bar.finish_and_clear();
    result
}

fn build(folder: &Path, size: usize, pieces: usize, threads: usize) -> Result<bool, TableError> {
    let written = with_progress(|report| tables::build(folder, size, pieces, threads, report))?;
    let folder = folder.display();
    say(match written {
        0 => format!("The tables are already in {folder}"),
        1 => format!("Built 1 table in {folder}"),
        _ => format!("Built {written} tables in {folder}"),
    });
    Ok(true)
}

fn verify(folder: &Path, size: Option<usize>, threads: usize) -> Result<bool, TableError> {
    let classes = tables::classes_in(folder, size)?;
    if classes.is_empty() {
        complain(none_in(folder, size));
        return Ok(false);
    }
    let failures = with_progress(|report| tables::verify(folder, &classes, threads, report));
    let (sound, all) = (classes.len() - failures, classes.len());
    say(format!(
        "Verified {sound} of {all} tables in {}",
        folder.display()
    ));
    Ok(failures == 0)
}

fn list(folder: &Path, size: Option<usize>) -> Result<bool, TableError> {
    let classes = tables::classes_in(folder, size)?;
    if classes.is_empty() {
        say(none_in(folder, size));
        return Ok(true);
    }
    let (mut total, mut sound) = (0, true);
    for class in classes {
        match tables::describe(folder, class) {
            Ok((tally, bytes)) => {
                say(format!(
                    "{}, {}",
                    summary(class, tally),
                    DecimalBytes(bytes)
                ));
                total += bytes;
            }
            Err(error) => {
                complain(error);
                sound = false;
            }
        }
    }
    say(format!("{} in {}", DecimalBytes(total), folder.display()));
    Ok(sound)
}

fn none_in(folder: &Path, size: Option<usize>) -> String {
    let board = size.map_or(String::new(), |size| format!("{size}x{size} "));
    format!(
        "{} holds no {board}tables; 'plyline tables build 5' makes them",
        folder.display()
    )
}
