//! JSON objects as rows: our own results files, Kaggle's episodes, and any with a named position.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::judge::Judge;
use super::names::{is_among, plain};
use super::row::Row;
use super::statements;
use crate::error::{Error, Result, quote};
use crate::rules::{Outcome, Side};

/// The version of `plyline-match` and `plyline-label`.
const VERSION: &str = "1";
/// `label` cuts a position's text at this many characters.
const LONGEST_IN_LABEL: usize = 4096;
/// The fields of these objects count as those of the object around them.
const INNER: &str = "observation configuration config settings state game rules metadata";
/// An agent's last status, and what `match` calls such a forfeit.
const FORFEITS: [(&str, &str); 3] = [
    ("TIMEOUT", "timeout"),
    ("ERROR", "crash"),
    ("INVALID", "illegal"),
];

/// Values stay text until they are needed, so memory is a small multiple of the input.
type Object<'a> = BTreeMap<String, &'a RawValue>;

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        Error::syntax(match error.to_string().trim_end_matches(&place) {
            _ if error.is_eof() => "the JSON is cut short".to_owned(),
            _ if error.is_data() => format!("{} is not the JSON that belongs there", quote(text)),
            _ if text.contains("NaN") || text.contains("Infinity") => {
                "NaN and Infinity are not JSON; write null".to_owned()
            }
            cause => format!("the JSON is damaged: {cause}"),
        })
    })
}

fn needed<'a, T: Deserialize<'a>>(object: &Object<'a>, name: &str) -> Result<T> {
    let missing = || Error::syntax(format!("the record has no '{name}'"));
    parse(object.get(name).ok_or_else(missing)?.get())
}

/// The rows of `text`, which is an object or a list of them.
pub(super) fn rows(text: &str, judge: &Judge) -> Vec<Row> {
    let read = |text| row(text, judge).unwrap_or_else(|error| Row::new(text, Some(error)));
    match text.starts_with('[').then(|| parse::<Vec<&RawValue>>(text)) {
        Some(Ok(objects)) => objects.iter().map(|object| read(object.get())).collect(),
        Some(Err(error)) => vec![Row::new(text, Some(error))],
        None => vec![read(text)],
    }
}

fn row(text: &str, judge: &Judge) -> Result<Row> {
    let (object, mut fields): (Object, _) = (parse(text)?, BTreeMap::new());
    let inner = INNER
        .split(' ')
        .filter_map(|name| needed::<Object>(&object, name).ok());
    for (name, value) in inner.flatten().chain(object.clone()) {
        // Where `moves` is an object, it holds a verdict for each. An empty text is meant here.
        let value = match parse::<String>(value.get()) {
            Ok(text) if text.is_empty() && is_among(&plain(&name), "moves position") => "[]".into(),
            Ok(text) => Cow::Owned(text),
            Err(_) if value.get() == "null" || value.get().starts_with('{') => continue,
            Err(_) => value.get().replace(".0,", ",").replace(".0]", "]").into(),
        };
        fields.insert(plain(&name), value);
    }
    let form = match fields.get("format").map(|name| &**name) {
        Some("plyline-match") => "match",
        Some("plyline-label") => "label",
        _ if object.contains_key("steps") && object.contains_key("configuration") => "replay",
        _ => return Ok(Row::new(text, None).with("json", fields)),
    };
    let version = fields.get("version").map_or("", |version| version);
    if form != "replay" && version != VERSION {
        let cause = format!(
            "this release does not read plyline-{form} version {}",
            quote(version)
        );
        return Err(Error::syntax(cause));
    }
    let label = fields.get("position").map_or("", |position| position);
    let position = match (form, label.chars().count() < LONGEST_IN_LABEL) {
        ("label", _) if fields.contains_key("error") => {
            return Err(Error::about(label, "is what label refused"));
        }
        ("label", true) => "position notation",
        ("label", false) => "board",
        _ => "start moves",
    };
    let kept = format!("game columns rows inarow {position}");
    fields.retain(|name, _| is_among(name, &kept));
    fields.entry("notation".into()).or_insert("zero".into());
    if form == "replay" {
        return replay(&object, fields, judge);
    }
    let mut row = Row::new(text, None).with(form, fields);
    row.details = (form == "match").then(|| text.to_owned());
    Ok(row)
}

/// An episode of Kaggle's ConnectX, as the game that was played.
fn replay(episode: &Object, mut fields: BTreeMap<String, Cow<str>>, judge: &Judge) -> Result<Row> {
    let steps: Vec<[Object; 2]> = needed(episode, "steps")?;
    let columns = fields.get("columns").and_then(|it| it.parse().ok());
    let moves = moves(&steps, columns.unwrap_or(7).max(1))?;
    fields.insert("moves".into(), format!("{moves:?}").into());
    let mut row = Row::default().with("replay", fields);
    let game = statements::read(&row, &Default::default(), judge).1?.game;

    let teams = needed(episode, "info").and_then(|info| needed(&info, "TeamNames"));
    let [p1, p2]: [String; 2] = teams.unwrap_or(game.grid().letters.map(str::to_owned));
    let mut details = json!({"p1": p1, "p2": p2, "result": null, "reason": null});
    let forfeit = (0..2).find_map(|seat| {
        let status: &str = needed(&steps.last()?[seat], "status").ok()?;
        Some((seat, FORFEITS.into_iter().find(|it| it.0 == status)?))
    });
    if let Some(ending) = game.ending(&judge.settings) {
        details["result"] = json!(match (ending.outcome, game.side()) {
            (Outcome::Draw, _) => "draw",
            (Outcome::Win, Side::First) | (Outcome::Loss, Side::Second) => "p1win",
            _ => "p2win",
        });
        details["reason"] = json!(ending.reason);
    } else if let Some((seat, (status, reason))) = forfeit {
        let (player, detail) = (format!("p{}", seat + 1), format!("its status is {status}"));
        details["result"] = json!(format!("p{}win", 2 - seat));
        details["reason"] = json!(reason);
        details["forfeit"] = json!({"player": player, "detail": detail});
    }
    row.details = Some(details.to_string());
    Ok(row)
}

/// Taken from the boards, since a step also has an `action` that was refused or never asked for.
fn moves(steps: &[[Object; 2]], columns: usize) -> Result<Vec<usize>> {
    let (mut board, mut moves) = (Vec::new(), Vec::new());
    for (number, [first_agent, _]) in steps.iter().enumerate() {
        let at_step = |error: Error| error.at(format_args!("step {number}"));
        let shown = needed(first_agent, "observation").and_then(|seen| needed(&seen, "board"));
        let shown: Vec<u8> = shown.map_err(at_step)?;
        board.resize(shown.len(), 0);
        if let Some(changed) = board.iter().zip(&shown).position(|(old, new)| old != new) {
            let is_held = board.get(changed.saturating_add(columns)) != Some(&0);
            if is_held && board[changed] == 0 {
                board[changed] = 1 + (moves.len() % 2) as u8;
            }
            moves.push(changed % columns);
        }
        if board != shown {
            let cause = "its board does not follow from the one before";
            return Err(at_step(Error::illegal(cause)));
        }
    }
    Ok(moves)
}
