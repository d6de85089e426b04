//! Positions to learn from: self-play games, labelled by the solver where it can finish and by
//! the search and the course of the game where it cannot.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;

use super::super::position::{Connect4, Position};
use super::super::shape::Shape;
use super::super::solver::{Discs, Precision, Solver};
use super::POINTS_PER_LOGIT;
use super::features::Features;
use crate::platform::bits::Word;
use crate::platform::memory::Bucket;
use crate::rules::history::History;
use crate::rules::{Move, Rules};
use crate::search::{Budget, Control, Job, Monitor, Score, Search, Searchable, Style, Table};

const SEARCH_NODES: u64 = 800;
const SOLVER_NODES: u64 = 12_000;
const SIDELINE_SOLVER_NODES: u64 = 3_000;
/// A search evaluates far stranger positions than good play reaches, so games must stray too.
const RANDOM_MOVE_CHANCE: f64 = 0.12;
const SIDELINES: usize = 6;
/// The share of an unsolved position's label that comes from the label of the next position.
const HINDSIGHT: f32 = 0.7;
/// With fewer empty cells the search sees to the end anyway.
const FEWEST_EMPTY_CELLS: u32 = 10;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) features: Features,
    /// The mover's expected points, from 0 to 1.
    pub(super) target: f32,
}

pub(super) fn expected_points(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

struct Ply<W> {
    position: Position<W>,
    score: Score,
    /// Whether the search's move was played.
    followed: bool,
}

/// `memory` must hold nothing from another board.
pub(super) struct Sampler<'a, S: Shape> {
    pub(super) rules: Connect4<S>,
    pub(super) memory: &'a [Bucket],
    pub(super) rng: &'a mut StdRng,
    pub(super) samples: &'a mut Vec<Sample>,
}

impl<S: Shape> Sampler<'_, S> {
    pub(super) fn add(&mut self, count: usize) {
        let wanted = self.samples.len() + count;
        for age in (0..=u8::MAX).cycle() {
            if self.samples.len() >= wanted {
                break;
            }
            let game = self.play(age);
            self.label(&game);
        }
    }

    fn play(&mut self, age: u8) -> Vec<Ply<S::Word>> {
        let (mut history, mut game) = (History::new(self.rules.start()), Vec::new());
        let opening = self.rng.random_range(2..=12);
        while self.rules.known(history.position()).is_none() {
            let position = *history.position();
            let mut mv = self.random_move(&position);
            if history.plies() >= opening {
                let (best, score) = self
                    .search(&history, age)
                    .unwrap_or((mv, Score::Estimate(0)));
                mv = if self.rng.random_bool(RANDOM_MOVE_CHANCE) {
                    mv
                } else {
                    best
                };
                let followed = mv == best;
                game.push(Ply {
                    position,
                    score,
                    followed,
                });
                if matches!(score, Score::Proven(_)) {
                    break;
                }
            }
            history.push(&self.rules, mv);
        }
        game
    }

    /// Goes backwards, so that each solve finds the ones after it in the table.
    fn label(&mut self, game: &[Ply<S::Word>]) {
        let (mut next, mut solvable) = (None, true);
        for ply in game.iter().rev() {
            let searched = match ply.score {
                Score::Estimate(points) => expected_points(points as f32 / POINTS_PER_LOGIT),
                Score::Proven(verdict) => verdict.outcome() as u8 as f32 / 2.0,
            };
            let solved = match ply.score {
                Score::Proven(_) => Some(searched),
                Score::Estimate(_) if solvable => self.solve(&ply.position, SOLVER_NODES),
                Score::Estimate(_) => None,
            };
            let hindsight = next
                .filter(|_| ply.followed)
                .map_or(searched, |next: f32| 1.0 - next);
            let target = solved.unwrap_or(searched + HINDSIGHT * (hindsight - searched));
            self.keep(&ply.position, target);
            (next, solvable) = (Some(target), solved.is_some());
            if solvable {
                self.add_sidelines(&ply.position);
            }
        }
    }

    /// Solves positions a few random moves away, until one is too hard.
    fn add_sidelines(&mut self, from: &Position<S::Word>) {
        for _ in 0..SIDELINES {
            let (mut position, mut plies) = (*from, self.rng.random_range(1..=6));
            while plies > 0 && self.rules.known(&position).is_none() {
                let mv = self.random_move(&position);
                position = self.rules.play(&position, mv);
                plies -= 1;
            }
            if self.is_evaluated(&position) {
                let Some(target) = self.solve(&position, SIDELINE_SOLVER_NODES) else {
                    return;
                };
                self.keep(&position, target);
            }
        }
    }

    /// Whether a search would ask for this position's evaluation.
    fn is_evaluated(&self, position: &Position<S::Word>) -> bool {
        self.rules.known(position).is_none()
            && self.rules.safe_cells(position).count() > 1
            && self.rules.plies_left(position) >= Some(FEWEST_EMPTY_CELLS)
    }

    fn keep(&mut self, position: &Position<S::Word>, target: f32) {
        if self.is_evaluated(position) {
            let features = self.rules.features(position);
            self.samples.push(Sample { features, target });
        }
    }

    /// A move that does not lose at once, in a position that has one.
    fn random_move(&mut self, position: &Position<S::Word>) -> Move {
        let cell = self.rules.safe_cells(position).ones().choose(self.rng);
        self.rules.move_to(cell.unwrap_or(0))
    }

    fn search(&self, history: &History<Connect4<S>>, age: u8) -> Option<(Move, Score)> {
        let budget = Budget {
            nodes: Some(SEARCH_NODES),
            ..Budget::default()
        };
        let control = Control::default();
        let monitor = Monitor::new(budget, &control, &|_| {});
        let job = Job::alone(
            &monitor,
            Table::new(&self.memory[..self.memory.len() / 16], age),
        );
        let style = Style {
            plain: false,
            draw_rules: false,
        };
        let moves = self.rules.moves(history.position());
        let report = Search::new(&self.rules, history, &moves, style, job)
            .silent()
            .run();
        Some((report.best_move()?, report.lines.first()?.score))
    }

    fn solve(&self, position: &Position<S::Word>, most_nodes: u64) -> Option<f32> {
        let discs = Discs {
            mover: position.mover,
            other: position.other,
        };
        let mut solver = Solver::new(self.rules.shape, &self.memory[self.memory.len() / 16..]);
        let solution = solver.solve(discs, Precision::Weak, &|nodes| nodes >= most_nodes);
        Some(f32::from(solution.outcome()? as u8) / 2.0)
    }
}
