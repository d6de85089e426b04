//! `plyline solve`: one answer for each position, in order, as they come.

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::batch::{Answer, Batch, Style};
use super::input::Input;
use super::output::Output;
use super::{Outcome, exit_code, progress};
use crate::engine::{Engine, Limit, Limits, Progress, Solved};
use crate::error::{Error, Result};
use crate::games::connect4::size::Size;
use crate::play::expert::Books;
use crate::play::{Game, Goal};
use crate::reader::{Reader, Record};

#[derive(Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The game, like 'connect4 9x5' or 'checkers 4'
    #[arg(long, default_value = "connect4")]
    game: String,
    /// Only win, draw or loss, which is quicker
    #[arg(long, short)]
    weak: bool,
    /// Solve every move too
    #[arg(long, short)]
    all: bool,
    /// Add each position's board, as BOARD SIDE
    #[arg(long)]
    boards: bool,
    /// Print answers, errors and warnings on stdout, as a line of JSON each
    #[arg(long)]
    json: bool,
    /// The size of the hash table
    #[arg(long, value_name = "MB", default_value = "64")]
    hash: NonZero<usize>,
    /// How many positions to solve at once; threads without one help with the others
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// An opening book, or a folder of them
    #[arg(long, value_name = "FILE")]
    book: Option<String>,
    /// Do without any opening book
    #[arg(long)]
    no_book: bool,
    /// Where the checkers tables are
    #[arg(long, value_name = "DIR")]
    tables: Option<String>,
    /// Read packed columns from 1 and print scores, as Pascal Pons's solver does
    #[arg(long, conflicts_with_all = ["notation", "nodes", "movetime", "boards", "json"])]
    pons: bool,
    /// With --pons, his solver's book, which is not needed and not read
    #[arg(short = 'b', value_name = "FILE", requires = "pons")]
    pons_book: Option<PathBuf>,
    /// Answer 'unknown' after this many nodes on a position
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Answer 'unknown' after this long on a position
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let batch = Batch {
        style: match (arguments.pons, arguments.json) {
            (true, _) => Style::Pons,
            (_, true) => Style::Json,
            _ => Style::Verdicts,
        },
        goal: Goal {
            weak: arguments.weak,
            every_move: arguments.all,
        },
        boards: arguments.boards,
    };
    let printer = Printer {
        output: Output::new()?,
        bar: bar(&arguments.input),
    };
    if let Some(book) = &arguments.pons_book {
        let book = book.display();
        printer.print(&batch.warning(format_args!(
            "{book} is not read; a book changes no score, and 7x6 has one built in"
        )))?;
    }
    let (printed, has_refused) = match prepare(arguments) {
        Ok((engine, reader)) => {
            if let Some(text) = unused_book(arguments, &engine) {
                printer.print(&batch.warning(text))?;
            }
            solve(engine, reader, batch, &limits(arguments), &printer)
        }
        Err(error) => (printer.print(&batch.refusal(&error)), true),
    };
    printer.bar.finish_and_clear();
    exit_code(printed.and_then(|()| printer.output.flush()), has_refused)
}

fn prepare(arguments: &Arguments) -> Result<(Engine, Reader<'static>)> {
    let usual = if arguments.pons { "pons" } else { "" };
    let mut options = arguments.input.options(usual)?;
    let mut engine = Engine::new(&arguments.game)?;
    if arguments.pons && Size::of_game(&engine.game().name()).is_none() {
        return Err(Error::syntax("--pons is a format for Connect Four alone"));
    }
    let notation = arguments
        .pons
        .then_some("one")
        .or(arguments.input.notation.as_deref());
    for (name, value) in [
        ("Notation", notation),
        ("BookPath", arguments.book.as_deref()),
        ("TablePath", arguments.tables.as_deref()),
    ] {
        value.map_or(Ok(()), |value| engine.set_option(name, value))?;
    }
    options.notation = notation.map(|_| engine.settings().notation);
    engine.set_option("Book", &(!arguments.no_book).to_string())?;
    // The first table goes before the second comes, so that they need not fit together.
    engine.set_option("Hash", "1")?;
    engine.set_option("Threads", &arguments.threads.to_string())?;
    engine.set_option("Hash", &arguments.hash.to_string())?;
    let reader = arguments
        .input
        .open(engine.game(), engine.settings(), &options)?;
    Ok((engine, reader))
}

