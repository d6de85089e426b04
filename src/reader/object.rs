//! JSON, read no deeper than it is needed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::columns::plain;
use crate::error::{Error, Result, quote};

pub(super) const DEEPEST: usize = 32;

/// Values stay text until they are needed, so memory is a small multiple of the input.
pub(super) struct Object<'a>(pub(super) BTreeMap<String, &'a RawValue>);

/// Follows the nesting of JSON, a line at a time.
#[derive(Default)]
pub(super) struct Nesting {
    depth: usize,
    pub(super) deepest: usize,
}

impl Nesting {
    /// Whether the value goes on after `line`.
    pub(super) fn stays_open(&mut self, line: &str) -> bool {
        let (mut in_string, mut is_escaped) = (false, false);
        for byte in line.bytes() {
            match byte {
                _ if std::mem::take(&mut is_escaped) => {}
                b'\\' => is_escaped = in_string,
                b'"' => in_string = !in_string,
                b'[' | b'{' if !in_string => self.depth += 1,
                b']' | b'}' if !in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.deepest = self.deepest.max(self.depth);
        }
        self.depth > 0 && !in_string
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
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

/// What a string says, or any other value as it is written. `7.0` is 7.
pub(super) fn text_of(value: &RawValue) -> Cow<'_, str> {
    let text = value.get();
    parse::<String>(text).map_or(
        Cow::Borrowed(text.strip_suffix(".0").unwrap_or(text)),
        Cow::Owned,
    )
}

impl<'a> Object<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let fields: BTreeMap<String, &RawValue> = parse(text)?;
        let given = fields
            .into_iter()
            .filter(|(_, value)| value.get() != "null");
        Ok(Self(
            given.map(|(name, value)| (plain(&name), value)).collect(),
        ))
    }

    pub(super) fn text(&self, name: &str) -> Option<Cow<'a, str>> {
        self.0.get(name).map(|value| text_of(value))
    }

    pub(super) fn object(&self, name: &str) -> Option<Self> {
        Self::parse(self.0.get(name)?.get()).ok()
    }

    pub(super) fn needed<T: Deserialize<'a>>(&self, name: &str) -> Result<T> {
        let missing = || Error::syntax(format!("the record has no '{name}'"));
        parse(self.0.get(name).ok_or_else(missing)?.get())
    }

    /// The game that Kaggle's `configuration` describes.
    pub(super) fn configured_game(&self) -> Option<String> {
        let configuration = self.object("configuration")?;
        let [columns, rows, run] = [("columns", "7"), ("rows", "6"), ("inarow", "4")]
            .map(|(name, usual)| configuration.text(name).unwrap_or(usual.into()));
        Some(format!("connect4 {columns}x{rows} connect {run}"))
    }
}
