//! The engine's state: its options, the current game and the hash memory. It takes typed
//! commands one at a time, and knows nothing of lines, queues or threads.

mod bench;
pub(crate) mod options;
mod work;

use rand::SeedableRng;
use rand::rngs::StdRng;

pub(crate) use work::{Answer, Event, Work};

use crate::error::{Error, ErrorKind, Result};
use crate::games;
use crate::platform::memory::HashMemory;
use crate::play::{Game, Settings};
use crate::rules::Move;
use crate::search::{Budget, Control, Monitor};

const DEFAULT_HASH_MB: u32 = 64;

/// The commands that change the board. Each one makes those before it irrelevant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Move,
    Position,
    Game,
}

pub(crate) struct Engine {
    settings: Settings,
    game: Box<dyn Game>,
    /// Whether the game has seen the present settings.
    prepared: bool,
    memory: HashMemory,
    age: u8,
    /// Whether any work has had a time limit, so that the next game probably will too.
    timed: bool,
    seed: Option<u64>,
    rng: StdRng,
    /// While this stands, the client has another board in mind than the engine has.
    refused: Option<Change>,
    /// The fingerprint of the position last searched, and the line chosen there.
    last_search: Option<(u64, Vec<Move>)>,
}

fn allocate(megabytes: u32) -> Result<HashMemory> {
    HashMemory::new(megabytes as usize)
        .map_err(|error| Error::new(ErrorKind::Memory, error.to_string()))
}

impl Engine {
    pub(crate) fn new() -> Result<Self> {
        Ok(Self {
            settings: Settings::default(),
            game: games::open(games::FIRST_GAME)?,
            prepared: false,
            memory: allocate(DEFAULT_HASH_MB).or_else(|_| allocate(1))?,
            age: 0,
            timed: false,
            seed: None,
            rng: rand::make_rng(),
            refused: None,
            last_search: None,
        })
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.game
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The weightiest change that was refused and has not been made good.
    pub(crate) fn refused(&self) -> Option<Change> {
        self.refused
    }

    /// Takes note of a change that could not even be read.
    pub(crate) fn refuse(&mut self, change: Change) {
        self.refused = self.refused.max(Some(change));
    }

    pub(crate) fn forget_refusal(&mut self) {
        self.refused = None;
    }

    /// Lets the game load or build what it needs, if it has not yet. After an error the engine
    /// still works.
    pub(crate) fn prepare(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.prepared, true) {
            return Ok(());
        }
        self.game.prepare(&self.settings)
    }

    pub(crate) fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        options::set(self, name, value).inspect(|()| self.prepared = false)
    }

    /// Starts the game called `name`, or else the same game again, with nothing learned.
    pub(crate) fn new_game(&mut self, name: Option<&str>) -> Result<()> {
        match name {
            Some(name) => self.change(Change::Game, |engine| {
                (engine.game, engine.prepared) = (games::open(name)?, false);
                Ok(())
            })?,
            None => self
                .set_position(None, "")
                .map(|()| self.prepared = false)?,
        }
        self.memory.clear();
        if self.timed {
            // Better now than on the clock of the first move.
            Monitor::new(Budget::default(), &Control::default(), &|_| {})
                .warm(self.memory.buckets());
        }
        (self.age, self.last_search) = (0, None);
        self.reseed(self.seed);
        Ok(())
    }

    pub(crate) fn set_position(&mut self, board: Option<&str>, moves: &str) -> Result<()> {
        self.change(Change::Position, |engine| {
            engine.game.set_position(board, moves, &engine.settings)
        })
    }

    pub(crate) fn play(&mut self, moves: &str) -> Result<()> {
        self.change(Change::Move, |engine| {
            engine.game.play(moves, &engine.settings)
        })
    }

    pub(crate) fn undo(&mut self) -> Result<()> {
        self.admit(Some(Change::Move))?;
        self.game.undo()
    }

    fn change(
        &mut self,
        change: Change,
        apply: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.admit(Some(change))?;
        let result = apply(self);
        self.refused = result.is_err().then_some(change);
        result
    }

    /// Whether a command may act on the board: `change`, or work if that is `None`.
    fn admit(&self, change: Option<Change>) -> Result<()> {
        let (culprit, remedy) = match self.refused.filter(|_| self.refused > change) {
            None => return Ok(()),
            Some(Change::Move) => ("move", "move, position or newgame"),
            Some(Change::Position) => ("position", "position or newgame"),
            Some(Change::Game) => ("game", "newgame GAME"),
        };
        Err(Error::state(format!(
            "the last {culprit} was refused; first send a valid {remedy}"
        )))
    }

    fn reseed(&mut self, seed: Option<u64>) {
        if seed.is_some() || self.seed.is_some() {
            self.rng = seed.map_or_else(rand::make_rng, StdRng::seed_from_u64);
        }
        self.seed = seed;
    }
}
