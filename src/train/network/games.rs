//! Lessons from self-play: a position's label comes from the solver where that is quick, and
//! otherwise from the search and from how the game went on.

use rand::RngExt;

use super::sample::Sample;
use super::teacher::Teacher;
use crate::games::connect4::position::Position;
use crate::games::connect4::searchable::POINTS_PER_LOGIT;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::Precision;
use crate::learn::layers::chance;
use crate::platform::bits::Word;
use crate::rules::history::History;
use crate::rules::{Move, Rules};
use crate::search::{Score, Searchable};

/// Many quick games teach more than fewer careful ones.
const MOVE_NODES: u64 = 40;
const SOLVER_NODES: u64 = 600;
/// The share of an unsolved position's label that comes from the label of the next position.
const HINDSIGHT: f32 = 0.8;
/// With fewer empty cells the search sees to the end anyway.
const FEWEST_EMPTY_CELLS: u32 = 10;
/// With a chance beyond this, either way, a game has little left to teach and may be broken off.
const DECIDED: f32 = 0.985;

struct Ply<W> {
    position: Position<W>,
    best: Move,
    /// The search's estimate of the mover's points.
    points: f32,
    is_proven: bool,
    /// Whether `best` was played.
    followed: bool,
}

impl<S: Shape> Teacher<'_, S> {
    pub(super) fn teach_game(&mut self) {
        let game = self.play();
        // Backwards, so that each solve finds the ones after it in the table.
        let (mut next, mut solvable) = (None, true);
        for ply in game.iter().rev() {
            let solved = match ply.is_proven {
                true => Some(ply.points),
                false if solvable => self.solve(&ply.position),
                false => None,
            };
            let hindsight = next
                .filter(|_| ply.followed)
                .map_or(ply.points, |next: f32| 1.0 - next);
            let points = solved.unwrap_or(ply.points + HINDSIGHT * (hindsight - ply.points));
            (next, solvable) = (Some(points), solved.is_some());
            let (rules, position) = (&self.rules, &ply.position);
            // A search never judges a position in which a move is forced.
            if rules.safe_cells(position).count() > 1 {
                let cell = rules.playable(position) & rules.shape.column(ply.best.0.into());
                let sample =
                    Sample::of_game(self.size, position.discs(), points, cell.trailing_zeros());
                self.samples.push(sample);
            }
        }
    }

    fn play(&mut self) -> Vec<Ply<S::Word>> {
        let (mut history, mut game) = (History::new(self.rules.start()), Vec::new());
        let opening = self.rng.random_range(0..=3) + self.rng.random_range(0..=5);
        // A search judges far stranger positions than good play reaches, so games must stray too.
        let straying = 0.02 + 0.3 * self.rng.random::<f64>().powi(2);
        self.age = self.age.wrapping_add(1);
        while self.rules.known(history.position()).is_none() {
            let position = *history.position();
            let mut mv = self.random_move(&position);
            if history.plies() >= opening {
                let is_forced = self.rules.safe_cells(&position).count() == 1;
                let Some((best, score)) = self.search(
                    &history,
                    if is_forced {
                        MOVE_NODES / 4
                    } else {
                        MOVE_NODES
                    },
                ) else {
                    break;
                };
                let (points, is_proven) = match score {
                    Score::Estimate(points) => {
                        (chance(points as f32 / POINTS_PER_LOGIT as f32), false)
                    }
                    Score::Proven(verdict) => (f32::from(verdict.outcome() as u8) / 2.0, true),
                };
                if !self.rng.random_bool(straying) {
                    mv = best;
                }
                game.push(Ply {
                    position,
                    best,
                    points,
                    is_proven,
                    followed: mv == best,
                });
                let is_dull = points.max(1.0 - points) > DECIDED && self.rng.random_ratio(1, 4);
                if is_proven
                    || is_dull
                    || self.rules.plies_left(&position) <= Some(FEWEST_EMPTY_CELLS)
                {
                    break;
                }
            }
            history.push(&self.rules, mv);
        }
        game
    }

    fn solve(&self, position: &Position<S::Word>) -> Option<f32> {
        let mut solver = self.solver(self.solver_memory);
        let solution = solver.solve(position.into(), Precision::Weak, &|nodes| {
            nodes >= SOLVER_NODES
        });
        Some(f32::from(solution.outcome()? as u8) / 2.0)
    }
}
