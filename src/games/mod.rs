//! The games, by name. A game is one folder, which implements [`hooks::Expert`], and one line
//! in [`GAMES`].

pub(crate) mod checkers;
pub(crate) mod connect4;
mod game;
mod grid;
mod hooks;
mod levels;
mod notated;
mod players;
mod settings;
mod solving;
mod sparring;
#[cfg(test)]
mod tests;

pub(crate) use game::Game;
pub(crate) use hooks::{Job, Solution};
pub(crate) use levels::FULL_STRENGTH;
pub(crate) use players::Request;
pub(crate) use settings::{Notation, Player, Settings, Tiebreak};
pub(crate) use solving::MoveSolutions;

use crate::error::{Error, Result, quote};
use crate::text::{choice, unsigned, whole, word};

/// Makes a game from the words after its name.
type Constructor = fn(&str) -> Result<Box<dyn Game>>;

const GAMES: &[(&str, Constructor)] = &[("checkers", checkers::open), ("connect4", connect4::open)];

/// The game that the engine starts in.
pub(crate) const FIRST_GAME: &str = "checkers 5";

/// The game that `text` names, at its start position.
pub(crate) fn open(text: &str) -> Result<Box<dyn Game>> {
    if whole(unsigned, text).is_some() {
        return checkers::open(text);
    }
    let (details, name) = word(text).unwrap_or_default();
    let open = choice("a game", name, GAMES).map_err(|_| {
        let text = quote(text.trim());
        Error::syntax(format!(
            "no game is called {text}; write it like 'checkers 5' or 'connect4 7x6 connect 4'"
        ))
    })?;
    open(details)
}
