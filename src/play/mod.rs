//! What every game gets: a game in progress, players, levels, solving and sparring.

pub(crate) mod expert;
pub(crate) mod game;
pub(crate) mod levels;
mod players;
mod settings;
mod solving;
pub(crate) mod sparring;
#[cfg(test)]
mod tests;

pub(crate) use expert::{Job, Solution};
pub(crate) use game::Game;
pub(crate) use levels::FULL_STRENGTH;
pub(crate) use players::Request;
pub(crate) use settings::{Player, Settings, Tiebreak};
pub(crate) use solving::MoveSolutions;
