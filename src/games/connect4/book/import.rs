//! Makes a book of what others have proved: a list of positions, each with a claim.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::key::{Entry, Key};
use super::{Book, verify, write};
use crate::error::{Error, Result};
use crate::games::connect4::position::Connect4;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::OnShape;
use crate::games::connect4::solver::{Bounds, Discs, win_score};
use crate::rules::notated::Notated;
use crate::rules::{Outcome, Rules};
use crate::text::{Parsed, blanks, keyword, unsigned, whole};

/// An outcome, and perhaps the plies to the end.
type End = (Outcome, Option<u32>);

/// The worst and the best that the side to move can get, where they are known.
#[derive(Clone, Copy)]
pub(crate) struct Claim([Option<End>; 2]);

impl Claim {
    /// The words that a claim can begin with.
    pub(crate) const WORDS: [&str; 6] = ["win", "draw", "loss", "atleast", "atmost", "unknown"];

    /// Reads a verdict, or `atleast VERDICT` and `atmost VERDICT`, one or both.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let limit = |name| opt(preceded(keyword(name), end));
        let claim = alt((
            end.map(|end| [Some(end); 2]),
            keyword("unknown").map(|_| [None; 2]),
            (limit("atleast"), limit("atmost")).map(<[_; 2]>::from),
        ));
        whole(claim, text).map(Self)
    }

    /// `None` if a game with so many `empty` cells cannot end like that.
    fn bounds(self, empty: i32) -> Option<Bounds> {
        let scores = |end: Option<End>| match end {
            None => Some([-win_score(empty), win_score(empty)]),
            Some((Outcome::Draw, _)) => Some([0, 0]),
            Some((Outcome::Win, None)) => Some([1, win_score(empty)]),
            Some((Outcome::Loss, None)) => Some([-win_score(empty), -1]),
            Some((outcome, Some(plies))) => {
                let plies = i32::try_from(plies).ok()?;
                let sign = if outcome == Outcome::Win { 1 } else { -1 };
                let fits = (1..=empty).contains(&plies) && (plies % 2 == 1) == (sign == 1);
                fits.then(|| [sign * win_score(empty + 1 - plies); 2])
            }
        };
        let ([lower, _], [_, upper]) = (scores(self.0[0])?, scores(self.0[1])?);
        Some(Bounds { lower, upper })
    }
}

fn end(input: &str) -> Parsed<'_, End> {
    let plies = || opt(preceded(blanks, unsigned));
    alt((
        preceded(keyword("win"), plies()).map(|plies| (Outcome::Win, plies)),
        preceded(keyword("loss"), plies()).map(|plies| (Outcome::Loss, plies)),
        keyword("draw").map(|_| (Outcome::Draw, None)),
    ))
    .parse(input)
}

pub(crate) struct Claimed {
    pub(crate) line: usize,
    /// `BOARD SIDE`.
    pub(crate) board: String,
    pub(crate) claim: Claim,
}

pub(crate) struct Import<'a>(pub(crate) &'a mut dyn Iterator<Item = Result<Claimed>>);

/// Refuses claims that contradict each other or the rules. It solves nothing.
impl OnShape for Import<'_> {
    type Output = Book;

    fn on<S: Shape>(self, shape: S) -> Result<Book> {
        let (rules, mut claims) = (Connect4::new(shape), Vec::new());
        for claimed in self.0 {
            let claimed = claimed?;
            let at_line = |error: Error| error.at(format_args!("line {}", claimed.line));
            let entry = entry(&rules, &claimed).map_err(at_line)?;
            claims.extend(entry.map(|(key, bounds)| (key, claimed.line, bounds)));
        }
        claims.sort_unstable();
        let mut entries = Vec::new();
        for same in claims.chunk_by(|one, other| one.0 == other.0) {
            let (key, first, mut all) = same[0];
            for &(_, line, bounds) in same {
                all = all.and(bounds).ok_or_else(|| {
                    let text = format!("line {line} contradicts what is said from line {first} on");
                    Error::illegal(text).advising("mirror images and forced moves count")
                })?;
            }
            entries.push((key, all));
        }
        let book = write::book(&shape, entries)?;
        verify::against_moves(&shape, &book, |_| {})?;
        Ok(book)
    }
}

/// What a claim says of the position after any forced moves. `None` if that is nothing new.
fn entry<S: Shape>(rules: &Connect4<S>, claimed: &Claimed) -> Result<Option<Entry<S::Word>>> {
    let (shape, setup) = (&rules.shape, rules.grid().read(&claimed.board)?);
    let position = rules.set_up(&setup)?;
    let impossible = || Error::illegal("the game cannot end like that from this position");
    if let Some(ending) = rules.ending(&position) {
        let [worst, best] = claimed
            .claim
            .0
            .map(|end| end.map_or(ending.outcome, |end| end.0));
        let holds = (worst..=best).contains(&ending.outcome);
        return holds.then_some(None).ok_or_else(impossible);
    }
    let [mover, other] = position.discs();
    let discs = Discs { mover, other };
    let bounds = claimed.claim.bounds(discs.empty_cells(shape));
    let bounds = bounds.ok_or_else(impossible)?;
    match discs.settle(shape) {
        Err(score) => bounds.and(Bounds::exactly(score)).map(|_| None),
        Ok((choice, is_swapped)) => {
            let possible = Bounds::of_quiet(choice.empty_cells(shape));
            let bounds = possible.and(bounds.swapped_if(is_swapped));
            bounds.map(|bounds| (bounds != possible).then(|| (Key::of(shape, choice), bounds)))
        }
    }
    .ok_or_else(impossible)
}
