//! What the reader found, as one line of JSON.

use std::fmt::Display;

use crate::error::Error;
use crate::reader::{Form, Position, Record};
use crate::rules::notated::{NOTATIONS, Notation};

/// A JSON object whose fields keep their order.
#[derive(Default)]
pub(crate) struct Object(Vec<u8>);

impl Object {
    /// Begins with the line and the text of `record`.
    pub(crate) fn about(record: &Record) -> Self {
        let object = Self(Vec::with_capacity(256)).json("line", record.line);
        object.text("position", &record.text)
    }

    pub(crate) fn text(mut self, name: &str, value: &str) -> Self {
        self.name(name);
        let _ = serde_json::to_writer(&mut self.0, value);
        self
    }

    /// `value` is JSON already.
    pub(crate) fn json(mut self, name: &str, value: impl Display) -> Self {
        self.name(name);
        self.0.extend(value.to_string().bytes());
        self
    }

    pub(crate) fn error(self, error: &Error) -> Self {
        self.text("code", &error.kind().to_string())
            .text("error", &error.to_string())
    }

    fn position(self, position: &Position, notation: Notation) -> Self {
        self.text("start", position.start())
            .text("moves", &position.write_moves(notation, " "))
    }

    fn name(&mut self, name: &str) {
        self.0.extend(self.0.first().map(|_| b','));
        let _ = serde_json::to_writer(&mut self.0, name);
        self.0.push(b':');
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "{{{}}}",
            str::from_utf8(&self.0).map_err(|_| std::fmt::Error)?
        )
    }
}

pub(crate) fn write(record: &Record, notation: Notation, with_board: bool) -> Object {
    let mut object = Object::about(record);
    let position = match &record.position {
        Ok(position) => position,
        Err(error) => return object.error(error),
    };
    object = object.text("format", name(position.form));
    if let Some((name, _)) = NOTATIONS
        .iter()
        .find(|(_, known)| Some(*known) == position.counted)
    {
        object = object.text("notation", name);
    }
    object = object
        .text("game", &position.game.name())
        .position(position, notation);
    if with_board {
        object = object.text("board", &position.game.fen());
    }
    if let Some(details) = &position.details {
        object = object.json("details", details);
    }
    if let Some(doubt) = &record.doubt {
        let told = Object::default()
            .text("text", &doubt.text)
            .text("option", &doubt.option);
        object = object.json("doubt", told.position(&doubt.other, notation));
    }
    object
}

fn name(form: Form) -> &'static str {
    match form {
        Form::Moves => "moves",
        Form::Board => "board",
        Form::Numbered => "numbered",
        Form::Address => "address",
        Form::Scored => "scored",
        Form::Table => "table",
        Form::Cells => "cells",
        Form::Grid => "grid",
        Form::Json => "json",
        Form::Label => "label",
        Form::Match => "match",
        Form::Replay => "replay",
    }
}
