//! Makes a book from a list of positions, each with a claim.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::book::cut::cut;
use super::book::key::{self, Entry, Key};
use super::book::verify::Examiner;
use super::book::{Book, verify, write};
use super::position::Connect4;
use super::shape::Shape;
use super::size::OnShape;
use super::solver::{Bounds, Discs, win_score};
use crate::error::{Error, Result};
use crate::rules::notated::Notated;
use crate::rules::{Outcome, Rules};
use crate::text::{Parsed, blanks, keyword, unsigned, whole};

/// The most lines that a refusal names.
const MOST_NAMED: usize = 8;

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

pub(crate) struct Import<'a> {
    pub(crate) claims: &'a mut dyn Iterator<Item = Result<Claimed>>,
    pub(crate) examiner: Examiner<'a>,
    /// Whether the claims are only held against each other and the rules, and not proved.
    pub(crate) is_trusted: bool,
    /// The nodes of a leaf, if the book is to be cut for play.
    pub(crate) leaf_nodes: Option<u64>,
}

impl OnShape for Import<'_> {
    type Output = Book;

    fn on<S: Shape>(self, shape: S) -> Result<Book> {
        let (rules, mut entries, mut lines) = (Connect4::new(shape), Vec::new(), Vec::new());
        for claimed in self.claims {
            let claimed = claimed?;
            let at_line = |error: Error| error.at(format_args!("line {}", claimed.line));
            if let Some(entry) = entry(&rules, &claimed).map_err(at_line)? {
                entries.push(entry);
                lines.push((entry.0, claimed.line));
            }
        }
        let lines_on = |key| {
            let on_it = lines.iter().filter(|entry| entry.0 == key).take(MOST_NAMED);
            let names: Vec<_> = on_it.map(|entry| format!("line {}", entry.1)).collect();
            names.join(", ")
        };
        let entries = key::merge(entries).map_err(|key| {
            let text = format!("{}: these contradict each other", lines_on(key));
            Error::illegal(text).advising("mirror images and forced moves count")
        })?;
        let book = write::book(&shape, entries)?;
        let mut leaves = Vec::new();
        verify::against_moves(&shape, &book, |entry| leaves.push(entry))?;
        // The later positions are cheaper, and their proofs are parts of the earlier ones'.
        leaves.reverse();
        if !self.is_trusted
            && let Some((key, _)) = self.examiner.refute(&shape, &leaves)
        {
            return Err(Error::illegal(format!(
                "{}: the solver proves this claim false, so no book was written",
                lines_on(key)
            )));
        }
        match self.leaf_nodes {
            Some(nodes) => cut(shape, &book, nodes, self.examiner),
            None => Ok(book),
        }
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
        Ok((node, is_swapped)) => {
            let choice = node.discs();
            let possible = Bounds::of_quiet(choice.empty_cells(shape));
            let bounds = possible.and(bounds.swapped_if(is_swapped));
            bounds.map(|bounds| (bounds != possible).then(|| (Key::of(shape, choice), bounds)))
        }
    }
    .ok_or_else(impossible)
}
