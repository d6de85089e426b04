//! The games, by name. A game is one folder, which implements `play::expert::Expert`, and its entry
//! in the [`Catalogue`].

pub(crate) mod checkers;
pub(crate) mod connect4;
#[cfg(feature = "nim")]
mod nim;

use crate::error::{Error, Result, quote};
use crate::play::Game;
use crate::play::kind::Kind;
use crate::text::{unsigned, whole, word};

/// The game that the engine starts in.
pub(crate) const FIRST_GAME: &str = "checkers 5";

/// Every kind of game, each with the values of its own options.
pub(crate) struct Catalogue(pub(crate) Vec<Kind>);

impl Default for Catalogue {
    fn default() -> Self {
        let mut kinds = connect4::kinds();
        kinds.insert(1, checkers::kind());
        #[cfg(feature = "nim")]
        kinds.push(nim::kind());
        Self(kinds)
    }
}

impl Catalogue {
    /// The game that `text` names, at its start position. A bare number is a size of checkers.
    pub(crate) fn open(&self, text: &str) -> Result<Box<dyn Game>> {
        let (details, name) = match whole(unsigned, text) {
            Some(_) => (text, checkers::DESCRIPTION.kind),
            None => word(text).unwrap_or_default(),
        };
        let is_named = |kind: &&Kind| kind.description.kind.eq_ignore_ascii_case(name);
        let kind = self.0.iter().find(is_named).ok_or_else(|| {
            let text = quote(text.trim());
            Error::syntax(format!(
                "no game is called {text}; write it like 'checkers 5' or 'connect4 7x6 connect 4'"
            ))
        })?;
        (kind.open)(details)
    }
}

/// As [`Catalogue::open`], for a game that no engine will set options for.
pub(crate) fn open(text: &str) -> Result<Box<dyn Game>> {
    Catalogue::default().open(text)
}
