//! Records with named parts: JSON objects, our own results files, Kaggle's episodes, and the
//! address of a game on the board's page.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{json, value::RawValue};

use super::fields::Field;
use super::judge::{Judge, is_among};
use super::row::Row;
use super::statements::{read, respelled};
use crate::error::{Error, Result};
use crate::rules::{Outcome, Side};

/// `label` cuts a position's text at this many characters.
const LONGEST_IN_LABEL: usize = 4096;

/// Values stay text until they are needed, so memory is a small multiple of the input.
type Object<'a> = BTreeMap<String, &'a RawValue>;

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match error.to_string().split(" at line").next() {
        _ if error.is_eof() => Error::syntax("the JSON is cut short"),
        _ if error.is_data() => Error::about(text, "is not the JSON that belongs there"),
        _ if text.contains("NaN") => Error::syntax("NaN is not JSON; write null"),
        cause => Error::syntax(format!("the JSON is damaged: {}", cause.unwrap_or(""))),
    })
}

fn needed<'a, T: Deserialize<'a>>(object: &Object<'a>, name: &str) -> Result<T> {
    let missing = || Error::about(name, "is missing");
    parse(object.get(name).ok_or_else(missing)?.get())
}

/// The rows of `text`, which is an object or a list of them.
pub(super) fn rows(text: &str, judge: &Judge) -> Vec<Row> {
    let read = |text| row(text, judge).unwrap_or_else(|error| Row::refused(text, error));
    match parse::<Vec<&RawValue>>(text) {
        Ok(objects) => objects.iter().map(|object| read(object.get())).collect(),
        Err(error) if text.trim_start().starts_with('[') => vec![Row::refused(text, error)],
        Err(_) => vec![read(text.trim())],
    }
}

fn row(text: &str, judge: &Judge) -> Result<Row> {
    let (object, mut fields): (Object, _) = (parse(text)?, Vec::new());
    let names = "observation configuration config settings state".split(' ');
    let inner = Vec::<Object>::from_iter(names.filter_map(|name| needed(&object, name).ok()));
    for (name, value) in object.iter().chain(inner.iter().flatten()) {
        // Where `moves` is an object, it holds a verdict for each. An empty text is meant here.
        let value = match value.get() {
            text if text == "null" || text.starts_with('{') => continue,
            "\"\"" if is_among(name, "moves position") => "[]".to_owned(),
            text => parse(text).unwrap_or_else(|_| text.replace(".0,", ",").replace(".0]", "]")),
        };
        fields.push(Field::new(name, &value));
    }
    let label = needed::<String>(&object, "position").unwrap_or_default();
    let is_whole = label.chars().count() < LONGEST_IN_LABEL;
    let is_episode = object.contains_key("steps") && object.contains_key("configuration");
    let (form, kept) = match needed(&object, "format").unwrap_or("") {
        "plyline-match" => ("match", "game start moves"),
        "plyline-label" if is_whole => ("label", "game position notation"),
        "plyline-label" => ("label", "game board"),
        _ if is_episode => ("replay", "columns rows inarow"),
        _ => return Ok(Row::new("json", text, fields)),
    };
    fields.retain(|field| is_among(&field.name, kept));
    fields.push(Field::new("notation", "zero"));
    let mut row = Row::new(form, text, fields);
    row.details = (form == "match").then(|| text.replace('\n', " "));
    match (form, needed(&object, "version")) {
        ("replay", _) => replay(&object, row, judge),
        ("label", _) if object.contains_key("error") => Err(Error::about(&label, "was refused")),
        (_, Ok(1)) => Ok(row),
        _ => Err(Error::syntax("this release reads only its version 1")),
    }
}

