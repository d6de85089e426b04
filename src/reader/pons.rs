//! A line for Pascal Pons's solver: packed columns from 1, and after a blank anything.

use super::clue::is_score;
use super::fields::without_comment;
use super::judge::Judge;
use super::record::{Form, Record};
use super::spelling::{Spelling, unpacked};
use crate::error::quote;
use crate::text::{word, words};

pub(super) fn read(line: &str, judge: &Judge) -> Record {
    let text = without_comment(line).trim();
    let (rest, columns) = word(text).unwrap_or_default();
    let moves = match columns.eq_ignore_ascii_case("startpos") {
        true => String::new(),
        false => unpacked(columns),
    };
    let position = judge.play(&Spelling::of_moves(Form::Moves, moves));
    if position.is_err() {
        return Record::new(line, position);
    }
    let record = if judge.keeps_spelling() {
        Record::new(columns, position)
    } else {
        judge.respelled(columns, position)
    };
    let is_scored = columns.len() > 1 && words(rest).count() == 1 && is_score(rest.trim(), judge);
    if rest.is_empty() || is_scored {
        return record;
    }
    let (text, columns) = (quote(text), quote(columns));
    let doubt =
        format!("{text} is read as {columns} alone, as in Pons's format, but may be all moves");
    record.or_else(judge.read(without_comment(line)), doubt, "format moves")
}
