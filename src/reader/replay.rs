//! An episode of Kaggle's ConnectX, as the game that was played.

use std::fmt::Write;

use serde_json::json;
use serde_json::value::RawValue;

use super::judge::Judge;
use super::object::Object;
use super::record::{Form, Position};
use super::spelling::Spelling;
use crate::error::{Error, Result};
use crate::rules::notated::Notation;
use crate::rules::{Outcome, Side};

const PLAYERS: [&str; 2] = ["p1", "p2"];
/// An agent's last status, and what `match` calls such a forfeit.
const FORFEITS: [(&str, &str); 3] = [
    ("TIMEOUT", "timeout"),
    ("ERROR", "crash"),
    ("INVALID", "illegal"),
];

pub(super) fn read(episode: &Object, judge: &Judge) -> Result<Position> {
    let judge = judge.of(episode.configured_game().as_deref(), Some(Notation::Zero))?;
    let steps: Vec<[&RawValue; 2]> = episode.needed("steps")?;
    let moves = moves(&steps, &judge)?;
    let position = judge.play(&Spelling::of_moves(Form::Replay, moves))?;
    let status = |seat: usize| {
        Object::parse(steps.last()?[seat].get())
            .ok()?
            .text("status")
    };
    let forfeit = (0..2).find_map(|seat| {
        let status = status(seat)?;
        let (status, reason) = FORFEITS.into_iter().find(|(name, _)| *name == status)?;
        Some((seat, status, reason))
    });

    let teams = episode
        .object("info")
        .and_then(|info| info.needed("teamnames").ok());
    let [p1, p2]: [String; 2] = teams.unwrap_or_else(|| judge.grid.letters.map(str::to_owned));
    let mut details = json!({"p1": p1, "p2": p2, "result": null, "reason": null});
    if let Some(ending) = position.game.ending(&judge.settings) {
        details["result"] = json!(match (ending.outcome, position.game.side()) {
            (Outcome::Draw, _) => "draw",
            (Outcome::Win, Side::First) | (Outcome::Loss, Side::Second) => "p1win",
            _ => "p2win",
        });
        details["reason"] = json!(ending.reason);
    } else if let Some((seat, status, reason)) = forfeit {
        details["result"] = json!(format!("{}win", PLAYERS[1 - seat]));
        details["reason"] = json!(reason);
        details["forfeit"] =
            json!({"player": PLAYERS[seat], "detail": format!("its status is {status}")});
    }
    Ok(Position {
        counted: None,
        details: Some(details.to_string()),
        ..position
    })
}

/// Taken from the boards, since a step also has an `action` that was refused or never asked for.
fn moves(steps: &[[&RawValue; 2]], judge: &Judge) -> Result<String> {
    let (columns, rows) = (judge.grid.columns as usize, judge.grid.rows as usize);
    let (mut board, mut moves, mut mark) = (vec![0u8; columns * rows], String::new(), 1);
    for (number, [first_agent, _]) in steps.iter().enumerate() {
        let at_step = |error: Error| error.at(format_args!("step {number}"));
        let observation = Object::parse(first_agent.get())
            .and_then(|agent| agent.needed::<&RawValue>("observation"));
        let shown: Vec<u8> = observation
            .and_then(|observation| Object::parse(observation.get())?.needed("board"))
            .map_err(at_step)?;
        if let Some(changed) = board.iter().zip(&shown).position(|(old, new)| old != new) {
            let column = changed % columns;
            let mut upwards = (0..rows).rev().map(|row| row * columns + column);
            if let Some(lowest) = upwards.find(|&cell| board[cell] == 0) {
                (board[lowest], mark) = (mark, 3 - mark);
            }
            let _ = write!(moves, "{column} ");
        }
        if board != shown {
            return Err(at_step(Error::illegal(
                "its board does not follow from the one before",
            )));
        }
    }
    Ok(moves)
}
