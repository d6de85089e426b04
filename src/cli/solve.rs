//! `plyline solve`: one answer for each line of positions, in order, as they come.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::batch::{Batch, Format};
use super::{Outcome, complain, progress};
use crate::engine::options::NOTATIONS;
use crate::engine::{Engine, Limit, Limits, Progress, Solved};
use crate::error::Error;
use crate::play::{Game, Goal};
use crate::protocol::input::{Line, lines};
use crate::text::choice;

#[derive(Args)]
pub(super) struct Arguments {
    /// One position a line: moves, 'BOARD SIDE' or 'startpos' [default: stdin]
    file: Option<PathBuf>,
    /// The game, like 'connect4 9x5' or 'checkers 4'
    #[arg(long, default_value = "connect4")]
    game: String,
    /// Only win, draw or loss, which is quicker
    #[arg(long, short)]
    weak: bool,
    /// Solve every move too
    #[arg(long, short)]
    all: bool,
    /// The size of the hash table
    #[arg(long, value_name = "MB", default_value = "64")]
    hash: NonZero<usize>,
    /// How many positions to solve at once; threads without one help with the others
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Do without the opening book
    #[arg(long)]
    no_book: bool,
    /// Read packed columns from 1 and print scores, as Pascal Pons's solver does
    #[arg(long, conflicts_with_all = ["notation", "nodes", "movetime"])]
    pons: bool,
    /// How columns are written: zero, one or letter [default: zero]
    #[arg(long)]
    notation: Option<String>,
    /// Answer 'unknown' after this many nodes on a position
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Answer 'unknown' after this long on a position
    #[arg(long, value_name = "MS")]
    movetime: Option<u64>,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    let mut engine = Engine::new(&arguments.game)?;
    if let Some(notation) = &arguments.notation {
        choice("--notation", notation, NOTATIONS)?;
        engine.set_option("Notation", notation)?;
    }
    engine.set_option("Book", &(!arguments.no_book).to_string())?;
    // The first table goes before the second comes, so that they need not fit together.
    engine.set_option("Hash", "1")?;
    engine.set_option("Threads", &arguments.threads.to_string())?;
    engine.set_option("Hash", &arguments.hash.to_string())?;
    let format = if arguments.pons {
        Format::Pons
    } else {
        Format::Verdicts
    };
    let goal = Goal {
        weak: arguments.weak,
        every_move: arguments.all,
    };
    let time = arguments
        .movetime
        .map(|millis| Limit::Time(Duration::from_millis(millis)));
    let limits = arguments.nodes.map(Limit::Nodes).into_iter().chain(time);
    let limits = limits.fold(Limits::default(), Limits::and);
    let batch = Batch::new(&engine, format, goal)?;

    let (input, bar) = open(arguments)?;
    let nodes = AtomicU64::new(0);
    let on_progress = |progress: Progress| match progress {
        Progress::Note(text) => complain(text),
        Progress::Warning(error) => complain(error),
        _ => {}
    };
    let answer = |line: Line, solve: &dyn Fn(&dyn Game) -> Solved| {
        let counted = |game: &dyn Game| {
            let solved = solve(game);
            nodes.fetch_add(solved.stats.nodes, Relaxed);
            solved
        };
        let answer = line
            .fault
            .map_or_else(|| batch.answer(&line.text, &counted), Err);
        (answer, line.text.len() as u64 + 1)
    };
    let (mut output, mut result) = (Output::default(), Ok(()));
    let deliver = |(answer, size)| {
        result = if bar.is_hidden() {
            output.print(answer)
        } else {
            bar.inc(size);
            bar.set_message(format!("line {}", output.lines + 1));
            bar.suspend(|| output.print(answer))
        };
        result
            .as_ref()
            .map_or(ControlFlow::Break(()), |()| ControlFlow::Continue(()))
    };
    engine.solve_each(lines(input), goal, &limits, &on_progress, answer, deliver);
    bar.finish_and_clear();
    log::info!("nodes {}", nodes.load(Relaxed));
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(output.has_refused))),
    }
}

/// The input, and a bar that measures it in bytes. The bar stays out of the way of answers.
fn open(arguments: &Arguments) -> Result<(Box<dyn BufRead + Send>, ProgressBar), String> {
    let Some(path) = arguments
        .file
        .as_ref()
        .filter(|path| path.as_os_str() != "-")
    else {
        let typed = io::stdin().is_terminal();
        let bar = if typed {
            ProgressBar::hidden()
        } else {
            progress::spinner()
        };
        return Ok((Box::new(BufReader::new(io::stdin())), bar));
    };
    let readable = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut reader = BufReader::new(file);
        reader.fill_buf()?;
        io::Result::Ok((reader, size))
    };
    let (reader, size) = readable().map_err(|error| format!("{}: {error}", path.display()))?;
    Ok((
        Box::new(reader),
        if size > 0 {
            progress::bar(size)
        } else {
            progress::spinner()
        },
    ))
}

#[derive(Default)]
struct Output {
    lines: usize,
    has_refused: bool,
}

impl Output {
    /// An answer of `None` is for a line that holds no position.
    fn print(&mut self, answer: Result<Option<String>, Error>) -> io::Result<()> {
        self.lines += 1;
        match answer {
            Ok(None) => Ok(()),
            Ok(Some(text)) => io::stdout().write_all((text + "\n").as_bytes()),
            Err(error) => {
                self.has_refused = true;
                complain(format_args!("line {}: {error}", self.lines));
                writeln!(io::stdout())
            }
        }
    }
}
