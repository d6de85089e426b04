//! The line protocol on stdin and stdout, or in a Web Worker.

mod arguments;
pub(crate) mod command;
mod description;
pub(crate) mod input;
mod listener;
mod queue;
mod read;
pub(crate) mod record;
mod refusals;
pub(crate) mod reply;
mod session;
#[cfg(all(feature = "worker", target_family = "wasm"))]
mod worker;

use std::sync::Arc;

use listener::Listener;
use queue::{Next, Queue};
use session::Session;

use crate::error::Result;
use crate::platform::threads;

/// Speaks the protocol until `quit` or the end of input.
pub fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let queue = Arc::new(Queue::default());
    // Its thread comes first, so that the hash table takes only what memory is left.
    let listener = Listener::start(&queue).map_err(threads::refusal)?;
    let mut session = Session::new(&queue)?;
    while let Some(next) = queue.next() {
        match next {
            Next::Obey(command, control) => session.obey(command, control),
            Next::Read => listener.take_line(),
        }
    }
    Ok(())
}

/// Runs one command line, as if it were the only input.
#[cfg(feature = "cli")]
pub(crate) fn run_once(line: &str) -> Result<()> {
    if let Some(command) = command::parse(line) {
        Session::new(&Queue::default())?.obey(command, Arc::default());
    }
    Ok(())
}
