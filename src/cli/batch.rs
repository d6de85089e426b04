//! The two formats of `plyline solve`: from one line of input to its answer.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use nom::Parser;
use nom::combinator::{opt, recognize};

use super::complain;
use crate::error::{Error, ErrorKind, Result};
use crate::platform::memory::Bucket;
use crate::play::{Game, Job, MoveSolutions, Settings, Solution};
use crate::rules::notated::Notation;
use crate::rules::{Outcome, Verdict};
use crate::search::{Budget, Control, Monitor, Progress};
use crate::text::{keyword, word, words};

/// The score of a full column in Pons's format.
const FULL_COLUMN: i64 = -1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Verdicts,
    Pons,
}

pub(crate) struct Batch<'a> {
    start: Box<dyn Game>,
    /// How many columns there are, if moves are columns.
    columns: Option<usize>,
    has_one_row: bool,
    settings: Settings,
    format: Format,
    budget: Budget,
    memory: &'a [Bucket],
}

impl<'a> Batch<'a> {
    pub(crate) fn new(
        start: Box<dyn Game>,
        mut settings: Settings,
        format: Format,
        budget: Budget,
        memory: &'a [Bucket],
    ) -> Result<Self> {
        let columns = start
            .name()
            .starts_with("connect4")
            .then(|| start.legal_moves(&settings).len());
        if format == Format::Pons {
            columns.ok_or_else(|| Error::syntax("--pons is a format for Connect Four alone"))?;
            settings.notation = Notation::One;
        }
        Ok(Self {
            has_one_row: !start.fen().contains('/'),
            start,
            columns,
            settings,
            format,
            budget,
            memory,
        })
    }

    /// `None` for a line that holds no position. Adds its work to `nodes`.
    pub(crate) fn answer(
        &self,
        line: &str,
        weak: bool,
        all: bool,
        nodes: &AtomicU64,
    ) -> Result<Option<String>> {
        let mut game = self.start.fork();
        let Some(position) = self.read(line, game.as_mut())? else {
            return Ok(None);
        };

        let listener = |progress: Progress| match progress {
            Progress::Note(text) => complain(text),
            Progress::Warning(error) => complain(error),
            Progress::Lines(..) | Progress::Pulse(_) => {}
        };
        let control = Control::default();
        let monitor = Monitor::new(self.budget, &control, &listener);
        let job = Job {
            settings: &self.settings,
            monitor: &monitor,
            memory: self.memory,
            age: 0,
        };
        let solved = if all {
            game.solve_moves(weak, job)
        } else {
            MoveSolutions {
                moves: Vec::new(),
                position: game.solve(weak, job),
            }
        };
        nodes.fetch_add(monitor.stats().nodes, Relaxed);

        Ok(Some(match self.format {
            Format::Verdicts => position + &self.verdicts(game.as_ref(), &solved, all),
            Format::Pons => position + &self.scores(game.as_ref(), &solved, all),
        }))
    }

    /// Sets `game` to the line's position, and returns that as the answer will spell it.
    fn read(&self, line: &str, game: &mut dyn Game) -> Result<Option<String>> {
        let text = line.split_once('#').map_or(line, |(text, _)| text);
        let is_pons = self.format == Format::Pons;
        // To Pons's solver an empty line is the empty board.
        if word(text).is_err() && !(is_pons && text == line) {
            return Ok(None);
        }
        let position = words(text)
            .take(if is_pons { 1 } else { usize::MAX })
            .collect::<Vec<_>>()
            .join(" ");
        let (board, moves) = match keyword("startpos").parse(&position) {
            Ok((moves, _)) => (None, moves),
            Err(_) if is_pons => (None, &position[..]),
            Err(_) => split_board(&position, self.has_one_row),
        };
        let moves = keyword("moves")
            .parse(moves)
            .map_or(moves, |(rest, _)| rest);
        let moves: String = if is_pons {
            moves.chars().flat_map(|column| [column, ' ']).collect()
        } else if self.columns.is_some() {
            moves.replace([',', ';'], " ")
        } else {
            moves.to_owned()
        };
        game.set_position(board, &moves, &self.settings)
            .map_err(|error| self.with_advice(error, &moves))?;
        Ok(Some(position))
    }

    fn with_advice(&self, error: Error, moves: &str) -> Error {
        let from_one = Settings {
            notation: Notation::One,
            ..self.settings.clone()
        };
        if error.kind() == ErrorKind::Range
            && self
                .start
                .fork()
                .set_position(None, moves, &from_one)
                .is_ok()
        {
            return Error::range(format!(
                "{error} (if the file counts from 1, give --notation one)"
            ));
        }
        error
    }

    fn verdicts(&self, game: &dyn Game, solved: &MoveSolutions, all: bool) -> String {
        let verdict = |solution: Option<Solution>| {
            solution.map_or("unknown".to_owned(), |solution| solution.to_string())
        };
        let mut text = format!("\t{}", verdict(solved.position));
        for &(mv, solution) in solved.moves.iter().filter(|_| all) {
            text += &format!(
                "\t{}={}",
                game.write_move(mv, self.settings.notation),
                verdict(solution)
            );
        }
        text
    }

    fn scores(&self, game: &dyn Game, solved: &MoveSolutions, all: bool) -> String {
        let empty = game.plies_left().unwrap_or(0);
        let score = |solution: Option<Solution>| {
            solution.map_or(FULL_COLUMN, |solution| pons_score(solution, empty))
        };
        if !all {
            return format!(" {}", score(solved.position));
        }
        let of_column = |column| {
            solved
                .moves
                .iter()
                .find(|(mv, _)| usize::from(mv.0) == column)?
                .1
        };
        (0..self.columns.unwrap_or(0))
            .map(|column| format!(" {}", score(of_column(column))))
            .collect()
    }
}

/// `BOARD SIDE`, if `position` starts with that, and the moves after it.
fn split_board(position: &str, has_one_row: bool) -> (Option<&str>, &str) {
    let mut board = recognize((word, opt(word)));
    let Ok((moves, board)) = board.parse(position) else {
        return (None, position);
    };
    // A board of one row has no slash, so its side must tell it from moves.
    let is_side = |side: &str| {
        has_one_row
            && ["X", "O"]
                .iter()
                .any(|name| side.eq_ignore_ascii_case(name))
    };
    if board.contains('/') || words(board).nth(1).is_some_and(is_side) {
        (Some(board), moves)
    } else {
        (None, position)
    }
}

/// 1 for a win with the winner's last disc, and one more for each disc that it has to spare.
fn pons_score(solution: Solution, empty: u32) -> i64 {
    let size = match solution {
        Solution::Exact(Verdict::Win(plies) | Verdict::Loss(plies)) => {
            1 + i64::from(empty - plies) / 2
        }
        _ => 1,
    };
    match solution.outcome() {
        Outcome::Win => size,
        Outcome::Draw => 0,
        Outcome::Loss => -size,
    }
}
