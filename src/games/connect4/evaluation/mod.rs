//! The static evaluation: a small network over counts of threats and open lines.

mod features;
#[cfg(feature = "train")]
pub(crate) mod fit;
mod network;
#[cfg(feature = "train")]
mod samples;

pub(super) use network::Network;

use super::position::{Connect4, Position};
use super::shape::Shape;

/// Points for each unit of the network's output, which is the log of the odds of winning.
const POINTS_PER_LOGIT: f32 = 100.0;
const MOST_POINTS: i32 = 2000;

impl<S: Shape> Connect4<S> {
    #[inline(always)]
    pub(super) fn estimate(&self, position: &Position<S::Word>) -> i32 {
        let logit = self.network.logit(&self.features(position));
        ((logit * POINTS_PER_LOGIT) as i32).clamp(-MOST_POINTS, MOST_POINTS)
    }
}
