//! Carries out commands on the engine, one at a time, and says what came of them.

use std::sync::Arc;

use super::arguments::Arguments;
use super::command::{Command, Dialect, Intent, Query, Work};
use super::description;
use super::queue::Queue;
use super::read::Parts;
use super::refusals::{Change, Refusals};
use super::reply::{self, list, say};
use crate::engine::{Engine, Limits, Progress, StopHandle, options};
use crate::error::{Error, Result};
use crate::games::FIRST_GAME;
use crate::rules::Side;
use crate::search::Control;

pub(super) struct Session<'a> {
    engine: Engine,
    queue: &'a Queue,
    refusals: Refusals,
    parts: Parts,
    /// Whether the client has sent `ugi`, and so may be a referee that checks nothing itself.
    speaks_ugi: bool,
    /// Whether it has sent `uci`, and so expects a move from any `go`.
    speaks_uci: bool,
}

impl<'a> Session<'a> {
    pub(super) fn new(queue: &'a Queue) -> Result<Self> {
        Ok(Self {
            engine: Engine::new(FIRST_GAME)?,
            queue,
            refusals: Refusals::default(),
            parts: Parts::default(),
            speaks_ugi: false,
            speaks_uci: false,
        })
    }

    #[cfg(all(feature = "worker", target_family = "wasm"))]
    pub(super) fn engine(&self) -> &Engine {
        &self.engine
    }

    pub(super) fn obey(&mut self, command: Command, control: Arc<Control>) {
        let intent = command.intent();
        if let Err(error) = self.attempt(command, control) {
            reply::error(&error);
            reply::close_empty(intent);
        }
    }

    fn attempt(&mut self, command: Command, control: Arc<Control>) -> Result<()> {
        let Self {
            engine, refusals, ..
        } = self;
        match command {
            Command::Handshake(dialect) => {
                self.speaks_ugi |= dialect == Dialect::Ugi;
                self.speaks_uci |= dialect == Dialect::Uci;
                reply::handshake(dialect, engine);
            }
            Command::IsReady => say("readyok"),
            Command::Debug(on) => self.queue.set_debug(on),
            Command::SetOption { name, value } if options::spells(&name, options::GAME) => {
                refusals.attempt(Change::Game, || engine.set_option(&name, &value))?;
            }
            Command::SetOption { name, value } => engine.set_option(&name, &value)?,
            Command::NewGame(game) => {
                let change = game.as_ref().map_or(Change::Position, |_| Change::Game);
                refusals.attempt(change, || engine.new_game(game.as_deref()))?;
            }
            Command::Position { board, moves } => {
                refusals.attempt(Change::Position, || engine.set_up(board.as_deref(), &moves))?;
            }
            Command::Move(moves) => refusals.attempt(Change::Move, || engine.play(&moves))?,
            Command::Undo => refusals
                .admit(Some(Change::Move))
                .and_then(|()| engine.undo())?,
            Command::Work(work) => self.work(work, control)?,
            Command::Query(query) => say(format_args!("response {}", self.respond(query)?)),
            Command::Read(read) => self.parts.obey(*read, engine, |line| say(line))?,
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
                match intent {
                    Intent::Change(change) => refusals.add(change),
                    Intent::ReadPart => self.parts.lose_one(),
                    Intent::Read => self.parts = Parts::default(),
                    _ => {}
                }
                return Err(error);
            }
        }
        Ok(())
    }

    fn work(&mut self, work: Work, control: Arc<Control>) -> Result<()> {
        let mut limits = Limits {
            stop: Some(StopHandle(control)),
            ..Limits::default()
        };
        if let Work::Go(found) | Work::Solve(found) | Work::Prove(_, found) = &work {
            let Arguments {
                limits: asked,
                among,
                faults,
                ..
            } = &**found;
            match faults.first() {
                Some(_) if self.speaks_uci && matches!(work, Work::Go(_)) => {
                    faults.iter().for_each(reply::error)
                }
                Some(fault) => return Err(fault.clone()),
                None => {}
            }
            (limits.asked, limits.among) = (*asked, among.clone());
        }
        self.refusals.admit(None)?;

        let (engine, queue) = (&mut self.engine, self.queue);
        if queue.is_debugging() {
            let (game, fen) = (engine.game().name(), engine.fen());
            say(format_args!(
                "info string debug: {game}, position fen {fen}"
            ));
        }
        let on_progress = |progress: Progress| match progress {
            Progress::Started => queue.work_started(),
            _ => reply::progress(progress),
        };
        match work {
            Work::Go(_) | Work::BestMove => {
                let known = (work == Work::BestMove)
                    .then(|| engine.last_analysis())
                    .flatten();
                let analysis = known.map_or_else(|| engine.search(limits, on_progress), Ok)?;
                reply::best_move(&analysis, engine.settings().ponder);
            }
            Work::Solve(found) => {
                let solved = engine.solve_for(found.goal, limits, on_progress);
                reply::solved(&solved, found.goal.weak);
            }
            Work::Prove(aim, _) => {
                let (found, stats) = engine.prove(aim, &limits, on_progress);
                reply::proved(&found, stats, engine);
            }
            Work::Scores(plies) => reply::scores(engine.scores(plies, limits, on_progress)?),
            Work::Perft(plies) => reply::perft(plies, engine.perft(plies, &limits, on_progress)?),
            Work::Bench => reply::bench(engine.bench(&limits, on_progress)?),
        }
        Ok(())
    }

    fn respond(&self, query: Query) -> Result<String> {
        let (game, settings) = (self.engine.game(), self.engine.settings());
        let ending = game.ending(settings);
        // Such a referee would ask for moves for ever in a game that the engine never set up.
        let abandoned = self.speaks_ugi && self.refusals.standing() >= Some(Change::Position);
        Ok(match query {
            Query::P1Turn => (game.side() == Side::First).to_string(),
            Query::GameOver => (abandoned || ending.is_some()).to_string(),
            Query::Result => {
                let result = |ending| description::result(ending, game.side());
                list(ending.filter(|_| !abandoned).map(result))
            }
            Query::Reason => list(ending.map(|ending| ending.reason)),
            Query::Moves => list(self.engine.legal_moves()),
            Query::Progress => list(game.progress()),
            Query::Walk(walk) => {
                let moves = game.walk(&walk, settings)?.into_iter();
                list(moves.map(|mv| game.write_move(mv, settings.notation)))
            }
            Query::Fen => game.fen(),
            Query::Game => game.name(),
            Query::Line => list(game.winning_squares()),
            Query::Threats => {
                let threats = game.threats(settings).into_iter();
                list(threats.map(|(side, at)| format!("{}:{at}", game.grid().letter(side))))
            }
            Query::Removed(text) => match game.read_alternatives(&text, settings)?[..] {
                [mv] => list(game.effect(mv).removes),
                _ => return Err(Error::syntax("removed takes one move")),
            },
            Query::Games => description::games(&self.engine).to_string(),
            Query::Description => description::game(game).to_string(),
            Query::View => description::view(&self.engine).to_string(),
            Query::Actions => description::actions(&self.engine).to_string(),
        })
    }
}