fn unused_book(arguments: &Arguments, engine: &Engine) -> Option<String> {
    let is_wanted = arguments.book.is_some() && !arguments.no_book;
    let unused = || {
        format!(
            "--book is not used: it has none for {}",
            engine.game().name()
        )
    };
    (is_wanted && engine.game().books() != Books::Loaded).then(unused)
}

fn limits(arguments: &Arguments) -> Limits {
    let time = arguments
        .movetime
        .map(|millis| Limit::Time(Duration::from_millis(millis)));
    let limits = arguments.nodes.map(Limit::Nodes).into_iter().chain(time);
    limits.fold(Limits::default(), Limits::and)
}

/// How the printing went, and whether anything was refused.
fn solve(
    mut engine: Engine,
    mut reader: Reader,
    batch: Batch,
    limits: &Limits,
    printer: &Printer,
) -> (io::Result<()>, bool) {
    let nodes = AtomicU64::new(0);
    let on_progress = |progress: Progress| match progress {
        Progress::Note(text) => drop(printer.print(&batch.warning(text))),
        Progress::Warning(error) => drop(printer.print(&batch.warning(error))),
        _ => {}
    };
    let records = std::iter::from_fn(|| Some((reader.next()?, reader.has_arrived())));
    let answer = |(record, is_followed): (Result<Record>, bool),
                  solve: &dyn Fn(&dyn Game) -> Solved| {
        let counted = |game: &dyn Game| {
            let solved = solve(game);
            nodes.fetch_add(solved.stats.nodes, Relaxed);
            solved
        };
        match record {
            Ok(record) => (
                batch.answer(&record, &counted),
                Some(record.place),
                is_followed,
            ),
            Err(error) => (batch.refusal(&error), None, false),
        }
    };
    let (mut printed, mut has_refused, shows_bar) = (Ok(()), false, !printer.bar.is_hidden());
    let deliver = |(answer, place, is_followed): (Answer, Option<(usize, u64)>, bool)| {
        has_refused |= answer.is_refusal;
        if let Some((line, offset)) = place.filter(|_| shows_bar) {
            printer.bar.set_position(offset);
            printer.bar.set_message(format!("line {line}"));
        }
        printed = printer.print(&answer);
        // Whoever writes the input may be waiting for this answer.
        if printed.is_ok() && !is_followed {
            printed = printer.output.flush();
        }
        printed
            .as_ref()
            .map_or(ControlFlow::Break(()), |()| ControlFlow::Continue(()))
    };
    engine.solve_each(records, batch.goal, limits, &on_progress, answer, deliver);
    log::info!("nodes {}", nodes.load(Relaxed));
    (printed, has_refused)
}

/// Measures a file in bytes.
fn bar(input: &Input) -> ProgressBar {
    match input
        .path()
        .map(|path| path.metadata().map_or(0, |found| found.len()))
    {
        None if io::stdin().is_terminal() => ProgressBar::hidden(),
        None | Some(0) => progress::spinner(),
        Some(size) => progress::bar(size),
    }
}

/// Keeps answers, messages and the bar out of each other's way.
struct Printer {
    output: Output,
    bar: ProgressBar,
}

impl Printer {
    fn print(&self, answer: &Answer) -> io::Result<()> {
        if answer.messages.is_empty() && self.bar.is_hidden() {
            return self.output.write(&answer.output);
        }
        self.bar.suspend(|| {
            self.output.flush()?;
            let _ = io::stderr().write_all(answer.messages.as_bytes());
            self.output.write(&answer.output)?;
            self.output.flush()
        })
    }
}
