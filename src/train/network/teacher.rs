//! What the makers of samples have in common: a board, memory, chance and a quick search.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

use super::sample::{Sample, Size};
use crate::games::connect4::network::Network;
use crate::games::connect4::position::{Connect4, Position};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::Solver;
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::rules::history::History;
use crate::rules::{Move, Rules};
use crate::search::{Budget, Control, Job, Monitor, Score, Search, Style, Table};

pub(super) struct Teacher<'a, S: Shape> {
    pub(super) size: Size,
    pub(super) rules: Connect4<S>,
    pub(super) forecaster: &'a Network,
    pub(super) search_memory: &'a [Bucket],
    pub(super) solver_memory: &'a [Bucket],
    /// Tells one game's entries in the search's table from the last one's.
    pub(super) age: u8,
    pub(super) rng: Xoshiro256PlusPlus,
    pub(super) samples: Vec<Sample>,
}

impl<'a, S: Shape> Teacher<'a, S> {
    pub(super) fn solver(&self, memory: &'a [Bucket]) -> Solver<'a, S> {
        let mut solver = Solver::new(self.rules.shape, memory);
        solver.0.network = self.forecaster;
        solver
    }

    /// A move that does not lose at once, in a position that has one.
    pub(super) fn random_move(&mut self, position: &Position<S::Word>) -> Move {
        let cell = self.rules.safe_cells(position).ones().choose(&mut self.rng);
        self.rules.move_to(cell.unwrap_or(0))
    }

    /// Begins no iteration after `nodes`, and cuts none short.
    pub(super) fn search(
        &self,
        history: &History<Connect4<S>>,
        nodes: u64,
    ) -> Option<(Move, Score)> {
        let control = Control::default();
        let monitor = Monitor::new(Budget::default(), &control, &|_| {});
        let job = Job::alone(&monitor, Table::new(self.search_memory, self.age));
        let style = Style {
            plain: false,
            draw_rules: false,
        };
        let moves = self.rules.moves(history.position());
        let mut search = Search::new(&self.rules, history, &moves, style, job).silent();
        while search.deepen() && monitor.stats().nodes < nodes {}
        let report = search.report();
        Some((report.best_move()?, report.lines.first()?.score))
    }
}
