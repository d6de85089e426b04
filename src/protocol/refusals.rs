//! After a refused change of the board, the client has another board in mind than the engine has.

use crate::error::{Error, Result};

/// The commands that change the board. Each one makes those before it irrelevant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Move,
    Position,
    Game,
}

/// The weightiest change that was refused and has not been made good.
#[derive(Default)]
pub(super) struct Refusals(Option<Change>);

impl Refusals {
    pub(super) fn standing(&self) -> Option<Change> {
        self.0
    }

    /// Takes note of a change that could not even be read.
    pub(super) fn add(&mut self, change: Change) {
        self.0 = self.0.max(Some(change));
    }

    /// Makes a change, unless a weightier refusal stands.
    pub(super) fn attempt(
        &mut self,
        change: Change,
        apply: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        self.admit(Some(change))?;
        let result = apply();
        self.0 = result.is_err().then_some(change);
        result
    }

    /// Whether a command may act on the board: `change`, or work if that is `None`.
    pub(super) fn admit(&self, change: Option<Change>) -> Result<()> {
        let (culprit, remedy) = match self.0.filter(|_| self.0 > change) {
            None => return Ok(()),
            Some(Change::Move) => ("move", "move, position or newgame"),
            Some(Change::Position) => ("position", "position or newgame"),
            Some(Change::Game) => ("game", "newgame GAME"),
        };
        Err(Error::state(format!(
            "the last {culprit} was refused; first send a valid {remedy}"
        )))
    }
}
