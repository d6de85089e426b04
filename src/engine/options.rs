//! Every option: its name, what it accepts, its default and its effect.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::memory::Memory;
use super::{DEFAULT_HASH_MB, Engine};
use crate::error::{Error, ErrorKind, Result, quote};
use crate::games::FIRST_GAME;
use crate::games::connect4::book::shelf::Library;
use crate::platform::threads::Pool;
use crate::play::{FULL_STRENGTH, Player, Settings, Tiebreak};
use crate::rules::notated::NOTATIONS;
use crate::search::MAX_DEPTH;
use crate::text::{choice, integer, integer_within};

/// What an option accepts, with its default.
pub(crate) enum Kind {
    Check(bool),
    Spin(u32, RangeInclusive<u32>),
    Combo(&'static str, Vec<&'static str>),
    Text(&'static str),
}

type Setter = Box<dyn Fn(&mut Engine, &str) -> Result<()>>;

pub(crate) struct Definition {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    set: Setter,
}

pub(crate) const GAME: &str = "Game";
const NO_SEED: &str = "random";
const NO_PATH: &str = "<empty>";

const PLAYERS: &[(&str, Player)] = &[
    ("best", Player::Best),
    ("lookahead", Player::Lookahead),
    ("shortlist", Player::Shortlist),
    ("material", Player::Material),
    ("mobility", Player::Mobility),
    ("montecarlo", Player::MonteCarlo),
];
const TIEBREAKS: &[(&str, Tiebreak)] = &[
    ("left", Tiebreak::Left),
    ("right", Tiebreak::Right),
    ("random", Tiebreak::Random),
];

pub(crate) fn all() -> Vec<Definition> {
    let overhead = Settings::default().move_overhead.as_millis() as u32;
    vec![
        text(GAME, FIRST_GAME, |engine, name| engine.new_game(Some(name))),
        spin_with("Hash", DEFAULT_HASH_MB, 1..=1 << 20, |engine, megabytes| {
            Memory::new(megabytes).map(|memory| engine.memory = memory)
        }),
        spin_with("Threads", 1, 1..=256, |engine, threads| {
            Pool::new(threads as usize).map(|pool| engine.pool = pool)
        }),
        spin("MultiPV", 1..=256, |settings| &mut settings.multi_pv),
        check("Ponder", |settings| &mut settings.ponder),
        spin_with("MoveOverhead", overhead, 0..=10_000, |engine, millis| {
            engine.settings.move_overhead = Duration::from_millis(millis.into());
            Ok(())
        }),
        combo("Notation", NOTATIONS, |settings| &mut settings.notation),
        combo("Player", PLAYERS, |settings| &mut settings.player),
        spin("Lookahead", 0..=MAX_DEPTH, |settings| {
            &mut settings.lookahead
        }),
        combo("Tiebreak", TIEBREAKS, |settings| &mut settings.tiebreak),
        text("Seed", NO_SEED, |engine, seed| {
            read_seed(seed).map(|seed| engine.reseed(seed))
        }),
        spin("Level", 1..=FULL_STRENGTH, |settings| &mut settings.level),
        check("Book", |settings| &mut settings.book),
        text("BookPath", NO_PATH, load_books),
        check("Traps", |settings| &mut settings.traps),
        check("DrawRules", |settings| &mut settings.draw_rules),
        text("TablePath", NO_PATH, |engine, path| {
            read_folder(path).map(|folder| engine.settings.table_path = folder)
        }),
    ]
}

/// Whether `text` names `option`. Some GUIs know an option as "Move Overhead".
pub(crate) fn spells(text: &str, option: &str) -> bool {
    option.eq_ignore_ascii_case(&text.split_whitespace().collect::<String>())
}

pub(super) fn set(engine: &mut Engine, name: &str, value: &str) -> Result<()> {
    let options = all();
    match options.iter().find(|option| spells(name, option.name)) {
        Some(option) => (option.set)(engine, value),
        None => {
            let names: Vec<&str> = options.iter().map(|option| option.name).collect();
            Err(Error::syntax(format!(
                "no option is called {}; there are {}",
                quote(name),
                names.join(", ")
            )))
        }
    }
}

fn read_seed(token: &str) -> Result<Option<u64>> {
    if token.is_empty() || token.eq_ignore_ascii_case(NO_SEED) {
        return Ok(None);
    }
    let signed = || integer("Seed", token).map(i64::cast_unsigned);
    token.parse().or_else(|_| signed()).map(Some)
}

fn read_path(text: &str) -> Option<&str> {
    // People quote a path that has blanks in it.
    let text = text.trim().trim_matches('"');
    (!text.is_empty() && !text.eq_ignore_ascii_case(NO_PATH)).then_some(text)
}

fn load_books(engine: &mut Engine, path: &str) -> Result<()> {
    let library = read_path(path).map(|path| Library::open(path.as_ref()));
    let books = library.transpose()?.map(|books| Arc::new(books) as _);
    // What was worked out from other books is no surer than they were.
    if std::mem::replace(&mut engine.settings.books, books).is_some() {
        engine.memory.clear();
    }
    Ok(())
}

fn read_folder(text: &str) -> Result<Option<PathBuf>> {
    let Some(text) = read_path(text) else {
        return Ok(None);
    };
    let folder = PathBuf::from(text);
    let missing = || {
        let text = format!(
            "TablePath {} is not a folder; give the one that holds the tables",
            quote(text)
        );
        Error::new(ErrorKind::File, text)
    };
    folder.is_dir().then_some(Some(folder)).ok_or_else(missing)
}

type Field<T> = fn(&mut Settings) -> &mut T;

fn text(
    name: &'static str,
    default: &'static str,
    set: fn(&mut Engine, &str) -> Result<()>,
) -> Definition {
    Definition {
        name,
        kind: Kind::Text(default),
        set: Box::new(set),
    }
}

fn spin_with(
    name: &'static str,
    default: u32,
    range: RangeInclusive<u32>,
    set: impl Fn(&mut Engine, u32) -> Result<()> + 'static,
) -> Definition {
    Definition {
        name,
        kind: Kind::Spin(default, range.clone()),
        set: Box::new(move |engine, token| {
            set(engine, integer_within(name, token, range.clone())?)
        }),
    }
}

fn spin(name: &'static str, range: RangeInclusive<u32>, field: Field<u32>) -> Definition {
    spin_with(
        name,
        *field(&mut Settings::default()),
        range,
        move |engine, number| {
            *field(&mut engine.settings) = number;
            Ok(())
        },
    )
}

fn check(name: &'static str, field: Field<bool>) -> Definition {
    Definition {
        kind: Kind::Check(*field(&mut Settings::default())),
        ..combo(name, &[("true", true), ("false", false)], field)
    }
}

fn combo<T: Copy + PartialEq>(
    name: &'static str,
    choices: &'static [(&str, T)],
    field: Field<T>,
) -> Definition {
    let default = *field(&mut Settings::default());
    let default = choices.iter().find(|choice| choice.1 == default);
    let spellings = choices.iter().map(|choice| choice.0).collect();
    Definition {
        name,
        kind: Kind::Combo(default.map_or("", |choice| choice.0), spellings),
        set: Box::new(move |engine, token| {
            choice(name, token, choices).map(|value| *field(&mut engine.settings) = value)
        }),
    }
}
