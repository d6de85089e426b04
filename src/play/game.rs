//! A game in progress, of any kind and size, behind one virtual call for each command.

use rand::rngs::StdRng;

use super::expert::{Books, Expert, Turn};
use super::findings::{Aim, Findings};
use super::players;
use super::proving;
use super::solving::{self, Goal, Solutions};
use super::{Settings, Walk};
use crate::error::{Error, Result, quote};
use crate::platform::memory::Bucket;
use crate::rules::description::{Actions, Description, Effect, Entry};
use crate::rules::grid::{Grid, Square};
use crate::rules::history::History;
use crate::rules::notated::Notation;
use crate::rules::{Ending, Move, MoveList, Outcome, Side};
use crate::search::{self, Job, Monitor, Report};
use crate::text::words;

/// Bounds the memory of a game without draw rules.
const LONGEST_GAME: usize = 200_000;

/// A method that fails changes nothing.
pub(crate) trait Game: Send + Sync {
    fn description(&self) -> &'static Description;
    fn parameters(&self) -> Vec<u32>;
    fn title(&self) -> String;
    fn grid(&self) -> Grid;
    fn line_length(&self) -> u32;
    /// Whether a position can stand twice.
    fn repeats(&self) -> bool;
    fn actions(&self) -> Actions;

    /// The name in full, as `newgame` takes it.
    fn name(&self) -> String {
        let about = self.description();
        let values = about.parameters.iter().zip(self.parameters());
        values.fold(about.pattern.to_owned(), |name, (parameter, value)| {
            name.replace(&format!("{{{}}}", parameter.name), &value.to_string())
        })
    }

    fn moves_are_columns(&self) -> bool {
        self.description().entry == Entry::Column
    }

    /// A copy for another thread.
    fn fork(&self) -> Box<dyn Game>;

    /// Starts from `board` (`BOARD SIDE`) or the start position, and plays `moves`.
    fn set_position(&mut self, board: Option<&str>, moves: &str, settings: &Settings)
    -> Result<()>;
    fn play(&mut self, moves: &str, settings: &Settings) -> Result<Vec<Move>>;
    fn undo(&mut self) -> Result<()>;

    fn side(&self) -> Side;
    fn ending(&self, settings: &Settings) -> Option<Ending>;
    fn legal_moves(&self, settings: &Settings) -> MoveList;
    fn plies_left(&self) -> Option<u32>;
    /// Tells apart any two situations that a search would treat differently.
    fn fingerprint(&self) -> u64;
    fn evaluate(&self) -> i32;
    fn fen(&self) -> String;
    fn fen_after(&self, legal: Move) -> String;
    fn diagram(&self, notation: Notation) -> Vec<String>;
    fn winning_squares(&self) -> Vec<Square>;
    fn effect(&self, legal: Move) -> Effect;
    /// Each threatened square, after the side that threatens it. None once the game is over.
    fn threats(&self, settings: &Settings) -> Vec<(Side, Square)>;
    /// Reads moves that must each be legal now.
    fn read_alternatives(&self, moves: &str, settings: &Settings) -> Result<Vec<Move>>;
    fn write_move(&self, mv: Move, notation: Notation) -> String;

    /// Chooses one of `moves`, which are legal; there must be one.
    fn go(&self, moves: &[Move], settings: &Settings, job: Job, rng: &mut StdRng) -> Report;
    fn solve(&self, goal: Goal, job: Job) -> Solutions;
    fn prove(&self, aim: Aim, job: Job) -> Findings;
    /// `None`, here and below, if the monitor ended the work.
    fn scores(&self, plies: u32, job: Job) -> Option<Vec<(Move, Option<Outcome>)>>;
    fn perft(&self, plies: u32, monitor: &Monitor) -> Option<Vec<(Move, u64)>>;

    // These are as in `Expert`.
    fn prepare(&mut self);
    fn books(&self) -> Books;
    fn advice(&self) -> Option<String>;
    fn check_files(&self, monitor: &Monitor);
    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn needs(&self) -> crate::platform::host::Needs;
    fn is_solved_briefly(&self) -> bool;
    fn solver_eighths(&self) -> usize;
    fn solver_permille_full(&self, memory: &[Bucket]) -> u32;
    fn progress(&self) -> [u32; 2];
    fn walk(&self, walk: &Walk, settings: &Settings) -> Result<Vec<Move>>;
}

