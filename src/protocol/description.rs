//! The queries that answer in JSON: the games, the one in hand, and all that its position shows.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::engine::Engine;
use crate::play::Game;
use crate::rules::description::{Entry, Parameter, Picture, Scale};
use crate::rules::grid::Square;
use crate::rules::{Ending, Outcome, Side};

/// As `query result` spells it.
pub(super) fn result(ending: Ending, mover: Side) -> &'static str {
    match ending.outcome {
        Outcome::Draw => "draw",
        outcome if (outcome == Outcome::Win) == (mover == Side::First) => "p1win",
        _ => "p2win",
    }
}

pub(super) fn games(engine: &Engine) -> Value {
    let parameter = |parameter: &Parameter| {
        json!({
            "name": parameter.name,
            "label": parameter.label,
            "min": parameter.range.start(),
            "max": parameter.range.end(),
            "default": parameter.default,
        })
    };
    let picture =
        |it: &Picture| json!({"rule": it.rule, "game": it.game, "fen": it.fen, "move": it.play});
    let kinds = engine.catalogue().0.iter().map(|kind| {
        let about = kind.description;
        json!({
            "kind": about.kind,
            "title": about.title,
            "pattern": about.pattern,
            "parameters": Value::from_iter(about.parameters.iter().map(parameter)),
            "rules": about.rules,
            "pictures": Value::from_iter(about.pictures.iter().map(picture)),
        })
    });
    kinds.collect()
}

pub(super) fn game(game: &dyn Game) -> Value {
    let (about, grid) = (game.description(), game.grid());
    let names = about.parameters.iter().map(|parameter| parameter.name);
    let entry = match about.entry {
        Entry::Column => "column",
        Entry::Step => "step",
        Entry::Name => "name",
    };
    let score = match about.scale {
        Scale::Share => "share",
        Scale::Lead => "lead",
    };
    json!({
        "name": game.name(),
        "kind": about.kind,
        "title": game.title(),
        "parameters": Value::from_iter(names.zip(game.parameters())),
        "columns": grid.columns,
        "rows": grid.rows,
        "sides": grid.letters,
        "piece": about.piece,
        "entry": entry,
        "line": game.line_length(),
        "mirror": about.mirror,
        "repeats": game.repeats(),
        "counted": about.counted,
        "score": score,
        "progress": about.progress,
        "threat": about.threat,
        "files": about.files,
        "advice": game.advice(),
        "puzzle_levels": about.puzzle_levels,
    })
}

pub(super) fn view(engine: &Engine) -> Value {
    let (game, settings) = (engine.game(), engine.settings());
    let ending = game.ending(settings);
    let name = |square: Square| square.to_string();
    let names = |squares: Vec<Square>| Value::from_iter(squares.into_iter().map(name));
    let moves = game.legal_moves(settings).into_iter().map(|mv| {
        let effect = game.effect(mv);
        let shifts = effect.shifts.into_iter().map(|ends| names(ends.into()));
        json!({
            "name": game.write_move(mv, settings.notation),
            "from": effect.from.map(name),
            "to": effect.to.map(name),
            "removes": names(effect.removes),
            "shifts": Value::from_iter(shifts),
        })
    });
    let threats = game.threats(settings).into_iter();
    let threats = threats.map(|(side, at)| json!({"side": side as u8, "square": name(at)}));
    json!({
        "fen": game.fen(),
        "side": game.side() as u8,
        "result": ending.map(|ending| result(ending, game.side())),
        "reason": ending.map(|ending| ending.reason),
        "line": names(game.winning_squares()),
        "threats": Value::from_iter(threats),
        "moves": Value::from_iter(moves),
    })
}

pub(super) fn actions(engine: &Engine) -> Value {
    let (game, notation) = (engine.game(), engine.settings().notation);
    let actions = game.actions();
    let named = |(mv, index)| (game.write_move(mv, notation), index);
    let moves: BTreeMap<_, _> = actions.indices.into_iter().map(named).collect();
    json!({"shape": actions.shape, "moves": moves})
}
