//! The `read` command: from pasted text to a `record` line for each position in it.

use nom::Parser;

use super::record;
use crate::engine::Engine;
use crate::error::{Error, Result, quote};
use crate::reader::{Judge, Options, Reader};
use crate::text::{choice, keyword, word};

const LONGEST_TEXT: usize = 64 << 20;

#[derive(Debug, PartialEq)]
pub(crate) enum Read {
    /// The beginning of a text that is too long for one line.
    Part(String),
    Text {
        text: String,
        options: Options,
        wants_one: bool,
    },
}

#[derive(Clone, Copy)]
enum Word {
    One,
    AnyGame,
    Value(&'static str),
    Text,
}

const WORDS: &[(&str, Word)] = &[
    ("one", Word::One),
    ("anygame", Word::AnyGame),
    ("format", Word::Value("format")),
    ("notation", Word::Value("notation")),
    ("column", Word::Value("column")),
    ("order", Word::Value("order")),
    ("turn", Word::Value("turn")),
    ("side", Word::Value("side")),
    ("text", Word::Text),
];

pub(super) fn parse(mut unread: &str) -> Result<Read> {
    if let Ok((text, _)) = keyword("part").parse(unread) {
        return string(text).map(Read::Part);
    }
    let (mut options, mut wants_one) = (Options::default(), false);
    let incomplete = |_| Error::syntax("read needs a text, as in: read text \"3 3 4 4\"");
    loop {
        let (rest, name) = word(unread).map_err(incomplete)?;
        unread = rest;
        match choice("a word after read", name, WORDS)? {
            Word::One => wants_one = true,
            Word::AnyGame => options.any_game = true,
            Word::Value(name) => {
                let (rest, value) = word(unread).map_err(incomplete)?;
                options.set(name, value)?;
                unread = rest;
            }
            Word::Text => {
                let text = string(unread)?;
                return Ok(Read::Text {
                    text,
                    options,
                    wants_one,
                });
            }
        }
    }
}

/// A JSON string, which a comment may follow.
fn string(text: &str) -> Result<String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let value = values.next().and_then(Result::ok);
    let rest = text.get(values.byte_offset()..).unwrap_or_default().trim();
    value
        .filter(|_| rest.is_empty() || rest.starts_with('#'))
        .ok_or_else(|| Error::syntax(format!("{} is not one JSON string", quote(text.trim()))))
}

/// The parts sent so far, or the reason why they don't make the text that was meant.
pub(super) struct Parts(Result<String>);

impl Default for Parts {
    fn default() -> Self {
        Self(Ok(String::new()))
    }
}

impl Parts {
    pub(super) fn lose_one(&mut self) {
        self.0 = Err(Error::state("a part of the text was refused"));
    }

    fn add(&mut self, part: &str) {
        match &mut self.0 {
            Ok(text) if text.len() + part.len() <= LONGEST_TEXT => text.push_str(part),
            Ok(_) => self.0 = Err(Error::range("the text is longer than 64 MiB")),
            Err(_) => {}
        }
    }

    pub(super) fn obey(&mut self, read: Read, engine: &Engine, say: impl Fn(&str)) -> Result<()> {
        let (Read::Part(text) | Read::Text { text, .. }) = &read;
        self.add(text);
        let Read::Text {
            options, wants_one, ..
        } = read
        else {
            return Ok(());
        };
        let text = std::mem::take(self).0?;
        let notation = engine.settings().notation;
        let judge = Judge::new(engine.game(), engine.settings(), &options);
        let tell = |record| {
            say(&format!(
                "record {}",
                record::write(&record, notation, false)
            ))
        };
        match Reader::new(judge, text.as_bytes(), None) {
            reader if wants_one => {
                let only = reader.and_then(Reader::only);
                tell(Ok(only.map_err(|refusal| refusal.told(false))?));
            }
            Ok(reader) => reader.for_each(tell),
            Err(refusal) => tell(Err(refusal)),
        }
        say("readok");
        Ok(())
    }
}