#[derive(Clone)]
struct InProgress<G: Expert> {
    rules: G,
    history: History<G>,
}

/// `rules` at its start position.
pub(crate) fn start<G: Expert>(rules: G) -> Box<dyn Game> {
    let history = History::new(rules.start());
    Box::new(InProgress { rules, history })
}

/// Reads the first move of `token`, which may be packed, and leaves the rest there.
fn take_legal<G: Expert>(
    rules: &G,
    history: &History<G>,
    token: &mut &str,
    settings: &Settings,
) -> Result<Move> {
    let (mv, rest) = rules.read_move(history.position(), token, settings.notation)?;
    check(
        rules,
        history,
        mv,
        &token[..token.len() - rest.len()],
        settings,
    )?;
    *token = rest;
    Ok(mv)
}

fn check<G: Expert>(
    rules: &G,
    history: &History<G>,
    mv: Move,
    spelling: &str,
    settings: &Settings,
) -> Result<()> {
    let cause = if history.ending(rules, settings.draw_rules).is_some() {
        match history.plies() {
            0 => "the game is over".to_owned(),
            plies => format!("the game ended at move {plies}"),
        }
    } else if rules.allows(history.position(), mv) {
        return Ok(());
    } else {
        rules.why_illegal(history.position(), mv)
    };
    Err(Error::illegal(format!(
        "{} cannot be played: {cause}",
        quote(spelling)
    )))
}

fn extend<G: Expert>(
    rules: &G,
    history: &mut History<G>,
    moves: &str,
    settings: &Settings,
) -> Result<Vec<Move>> {
    let mut played = Vec::with_capacity(moves.len().min(LONGEST_GAME));
    for mut token in words(moves) {
        while !token.is_empty() {
            let mv = match history.plies() {
                LONGEST_GAME.. => Err(Error::range(format!(
                    "a game has at most {LONGEST_GAME} moves"
                ))),
                _ => take_legal(rules, history, &mut token, settings),
            };
            let mv = mv.map_err(|error| error.at(format_args!("move {}", played.len() + 1)))?;
            history.push(rules, mv);
            played.push(mv);
        }
    }
    Ok(played)
}

impl<G: Expert> InProgress<G> {
    fn position(&self) -> &G::Position {
        self.history.position()
    }

    fn piece_at(&self) -> impl Fn(Square) -> Option<Side> {
        |square| self.rules.piece_at(self.position(), square)
    }
}

