//! What the caller says of an input, and the readings that this leaves open.

use crate::error::{Error, Offer, Result};
use crate::rules::notated::{NOTATIONS, Notation};
use crate::text::choice;

/// The manual says what each means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Auto,
    Moves,
    Scored,
    Grid,
    Pons,
    Protocol,
}

impl Format {
    /// Whether a row may depend on the lines around it.
    pub(crate) fn looks_ahead(self) -> bool {
        matches!(self, Self::Auto | Self::Moves | Self::Scored)
    }
}

const FORMATS: &[(&str, Format)] = &[
    ("auto", Format::Auto),
    ("moves", Format::Moves),
    ("scored", Format::Scored),
    ("grid", Format::Grid),
    ("pons", Format::Pons),
    ("protocol", Format::Protocol),
];

/// Each value of an option with its meaning. The first is the usual one.
type Values = &'static [(&'static str, &'static str)];

pub(super) const ORDERS: Values = &[
    ("rows", "the cells go by rows from the top"),
    ("rows-up", "the cells go by rows from the bottom"),
    ("columns", "the cells go up each column"),
    ("columns-down", "the cells go down each column"),
];
const TURNS: Values = &[
    ("next", "a player who is named is to move"),
    ("last", "the player who is named has just moved"),
    ("zero", "the players are numbered 0 and 1"),
    ("first", "the first player began"),
    ("second", "the second player began"),
];
const FIRSTS: Values = &[
    ("zero", "columns count from 0"),
    ("one", "columns count from 1"),
];

/// Where a row has its position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Place {
    /// In all of a line, or in every field whose name says so.
    #[default]
    Whole,
    BeforeScores,
    /// In all fields but the last, which hold a move each.
    BeforeLast,
    /// In this field, or in a cell for each field from it on.
    Field(usize),
    Named(String),
}

/// An answer to each question that an input can leave open. An empty one is the usual one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub(super) place: Place,
    pub(super) order: &'static str,
    pub(super) turn: &'static str,
    /// Whether columns count from 1, though nobody has said so.
    pub(super) from_one: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) format: Format,
    pub(crate) notation: Option<Notation>,
    pub(super) said: Reading,
    /// Who is to move on a board that doesn't say.
    pub(super) side: Option<String>,
    /// Whether a position may be of another game than the caller's.
    pub(crate) any_game: bool,
}

impl Options {
    /// Sets the option of this name, which is a flag's too.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let names = |values: Values| values.iter().map(|it| (it.0, it.0)).collect::<Vec<_>>();
        match (name, value.parse::<usize>()) {
            ("format", _) => self.format = choice(name, value, FORMATS)?,
            ("notation", _) => self.notation = Some(choice(name, value, NOTATIONS)?),
            ("order", _) => self.said.order = choice(name, value, &names(ORDERS))?,
            ("turn", _) => self.said.turn = choice(name, value, &names(TURNS))?,
            ("side", _) => self.side = Some(value.to_owned()),
            (_, Ok(0)) => return Err(Error::range("column counts from 1")),
            (_, Ok(number)) => self.said.place = Place::Field(number - 1),
            (_, Err(_)) => self.said.place = Place::Named(super::names::plain(value)),
        }
        Ok(())
    }
}

impl Reading {
    fn answers(&self, format: Format) -> [Offer; 4] {
        let (flag, place) = match &self.place {
            Place::Whole => ("format moves".into(), "all of a line".into()),
            Place::Field(at) => (format!("column {}", at + 1), format!("field {}", at + 1)),
            Place::Named(name) => (format!("column {name}"), format!("the field '{name}'")),
            _ if format == Format::Pons => ("column 1".into(), "field 1".into()),
            _ => ("format scored".into(), "what stands before a score".into()),
        };
        let entry = |name, value, values: Values| {
            let (value, label) = values.iter().find(|it| it.0 == value).unwrap_or(&values[0]);
            (format!("--{name} {value}"), label.to_string())
        };
        [
            (format!("--{flag}"), format!("the position is {place}")),
            entry("order", self.order, ORDERS),
            entry("turn", self.turn, TURNS),
            entry("notation", FIRSTS[usize::from(self.from_one)].0, FIRSTS),
        ]
    }

    /// What tells this reading from `others`.
    pub(super) fn apart_from(&self, others: &[&Self], format: Format) -> Offer {
        let differs = |it: &Offer| others.iter().any(|to| !to.answers(format).contains(it));
        let answers = self.answers(format).into_iter();
        let (flags, labels): (Vec<_>, Vec<_>) = answers.filter(differs).unzip();
        (flags.join(" "), labels.join(" and "))
    }
}
