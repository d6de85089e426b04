//! The engine as a Rust library, without a process or a protocol in between.

use std::time::Duration;

use crate::engine::{self, Answer, Work};
use crate::error::Result;
use crate::play::Solution;
use crate::rules::Verdict;
use crate::search::{Control, Limits};

/// How long [`Engine::best_move`] or [`Engine::solve`] may think.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// A plain look-ahead of this many plies. It does not limit [`Engine::solve`].
    Depth(u32),
    /// About this many positions.
    Nodes(u64),
    /// This much time.
    Time(Duration),
}

impl From<Limit> for Limits {
    fn from(limit: Limit) -> Self {
        let mut limits = Self::default();
        match limit {
            Limit::Depth(plies) => limits.depth = Some(plies),
            Limit::Nodes(nodes) => limits.nodes = Some(nodes),
            Limit::Time(time) => limits.movetime = Some(time),
        }
        limits
    }
}

/// One game, with its options and hash memory. Games, moves, boards and options are spelled as in
/// the protocol. A call that returns an error has changed nothing.
pub struct Engine(engine::Engine);

impl Engine {
    /// Starts a game such as `checkers 5` or `connect4 7x6 connect 4`.
    pub fn new(game: &str) -> Result<Self> {
        let mut engine = engine::Engine::new()?;
        engine.new_game(Some(game))?;
        Ok(Self(engine))
    }

    /// Sets an option such as `Hash` or `Level`.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.change(|engine| engine.set_option(name, value))
    }

    /// Sets the board from `BOARD SIDE` text, or with `None` to the start position.
    pub fn set_position(&mut self, board: Option<&str>) -> Result<()> {
        self.change(|engine| engine.set_position(board, ""))
    }

    /// Plays one or more moves, separated by blanks.
    pub fn play(&mut self, moves: &str) -> Result<()> {
        self.change(|engine| engine.play(moves))
    }

    /// Takes one ply back.
    pub fn undo(&mut self) -> Result<()> {
        self.0.undo()
    }

    /// The position as `BOARD SIDE`.
    pub fn fen(&self) -> String {
        self.0.game().fen()
    }

    /// Empty when the game is over.
    pub fn legal_moves(&self) -> Vec<String> {
        let (game, settings) = (self.0.game(), self.0.settings());
        let moves = game.legal_moves(settings).into_iter();
        moves
            .map(|mv| game.write_move(mv, settings.notation))
            .collect()
    }

    /// The result of a finished game, for the side that would be to move.
    pub fn result(&self) -> Option<Verdict> {
        self.0
            .game()
            .ending(self.0.settings())
            .map(|ending| ending.verdict())
    }

    /// Chooses a move without playing it. `None` when the game is over.
    pub fn best_move(&mut self, limit: Limit) -> Option<String> {
        let (limits, among) = (Box::new(limit.into()), String::new());
        let Answer::Line(line) = self.work(Work::Go { limits, among })? else {
            return None;
        };
        Some(
            self.0
                .game()
                .write_move(*line.first()?, self.0.settings().notation),
        )
    }

    /// The result of best play from the board as it stands. `None` if the limit came first.
    pub fn solve(&mut self, limit: Option<Limit>) -> Option<Verdict> {
        let limits = Box::new(limit.map(Limits::from).unwrap_or_default());
        let (weak, all) = (false, false);
        match self.work(Work::Solve { weak, all, limits })? {
            Answer::Solved(solved, _) => match solved.position? {
                Solution::Exact(verdict) => Some(verdict),
                Solution::Weak(_) => None,
            },
            _ => None,
        }
    }

    /// A caller sees each error as it happens, so it cannot be wrong about the board.
    fn change(&mut self, apply: impl FnOnce(&mut engine::Engine) -> Result<()>) -> Result<()> {
        apply(&mut self.0).inspect_err(|_| self.0.forget_refusal())
    }

    fn work(&mut self, work: Work) -> Option<Answer> {
        self.0.work(&work, &Control::default(), &|_, _, _| {}).ok()
    }
}
