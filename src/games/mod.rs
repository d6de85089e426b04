//! The games, by name. A game is one folder, which implements `play::expert::Expert`, and one line
//! in [`GAMES`].

pub(crate) mod checkers;
pub(crate) mod connect4;

use crate::error::{Error, Result, quote};
use crate::play::Game;
use crate::text::{choice, unsigned, whole, word};

/// Makes a game from the words after its name.
type Constructor = fn(&str) -> Result<Box<dyn Game>>;

const GAMES: &[(&str, Constructor)] = &[("checkers", checkers::open), ("connect4", connect4::open)];

/// The game that the engine starts in.
pub(crate) const FIRST_GAME: &str = "checkers 5";

#[cfg(target_family = "wasm")]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|&(name, _)| name)
}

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
