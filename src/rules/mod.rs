//! What the rules of a game must say, and the words in which they say it.

pub(crate) mod description;
pub(crate) mod grid;
pub(crate) mod history;
pub(crate) mod notated;
mod solution;

use std::cmp::Ordering;
use std::fmt;
use std::ops::Not;

use arrayvec::ArrayVec;

pub use solution::Solution;

/// The most legal moves in any position: three for each of sixteen checkers pieces.
pub(crate) const MAX_MOVES: usize = 48;

/// The usual [`Rules::NO_PROGRESS_PLIES`].
pub(crate) const NO_PROGRESS_PLIES: u32 = 100;

/// A move, in a code that only its game reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move(pub(crate) u16);

impl Move {
    /// No game may use this code.
    pub(crate) const NONE: Self = Self(u16::MAX);
}

pub(crate) type MoveList = ArrayVec<Move, MAX_MOVES>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    First,
    Second,
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// A result for the side to move, without its distance. Better outcomes compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The other side can force a win.
    Loss,
    /// Neither side can.
    Draw,
    /// The side to move can.
    Win,
}

impl Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// The result of best play for the side to move, with the plies to the end when the winner
/// hurries and the loser delays. Better verdicts compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The side to move wins in this many plies.
    Win(u32),
    /// Neither side can force a win.
    Draw,
    /// The side to move loses in this many plies.
    Loss(u32),
}

impl Verdict {
    /// Who wins.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Win(_) => Outcome::Win,
            Self::Draw => Outcome::Draw,
            Self::Loss(_) => Outcome::Loss,
        }
    }

    /// The verdict on the move that led here, for the side that made it.
    pub(crate) fn one_ply_earlier(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    #[inline(always)]
    pub(crate) fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }
}

impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Win(ours), Self::Win(theirs)) => theirs.cmp(ours),
            (Self::Loss(ours), Self::Loss(theirs)) => ours.cmp(theirs),
            _ => self.outcome().cmp(&other.outcome()),
        }
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `win`, `draw` or `loss`.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["loss", "draw", "win"][*self as usize])
    }
}

/// As in the protocol: `win 3`, `draw` or `loss 40`.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.plies() {
            Some(plies) => f.pad(&format!("{} {plies}", self.outcome())),
            None => self.outcome().fmt(f),
        }
    }
}

/// How a finished game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub(crate) outcome: Outcome,
    /// One word, which `query reason` prints.
    pub(crate) reason: &'static str,
}

impl Ending {
    #[inline(always)]
    pub(crate) fn verdict(self) -> Verdict {
        match self.outcome {
            Outcome::Win => Verdict::Win(0),
            Outcome::Draw => Verdict::Draw,
            Outcome::Loss => Verdict::Loss(0),
        }
    }
}

/// A game at one board size. The sides take turns, and nothing here knows any history.
pub(crate) trait Rules: Clone + Send + Sync + 'static {
    type Position: Copy + Eq + Send + Sync;

    /// Whether a position can stand twice, so that the draw rules apply.
    const REPEATS: bool = false;
    /// The game is drawn after this many plies without progress.
    const NO_PROGRESS_PLIES: u32 = NO_PROGRESS_PLIES;

    fn start(&self) -> Self::Position;
    fn side(&self, position: &Self::Position) -> Side;
    /// How the board says that the game is over, if it does.
    fn ending(&self, position: &Self::Position) -> Option<Ending>;
    /// The legal moves of an unfinished game, in the order in which they are listed to users.
    fn moves(&self, position: &Self::Position) -> MoveList;
    /// As [`Rules::play`], for a search to inline.
    fn play_inlined(&self, position: &Self::Position, legal: Move) -> Self::Position;
    /// A well-mixed hash of the position.
    fn key(&self, position: &Self::Position) -> u64;

    /// The position after `legal`. A copy in every caller would slow the build.
    #[inline(never)]
    fn play(&self, position: &Self::Position, legal: Move) -> Self::Position {
        self.play_inlined(position, legal)
    }

    /// Whether `mv` is among [`Rules::moves`].
    fn allows(&self, position: &Self::Position, mv: Move) -> bool {
        self.moves(position).contains(&mv)
    }

    /// Whether no position before `legal` can stand again after it.
    #[inline(always)]
    fn makes_progress(
        &self,
        _before: &Self::Position,
        _legal: Move,
        _after: &Self::Position,
    ) -> bool {
        true
    }

    /// The legal moves by the board alone: none once it shows an ending.
    fn legal_moves(&self, position: &Self::Position) -> MoveList {
        match self.ending(position) {
            Some(_) => MoveList::new(),
            None => self.moves(position),
        }
    }
}
