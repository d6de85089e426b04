//! What work tells its caller, with moves spelled out.

use crate::error::Error;
use crate::play::{Game, Settings, Solutions};
use crate::rules::Solution;
use crate::search::{Report, Score, Stats};

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best moves, as many as the `MultiPV` option asks for, and first the one to play. Empty
    /// when the game is over.
    pub lines: Vec<Line>,
    /// The plies that were searched in full.
    pub depth: u32,
    /// The furthest ply that any line reached.
    pub seldepth: u32,
    /// What it has cost.
    pub stats: Stats,
}

/// A move, its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// For the side to move.
    pub score: Score,
    /// Begins with the move.
    pub moves: Vec<String>,
}

impl Analysis {
    /// The move to play. `None` when the game is over.
    pub fn best_move(&self) -> Option<&str> {
        Some(self.lines.first()?.moves.first()?)
    }

    pub(super) fn new(report: &Report, stats: Stats, game: &dyn Game, settings: &Settings) -> Self {
        let name = |&mv| game.write_move(mv, settings.notation);
        let lines = report.lines.iter().map(|line| Line {
            score: line.score,
            moves: line.pv.iter().map(name).collect(),
        });
        Self {
            lines: lines.collect(),
            depth: report.depth,
            seldepth: report.seldepth.max(report.depth),
            stats,
        }
    }
}

/// What a solve has proved, by the board alone and for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solved {
    /// Less than was asked for if a limit came first.
    pub position: Solution,
    /// Each legal move, if the goal asked for them. Plies are counted from before the move.
    pub moves: Vec<(String, Solution)>,
    /// What it has cost.
    pub stats: Stats,
}

impl Solved {
    pub(super) fn new(
        found: Solutions,
        stats: Stats,
        game: &dyn Game,
        settings: &Settings,
    ) -> Self {
        let (position, moves) = found;
        let named = |(mv, solution)| (game.write_move(mv, settings.notation), solution);
        let moves = moves.into_iter().map(named).collect();
        Self {
            position,
            moves,
            stats,
        }
    }
}

/// News of work in progress. `hashfull` is how many of a thousand table entries are taken.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The work was accepted, and its clock runs.
    Started,
    /// The search has new findings.
    #[non_exhaustive]
    Found {
        analysis: &'a Analysis,
        hashfull: u32,
    },
    /// Nothing is new, but the work goes on. No second passes in silence.
    #[non_exhaustive]
    Pulse { stats: Stats, hashfull: u32 },
    /// A remark for people.
    Note(&'a str),
    /// Something is wrong, such as a table's file, and the work goes on without it.
    Warning(&'a Error),
}
