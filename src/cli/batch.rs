//! The answers of `plyline solve`, in its three styles.

use std::fmt::{Display, Write};

use nom::Parser;
use nom::bytes::complete::tag;
use nom::sequence::preceded;

use crate::engine::Solved;
use crate::error::Error;
use crate::play::{Game, Goal, Settings};
use crate::protocol::record::Object;
use crate::protocol::reply::verdict;
use crate::reader::{Position, Record};
use crate::rules::{Outcome, Solution};
use crate::text::unsigned;

/// The score of a full column in Pons's format.
const FULL_COLUMN: i64 = -1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Verdicts,
    Pons,
    Json,
}

#[derive(Clone, Copy)]
pub(crate) struct Batch {
    pub(crate) style: Style,
    pub(crate) goal: Goal,
    pub(crate) boards: bool,
}

/// Whole lines for stdout and for stderr.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) output: String,
    pub(crate) messages: String,
    pub(crate) is_refusal: bool,
}

impl Batch {
    pub(crate) fn answer(&self, record: &Record, solve: &dyn Fn(&dyn Game) -> Solved) -> Answer {
        let game = match &record.position {
            Err(error) => return self.bad_line(record, error),
            Ok(position) if self.style == Style::Pons && is_won(position) => {
                let error = Error::illegal("it wins, and --pons takes no game that has been won");
                let error = error.at(format_args!("move {}", position.moves.len()));
                return self.bad_line(record, &error);
            }
            Ok(position) => &*position.game,
        };
        let mut answer = Answer::default();
        let (output, solved) = (&mut answer.output, solve(game));
        output.reserve(record.text.len() + 16);
        match self.style {
            Style::Verdicts => self.write_verdicts(output, &record.text, game, &solved),
            Style::Pons => self.write_scores(output, &record.text, game, &solved),
            Style::Json => drop(write!(output, "{}", self.object(record, game, &solved))),
        }
        output.push('\n');
        answer
    }

    pub(crate) fn warning(&self, text: impl Display) -> Answer {
        let mut answer = Answer::default();
        match self.style {
            Style::Json => {
                answer.output =
                    format!("{}\n", Object::default().text("warning", &text.to_string()))
            }
            _ => answer.messages = format!("plyline: {text}\n"),
        }
        answer
    }

    /// For an error that ends the run.
    pub(crate) fn refusal(&self, error: &Error) -> Answer {
        let mut answer = self.warning(error.told(true));
        if self.style == Style::Json {
            answer.output = format!("{}\n", Object::default().error(error, true));
        }
        answer.is_refusal = true;
        answer
    }

    fn bad_line(&self, record: &Record, error: &Error) -> Answer {
        let mut answer = self.refusal(&error.clone().at(format_args!("line {}", record.place.0)));
        answer.output = match self.style {
            Style::Json => format!("{}\n", Object::about(record).error(error, true)),
            _ => "\n".to_owned(),
        };
        if self.style == Style::Pons {
            let cause = error.to_string();
            let number = preceded(tag("move "), unsigned)
                .parse(&cause)
                .map_or(1, |(_, number)| number);
            let (line, text) = (record.place.0, record.text.replace(char::is_control, " "));
            answer.messages.insert_str(
                0,
                &format!("Line {line}: Invalid move {number} \"{text}\"\n"),
            );
        }
        answer
    }

    fn write_verdicts(&self, output: &mut String, text: &str, game: &dyn Game, solved: &Solved) {
        let _ = write!(
            output,
            "{text}\t{}",
            verdict(solved.position, self.goal.weak)
        );
        if self.boards {
            let _ = write!(output, "\t{}", game.fen());
        }
        for (mv, solution) in &solved.moves {
            let _ = write!(output, "\t{mv}={}", verdict(*solution, self.goal.weak));
        }
    }

    fn object(&self, record: &Record, game: &dyn Game, solved: &Solved) -> Object {
        let verdict = |solution| verdict(solution, self.goal.weak);
        let mut object = Object::about(record).text("verdict", &verdict(solved.position));
        if self.boards {
            object = object.text("board", &game.fen());
        }
        if self.goal.every_move {
            let add = |moves: Object, (mv, solution): &(String, Solution)| {
                moves.text(mv, &verdict(*solution))
            };
            object = object.json("moves", solved.moves.iter().fold(Object::default(), add));
        }
        object
    }

    fn write_scores(&self, output: &mut String, text: &str, game: &dyn Game, solved: &Solved) {
        let empty = game.plies_left().unwrap_or(0);
        let score = |solution: Option<Solution>| {
            let score = solution.and_then(|solution| pons_score(solution, self.goal.weak, empty));
            score.unwrap_or(FULL_COLUMN)
        };
        output.push_str(text);
        if !self.goal.every_move {
            let _ = write!(output, " {}", score(Some(solved.position)));
            return;
        }
        let legal = game.legal_moves(&Settings::default());
        for column in 0..game.grid().columns {
            let index = legal.iter().position(|mv| u32::from(mv.0) == column);
            let solution = index.and_then(|index| Some(solved.moves.get(index)?.1));
            let _ = write!(output, " {}", score(solution));
        }
    }
}

fn is_won(position: &Position) -> bool {
    let ending = position.game.ending(&Settings::default());
    ending.is_some_and(|ending| ending.outcome != Outcome::Draw)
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
