//! Progress on stderr. Bars are shown only when that is a terminal.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

pub(crate) fn bar(length: u64) -> ProgressBar {
    styled(
        ProgressBar::new(length),
        "{msg} {wide_bar} {percent}% {elapsed}, {eta} to go",
    )
}

/// For work of unknown length.
pub(super) fn spinner() -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}")
}

/// For work that may take hours and may have been resumed. In place of a bar, a log gets a line
/// now and then.
pub(super) struct Countdown {
    bar: ProgressBar,
    /// When it was first shown, and how much was done by then.
    start: OnceLock<(Instant, u64)>,
    lines: AtomicU64,
}

impl Countdown {
    const SECONDS_A_LINE: u64 = 30;

    pub(super) fn new() -> Self {
        Self {
            bar: styled(ProgressBar::new(1), "{wide_bar} {percent}% {msg}"),
            start: OnceLock::new(),
            lines: AtomicU64::new(0),
        }
    }

    pub(super) fn show(&self, done: u64, planned: u64) {
        let &(start, before) = self.start.get_or_init(|| (Instant::now(), done));
        let spent = start.elapsed();
        let text = || {
            let ratio = planned.saturating_sub(done) as f64 / (done - before) as f64;
            match Duration::try_from_secs_f64(spent.as_secs_f64() * ratio) {
                Ok(left) => format!("{done} of {planned}, about {} to go", HumanDuration(left)),
                Err(_) => format!("{done} of {planned}"),
            }
        };
        let due = spent.as_secs() / Self::SECONDS_A_LINE;
        if !self.bar.is_hidden() {
            self.bar.set_length(planned);
            self.bar.set_position(done);
            self.bar.set_message(text());
        } else if self.lines.fetch_max(due, Relaxed) < due {
            let _ = writeln!(io::stderr(), "{}", text());
        }
    }
}

impl Drop for Countdown {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn styled(bar: ProgressBar, template: &str) -> ProgressBar {
    if let Ok(style) = ProgressStyle::with_template(template) {
        bar.set_style(style);
    }
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
