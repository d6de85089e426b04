//! Progress on stderr, shown only when that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

pub(super) fn bar(length: u64) -> ProgressBar {
    styled(
        ProgressBar::new(length),
        "{msg} {wide_bar} {percent}% {elapsed}, {eta} to go",
    )
}

/// For work of unknown length.
pub(super) fn spinner() -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}")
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
