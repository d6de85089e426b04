//! The line protocol on stdin and stdout. One thread reads and orders the commands, and another
//! carries them out, so that `stop` and `isready` are heard during a search.

pub(crate) mod command;
pub(crate) mod input;
mod queue;
mod reply;
mod session;

use std::io;
use std::sync::Arc;
use std::thread;

use command::Command;
use queue::Queue;
use session::Session;

use crate::engine::Engine;

/// Room for the deepest recursion of a solver on the widest board.
const STACK_BYTES: usize = 64 << 20;

/// Speaks the protocol until `quit` or the end of input.
pub(crate) fn serve(engine: Engine) -> io::Result<()> {
    let queue = Arc::new(Queue::default());
    let reader_queue = Arc::clone(&queue);
    // Never joined: if the session fails, the process must not wait for more input.
    thread::Builder::new().spawn(move || read(&reader_queue))?;
    let session = move || {
        let mut session = Session::new(engine, &queue);
        while let Some((command, control)) = queue.next() {
            session.obey(command, &control);
        }
    };
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(session)?;
    worker
        .join()
        .map_err(|_| io::Error::other("the engine failed"))
}

/// Runs one command line, as if it were the only input.
pub(crate) fn run_once(engine: Engine, line: &str) {
    if let Some(command) = command::parse(line) {
        Session::new(engine, &Queue::default()).obey(command, &Default::default());
    }
}

fn read(queue: &Queue) {
    for line in input::lines(io::stdin().lock()) {
        log::debug!("< {}", line.text);
        let command = match line.fault {
            None => command::parse(&line.text),
            Some(error) => Some(command::unreadable(&line.text, error)),
        };
        match command {
            Some(Command::Quit) => break,
            Some(command) => queue.submit(command, line.text.len()),
            None => {}
        }
    }
    queue.close();
}
