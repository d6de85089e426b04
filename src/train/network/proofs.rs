//! Lessons from the solver: whether a position reaches a target, and at what cost.

use std::sync::Mutex;

use rand::RngExt;

use super::sample::Sample;
use super::teacher::Teacher;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::planner::Exercise;
use crate::platform::bits::{Word, scramble};
use crate::platform::threads::lock;
use crate::rules::Rules;
use crate::rules::history::History;
use crate::search::Searchable;
use crate::train::drill::Kind;

/// Every proof of so many nodes is kept, and a cheaper one with the root of its share of this.
/// That also tilts the fitted logarithm of the cost towards the logarithm of the mean cost.
const ALWAYS_KEPT: f64 = 1024.0;
/// A game's proofs may take from this many nodes to 32 times as many.
const LEAST_EFFORT: f64 = 8000.0;
/// The drills of each kind that are played at a time, and a table for them that stays in the cache.
const DRILLS: [usize; 3] = [16, 24, 24];
const DRILL_BUCKETS: usize = 1 << 12;
/// The search that makes a game's careful moves.
const MOVE_NODES: u64 = 20;

impl<S: Shape> Teacher<'_, S> {
    pub(super) fn teach_drills(&mut self) {
        let solver = self.solver(&self.solver_memory[..DRILL_BUCKETS]);
        let kinds = [Kind::NearTheScore, Kind::OfTheScore, Kind::OfTheBoard];
        for (kind, lines) in kinds.into_iter().zip(DRILLS) {
            for exercise in solver.0.drill(kind, lines, &mut self.rng).iter().flatten() {
                self.samples.push(Sample::of_exercise(self.size, exercise));
            }
        }
    }

    /// Solves the positions of one game, from its end back to where they grow too hard.
    pub(super) fn teach_proofs(&mut self) {
        let care = (self.rng.random::<f64>() * 1.6 - 0.6).max(0.0);
        let mut history = History::new(self.rules.start());
        while self.rules.known(history.position()).is_none() {
            let careful = self
                .rng
                .random_bool(care)
                .then(|| self.search(&history, MOVE_NODES));
            let random = self.random_move(history.position());
            history.push(&self.rules, careful.flatten().map_or(random, |(mv, _)| mv));
        }

        let mut solver = self.solver(self.solver_memory);
        let (size, samples) = (self.size, Mutex::new(&mut self.samples));
        let pupil = |proof: Exercise<S::Word>| {
            let nodes = proof.nodes[0] + proof.nodes[1];
            let lot = scramble(proof.discs.mover.hash(proof.discs.other.hash(nodes as u64))) as f64;
            if (lot / u64::MAX as f64).powi(2) * ALWAYS_KEPT < f64::from(nodes) {
                let mut samples = lock(&samples);
                samples.push(Sample::of_exercise(size, &proof));
            }
        };
        let most_nodes = (LEAST_EFFORT * 32_f64.powf(self.rng.random::<f64>().powi(2))) as u64;
        solver.0.pupil = Some(&pupil);
        while (0..3).all(|_| history.pop()) {
            let give_up = &|nodes| nodes >= most_nodes;
            if solver.score(history.position().into(), give_up).is_none() {
                break;
            }
        }
    }
}
