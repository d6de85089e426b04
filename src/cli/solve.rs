//! `plyline solve`: one answer for each line of positions, in order, as they come.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::batch::{Batch, Format};
use super::{Outcome, complain, progress};
use crate::engine::options::NOTATIONS;
use crate::error::Error;
use crate::games;
use crate::platform::memory::HashMemory;
use crate::platform::threads;
use crate::play::Settings;
use crate::protocol::input::{Line, lines};
use crate::search::Budget;
use crate::text::choice;

/// How many answers may wait for a slow position ahead of them.
const MOST_WAITING: usize = 4096;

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
    /// How many positions to solve at once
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
    let mut settings = Settings {
        book: !arguments.no_book,
        ..Settings::default()
    };
    if let Some(notation) = &arguments.notation {
        settings.notation = choice("--notation", notation, NOTATIONS)?;
    }
    let mut game = games::open(&arguments.game)?;
    if let Err(error) = game.prepare(&settings) {
        complain(error);
    }
    let memory = HashMemory::new(arguments.hash.get())?;
    let format = if arguments.pons {
        Format::Pons
    } else {
        Format::Verdicts
    };
    let budget = Budget {
        nodes: arguments.nodes,
        time: arguments.movetime.map(Duration::from_millis),
        ..Budget::default()
    };
    let batch = Batch::new(game, settings, format, budget, memory.buckets())?;

    let (input, bar) = open(arguments)?;
    let output = Output {
        bar,
        queue: Mutex::default(),
        turn: Condvar::new(),
    };
    let nodes = AtomicU64::new(0);
    let answer = |(index, line): (usize, Line)| {
        let size = line.text.len() as u64 + 1;
        let answer = line.fault.map_or_else(
            || batch.answer(&line.text, arguments.weak, arguments.all, &nodes),
            Err,
        );
        output.put(index, answer, size)
    };
    let result = threads::for_each(arguments.threads.into(), lines(input).enumerate(), answer);
    output.bar.finish_and_clear();
    log::info!("nodes {}", nodes.load(Relaxed));
    let queue = output
        .queue
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    match result {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(queue.has_refused))),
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

/// Puts answers back in the order of their lines.
struct Output {
    bar: ProgressBar,
    queue: Mutex<Queue>,
    turn: Condvar,
}

#[derive(Default)]
struct Queue {
    next: usize,
    waiting: BTreeMap<usize, Result<Option<String>, Error>>,
    has_refused: bool,
    is_closed: bool,
}

impl Output {
    /// An answer of `None` is for a line that holds no position.
    fn put(
        &self,
        index: usize,
        answer: Result<Option<String>, Error>,
        size: u64,
    ) -> io::Result<()> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let too_far_ahead =
            |queue: &mut Queue| index >= queue.next + MOST_WAITING && !queue.is_closed;
        let mut queue = self
            .turn
            .wait_while(queue, too_far_ahead)
            .unwrap_or_else(PoisonError::into_inner);
        let was_crowded = queue.waiting.len() >= MOST_WAITING / 2;
        queue.waiting.insert(index, answer);
        let result = if self.bar.is_hidden() {
            queue.print()
        } else {
            self.bar.inc(size);
            self.bar.set_message(format!("line {}", queue.next + 1));
            self.bar.suspend(|| queue.print())
        };
        queue.is_closed |= result.is_err();
        if was_crowded {
            self.turn.notify_all();
        }
        result
    }
}

impl Queue {
    fn print(&mut self) -> io::Result<()> {
        while let Some(answer) = self.waiting.remove(&self.next) {
            self.next += 1;
            match answer {
                Ok(None) => {}
                Ok(Some(text)) => io::stdout().write_all((text + "\n").as_bytes())?,
                Err(error) => {
                    self.has_refused = true;
                    complain(format_args!("line {}: {error}", self.next));
                    writeln!(io::stdout())?;
                }
            }
        }
        Ok(())
    }
}