/// An episode of Kaggle's ConnectX, as the game that was played. The moves are taken from the
/// boards, since a step also has an `action` that was refused or never asked for.
fn replay(episode: &Object, mut row: Row, judge: &Judge) -> Result<Row> {
    let steps: Vec<[Object; 2]> = needed(episode, "steps")?;
    let columns = row.get("columns").and_then(|it| it.value.parse().ok());
    let (columns, mut board, mut moves) = (columns.unwrap_or(7usize).max(1), vec![], vec![]);
    for (number, [first_agent, _]) in steps.iter().enumerate() {
        let shown: Vec<u8> = needed(&needed(first_agent, "observation")?, "board")?;
        board.resize(shown.len(), 0);
        let changed = board.iter().zip(&shown).position(|(old, new)| old != new);
        let is_drop = |&at: &usize| board[at] == 0 && board[at..].get(columns) != Some(&0);
        if let Some(at) = changed.filter(is_drop) {
            board[at] = 1 + (moves.len() % 2) as u8;
            moves.push(at % columns);
        }
        if board != shown {
            return Err(Error::illegal(format!("step {number} is not one move")));
        }
    }
    row.fields.push(Field::new("moves", &format!("{moves:?}")));
    let game = read(&row, &Default::default(), judge).1?.game;

    let teams = needed(episode, "info").and_then(|info| needed(&info, "TeamNames"));
    let [p1, p2]: [String; 2] = teams.unwrap_or(game.grid().letters.map(str::to_owned));
    let mut details = json!({"p1": p1, "p2": p2, "result": null, "reason": null});
    let status = |seat: usize| Some((seat, needed(&steps.last()?[seat], "status").ok()?));
    let is_forfeit = |it: &(_, &str)| is_among(it.1, "TIMEOUT ERROR INVALID");
    let forfeit = (0..2).filter_map(status).find(is_forfeit);
    if let Some(ending) = game.ending(&judge.settings) {
        details["result"] = json!(match (ending.outcome, game.side()) {
            (Outcome::Draw, _) => "draw",
            (Outcome::Win, Side::First) | (Outcome::Loss, Side::Second) => "p1win",
            _ => "p2win",
        });
        details["reason"] = json!(ending.reason);
    } else if let Some((seat, status)) = forfeit {
        let (player, detail) = (format!("p{}", seat + 1), format!("its status is {status}"));
        let reason = respelled(status.to_lowercase(), "error=crash;invalid=illegal");
        (details["result"], details["reason"]) = (json!(["p2win", "p1win"][seat]), json!(reason));
        details["forfeit"] = json!({"player": player, "detail": detail});
    }
    row.details = Some(details.to_string());
    Ok(row)
}

/// The moves that lead to the position which the page would show, if `line` is its address.
pub(super) fn address(line: &str) -> Option<Row> {
    let (site, address) = line.trim().split_once('#')?;
    let is_site = site.is_empty() || (site.contains('/') && !site.contains(' '));
    (is_site && is_among(address.split_once('=')?.0, "v game moves")).then_some(())?;
    let escapes = "+= ;%20= ;%2F=/;%2C=,;%28=(;%29=);(= ( ;)= ) ";
    let text = respelled(address.into(), escapes);
    let fields = BTreeMap::from_iter(text.split('&').filter_map(|pair| pair.split_once('=')));
    let field = |name, usual| *fields.get(name).unwrap_or(&usual);
    // A line in brackets stands for the move before it. Each move has the place of its parent.
    let (mut tree, mut last, mut outer) = (vec![("", 0)], Some(0), Vec::new());
    for word in field("moves", "").split_whitespace() {
        outer.extend(last.filter(|_| word == "("));
        tree.extend(last.filter(|_| !"()".contains(word)).map(|at| (word, at)));
        last = last.and_then(|at| match word {
            ")" => outer.pop(),
            "(" => Some(tree[at].1),
            _ => Some(tree.len() - 1),
        });
    }
    let Some(last) = last.filter(|_| outer.is_empty() && field("v", "2") == "2") else {
        let error = Error::syntax("the address is cut short, or of a later version");
        return Some(Row::refused(line, error));
    };
    let shown = field("at", field("ply", "")).parse().unwrap_or(last);
    let shown = Some(if shown < tree.len() { shown } else { last });
    let path = std::iter::successors(shown, |&at| (at > 0).then(|| tree[at].1));
    let mut moves = Vec::from_iter(path.map(|at| tree[at].0));
    moves.reverse();
    let mut row = Row::new("address", line, vec![Field::new("notation", "zero")]);
    let moves = Field::new("moves", moves.join(" ").trim());
    let game = Field::new("game", field("game", "connect4 7x6"));
    (row.fields).extend([game, Field::new("start", field("start", "startpos")), moves]);
    row.details = Some(json!({"address": address}).to_string());
    Some(row)
}
