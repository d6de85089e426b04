//! Scores: one integer scale inside the search, and a type that tells proof from estimate outside.

use crate::rules::{Move, Verdict};

/// The value of a game that is won at the root. Each ply to the end costs one.
pub(super) const WIN: i32 = 32_000;
pub(super) const INFINITY: i32 = WIN + 1;
/// Any value beyond this, either way, is a forced result.
pub(crate) const MAX_ESTIMATE: i32 = 20_000;

#[inline(always)]
pub(super) fn is_decisive(value: i32) -> bool {
    value.abs() > MAX_ESTIMATE
}

/// The value of a verdict that holds `ply` plies from the root.
#[inline(always)]
pub(super) fn value_of(verdict: Verdict, ply: usize) -> i32 {
    match verdict {
        Verdict::Win(plies) => WIN - ply as i32 - plies as i32,
        Verdict::Draw => 0,
        Verdict::Loss(plies) => ply as i32 + plies as i32 - WIN,
    }
}

/// What a move is worth to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// On the game's own scale, where 100 is a clear advantage.
    Estimate(i32),
    /// A win or a loss comes within the plies given, and perhaps sooner.
    Proven(Verdict),
}

impl Score {
    /// `is_proof` says that a `value` of 0 rests on no estimate.
    pub(super) fn from_value(value: i32, is_proof: bool) -> Self {
        let plies = (WIN - value.abs()).unsigned_abs();
        match value {
            _ if value > MAX_ESTIMATE => Self::Proven(Verdict::Win(plies)),
            _ if value < -MAX_ESTIMATE => Self::Proven(Verdict::Loss(plies)),
            0 if is_proof => Self::Proven(Verdict::Draw),
            _ => Self::Estimate(value),
        }
    }

    /// The score on one scale, on which wins stand above all estimates and losses below.
    pub(crate) fn value(self) -> i32 {
        match self {
            Self::Estimate(value) => value,
            Self::Proven(verdict) => value_of(verdict, 0),
        }
    }
}

/// A move, its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) score: Score,
    /// Begins with the move.
    pub(crate) pv: Vec<Move>,
}

/// What is known about a position. The first line is the one to play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    pub(crate) depth: u32,
    /// The furthest ply that any line reached.
    pub(crate) seldepth: u32,
    pub(crate) lines: Vec<Line>,
}

impl Report {
    /// A report of one line.
    pub(crate) fn single(depth: u32, score: Score, pv: Vec<Move>) -> Self {
        Self {
            depth,
            seldepth: depth,
            lines: vec![Line { score, pv }],
        }
    }

    pub(crate) fn best_move(&self) -> Option<Move> {
        self.lines.first()?.pv.first().copied()
    }
}
