//! JSON objects: our own results files, Kaggle's boards, and any object with a named position.

use std::borrow::Cow;

use serde_json::value::RawValue;

use super::columns::Columns;
use super::judge::Judge;
use super::object::{Object, parse, text_of};
use super::record::{Form, Position, Record};
use super::replay;
use crate::error::{Error, Result, quote};
use crate::rules::notated::{NOTATIONS, Notation};
use crate::text::choice;

/// The version of `plyline-match` and `plyline-label`.
const VERSION: &str = "1";
/// `label` cuts a position's text at this many characters.
const LONGEST_IN_LABEL: usize = 4096;

/// The objects of `text`, which is one, or a list of them.
pub(super) fn objects(text: &str) -> Result<Vec<&str>> {
    if text.starts_with('{') {
        return Ok(vec![text]);
    }
    Ok(parse::<Vec<&RawValue>>(text)?
        .into_iter()
        .map(RawValue::get)
        .collect())
}

pub(super) fn read(text: &str, judge: &Judge) -> Record {
    let read = |object: Object| match object.text("format").as_deref() {
        Some(name @ ("plyline-match" | "plyline-label")) => {
            let version = object.text("version").unwrap_or_default();
            if version != VERSION {
                return Err(Error::syntax(format!(
                    "it is {name} version {}, and this release reads version {VERSION}",
                    quote(&version)
                )));
            }
            let position = match name {
                "plyline-match" => played_game(&object, text, judge),
                _ => labelled(&object, judge),
            };
            Ok(judge.respelled(text, position))
        }
        _ if object.0.contains_key("steps") && object.0.contains_key("configuration") => {
            Ok(judge.respelled(text, replay::read(&object, judge)))
        }
        _ => Ok(named(object, judge)?.found_in(Form::Json)),
    };
    Object::parse(text)
        .and_then(read)
        .unwrap_or_else(|error| Record::new(text, Err(error)))
}

fn played_game(record: &Object, text: &str, judge: &Judge) -> Result<Position> {
    let judge = judge.of(
        Some(&record.needed::<String>("game")?),
        Some(Notation::Zero),
    )?;
    let start: String = record.needed("start")?;
    let moves: &RawValue = record.needed("moves")?;
    Ok(Position {
        form: Form::Match,
        counted: None,
        details: Some(text.to_owned()),
        ..judge
            .read(&format!("{start} moves {}", text_of(moves)))
            .position?
    })
}

fn labelled(record: &Object, judge: &Judge) -> Result<Position> {
    let setting = |name| record.object("settings")?.text(name);
    let notation = setting("notation").unwrap_or("zero".into());
    let notation = choice("its notation", &notation, NOTATIONS)?;
    let judge = judge.of(setting("game").as_deref(), Some(notation))?;
    let mut text: String = record.needed("position")?;
    if record.0.contains_key("error") {
        return Err(Error::syntax(format!("label refused {}", quote(&text))));
    } else if text.chars().count() >= LONGEST_IN_LABEL {
        let cut = |_| Error::range("label kept only the beginning of this position");
        text = record.needed("board").map_err(cut)?;
    }
    Ok(Position {
        form: Form::Label,
        counted: None,
        ..judge.read(&text).position?
    })
}

fn named(object: Object, judge: &Judge) -> Result<Record> {
    let is_game = |name: &Cow<str>| name.starts_with("connect4 ") || name.starts_with("checkers ");
    let game = object.text("game").filter(is_game).map(Cow::into_owned);
    let game = game.or_else(|| object.configured_game());
    let other = game.map(|game| judge.of(Some(&game), None)).transpose()?;
    let judge = other.as_ref().unwrap_or(judge);

    let Object(mut fields) = object.object("observation").unwrap_or(object);
    // Where `moves` is an object, it holds a verdict for each.
    fields.retain(|_, value| !value.get().starts_with('{'));
    let (names, values): (Vec<_>, Vec<_>) = fields
        .into_iter()
        .map(|(name, value)| (name, text_of(value)))
        .unzip();
    let has_cells = names
        .iter()
        .zip(&values)
        .any(|(name, value)| name == "board" && value.starts_with('['));
    let wanted = judge
        .options
        .column
        .as_deref()
        .or(has_cells.then_some("board"));
    let columns = Columns::find(&names, wanted).ok_or_else(|| {
        let wanted = wanted.map_or("'moves', 'board' or 'position'".to_owned(), quote);
        Error::syntax(format!(
            "the object has no {wanted}; name its position with --column"
        ))
    })?;
    // An empty list of moves is said on purpose here, unlike a spreadsheet's empty cell.
    let field = |place: usize| {
        Some(if values[place].is_empty() {
            "[]"
        } else {
            &values[place]
        })
    };
    let Record {
        text,
        position,
        doubt,
        ..
    } = columns.read(field, judge);
    Ok(Record {
        doubt,
        ..judge.respelled(&text, position)
    })
}
