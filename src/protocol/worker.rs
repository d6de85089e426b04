//! The protocol in a Web Worker: the two functions that WebAssembly exports. The host hands in lines
//! with [`hear`], also in the middle of [`work`], and gets the replies through its `print`.

use std::cell::RefCell;
use std::sync::LazyLock;
use std::time::Duration;

use super::command::{Command, Work};
use super::input;
use super::queue::{Next, Queue};
use super::reply;
use super::session::Session;
use crate::engine::Engine;
use crate::error::{Error, ErrorKind};
use crate::platform::host::{self, Fetch, Needs};
use crate::play::{Player, Settings};

static QUEUE: LazyLock<Queue> = LazyLock::new(Queue::default);

thread_local! {
    static SESSION: RefCell<Option<Session<'static>>> = const { RefCell::new(None) };
}

/// Takes one line of `length` bytes. False if there is no room for it until more work is done.
///
/// # Safety
///
/// The host's `copy_input` must write just so many bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn hear(length: usize) -> bool {
    if QUEUE.is_full() {
        return false;
    }
    // SAFETY: the caller has promised it.
    let bytes = unsafe { host::input(length) };
    if let Some(line) = input::lines(&bytes[..]).next() {
        QUEUE.hear(line);
    }
    true
}

/// Carries out commands until none is left. False after `quit`.
///
/// Nothing waits for a download: work that lacks a file is refused, and the host can ask again when
/// it has that. Unless it `needs_books`, work does without a book instead.
#[unsafe(no_mangle)]
extern "C" fn work(needs_books: bool) -> bool {
    SESSION.with_borrow_mut(|session| {
        if session.is_none() {
            *session = Session::new(&QUEUE).inspect_err(reply::error).ok();
        }
        let Some(session) = session else { return false };
        loop {
            let (mut command, control) = match QUEUE.next() {
                Some(Next::Obey(command, control)) => (command, control),
                Some(Next::Read) => return true,
                None => return false,
            };
            if let Err(path) = fetch_for(&command, session.engine(), needs_books) {
                let error = Error::new(ErrorKind::File, format!("{path} has not been loaded"));
                command = Command::Refused(error, command.intent());
            }
            session.obey(command, control);
        }
    })
}

/// Asks for all the weights at once, and only then for a book, which would slow them down.
fn fetch_for(command: &Command, engine: &Engine, needs_book: bool) -> Result<(), &'static str> {
    let needs = match command {
        Command::Work(Work::Perft(_)) => return Ok(()),
        Command::Work(Work::Bench) => {
            let games = engine.catalogue().0.iter().flat_map(|kind| (kind.open)(""));
            let weights = games.flat_map(|game| game.needs().weights).collect();
            let book = None;
            Needs { weights, book }
        }
        Command::Work(_) | Command::Eval => engine.game().needs(),
        _ => return Ok(()),
    };
    let answers = needs.weights.iter().map(|file| file.fetch());
    answers.fold(Ok(()), Result::and)?;
    match needs.book.filter(|_| reads_book(command, engine)) {
        Some(book) => book
            .fetch()
            .or_else(|path| if needs_book { Err(path) } else { Ok(()) }),
        None => Ok(()),
    }
}

fn reads_book(command: &Command, engine: &Engine) -> bool {
    let (settings, side) = (engine.settings(), engine.game().side());
    let is_best = settings.player == Player::Best && settings.level == Settings::default().level;
    match command {
        Command::Work(Work::Go(asked)) => {
            is_best && !asked.limits.budget(side, Duration::ZERO, None).is_plain()
        }
        Command::Work(Work::BestMove) => is_best,
        Command::Work(Work::Solve(_)) => true,
        _ => false,
    }
}
