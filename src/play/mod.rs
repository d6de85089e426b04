//! What every game gets: a game in progress, players, levels, solving and sparring.

pub(crate) mod expert;
pub(crate) mod findings;
pub(crate) mod game;
pub(crate) mod kind;
pub(crate) mod ladder;
mod levels;
mod players;
pub(crate) mod proving;
mod settings;
pub(crate) mod solving;
pub(crate) mod sparring;
mod walk;

pub(crate) use game::Game;
pub(crate) use ladder::FULL_STRENGTH;
pub(crate) use settings::{Player, Settings, Tiebreak};
pub use solving::Goal;
pub(crate) use solving::Solutions;
pub(crate) use walk::Walk;
