//! The two formats of `plyline solve`: from one line of input to its answer.

use nom::Parser;
use nom::combinator::{opt, recognize};

use crate::engine::{Engine, Solved};
use crate::error::{Error, ErrorKind, Result};
use crate::play::{Game, Goal, Settings};
use crate::protocol::reply::verdict;
use crate::rules::Solution;
use crate::rules::notated::Notation;
use crate::text::{keyword, word, words};

/// The score of a full column in Pons's format.
const FULL_COLUMN: i64 = -1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Verdicts,
    Pons,
}

pub(crate) struct Batch {
    start: Box<dyn Game>,
    /// How many columns there are, if moves are columns.
    columns: Option<usize>,
    has_one_row: bool,
    settings: Settings,
    format: Format,
    goal: Goal,
}

impl Batch {
    pub(crate) fn new(engine: &Engine, format: Format, goal: Goal) -> Result<Self> {
        let (start, mut settings) = (engine.game().fork(), engine.settings().clone());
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
            goal,
        })
    }

    /// `None` for a line that holds no position.
    pub(crate) fn answer(
        &self,
        line: &str,
        solve: &dyn Fn(&dyn Game) -> Solved,
    ) -> Result<Option<String>> {
        let mut game = self.start.fork();
        let Some(position) = self.read(line, game.as_mut())? else {
            return Ok(None);
        };
        let solved = solve(game.as_ref());
        Ok(Some(match self.format {
            Format::Verdicts => position + &self.verdicts(&solved),
            Format::Pons => position + &self.scores(game.as_ref(), &solved),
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

    fn verdicts(&self, solved: &Solved) -> String {
        let mut text = format!("\t{}", verdict(solved.position, self.goal.weak));
        for (mv, solution) in &solved.moves {
            text += &format!("\t{mv}={}", verdict(*solution, self.goal.weak));
        }
        text
    }

    fn scores(&self, game: &dyn Game, solved: &Solved) -> String {
        let empty = game.plies_left().unwrap_or(0);
        let score = |solution: Option<Solution>| {
            let score = solution.and_then(|solution| pons_score(solution, self.goal.weak, empty));
            score.unwrap_or(FULL_COLUMN)
        };
        if !self.goal.every_move {
            return format!(" {}", score(Some(solved.position)));
        }
        let legal = game.legal_moves(&self.settings);
        let of_column = |column| {
            let index = legal.iter().position(|mv| usize::from(mv.0) == column)?;
            Some(solved.moves.get(index)?.1)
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
fn pons_score(solution: Solution, weak: bool, empty: u32) -> Option<i64> {
    let plies = if weak {
        None
    } else {
        solution.verdict()?.plies()
    };
    let size = plies.map_or(1, |plies| 1 + i64::from(empty - plies) / 2);
    Some((solution.outcome()? as i64 - 1) * size)
}
