//! Watches one piece of work: counts its nodes, says when it must end and passes on its news.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use super::{Budget, Control, Report};
use crate::error::Error;
use crate::platform::host::{self, Instant};
use crate::platform::threads::lock;

/// The longest silence, short enough that a line arrives within every second.
const PULSE: Duration = Duration::from_millis(800);

/// Well under a millisecond of searching on any board.
pub(super) const NODES_PER_TICK: u64 = 256;

/// The cost of a piece of work so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The positions that all threads together have visited.
    pub nodes: u64,
    /// The time since the work began.
    pub time: Duration,
}

pub(crate) enum Progress<'a> {
    Lines(&'a Report, Stats),
    /// Nothing new, but the work goes on.
    Pulse(Stats),
    /// A remark for people.
    Note(&'a str),
    /// Something is wrong, and the work goes on without it.
    Warning(&'a Error),
}

pub(crate) type Listener<'a> = &'a (dyn Fn(Progress) + Sync);

/// Any thread may call it.
pub(crate) struct Monitor<'a> {
    budget: Budget,
    control: &'a Control,
    listener: Listener<'a>,
    start: Instant,
    /// Where the budget starts: at nothing, or for a pondering search at the `ponderhit`.
    origin: OnceLock<Stats>,
    /// The time allowed to work that turns out to need a limit and has none.
    patience: OnceLock<Duration>,
    nodes: AtomicU64,
    over: AtomicBool,
    /// Milliseconds from the start to the next pulse.
    next_pulse: AtomicU64,
    /// The last thing passed on, if that was a report.
    shown: Mutex<Option<Report>>,
}

impl<'a> Monitor<'a> {
    /// Starts the clock.
    pub(crate) fn new(budget: Budget, control: &'a Control, listener: Listener<'a>) -> Self {
        Self {
            budget,
            control,
            listener,
            start: Instant::now(),
            origin: OnceLock::new(),
            patience: OnceLock::new(),
            nodes: AtomicU64::new(0),
            over: AtomicBool::new(false),
            next_pulse: AtomicU64::new(PULSE.as_millis() as u64),
            shown: Mutex::new(None),
        }
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn control(&self) -> &'a Control {
        self.control
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats {
            nodes: self.nodes.load(Relaxed),
            time: self.start.elapsed(),
        }
    }

    /// Counts `nodes` more, and returns whether the work must end now. Call it about every
    /// tenth of a millisecond; it costs a look at the clock.
    pub(crate) fn tick(&self, nodes: u64) -> bool {
        self.count(nodes);
        host::listen();
        let stats = self.stats();
        self.pulse_if_due(stats);
        let time = self.budget.time.or(self.patience.get().copied());
        let exhausted = self.charged(stats).is_some_and(|charged| {
            self.budget.nodes.is_some_and(|most| charged.nodes >= most)
                || time.is_some_and(|most| charged.time >= most)
        });
        let hurried = self.budget.is_on_clock() && self.control.is_hurried();
        if exhausted || hurried || self.control.is_stopped() {
            self.over.store(true, Relaxed);
        }
        self.is_over()
    }

    /// Counts nodes of work that has just ended of its own accord.
    pub(crate) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Whether a [`Monitor::tick`] has called for the end.
    pub(crate) fn is_over(&self) -> bool {
        self.over.load(Relaxed)
    }

    /// The share of the budget that is gone, by time or by nodes; 0 while there is no limit.
    /// On a game clock 1 is an ordinary move's time, and `tick` allows more than that.
    pub(crate) fn spent(&self) -> f64 {
        let Some(charged) = self.charged(self.stats()) else {
            return 0.0;
        };
        let share = |used: f64, most: f64| if most > 0.0 { used / most } else { 1.0 };
        let time = self.budget.target.or(self.budget.time);
        let by_time = time.map(|most| share(charged.time.as_secs_f64(), most.as_secs_f64()));
        let by_nodes = self
            .budget
            .nodes
            .map(|most| share(charged.nodes as f64, most as f64));
        by_time.unwrap_or(0.0).max(by_nodes.unwrap_or(0.0))
    }

    /// How many nodes each of `threads` may visit before its next tick. The first nodes are the
    /// ones that wait for fresh pages of the table, so ticks start close together.
    pub(crate) fn nodes_to_tick(&self, threads: usize) -> u64 {
        let usual = (self.nodes.load(Relaxed) / 32).min(NODES_PER_TICK);
        usual.min(self.nodes_left() / threads as u64).max(1)
    }

    fn nodes_left(&self) -> u64 {
        let charged = self
            .origin
            .get()
            .map(|origin| self.nodes.load(Relaxed) - origin.nodes);
        let left = |most: u64| most.saturating_sub(charged.unwrap_or(0));
        self.budget.nodes.map_or(u64::MAX, left)
    }

    /// The nodes and the time that remain.
    pub(crate) fn left(&self) -> Budget {
        let used = self.charged(self.stats()).unwrap_or_default();
        let time = self.budget.time.or(self.patience.get().copied());
        Budget {
            nodes: self.budget.nodes.map(|all| all.saturating_sub(used.nodes)),
            time: time.map(|all| all.saturating_sub(used.time)),
            ..Budget::default()
        }
    }

    /// Runs a part of the work on a `budget` of its own. Its nodes count here too.
    pub(crate) fn part<T>(&self, budget: Budget, work: impl FnOnce(&Monitor) -> T) -> T {
        self.under(self.control, budget, work)
    }

    /// As [`Monitor::part`], for so few `nodes` that not even a stop cuts it short.
    pub(crate) fn glance<T>(&self, nodes: u64, work: impl FnOnce(&Monitor) -> T) -> T {
        let budget = Budget {
            nodes: Some(nodes),
            ..Budget::default()
        };
        self.under(&Control::default(), budget, work)
    }

    fn under<T>(&self, control: &Control, budget: Budget, work: impl FnOnce(&Monitor) -> T) -> T {
        let before = self.stats();
        let listener = |news: Progress| match news {
            Progress::Pulse(stats) => self.interject(Progress::Pulse(Stats {
                nodes: before.nodes + stats.nodes,
                time: before.time + stats.time,
            })),
            news => self.interject(news),
        };
        let (part, elapsed) = (
            Monitor::new(budget, control, &listener),
            before.time.as_millis() as u64,
        );
        let due = self.next_pulse.load(Relaxed).saturating_sub(elapsed);
        part.next_pulse.store(due, Relaxed);
        let result = work(&part);
        self.count(part.nodes.into_inner());
        self.next_pulse
            .store(elapsed + part.next_pulse.into_inner(), Relaxed);
        result
    }

    /// Ends work that has no limit of its own after `time`.
    pub(crate) fn give_up_after(&self, time: Duration) {
        if self.budget.is_endless() {
            self.patience.get_or_init(|| time);
        }
    }

    pub(crate) fn report(&self, report: &Report) {
        let stats = self.stats();
        self.next_pulse
            .store((stats.time + PULSE).as_millis() as u64, Relaxed);
        *self.shown() = Some(report.clone());
        (self.listener)(Progress::Lines(report, stats));
    }

    pub(crate) fn note(&self, text: &str) {
        self.interject(Progress::Note(text));
    }

    pub(crate) fn warn(&self, error: &Error) {
        self.interject(Progress::Warning(error));
    }

    /// Waits for the signal that an infinite or pondering search needs before it may answer,
    /// and sees to it that `report` is the last thing passed on.
    pub(crate) fn conclude(&self, report: &Report) {
        let released =
            || self.control.is_stopped() || !(self.budget.infinite || self.is_pondering());
        let is_shown = || report.lines.is_empty() || self.shown().as_ref() == Some(report);
        // Work that was cut short has counted nodes since its last report.
        if !is_shown() || (self.is_over() && !report.lines.is_empty()) {
            self.report(report);
        }
        while !released() {
            self.control.wait_until(PULSE / 8, released);
            self.pulse_if_due(self.stats());
        }
        if !is_shown() {
            self.report(report);
        }
    }

    fn is_pondering(&self) -> bool {
        self.budget.ponder && !self.control.had_ponderhit()
    }

    /// The part of `stats` that counts against the budget; nothing counts while pondering.
    fn charged(&self, stats: Stats) -> Option<Stats> {
        if self.is_pondering() {
            return None;
        }
        let first = || {
            if self.budget.ponder {
                stats
            } else {
                Stats::default()
            }
        };
        let origin = self.origin.get_or_init(first);
        Some(Stats {
            nodes: stats.nodes.saturating_sub(origin.nodes),
            time: stats.time.saturating_sub(origin.time),
        })
    }

    fn pulse_if_due(&self, stats: Stats) {
        let (now, due) = (stats.time.as_millis() as u64, self.next_pulse.load(Relaxed));
        let next = now + PULSE.as_millis() as u64;
        if now >= due
            && self
                .next_pulse
                .compare_exchange(due, next, Relaxed, Relaxed)
                .is_ok()
        {
            self.interject(Progress::Pulse(stats));
        }
    }

    fn interject(&self, progress: Progress) {
        *self.shown() = None;
        (self.listener)(progress);
    }

    fn shown(&self) -> MutexGuard<'_, Option<Report>> {
        lock(&self.shown)
    }
}
