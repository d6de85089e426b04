//! Brings commands from stdin to the queue. While they are quick the session does that itself,
//! since waking a second thread would cost more than most of them. When it stays away for a moment
//! another thread takes over, so that `stop` and `isready` are heard during a search.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};
use std::thread;

use super::input::{self, Line};
use super::queue::Queue;
use crate::platform::threads::lock;

pub(super) struct Listener {
    queue: Arc<Queue>,
    lines: Mutex<Box<dyn Iterator<Item = Line> + Send>>,
}

impl Listener {
    /// Its thread is never joined: if the session fails, the process must not wait for input.
    pub(super) fn start(queue: &Arc<Queue>) -> io::Result<Arc<Self>> {
        let stdin = BufReader::new(CountedStdin(Arc::clone(queue)));
        let listener = Arc::new(Self {
            queue: Arc::clone(queue),
            lines: Mutex::new(Box::new(input::lines(stdin))),
        });
        let deputy = Arc::clone(&listener);
        thread::Builder::new().spawn(move || {
            while deputy.queue.await_deputys_turn() {
                deputy.take_line();
            }
        })?;
        Ok(listener)
    }

    /// Waits for one line. The queue says whose turn it is to call this.
    pub(super) fn take_line(&self) {
        let mut lines = lock(&self.lines);
        match lines.next() {
            Some(line) => self.queue.hear(line),
            None => self.queue.close(),
        }
    }
}

struct CountedStdin(Arc<Queue>);

impl Read for CountedStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer).inspect(|_| self.0.count_read())
    }
}