impl<G: Expert> Game for InProgress<G> {
    fn description(&self) -> &'static Description {
        self.rules.description()
    }

    fn parameters(&self) -> Vec<u32> {
        self.rules.parameters()
    }

    fn title(&self) -> String {
        self.rules.title()
    }

    fn grid(&self) -> Grid {
        self.rules.grid()
    }

    fn line_length(&self) -> u32 {
        self.rules.line_length()
    }

    fn repeats(&self) -> bool {
        G::REPEATS && self.plies_left().is_none()
    }

    fn actions(&self) -> Actions {
        self.rules.actions()
    }

    fn fork(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn set_position(
        &mut self,
        board: Option<&str>,
        moves: &str,
        settings: &Settings,
    ) -> Result<()> {
        let mut history = History::new(match board {
            Some(board) => self.rules.set_up(&self.rules.grid().read(board)?)?,
            None => self.rules.start(),
        });
        extend(&self.rules, &mut history, moves, settings)?;
        self.history = history;
        Ok(())
    }

    fn play(&mut self, moves: &str, settings: &Settings) -> Result<Vec<Move>> {
        let plies = self.history.plies();
        extend(&self.rules, &mut self.history, moves, settings)
            .inspect_err(|_| while self.history.plies() > plies && self.history.pop() {})
    }

    fn undo(&mut self) -> Result<()> {
        let nothing = || Error::state("undo has no move to take back; play one first");
        self.history.pop().then_some(()).ok_or_else(nothing)
    }

    fn side(&self) -> Side {
        self.rules.side(self.position())
    }

    fn ending(&self, settings: &Settings) -> Option<Ending> {
        self.history.ending(&self.rules, settings.draw_rules)
    }

    fn legal_moves(&self, settings: &Settings) -> MoveList {
        match self.ending(settings) {
            Some(_) => MoveList::new(),
            None => self.rules.moves(self.position()),
        }
    }

    fn plies_left(&self) -> Option<u32> {
        self.rules.plies_left(self.position())
    }

    fn fingerprint(&self) -> u64 {
        let keys = self
            .history
            .repeatable()
            .map(|position| self.rules.key(position));
        keys.fold(self.side() as u64, |all, key| {
            crate::platform::bits::scramble(all ^ key)
        })
    }

    fn evaluate(&self) -> i32 {
        self.rules.evaluate(self.position())
    }

    fn fen(&self) -> String {
        self.rules.grid().write(self.piece_at(), self.side())
    }

    fn fen_after(&self, legal: Move) -> String {
        let (rules, next) = (&self.rules, self.rules.play(self.position(), legal));
        let piece_at = |square| rules.piece_at(&next, square);
        rules.grid().write(piece_at, rules.side(&next))
    }

    fn diagram(&self, notation: Notation) -> Vec<String> {
        self.rules.grid().draw(self.piece_at(), |column| {
            self.rules.column_name(column, notation)
        })
    }

    fn winning_squares(&self) -> Vec<Square> {
        self.rules.winning_squares(self.position())
    }

    fn threats(&self, settings: &Settings) -> Vec<(Side, Square)> {
        if self.ending(settings).is_some() {
            return Vec::new();
        }
        let of_side = |side| {
            let mut squares = self.rules.threats(self.position(), side);
            squares.sort_unstable();
            squares.dedup();
            squares.into_iter().map(move |square| (side, square))
        };
        of_side(Side::First).chain(of_side(Side::Second)).collect()
    }

    fn effect(&self, legal: Move) -> Effect {
        self.rules.effect(self.position(), legal)
    }

    fn read_alternatives(&self, moves: &str, settings: &Settings) -> Result<Vec<Move>> {
        let mut read = Vec::new();
        for mut token in words(moves) {
            while !token.is_empty() {
                read.push(take_legal(
                    &self.rules,
                    &self.history,
                    &mut token,
                    settings,
                )?);
            }
        }
        Ok(read)
    }

    fn write_move(&self, mv: Move, notation: Notation) -> String {
        self.rules.write_move(mv, notation)
    }

    fn go(&self, moves: &[Move], settings: &Settings, job: Job, rng: &mut StdRng) -> Report {
        let Self { rules, history } = self;
        players::choose(&mut Turn {
            rules,
            history,
            moves,
            settings,
            job,
            rng,
        })
    }

    fn solve(&self, goal: Goal, job: Job) -> Solutions {
        solving::solve(&self.rules, self.position(), goal, job)
    }

    fn prove(&self, aim: Aim, job: Job) -> Findings {
        proving::prove(&self.rules, self.position(), aim, job)
    }

    fn scores(&self, plies: u32, job: Job) -> Option<Vec<(Move, Option<Outcome>)>> {
        solving::scores(&self.rules, self.position(), plies, job)
    }

    fn perft(&self, plies: u32, monitor: &Monitor) -> Option<Vec<(Move, u64)>> {
        search::perft(&self.rules, self.position(), plies, monitor)
    }

    fn prepare(&mut self) {
        self.rules.prepare();
    }

    fn books(&self) -> Books {
        self.rules.books()
    }

    fn advice(&self) -> Option<String> {
        self.rules.advice()
    }

    fn check_files(&self, monitor: &Monitor) {
        self.rules.check_files(monitor);
    }

    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn needs(&self) -> crate::platform::host::Needs {
        self.rules.needs(self.position())
    }

    fn is_solved_briefly(&self) -> bool {
        self.rules.is_solved_briefly(self.position())
    }

    fn solver_eighths(&self) -> usize {
        G::SOLVER_EIGHTHS
    }

    fn solver_permille_full(&self, memory: &[Bucket]) -> u32 {
        self.rules.solver_permille_full(memory)
    }

    fn progress(&self) -> [u32; 2] {
        self.rules.progress(self.position())
    }

    fn walk(&self, walk: &Walk, settings: &Settings) -> Result<Vec<Move>> {
        walk.take(&self.rules, self.history.recent(), settings.draw_rules)
    }
}
