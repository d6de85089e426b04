//! The line protocol on stdin and stdout. One thread reads and orders the commands, and another
//! carries them out, so that `stop` and `isready` are heard during a search.

mod arguments;
pub(crate) mod command;
pub(crate) mod input;
mod queue;
mod refusals;
pub(crate) mod reply;
mod session;

use std::io;
use std::sync::Arc;
use std::thread;

use command::Command;
use queue::Queue;
use session::Session;

use crate::error::Result;

/// Speaks the protocol until `quit` or the end of input.
pub(crate) fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let queue = Arc::new(Queue::default());
    let reader_queue = Arc::clone(&queue);
    // Never joined: if the session fails, the process must not wait for more input. It comes
    // first, so that the hash table takes only what memory is left.
    thread::Builder::new().spawn(move || read(&reader_queue))?;
    let mut session = Session::new(&queue)?;
    while let Some((command, control)) = queue.next() {
        session.obey(command, control);
    }
    Ok(())
}

/// Runs one command line, as if it were the only input.
pub(crate) fn run_once(line: &str) -> Result<()> {
    if let Some(command) = command::parse(line) {
        Session::new(&Queue::default())?.obey(command, Arc::default());
    }
    Ok(())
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
