//! Every option: its name, what it accepts, its default and its effect.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use super::memory::Memory;
use super::{DEFAULT_HASH_MB, Engine};
use crate::error::{Error, Result, quote};
use crate::games::FIRST_GAME;
use crate::platform::threads::Pool;
use crate::play::kind::OwnOption;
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

const SWITCH: &[(&str, bool)] = &[("true", true), ("false", false)];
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

pub(crate) fn all(engine: &Engine) -> Vec<Definition> {
    let overhead = Settings::default().move_overhead.as_millis() as u32;
    let mut all = vec![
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
        check("DrawRules", |settings| &mut settings.draw_rules),
    ];
    for (of_kind, kind) in engine.catalogue.0.iter().enumerate() {
        let own = kind.options.iter().enumerate();
        all.extend(own.map(|(index, (name, option))| Definition {
            name,
            kind: match option {
                OwnOption::Switch(_) => Kind::Check(true),
                OwnOption::Path(_) => Kind::Text(NO_PATH),
            },
            set: Box::new(move |engine, value| set_own(engine, of_kind, index, value)),
        }));
    }
    all
}

fn set_own(engine: &mut Engine, of_kind: usize, index: usize, value: &str) -> Result<()> {
    match &engine.catalogue.0[of_kind].options[index] {
        (name, OwnOption::Switch(set)) => set(choice(name, value, SWITCH)?),
        (_, OwnOption::Path(set)) => set(read_path(value))?,
    }
    engine.memory.forget_books();
    Ok(())
}

/// Whether `text` names `option`. Some GUIs know an option as "Move Overhead".
pub(crate) fn spells(text: &str, option: &str) -> bool {
    option.eq_ignore_ascii_case(&text.split_whitespace().collect::<String>())
}

pub(super) fn set(engine: &mut Engine, name: &str, value: &str) -> Result<()> {
    let options = all(engine);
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

fn read_path(text: &str) -> Option<&Path> {
    // People quote a path that has blanks in it.
    let text = text.trim().trim_matches('"');
    (!text.is_empty() && !text.eq_ignore_ascii_case(NO_PATH)).then_some(Path::new(text))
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
        ..combo(name, SWITCH, field)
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
