//! Why a request was refused.

use std::fmt;

/// The kind of a refusal, which the protocol prints as its error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text cannot be read.
    Syntax,
    /// A number is too small or too large.
    Range,
    /// The rules forbid the move or the position.
    Illegal,
    /// The request makes no sense after the ones before it.
    State,
    /// A file is missing or damaged.
    File,
    /// The system will not give the memory.
    Memory,
}

/// A refusal, with one line of text that names the cause and what would be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    kind: ErrorKind,
    text: String,
    /// The ways to read an input that the user can pick from.
    pub(crate) readings: Vec<Offer>,
}

/// The flags that pick a reading, and what it means in words that name no flag.
pub(crate) type Offer = (String, String);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            text: text.into(),
            readings: Vec::new(),
        }
    }

    pub(crate) fn syntax(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, text)
    }

    /// A syntax error that begins with the user's `token`.
    pub(crate) fn about(token: &str, cause: &str) -> Self {
        Self::syntax(format!("{} {cause}", quote(token)))
    }

    pub(crate) fn range(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::Range, text)
    }

    pub(crate) fn illegal(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::Illegal, text)
    }

    pub(crate) fn state(text: impl Into<String>) -> Self {
        Self::new(ErrorKind::State, text)
    }

    /// The same error, said to have happened at `place`.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        let text = format!("{place}: {}", self.text);
        Self { text, ..self }
    }

    /// The same error, with a way out.
    pub(crate) fn advising(self, advice: &str) -> Self {
        Self::new(self.kind, format!("{} ({advice})", self.text))
    }

    /// The same error, whose text lists its readings too.
    pub(crate) fn told(&self, with_flags: bool) -> Self {
        let tell = |(flags, label): &Offer| match with_flags {
            true => format!("if {label}, give {flags}"),
            false => format!("perhaps {label}"),
        };
        let readings: Vec<_> = self.readings.iter().map(tell).collect();
        match readings.join("; ") {
            none if none.is_empty() => self.clone(),
            readings => self.clone().advising(&readings),
        }
    }

    /// What kind of refusal this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Syntax => "syntax",
            Self::Range => "range",
            Self::Illegal => "illegal",
            Self::State => "state",
            Self::File => "file",
            Self::Memory => "memory",
        })
    }
}

/// A user's token, made short and printable for a message.
pub(crate) fn quote(token: &str) -> String {
    const LONGEST: usize = 32;
    let mut chars = token.chars();
    let shown = chars.by_ref().take(LONGEST).flat_map(char::escape_debug);
    let shown: String = shown.take(2 * LONGEST).collect();
    let more = if chars.next().is_some() { "..." } else { "" };
    format!("'{shown}{more}'")
}
