//! The words that may follow `go`, `solve` and `prove`.

use std::time::Duration;

use nom::Parser;

use crate::error::{Error, Result};
use crate::play::Goal;
use crate::rules::Side;
use crate::search::Limits;
use crate::text::{choice, integer, signed, whole, word, words_until};

/// Bounds the reply to a line of nonsense.
const MOST_FAULTS: usize = 8;

/// A word that may follow `go`, `solve` or `prove`.
#[derive(Clone, Copy)]
enum Limit {
    Number(fn(&mut Limits, u64)),
    Flag(fn(&mut Arguments)),
    Moves,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Arguments {
    pub(crate) limits: Limits,
    pub(crate) among: String,
    pub(crate) goal: Goal,
    /// The words that could not be read, and were passed over.
    pub(crate) faults: Vec<Error>,
}

const NODES: Limit = Limit::Number(|limits, nodes| limits.nodes = Some(nodes));
const MOVETIME: Limit =
    Limit::Number(|limits, millis| limits.movetime = Some(Duration::from_millis(millis)));

fn time<const SIDE: usize>(limits: &mut Limits, millis: u64) {
    limits.clocks[SIDE].remaining = Some(Duration::from_millis(millis));
}

fn increment<const SIDE: usize>(limits: &mut Limits, millis: u64) {
    limits.clocks[SIDE].increment = Duration::from_millis(millis);
}

fn narrow(number: u64) -> Option<u32> {
    Some(number.try_into().unwrap_or(u32::MAX))
}

const P1: usize = Side::First as usize;
const P2: usize = Side::Second as usize;

const GO_LIMITS: &[(&str, Limit)] = &[
    (
        "depth",
        Limit::Number(|limits, plies| limits.depth = narrow(plies)),
    ),
    ("nodes", NODES),
    ("movetime", MOVETIME),
    (
        "mate",
        Limit::Number(|limits, moves| limits.mate = narrow(moves)),
    ),
    ("p1time", Limit::Number(time::<P1>)),
    ("p2time", Limit::Number(time::<P2>)),
    ("p1inc", Limit::Number(increment::<P1>)),
    ("p2inc", Limit::Number(increment::<P2>)),
    ("wtime", Limit::Number(time::<P1>)),
    ("btime", Limit::Number(time::<P2>)),
    ("winc", Limit::Number(increment::<P1>)),
    ("binc", Limit::Number(increment::<P2>)),
    (
        "movestogo",
        Limit::Number(|limits, moves| {
            limits.moves_to_go = narrow(moves).filter(|&moves| moves > 0)
        }),
    ),
    ("searchmoves", Limit::Moves),
    (
        "infinite",
        Limit::Flag(|found| found.limits.infinite = true),
    ),
    ("ponder", Limit::Flag(|found| found.limits.ponder = true)),
];

const SOLVE_LIMITS: &[(&str, Limit)] = &[
    ("weak", Limit::Flag(|found| found.goal.weak = true)),
    ("all", Limit::Flag(|found| found.goal.every_move = true)),
    ("movetime", MOVETIME),
    ("nodes", NODES),
];

impl Arguments {
    pub(super) fn of_go(text: &str) -> Self {
        Self::read("a limit", text, GO_LIMITS)
    }

    pub(super) fn of_solve(text: &str) -> Self {
        Self::read("a word after solve", text, SOLVE_LIMITS)
    }

    pub(super) fn of_prove(text: &str) -> Self {
        Self::read(
            "a limit of prove",
            text,
            &[("movetime", MOVETIME), ("nodes", NODES)],
        )
    }

    fn read(place: &str, mut unread: &str, known: &[(&str, Limit)]) -> Self {
        let is_limit = |word: &str| {
            known
                .iter()
                .any(|(name, _)| name.eq_ignore_ascii_case(word))
        };
        let mut found = Self::default();
        while let Ok((after, name)) = word(unread) {
            unread = after;
            let limit = choice(place, name, known);
            let result = limit.and_then(|limit| found.apply(limit, name, &mut unread, is_limit));
            if let Err(fault) = result {
                found
                    .faults
                    .extend((found.faults.len() < MOST_FAULTS).then_some(fault));
                // An unknown word's numbers are no faults of their own.
                let mut numbers = words_until(|word| whole(signed, word).is_none());
                unread = numbers.parse(unread).map_or(unread, |(after, _)| after);
            }
        }
        found
    }

    /// Takes what `limit` needs from `unread`, but never the name of another limit.
    fn apply(
        &mut self,
        limit: Limit,
        name: &str,
        unread: &mut &str,
        is_limit: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let needs = |what| Error::syntax(format!("{name} needs {what}"));
        match limit {
            Limit::Flag(set) => set(self),
            Limit::Number(set) => {
                let next = word(unread).ok().filter(|(_, token)| !is_limit(token));
                let (after, token) = next.ok_or_else(|| needs("a number"))?;
                *unread = after;
                set(
                    &mut self.limits,
                    integer(name, token)?.max(0).unsigned_abs(),
                );
            }
            Limit::Moves => {
                let next = words_until(is_limit)
                    .parse(unread)
                    .ok()
                    .filter(|(_, moves)| !moves.is_empty());
                let (after, moves) = next.ok_or_else(|| needs("one or more moves"))?;
                (self.among, *unread) = (moves.to_owned(), after);
            }
        }
        Ok(())
    }
}
