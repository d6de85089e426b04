//! Positions as the solver holds them, and the scale on which it scores them.
//!
//! A score is for the side to move. A draw is 0, and a win is 1 plus half the cells that it
//! leaves empty, so that every whole number in range is a possible score.

use super::Discs;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;

/// Beyond every score.
pub(super) const UNBOUNDED: i32 = 1 << 10;

/// The score of a win made with `empty` cells left before the winning disc falls.
#[inline(always)]
pub(crate) fn win_score(empty: i32) -> i32 {
    (empty + 1).max(0) >> 1
}

/// What is known of a score, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bounds {
    pub(crate) lower: i32,
    pub(crate) upper: i32,
}

impl Bounds {
    pub(crate) const ANY: Self = Self {
        lower: -UNBOUNDED,
        upper: UNBOUNDED,
    };

    #[inline(always)]
    pub(crate) fn exactly(score: i32) -> Self {
        Self {
            lower: score,
            upper: score,
        }
    }

    /// The score, if the bounds have met.
    pub(crate) fn score(self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// What both say of one score, unless they contradict each other.
    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Option<Self> {
        let (lower, upper) = (self.lower.max(other.lower), self.upper.min(other.upper));
        (lower <= upper).then_some(Self { lower, upper })
    }

    /// The bounds of a choice between two moves.
    pub(super) fn or(self, other: Self) -> Self {
        let (lower, upper) = (self.lower.max(other.lower), self.upper.max(other.upper));
        Self { lower, upper }
    }

    /// What a test for `target` that returned `score` has shown.
    #[inline(always)]
    pub(super) fn of_test(score: i32, target: i32) -> Self {
        if score >= target {
            Self {
                lower: score,
                upper: UNBOUNDED,
            }
        } else {
            Self {
                lower: -UNBOUNDED,
                upper: score,
            }
        }
    }

    /// The result of a test for `target`, if these bounds already give it.
    #[inline(always)]
    pub(crate) fn decides(self, target: i32) -> Option<i32> {
        if self.lower >= target {
            Some(self.lower)
        } else {
            (self.upper < target).then_some(self.upper)
        }
    }

    /// For a side that cannot win at once and has a move that does not lose at once.
    #[inline(always)]
    pub(crate) fn of_quiet(empty: i32) -> Self {
        Self {
            lower: -win_score(empty - 3),
            upper: win_score(empty - 2),
        }
    }

    /// The same bounds for the other side, if `swap`.
    #[inline(always)]
    pub(crate) fn swapped_if(self, swap: bool) -> Self {
        if swap {
            Self {
                lower: -self.upper,
                upper: -self.lower,
            }
        } else {
            self
        }
    }
}

/// A position in which the side to move cannot win at once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<W> {
    pub(crate) mover: W,
    pub(crate) other: W,
    pub(super) other_threats: W,
    /// The moves that do not lose at once.
    pub(crate) moves: W,
    /// The cell of the last move that was not forced. It only steers the order of moves.
    pub(super) last: u16,
}

impl<W: Word> Node<W> {
    /// The node, or the score if the game ends within two plies.
    #[inline(never)]
    pub(crate) fn new<S: Shape<Word = W>>(shape: &S, discs: Discs<W>) -> Result<Self, i32> {
        let Discs { mover, other } = discs;
        let occupied = mover | other;
        let empty = discs.empty_cells(shape);
        if (shape.playable(occupied) & shape.threats(mover, occupied)).any() {
            return Err(win_score(empty));
        }
        let other_threats = shape.threats(other, occupied);
        let moves = shape.safe_cells(occupied, other_threats);
        if moves.is_empty() {
            return Err(-win_score(empty - 1));
        }
        Ok(Self {
            mover,
            other,
            other_threats,
            moves,
            last: 0,
        })
    }

    #[inline(always)]
    pub(crate) fn discs(&self) -> Discs<W> {
        Discs {
            mover: self.mover,
            other: self.other,
        }
    }
}

/// A move that only a search can settle.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<W> {
    /// The position after the move and any forced replies.
    pub(crate) node: Node<W>,
    pub(crate) key: Key<W>,
    /// Whether the parent's side is to move there.
    pub(crate) same_side: bool,
    /// The index of the cell that the move takes.
    pub(crate) cell: u16,
    pub(crate) priority: i32,
}

impl<W> Candidate<W> {
    /// The target there of a parent's `target`.
    #[inline(always)]
    pub(crate) fn target(&self, target: i32) -> i32 {
        if self.same_side { target } else { 1 - target }
    }
}

/// A board from [`super::key::keys`], and the half of a table's bucket in which it belongs.
#[derive(Clone, Copy)]
pub(crate) struct Key<W> {
    pub(crate) board: W,
    pub(super) half: usize,
}
