//! A file or a pipe of positions, and the flags that say how to read it.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::Args;

use crate::error::{Error, ErrorKind, Result};
use crate::play::{Game, Settings};
use crate::reader::{Judge, Options, Reader, SURVEYED};

/// A pipe's beginning ends with a silence this long, for its writer may be waiting for an answer.
const SILENCE: Duration = Duration::from_millis(50);
/// Or else this long after its first bytes.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

type Source = Box<dyn Read + Send>;

#[derive(Args)]
pub(super) struct Input {
    /// Positions: one a line, a table with a header, or JSON [default: stdin]
    file: Option<PathBuf>,
    /// What a line holds, where that is in doubt: moves (only the position), scored (something
    /// follows it), grid, pons or protocol [default: auto]
    #[arg(long)]
    format: Option<String>,
    /// The field that holds the position, by its name or its number from 1
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// How a list of cells runs, where that is in doubt: rows, rows-up, columns or columns-down
    #[arg(long)]
    order: Option<String>,
    /// Whom a field about the turn names: next, last, or zero (0 and 1); or who began: first, second
    #[arg(long)]
    turn: Option<String>,
    /// How columns are written: zero, one or letter [default: zero]
    #[arg(long)]
    pub(super) notation: Option<String>,
}

impl Input {
    /// `usual` is the format if none is given, and empty for `auto`.
    pub(super) fn options(&self, usual: &'static str) -> Result<Options> {
        let mut options = Options::default();
        options.format = usual;
        for (name, value) in [
            ("format", &self.format),
            ("column", &self.column),
            ("order", &self.order),
            ("turn", &self.turn),
            ("notation", &self.notation),
        ] {
            value.iter().try_for_each(|it| options.set(name, it))?;
        }
        Ok(options)
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub(super) fn open(
        &self,
        game: &dyn Game,
        settings: &Settings,
        options: &Options,
    ) -> Result<Reader<'static>> {
        let mut beginning = Vec::new();
        let rest = self.begin(options, &mut beginning).map_err(|error| {
            let name = self.path().unwrap_or(Path::new("stdin")).display();
            Error::new(ErrorKind::File, format!("{name}: {error}"))
        })?;
        Reader::new(Judge::new(game, settings, options), &beginning, rest)
    }

    /// Reads what can be had of the `beginning`, and gives the rest if there may be any.
    fn begin(&self, options: &Options, beginning: &mut Vec<u8>) -> io::Result<Option<Source>> {
        let source: Source = match self.path().map(File::open).transpose()? {
            Some(file)
                if file
                    .metadata()
                    .is_ok_and(|found| found.is_file() || found.is_dir()) =>
            {
                let length = (&file).take(SURVEYED as u64).read_to_end(beginning)?;
                return Ok((length == SURVEYED).then(|| Box::new(file) as Source));
            }
            Some(pipe) => Box::new(pipe),
            None => Box::new(io::stdin()),
        };
        if matches!(options.format, "pons" | "protocol") {
            return Ok(Some(source));
        }
        let pipe = Pipe::new(source)?;
        let (mut arrival, mut deadline) =
            (pipe.chunks.recv().map_err(RecvTimeoutError::from), None);
        loop {
            match arrival {
                Ok(chunk) => beginning.extend(chunk?),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => break,
            }
            let deadline = *deadline.get_or_insert_with(|| Instant::now() + LONGEST_WAIT);
            if beginning.len() >= SURVEYED || Instant::now() > deadline {
                break;
            }
            arrival = pipe.chunks.recv_timeout(SILENCE);
        }
        Ok(Some(Box::new(pipe)))
    }
}

/// A source that can be waited for with a time limit, since a thread of its own reads it.
struct Pipe {
    chunks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl Pipe {
    fn new(mut source: Source) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(1);
        let mut buffer = vec![0; 64 << 10];
        // Never joined: the process must be able to end while its input stays open.
        std::thread::Builder::new().spawn(move || {
            loop {
                let chunk = match source.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self {
            chunks,
            current: Cursor::default(),
        })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            self.current = Cursor::new(self.chunks.recv().unwrap_or(Ok(Vec::new()))?);
        }
        self.current.read(buffer)
    }
}
