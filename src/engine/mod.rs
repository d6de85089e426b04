//! The only way in: options, the current game, and the work that can be asked of it.

mod answers;
mod bench;
mod limits;
mod many;
mod memory;
pub(crate) mod options;
mod work;

use rand::SeedableRng;
use rand::rngs::StdRng;

pub use answers::{Analysis, Line, Progress, Solved};
pub use limits::{Limit, Limits, StopHandle};
use memory::Memory;

use crate::error::{Error, ErrorKind, Result};
use crate::games::Catalogue;
use crate::platform::host;
use crate::platform::threads::Pool;
use crate::play::kind::Kind;
use crate::play::{Game, Settings};
use crate::reader::{Judge, Reader};
use crate::rules::Verdict;
use crate::search::Report;

const DEFAULT_HASH_MB: u32 = 64;

/// One game, with its options, hash memory and threads. Games, moves, boards and options are
/// spelled as in the protocol. A call that returns an error has changed nothing.
///
/// Work runs on the engine's own threads while the caller waits, so it needs little of the
/// caller's stack, and callbacks must be [`Send`].
pub struct Engine {
    settings: Settings,
    catalogue: Catalogue,
    game: Box<dyn Game>,
    memory: Memory,
    pool: Pool,
    /// Differs from one search to the next, so that the table can tell old entries.
    age: u8,
    seed: Option<u64>,
    rng: StdRng,
    /// The fingerprint of the position last searched, and what was found there.
    last_search: Option<(u64, Report)>,
}

impl Engine {
    /// Starts a game such as `checkers 5` or `connect4 7x6 connect 4`.
    pub fn new(game: &str) -> Result<Self> {
        let catalogue = Catalogue::default();
        let mut game = catalogue.open(game)?;
        game.prepare();
        Ok(Self {
            settings: Settings::default(),
            catalogue,
            game,
            pool: Pool::new(1)?,
            memory: Memory::up_to(DEFAULT_HASH_MB)?,
            age: 0,
            seed: None,
            rng: host::fresh_rng(),
            last_search: None,
        })
    }

    /// Sets an option such as `Hash` or `Level`.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        options::set(self, name, value).map(|()| self.game.prepare())
    }

    /// Starts another game, or with `None` the same one again, and forgets what was learned.
    /// Options stay.
    pub fn new_game(&mut self, game: Option<&str>) -> Result<()> {
        match game {
            Some(game) => self.game = self.catalogue.open(game)?,
            None => self.set_position(None)?,
        }
        self.game.prepare();
        self.memory.clear();
        (self.age, self.last_search) = (0, None);
        self.reseed(self.seed);
        Ok(())
    }

    /// Sets the board from `BOARD SIDE` text, or with `None` to the start position.
    pub fn set_position(&mut self, board: Option<&str>) -> Result<()> {
        self.set_up(board, "")
    }

    /// Sets the one position that `text` holds, in any of the formats that the manual lists. A text
    /// that can be read in two ways is refused.
    ///
    /// ```
    /// let mut engine = plyline::Engine::new("connect4")?;
    /// engine.read_position("1. d1 d2 2. e1 e2 1-0")?;
    /// assert_eq!(engine.fen(), "7/7/7/7/3OO2/3XX2 X");
    /// assert!(engine.read_position("3344 1").is_err());
    /// # Ok::<(), plyline::Error>(())
    /// ```
    pub fn read_position(&mut self, text: &str) -> Result<()> {
        let judge = Judge::new(self.game(), &self.settings, &Default::default());
        let found =
            Reader::new(judge, text.as_bytes(), None).and_then(|reader| reader.only()?.position);
        self.game = found.map_err(|refusal| refusal.told(false))?.game;
        Ok(())
    }

    /// [`Engine::set_position`] and [`Engine::play`], of which both or neither take effect.
    pub(crate) fn set_up(&mut self, board: Option<&str>, moves: &str) -> Result<()> {
        let set = self.game.set_position(board, moves, &self.settings);
        set.map_err(|error| self.pointing_to_game(error, board, moves))
    }

    /// Plays one or more moves, separated by blanks.
    pub fn play(&mut self, moves: &str) -> Result<()> {
        let played = self.game.play(moves, &self.settings).map(drop);
        played.map_err(|error| self.pointing_to_game(error, None, moves))
    }

    /// Adds to a refusal the kind of game that would have taken the position, if there is one.
    fn pointing_to_game(&self, error: Error, board: Option<&str>, moves: &str) -> Error {
        let takes_it = |kind: &&Kind| {
            let game = (kind.open)("");
            let set = game.and_then(|mut game| game.set_position(board, moves, &self.settings));
            set.is_ok() && kind.description.kind != self.game.description().kind
        };
        let is_foreign = board.is_some() || error.kind() == ErrorKind::Syntax;
        let mut kinds = self.catalogue.0.iter().filter(|_| is_foreign);
        let Some(other) = kinds.find(takes_it).map(|kind| kind.description) else {
            return error;
        };
        let (game, title, kind) = (self.game.name(), other.title, other.kind);
        error.advising(&format!(
            "the game is {game}; for {title}, first send 'newgame {kind}'"
        ))
    }

    /// Takes one ply back.
    pub fn undo(&mut self) -> Result<()> {
        self.game.undo()
    }

    /// The position as `BOARD SIDE`.
    pub fn fen(&self) -> String {
        self.game.fen()
    }

    /// Empty when the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        let moves = self.game.legal_moves(&self.settings).into_iter();
        let name = |mv| self.game.write_move(mv, self.settings.notation);
        moves.map(name).collect()
    }

    /// The result of a finished game, for the side that would be to move.
    pub fn result(&self) -> Option<Verdict> {
        Some(self.game.ending(&self.settings)?.verdict())
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.game
    }

    pub(crate) fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    fn reseed(&mut self, seed: Option<u64>) {
        if seed.is_some() || self.seed.is_some() {
            self.rng = seed.map_or_else(host::fresh_rng, StdRng::seed_from_u64);
        }
        self.seed = seed;
    }
}
