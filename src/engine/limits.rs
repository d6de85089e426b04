//! How a caller bounds a piece of work, or ends it.

use std::sync::Arc;
use std::time::Duration;

use crate::search::{self, Budget, Clock, Control};

/// One bound on a piece of work. [`Limits`] combines several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// This many plies. As the only limit, it asks for a plain look-ahead. It does not limit a solve.
    Depth(u32),
    /// About this many positions.
    Nodes(u64),
    /// This much time.
    Time(Duration),
    /// A share of the mover's clock, which the engine chooses. It does not limit a solve.
    Clock {
        /// The time left for the game.
        remaining: Duration,
        /// The time that each move adds.
        increment: Duration,
    },
}

/// Bounds on a piece of work, of which the first one reached ends it. Without any, a search takes
/// up to a second and a solve runs to its end.
///
/// ```
/// use plyline::{Limit, Limits, StopHandle};
///
/// let stop = StopHandle::default();
/// let limits = Limits::from(Limit::Depth(20)).and(Limit::Nodes(1_000_000)).until(&stop);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub(crate) asked: search::Limits,
    /// The moves to choose among; all of them if this is empty.
    pub(crate) among: String,
    pub(crate) stop: Option<StopHandle>,
}

impl Limits {
    /// Adds a bound.
    #[must_use]
    pub fn and(mut self, limit: Limit) -> Self {
        match limit {
            Limit::Depth(plies) => self.asked.depth = Some(plies),
            Limit::Nodes(nodes) => self.asked.nodes = Some(nodes),
            Limit::Time(time) => self.asked.movetime = Some(time),
            Limit::Clock {
                remaining,
                increment,
            } => {
                let remaining = Some(remaining);
                self.asked.clocks = [Clock {
                    remaining,
                    increment,
                }; 2];
            }
        }
        self
    }

    /// Lets `stop` end the work. A search with no other bound then goes on until it is stopped or
    /// has nothing left to find.
    #[must_use]
    pub fn until(mut self, stop: &StopHandle) -> Self {
        (self.stop, self.asked.unhurried) = (Some(stop.clone()), true);
        self
    }

    /// Lets a search choose only among these moves, which are separated by blanks.
    #[must_use]
    pub fn among(mut self, moves: &str) -> Self {
        moves.clone_into(&mut self.among);
        self
    }

    pub(super) fn control(&self) -> Arc<Control> {
        self.stop.clone().unwrap_or_default().0
    }

    pub(super) fn of_solve(&self) -> Budget {
        Budget {
            nodes: self.asked.nodes,
            time: self.asked.movetime,
            ..Budget::default()
        }
    }
}

impl From<Limit> for Limits {
    fn from(limit: Limit) -> Self {
        Self::default().and(limit)
    }
}

/// Ends work from any thread; see [`Limits::until`]. Its clones are the same handle.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(pub(crate) Arc<Control>);

impl StopHandle {
    /// Ends all work that has this handle, even work that has not begun. It cannot be taken back,
    /// so further work needs a new handle.
    pub fn stop(&self) {
        self.0.stop();
    }
}
