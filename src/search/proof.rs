//! Finds the moves that force a result within so many plies, by the board alone.

use super::node::{StopRule, Window, Worker};
use super::score::WIN;
use super::{Job, MAX_DEPTH, Searchable, Style};
use crate::rules::history::History;
use crate::rules::{Ending, Move, Verdict};

/// Looks one ply further at a time, so that the first result found for a move is its exact one.
pub(crate) struct Prover<'a, G: Searchable> {
    rules: &'a G,
    position: G::Position,
    worker: Worker<'a, G>,
    plies: u32,
    verdicts: Vec<(Move, Option<Verdict>)>,
}

impl<'a, G: Searchable> Prover<'a, G> {
    /// Begins at no plies, with nothing known about `moves`.
    pub(crate) fn new(rules: &'a G, position: G::Position, moves: &[Move], job: Job<'a>) -> Self {
        let style = Style {
            plain: true,
            draw_rules: false,
        };
        let history = History::new(position);
        let mut worker = Worker::new(rules, &history, style, job);
        worker.stop_rule = StopRule::Budget(f64::INFINITY);
        Self {
            rules,
            position,
            worker,
            plies: 0,
            verdicts: moves.iter().map(|&mv| (mv, None)).collect(),
        }
    }

    /// Each move with its verdict, if it has one within [`Prover::plies`].
    pub(crate) fn verdicts(&self) -> &[(Move, Option<Verdict>)] {
        &self.verdicts
    }

    pub(crate) fn plies(&self) -> u32 {
        self.plies
    }

    /// Whether every move has its verdict.
    pub(crate) fn is_complete(&self) -> bool {
        self.verdicts.iter().all(|(_, verdict)| verdict.is_some())
    }

    /// Looks `plies` ahead, or less if that settles every move. `false` if a limit came first,
    /// which cannot happen in the first ply.
    pub(crate) fn look(&mut self, plies: u32) -> bool {
        while self.plies < plies && !self.is_complete() {
            if !self.deepen() {
                return false;
            }
        }
        true
    }

    /// Looks one ply further. If a limit comes first, it learns nothing and returns `false`.
    pub(crate) fn deepen(&mut self) -> bool {
        let plies = self.plies + 1;
        if plies > MAX_DEPTH {
            return false;
        }
        let mut verdicts = self.verdicts.clone();
        for (mv, verdict) in verdicts.iter_mut().filter(|(_, verdict)| verdict.is_none()) {
            *verdict = self.judge(*mv, plies);
            if self.worker.aborted {
                return false;
            }
        }
        (self.plies, self.verdicts) = (plies, verdicts);
        true
    }

    /// The verdict on a move that has none within fewer plies.
    fn judge(&mut self, mv: Move, plies: u32) -> Option<Verdict> {
        if plies == 1 {
            let ending = self
                .rules
                .ending(&self.rules.play_inlined(&self.position, mv));
            return ending.map(Ending::verdict).map(Verdict::one_ply_earlier);
        }
        let win = WIN - plies as i32;
        if self.worker.search_move(mv, plies, Window::null(win - 1)) >= win {
            Some(Verdict::Win(plies))
        } else if self.worker.search_move(mv, plies, Window::null(-win)) <= -win {
            Some(Verdict::Loss(plies))
        } else {
            let left = self.rules.plies_left(&self.position);
            left.is_some_and(|left| plies >= left)
                .then_some(Verdict::Draw)
        }
    }
}
