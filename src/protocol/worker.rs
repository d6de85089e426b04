//! The protocol in a Web Worker: the two functions that WebAssembly exports. The host hands in lines
//! with [`hear`], also in the middle of [`work`], and gets the replies through its `print`.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::command::{Command, Work};
use super::input;
use super::queue::{Next, Queue};
use super::reply;
use super::session::Session;
use crate::games;
use crate::platform::host;
use crate::search::Control;

static QUEUE: LazyLock<Queue> = LazyLock::new(Queue::default);

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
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

/// Carries out commands until none is left, or the next lacks its networks. False after `quit`.
#[unsafe(no_mangle)]
extern "C" fn work() -> bool {
    WORKER.with_borrow_mut(|worker| {
        if worker.is_none() {
            let session = Session::new(&QUEUE).inspect_err(reply::error).ok();
            let held = None;
            *worker = session.map(|session| Worker { session, held });
        }
        worker.as_mut().is_some_and(Worker::work)
    })
}

struct Worker {
    session: Session<'static>,
    /// What to do next, once its networks have arrived.
    held: Option<(Command, Arc<Control>)>,
}

impl Worker {
    fn work(&mut self) -> bool {
        loop {
            let (command, control) = match self.held.take() {
                Some(held) => held,
                None => match QUEUE.next() {
                    Some(Next::Obey(command, control)) => (command, control),
                    Some(Next::Read) => return true,
                    None => return false,
                },
            };
            if !self.has_networks_for(&command) {
                self.held = Some((command, control));
                return true;
            }
            self.session.obey(command, control);
        }
    }

    fn has_networks_for(&self, command: &Command) -> bool {
        let current = self.session.game_name();
        let mut needed = games::names().filter(|name| match command {
            Command::Work(Work::Bench) => true,
            Command::Work(_) | Command::Eval => current.starts_with(name),
            _ => false,
        });
        needed.all(host::has_arrived)
    }
}
