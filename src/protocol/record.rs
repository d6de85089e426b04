//! What the reader found, as one line of JSON.

use std::fmt::Display;

use crate::error::{Error, Result};
use crate::reader::Record;
use crate::rules::notated::{NOTATIONS, Notation};

/// A JSON object whose fields keep their order.
#[derive(Default)]
pub(crate) struct Object(Vec<u8>);

impl Object {
    /// Begins with the line and the text of `record`.
    pub(crate) fn about(record: &Record) -> Self {
        let object = Self(Vec::with_capacity(256)).json("line", record.place.0);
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

    /// With `flags`, the error's text also tells how to pick each reading.
    pub(crate) fn error(self, error: &Error, flags: bool) -> Self {
        let text = if flags { &error.told(true) } else { error };
        let object = self.text("code", &error.kind().to_string());
        let object = object.text("error", &text.to_string());
        let readings = error.readings.iter().map(|(flags, label)| {
            let reading = Self::default().text("label", label);
            let reading = reading.text("option", &flags.replace("--", ""));
            reading.text("flags", flags).to_string()
        });
        match readings.collect::<Vec<_>>().join(",") {
            none if none.is_empty() => object,
            readings => object.json("readings", format_args!("[{readings}]")),
        }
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

/// `flags` is as for [`Object::error`].
pub(crate) fn write(record: &Result<Record>, notation: Notation, flags: bool) -> Object {
    let (mut object, position) = match record.as_ref().map(|record| (record, &record.position)) {
        Ok((record, Ok(position))) => (
            Object::about(record).text("format", position.form),
            position,
        ),
        Ok((record, Err(error))) => return Object::about(record).error(error, flags),
        Err(error) => return Object::default().error(error, flags),
    };
    if position.game.moves_are_columns() {
        object = object.text("notation", NOTATIONS[notation as usize].0);
    }
    let object = object
        .text("game", &position.game.name())
        .text("start", &position.start)
        .text("moves", &position.write_moves(notation, " "));
    match record.iter().find_map(|record| record.details.as_ref()) {
        Some(details) => object.json("details", details),
        None => object,
    }
}
