//! What the caller says of an input, and the readings that this leaves open.

use crate::error::{Error, Offer, Result};
use crate::rules::notated::{NOTATIONS, Notation};
use crate::text::choice;

/// Each option with a value and what that means. An option's first value is its usual one.
const CHOICES: [(&str, &str, &str); 17] = [
    ("format", "auto", ""),
    ("format", "moves", "all of a line is the position"),
    ("format", "scored", "a score follows the position"),
    ("format", "grid", "it is one drawn board"),
    ("format", "pons", ""),
    ("format", "protocol", ""),
    ("order", "rows", "the cells go by rows from the top"),
    ("order", "rows-up", "the cells go by rows from the bottom"),
    ("order", "columns", "the cells go up each column"),
    ("order", "columns-down", "the cells go down each column"),
    ("turn", "next", "a player who is named is to move"),
    ("turn", "last", "the player who is named has just moved"),
    ("turn", "zero", "the players are numbered 0 and 1"),
    ("turn", "first", "the first player began"),
    ("turn", "second", "the second player began"),
    ("notation", "zero", "columns count from 0"),
    ("notation", "one", "columns count from 1"),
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
    /// In the field of this name or number, or in a cell for each field from it on.
    Column(String),
}

/// An answer to each question that an input can leave open. An empty one is the usual one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Reading {
    pub(super) place: Place,
    pub(super) order: &'static str,
    pub(super) turn: &'static str,
    /// `one` where the input suggests it, though nobody has said so.
    pub(super) notation: &'static str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Options {
    /// Empty for `auto`.
    pub(crate) format: &'static str,
    pub(crate) notation: Option<Notation>,
    pub(super) said: Reading,
    /// Whether the place is a column that the user has picked.
    pub(super) is_picked: bool,
    /// Who is to move on a board that doesn't say.
    pub(super) side: Option<String>,
    /// Whether a position may be of another game than the caller's.
    pub(crate) any_game: bool,
}

impl Options {
    /// Sets the option of this name, which is a flag's too.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let values = CHOICES.iter().filter(|it| it.0 == name);
        let known = choice(name, value, &Vec::from_iter(values.map(|it| (it.1, it.1))));
        match name {
            "format" => self.format = known?.trim_start_matches("auto"),
            "order" => self.said.order = known?,
            "turn" => self.said.turn = known?,
            "notation" => self.notation = Some(choice(name, value, NOTATIONS)?),
            "side" => self.side = Some(value.to_owned()),
            _ if value == "0" => return Err(Error::range("column counts from 1")),
            _ => (self.said.place, self.is_picked) = (Place::Column(plain(value)), true),
        }
        Ok(())
    }
}

/// `Move list` and `move_list` are one name.
pub(super) fn plain(name: &str) -> String {
    name.to_lowercase().matches(char::is_alphanumeric).collect()
}

pub(super) fn offer(name: &str, value: &str) -> Offer {
    let is_it = |it: &&(_, _, _)| it.0 == name && (it.1 == value || value.is_empty());
    let field = ("column", value, &*format!("the position is field {value}"));
    let (name, value, label) = CHOICES.iter().find(is_it).unwrap_or(&field);
    (format!("--{name} {value}"), label.to_string())
}

impl Reading {
    fn answers(&self) -> [Offer; 4] {
        let place = match &self.place {
            Place::Whole => offer("format", "moves"),
            Place::Column(name) => offer("column", name),
            _ => offer("format", "scored"),
        };
        let (order, turn) = (offer("order", self.order), offer("turn", self.turn));
        [place, order, turn, offer("notation", self.notation)]
    }

    /// What tells this reading from `others`.
    pub(super) fn apart_from(&self, others: &[&Self]) -> Offer {
        let differs = |it: &Offer| others.iter().any(|other| !other.answers().contains(it));
        let (flags, labels): (Vec<_>, Vec<_>) = self.answers().into_iter().filter(differs).unzip();
        (flags.join(" "), labels.join(" and "))
    }
}
