//! Carries out commands on the engine, one at a time, and says what came of them.

use super::command::{Command, Dialect, Intent, Query};
use super::queue::Queue;
use super::reply::{self, list, say};
use crate::engine::{Change, Engine, Event, Work};
use crate::error::{Error, Result};
use crate::play::{Game, Settings};
use crate::rules::{Outcome, Side};
use crate::search::Control;

pub(super) struct Session<'a> {
    engine: Engine,
    queue: &'a Queue,
    /// Whether the client has sent `ugi`, and so may be a referee that checks nothing itself.
    speaks_ugi: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(engine: Engine, queue: &'a Queue) -> Self {
        Self {
            engine,
            queue,
            speaks_ugi: false,
        }
    }

    pub(super) fn obey(&mut self, command: Command, control: &Control) {
        let intent = match command {
            Command::Work(Work::Go { .. } | Work::BestMove) => Intent::Search,
            Command::Work(Work::Solve { .. }) => Intent::Solve,
            Command::Work(Work::Scores(_)) => Intent::Scores,
            Command::Work(Work::Perft(_) | Work::Bench) => Intent::Count,
            Command::Query(_) => Intent::Query,
            Command::Refused(_, intent) => intent,
            _ => Intent::Other,
        };
        if let Err(error) = self.attempt(command, control) {
            reply::error(&error);
            reply::close_empty(intent);
        }
    }

    fn attempt(&mut self, command: Command, control: &Control) -> Result<()> {
        let engine = &mut self.engine;
        match command {
            Command::Handshake(dialect) => {
                self.speaks_ugi |= dialect == Dialect::Ugi;
                reply::handshake(dialect);
            }
            Command::IsReady => say("readyok"),
            Command::SetOption { name, value } => engine
                .set_option(&name, &value)
                .and_then(|()| engine.prepare())?,
            Command::NewGame(name) => engine
                .new_game(name.as_deref())
                .and_then(|()| engine.prepare())?,
            Command::Position { board, moves } => engine.set_position(board.as_deref(), &moves)?,
            Command::Move(moves) => engine.play(&moves)?,
            Command::Undo => engine.undo()?,
            Command::Work(work) => {
                let queue = self.queue;
                let observer = |event: Event, game: &dyn Game, settings: &Settings| match event {
                    Event::Started => queue.work_started(),
                    Event::Progress { progress, hashfull } => {
                        reply::progress(progress, hashfull, game, settings)
                    }
                };
                let answer = engine.work(&work, control, &observer)?;
                reply::answer(answer, engine.game(), engine.settings());
            }
            Command::Query(query) => say(format_args!("response {}", self.respond(query)?)),
            Command::Display => {
                let game = engine.game();
                let diagram = game.diagram(engine.settings().notation).join("\n");
                say(format_args!(
                    "{diagram}\nGame: {}\nFen: {}",
                    game.name(),
                    game.fen()
                ));
            }
            Command::Eval => say(format_args!("eval cp {}", engine.game().evaluate())),
            Command::Help => say(reply::HELP),
            Command::Stop | Command::PonderHit | Command::Quit => {}
            Command::Refused(error, intent) => {
                if let Intent::Change(change) = intent {
                    engine.refuse(change);
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn respond(&self, query: Query) -> Result<String> {
        let (game, settings) = (self.engine.game(), self.engine.settings());
        let ending = game.ending(settings);
        // Such a referee would ask for moves for ever in a game that the engine never set up.
        let abandoned = self.speaks_ugi && self.engine.refused() >= Some(Change::Position);
        let is_first = game.side() == Side::First;
        Ok(match query {
            Query::P1Turn => is_first.to_string(),
            Query::GameOver => (abandoned || ending.is_some()).to_string(),
            Query::Result => list(ending.filter(|_| !abandoned).map(
                |ending| match ending.outcome {
                    Outcome::Draw => "draw",
                    outcome if (outcome == Outcome::Win) == is_first => "p1win",
                    _ => "p2win",
                },
            )),
            Query::Reason => list(ending.map(|ending| ending.reason)),
            Query::Moves => list(
                game.legal_moves(settings)
                    .iter()
                    .map(|&mv| game.write_move(mv, settings.notation)),
            ),
            Query::Fen => game.fen(),
            Query::Game => game.name(),
            Query::Line => list(game.winning_squares()),
            Query::Removed(text) => match game.read_alternatives(&text, settings)?[..] {
                [mv] => list(game.removed_by(mv)),
                _ => return Err(Error::syntax("removed takes one move")),
            },
        })
    }
}
