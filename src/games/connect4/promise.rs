//! What a book of bounds, such as that of a proof, means for one `go`.

use std::cmp::Reverse;

use super::book::cold::as_held;
use super::position::Connect4;
use super::shape::Shape;
use super::solver::{Discs, Solver, target};
use crate::platform::sort::sort_few;
use crate::play::expert::Turn;
use crate::rules::{Move, Outcome, Rules, Verdict};
use crate::search::{Line, Score, Search, Searchable};

/// Roughly what the solver does. It only decides whether a proof is worth a try.
const NODES_A_SECOND: f32 = 1e6;
/// A win that the book never promised must look this many times cheaper, since forecasts run low.
const CAUTION: f32 = 8.0;

/// It is empty without such a book.
pub(super) struct Promise<S: Shape> {
    /// The draw or win that the mover is to make sure of before anything else.
    pub(super) owed: Option<Outcome>,
    /// The latest position of the game at which the book promised that, and had no move.
    pub(super) leaf: Option<Discs<S::Word>>,
    /// Whether the book has a move for that.
    pub(super) has_move: bool,
    /// For each move whose outcome is known, the latest that the game can end so.
    verdicts: Vec<(Move, Verdict)>,
}

impl<S: Shape> Promise<S> {
    pub(super) fn of(turn: &Turn<Connect4<S>>, solver: &Solver<S>) -> Self {
        let (rules, position) = (turn.rules, turn.history.position());
        if !rules.shelf.as_ref().is_some_and(|shelf| shelf.has_bounds()) {
            return Self {
                owed: None,
                leaf: None,
                has_move: false,
                verdicts: Vec::new(),
            };
        }
        let verdict = |&mv: &Move| {
            let child = rules.play(position, mv);
            let after = rules.known(&child).or_else(|| {
                let booked = solver.look_up((&child).into());
                Some(match booked.outcome()? {
                    Outcome::Loss => booked.at_most(),
                    _ => booked.at_least(),
                })
            });
            Some((mv, after?.one_ply_earlier()))
        };
        let (owed, leaf) = owed(turn, solver).unzip();
        Self {
            owed,
            leaf: leaf.flatten(),
            has_move: owed
                .is_some_and(|owed| solver.has_booked_move(position.into(), target(owed))),
            verdicts: turn.moves.iter().filter_map(verdict).collect(),
        }
    }

    /// Whether the score of `line` is the book's, and so may overstate the distance.
    pub(super) fn is_behind(&self, line: &Line) -> bool {
        let is_its = |&(mv, verdict): &(Move, Verdict)| {
            line.pv.first() == Some(&mv) && line.score == Score::Proven(verdict)
        };
        self.verdicts.iter().any(is_its)
    }

    /// The search of `turn`. It leaves out the moves that are known to be too bad for its lines.
    pub(super) fn search<'a>(&self, turn: &Turn<'a, Connect4<S>>) -> Search<'a, Connect4<S>> {
        let grade = |mv: Move| {
            let known = self.verdicts.iter().find(|entry| entry.0 == mv);
            known.map_or(Outcome::Draw, |entry| entry.1.outcome())
        };
        let (lines, mut moves) = (turn.settings.multi_pv as usize, turn.moves.to_vec());
        sort_few(&mut moves, |&mv| Reverse(grade(mv)));
        let least = moves.get(lines.saturating_sub(1)).map(|&mv| grade(mv));
        moves.retain(|&mv| Some(grade(mv)) >= least);
        let search = turn.search_among(&moves, false).lines(lines);
        search.knowing(self.verdicts.clone())
    }
}

/// What the book gives the mover here, or gave it at a leaf earlier in the game. Where the game has
/// left the book in another way, or came as a board, its last word counts if a proof looks in reach.
/// Failing that, any win counts that looks cheap. With it comes the leaf, if there is one.
fn owed<S: Shape>(
    turn: &Turn<Connect4<S>>,
    solver: &Solver<S>,
) -> Option<(Outcome, Option<Discs<S::Word>>)> {
    let now = turn.history.position();
    let booked = |discs| solver.look_up(discs).at_least().outcome();
    let (mut history, mut firm, mut last) = (turn.history.clone(), booked(now.into()), None);
    let mut leaf = Some(now.into()).filter(|&discs| !solver.has_booked_move(discs, target(firm)));
    // What a book says of a board holds only once the chance to steal has gone.
    while history.pop() && history.position().steal_plies == 0 {
        let discs = Discs::from(history.position());
        let outcome = booked(discs);
        if history.position().side == now.side && outcome > Outcome::Loss {
            last = last.or(Some(outcome));
            if outcome > firm && !solver.has_booked_move(discs, target(outcome)) {
                (firm, leaf) = (outcome, Some(discs));
            }
        }
    }
    if firm > Outcome::Loss {
        return Some((firm, leaf));
    }
    let discs = as_held(&turn.rules.shape, now.into());
    let start = solver.look_up(Discs::NONE);
    let hoped = last.unwrap_or(match discs.count() % 2 {
        0 => start.at_least().outcome(),
        _ => !start.at_most().outcome(),
    });
    let budget = turn.job.monitor.budget();
    let by_time = (budget.target.or(budget.time)).map(|time| time.as_secs_f32() * NODES_A_SECOND);
    let reach = budget.nodes.map(|nodes| nodes as f32).or(by_time);
    let is_in_reach = |&(outcome, caution): &(Outcome, f32)| {
        let cost = || caution * solver.forecast(discs, target(outcome));
        outcome > Outcome::Loss && reach.is_some_and(|reach| cost() < reach)
    };
    let aims = [(hoped, 1.0), (Outcome::Win, CAUTION)];
    Some((aims.into_iter().find(is_in_reach)?.0, None))
}
