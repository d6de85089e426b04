//! The order of commands: what waits for the work ahead of it, and what acts at once.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::command::{self, Command, Work};
use super::input::Line;
use super::reply::say;
use crate::platform::threads::lock;
use crate::search::Control;

/// How far the reader may run ahead.
const MOST_BYTES: usize = 12 << 20;
/// What a waiting command costs beside its text, allocator's overhead included.
const BYTES_PER_COMMAND: usize = 384;
/// How long the session may leave the input alone before its deputy takes over.
const MOMENT: Duration = Duration::from_millis(1);

/// What the session is to do now.
pub(super) enum Next {
    Obey(Command, Arc<Control>),
    Read,
}

/// Which thread takes the next line of input.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Reader {
    #[default]
    Session,
    Deputy,
    /// The session has time again, but the deputy already waits for a line.
    DeputyOnceMore,
}

struct Waiting {
    command: Command,
    control: Arc<Control>,
    bytes: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Activity {
    #[default]
    Idle,
    /// With a command whose output must come before any `readyok`.
    Busy,
    Working,
}

/// Work that is waiting or running, and has not been stopped.
struct Live {
    control: Arc<Control>,
    infinite: bool,
    ponder: bool,
}

impl Live {
    fn stop_if_open_ended(&self) {
        if self.infinite || (self.ponder && !self.control.had_ponderhit()) {
            self.control.stop();
        }
    }
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Waiting>,
    bytes: usize,
    /// Oldest first. Only the last can be open-ended, since any later command stops that.
    live: VecDeque<Live>,
    current: Option<Arc<Control>>,
    activity: Activity,
    reader: Reader,
    /// How often input has been fetched from the system.
    reads: u64,
    closed: bool,
}

impl State {
    fn pop_if(&mut self, wanted: impl Fn(&Command) -> bool) -> Option<Waiting> {
        self.waiting
            .front()
            .filter(|first| wanted(&first.command))?;
        self.waiting
            .pop_front()
            .inspect(|first| self.bytes -= first.bytes)
    }

    fn answers_at_once(&self) -> bool {
        self.waiting.is_empty() && self.activity != Activity::Busy
    }
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
    debug: AtomicBool,
}

impl Queue {
    /// Takes a line from the reader, and blocks while too much is waiting.
    pub(super) fn hear(&self, line: Line) {
        log::debug!("< {}", line.text);
        let command = match line.fault {
            None => command::parse(&line.text),
            Some(error) => Some(command::unreadable(&line.text, error)),
        };
        match command {
            Some(Command::Quit) => self.close(),
            Some(command) => self.submit(command, line.text.len()),
            None => {}
        }
    }

    /// Whether [`Queue::hear`] would block, or come after `quit`.
    #[cfg(all(feature = "worker", target_family = "wasm"))]
    pub(super) fn is_full(&self) -> bool {
        let state = self.lock();
        state.bytes > MOST_BYTES || state.closed
    }

    fn submit(&self, command: Command, text_bytes: usize) {
        let mut state = self.lock();
        match command {
            Command::IsReady if state.answers_at_once() => return say("readyok"),
            Command::IsReady => {}
            // UCI allows it in the middle of a search, which must go on.
            Command::Debug(on) if state.answers_at_once() => return self.set_debug(on),
            Command::Debug(_) => {}
            Command::PonderHit => {
                return state
                    .live
                    .back()
                    .map_or((), |live| live.control.ponderhit());
            }
            // It waits as well, so that a `readyok` after it follows the closing lines.
            Command::Stop => state.live.drain(..).for_each(|live| live.control.stop()),
            _ => state.live.back().map_or((), Live::stop_if_open_ended),
        }
        state = self.wait_while(state, |state| state.bytes > MOST_BYTES);
        if command == Command::IsReady && state.answers_at_once() {
            return say("readyok");
        }
        let control = Arc::<Control>::default();
        if let Command::Work(work) = &command {
            let (infinite, ponder) = match work {
                Work::Go(found) => (found.limits.infinite, found.limits.ponder),
                _ => (false, false),
            };
            let control = Arc::clone(&control);
            state.live.push_back(Live {
                control,
                infinite,
                ponder,
            });
        }
        let bytes = BYTES_PER_COMMAND + text_bytes;
        state.bytes += bytes;
        state.waiting.push_back(Waiting {
            command,
            control,
            bytes,
        });
        self.changed.notify_all();
    }

    /// No more commands will come.
    pub(super) fn close(&self) {
        let mut state = self.lock();
        state.closed = true;
        for live in &state.live {
            live.stop_if_open_ended();
            live.control.hurry();
        }
        self.changed.notify_all();
    }

    /// Ends the current command. `None` once all are done and no more will come.
    pub(super) fn next(&self) -> Option<Next> {
        let mut state = self.lock();
        if let (Some(done), Some(oldest)) = (&state.current, state.live.front())
            && Arc::ptr_eq(done, &oldest.control)
        {
            state.live.pop_front();
        }
        state.activity = Activity::Idle;
        let lacks_input = |state: &State| state.waiting.is_empty() && !state.closed;
        if lacks_input(&state) && state.reader == Reader::Deputy {
            state.reader = Reader::DeputyOnceMore;
        }
        state = self.wait_while(state, |state| {
            lacks_input(state) && state.reader != Reader::Session
        });
        if lacks_input(&state) {
            return Some(Next::Read);
        }
        let Waiting {
            command, control, ..
        } = state.pop_if(|_| true)?;
        (state.activity, state.current) = (Activity::Busy, Some(Arc::clone(&control)));
        self.changed.notify_all();
        Some(Next::Obey(command, control))
    }

    pub(super) fn count_read(&self) {
        self.lock().reads += 1;
    }

    /// Waits until the deputy is to take a line. False if there are no more.
    pub(super) fn await_deputys_turn(&self) -> bool {
        let mut state = self.lock();
        if state.reader == Reader::DeputyOnceMore {
            state.reader = Reader::Session;
            self.changed.notify_all();
        }
        while state.reader == Reader::Session && !state.closed {
            // It looks in now and then, so that no command of a quick dialogue has to wake it.
            let reads = state.reads;
            drop(state);
            thread::sleep(MOMENT);
            state = self.lock();
            if state.reads == reads && state.activity != Activity::Idle {
                state.reader = Reader::Deputy;
            } else if state.reads == reads {
                state = self.wait_while(state, |state| {
                    state.reads == reads && state.activity == Activity::Idle && !state.closed
                });
            }
        }
        !state.closed
    }

    /// The current command has turned into work, during which `isready` is answered at once.
    pub(super) fn work_started(&self) {
        let mut state = self.lock();
        state.activity = Activity::Working;
        let acts_at_once =
            |command: &Command| matches!(command, Command::IsReady | Command::Debug(_));
        while let Some(first) = state.pop_if(acts_at_once) {
            match first.command {
                Command::Debug(on) => self.set_debug(on),
                _ => say("readyok"),
            }
        }
        self.changed.notify_all();
    }

    pub(super) fn set_debug(&self, on: bool) {
        self.debug.store(on, Relaxed);
    }

    pub(super) fn is_debugging(&self) -> bool {
        self.debug.load(Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        condition: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed
            .wait_while(state, condition)
            .unwrap_or_else(PoisonError::into_inner)
    }
}
