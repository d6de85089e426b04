//! The network in floating point: what one sample teaches it, and its rounding to integers.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, zeroed_box};
use rand::Rng;

use super::sample::Sample;
use crate::games::connect4::network::features::{MOVE_ROWS, Question, ROWS};
use crate::games::connect4::network::lister::Lister;
use crate::games::connect4::network::*;
use crate::games::connect4::shape::{Custom, MAX_SIDE, Shape};
use crate::learn::layers::{chance, float_dot as dot};
use crate::learn::weights::Model;
use crate::platform::bits::{Bits, Word};
use crate::train::float::*;

/// What the error of a ranking weighs beside that of a result.
const RANKING_WEIGHT: f32 = 0.25;
/// A cost that is further off than this, in doublings, pulls no harder.
const WORST_COST_ERROR: f32 = 3.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StudentHead {
    hidden: FloatDense<WIDE, NARROW>,
    outputs: [[f32; NARROW]; OUTPUTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StudentRanker {
    position: FloatDense<WIDE, RANKING>,
    output: [f32; RANKING],
    rows: [[f32; RANKING]; MOVE_ROWS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Student {
    rows: [[f32; WIDE]; ROWS],
    heads: [StudentHead; HEADS],
    rankers: [StudentRanker; 2],
}

impl Model for Student {
    const NAME: &str = "connect4 network in training";
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f32,
    weight: f32,
}

impl Mean {
    #[inline(always)]
    fn add(&mut self, value: f32, weight: f32) {
        (self.sum, self.weight) = (self.sum + weight * value, self.weight + weight);
    }

    fn value(self) -> f32 {
        self.sum / self.weight.max(f32::MIN_POSITIVE)
    }
}

/// How far the network's answers were from the samples.
#[derive(Clone, Copy, Default)]
pub(crate) struct Errors {
    points: Mean,
    best_moves: Mean,
    targets: Mean,
    costs: Mean,
}

impl Errors {
    /// The mean squared errors of a game's points and of reaching a target, the share of the best
    /// moves that were not ranked first, and the mean error of a cost in doublings.
    pub(crate) fn means(&self) -> [f32; 4] {
        [self.points, self.targets, self.best_moves, self.costs].map(Mean::value)
    }
}

/// Reads the samples of one board.
pub(super) struct Desk {
    shape: Custom<u128>,
    lister: Lister<Custom<u128>>,
    rows: Vec<u16>,
    move_rows: [Vec<u16>; MAX_SIDE as usize],
}

impl Desk {
    pub(super) fn new(shape: Custom<u128>) -> Self {
        Self {
            shape,
            lister: Lister::new(shape),
            rows: Vec::new(),
            move_rows: Default::default(),
        }
    }
}

impl Student {
    /// No weight may grow beyond what the integers can hold.
    pub(super) const LIMIT: f32 = 127.0 / (1 << ROW_BITS) as f32;

    pub(super) fn untrained(rng: &mut impl Rng) -> Box<Self> {
        let mut student: Box<Self> = zeroed_box();
        // The other rows start at zero, so that one which no sample picks adds no noise.
        randomise(
            student.rows[features::COMMON_ROWS].as_flattened_mut(),
            0.06,
            rng,
        );
        for head in &mut student.heads {
            randomise(head.hidden.weights.as_flattened_mut(), 0.15, rng);
            randomise(head.outputs.as_flattened_mut(), 0.25, rng);
        }
        for ranker in &mut student.rankers {
            randomise(ranker.position.weights.as_flattened_mut(), 0.1, rng);
            randomise(&mut ranker.output, 0.5, rng);
        }
        student
    }

    /// The student that rounds to `network`.
    pub(super) fn of(network: &Network) -> Box<Self> {
        let [row, weight] = [ROW_BITS, WEIGHT_BITS].map(|bits| (1 << bits) as f32);
        let mut student: Box<Self> = zeroed_box();
        for (exact, rounded) in student.rows.iter_mut().zip(&network.rows) {
            *exact = restored(rounded, row);
        }
        for (exact, rounded) in student.heads.iter_mut().zip(&network.heads) {
            exact.hidden = FloatDense::restored(&rounded.hidden, weight, row * weight);
            exact.outputs = rounded.outputs.map(|weights| restored(&weights, weight));
        }
        for (exact, rounded) in student.rankers.iter_mut().zip(&network.rankers) {
            exact.position = FloatDense::restored(&rounded.position, weight, row * weight);
            exact.output = restored(&rounded.output, weight);
            for (exact, rounded) in exact.rows.iter_mut().zip(&rounded.rows) {
                *exact = restored(rounded, row);
            }
        }
        student
    }

    /// Back-propagates one sample.
    #[inline(always)]
    pub(super) fn learn(
        &self,
        gradient: &mut Self,
        desk: &mut Desk,
        sample: &Sample,
        errors: &mut Errors,
    ) {
        let [mover, other] = sample.discs();
        let (sides, empty) = by_role(&desk.shape, mover, other);
        let question = match sample.is_of_game() {
            true => Question::of_game(empty),
            false => Question::of_proof(empty, sample.subject.into()),
        };
        desk.lister.position(sides, question, &mut desk.rows);
        let wide = rectified_sum([0.0; WIDE], &self.rows, &desk.rows);
        let (head, slopes) = (
            &self.heads[question.head],
            &mut gradient.heads[question.head],
        );
        let narrow = rectified(head.hidden.apply(&wide));

        let (mut narrow_errors, mut wide_errors) = ([0.0; NARROW], [0.0; WIDE]);
        let mut blame = |output: usize, error: f32| {
            add_scaled(&mut slopes.outputs[output], error, &narrow);
            add_scaled(&mut narrow_errors, error, &head.outputs[output]);
        };
        let error = chance(dot(&narrow, &head.outputs[0])) - sample.result;
        blame(0, error);
        if sample.is_of_game() {
            let turn = empty as usize % 2;
            let (ranker, slopes) = (&self.rankers[turn], &mut gradient.rankers[turn]);
            let is_right = ranker.learn(slopes, desk, sample, &wide, &mut wide_errors);
            errors.points.add(error * error, 1.0);
            errors.best_moves.add(u8::from(!is_right).into(), 1.0);
        } else {
            errors.targets.add(error * error, 1.0);
        }
        // Each cost counts as far as its result is likely.
        for (index, weight) in [sample.result, 1.0 - sample.result].into_iter().enumerate() {
            if sample.nodes[index] > 0.0 {
                let doublings =
                    COST_GAIN * dot(&narrow, &head.outputs[1 + index]) - sample.nodes[index].log2();
                blame(
                    1 + index,
                    weight / COST_GAIN * doublings.clamp(-WORST_COST_ERROR, WORST_COST_ERROR),
                );
                errors.costs.add(doublings.abs(), weight);
            }
        }
        let narrow_errors = where_active(narrow_errors, &narrow);
        head.hidden
            .backward(&mut slopes.hidden, &wide, narrow_errors, &mut wide_errors);
        blame_rows(&mut gradient.rows, &desk.rows, wide_errors);
    }

    pub(super) fn round(&self) -> Box<Network> {
        let [row, weight] = [ROW_BITS, WEIGHT_BITS].map(|bits| (1 << bits) as f32);
        let mut network: Box<Network> = zeroed_box();
        for (rounded, exact) in network.rows.iter_mut().zip(&self.rows) {
            *rounded = round_to_bytes(exact, row);
        }
        for (rounded, exact) in network.heads.iter_mut().zip(&self.heads) {
            rounded.hidden = exact.hidden.round(|_| row, row * weight);
            rounded.outputs = exact
                .outputs
                .map(|weights| round_to_words(&weights, weight));
        }
        for (rounded, exact) in network.rankers.iter_mut().zip(&self.rankers) {
            rounded.position = exact.position.round(|_| row, row * weight);
            rounded.output = round_to_words(&exact.output, weight);
            for (rounded, exact) in rounded.rows.iter_mut().zip(&exact.rows) {
                *rounded = round_to_bytes(exact, row);
            }
        }
        network
    }
}

impl StudentRanker {
    /// Teaches the best of the moves that do not lose at once. Returns whether it came first.
    #[inline(always)]
    fn learn(
        &self,
        gradient: &mut Self,
        desk: &mut Desk,
        sample: &Sample,
        wide: &[f32; WIDE],
        wide_errors: &mut [f32; WIDE],
    ) -> bool {
        let [mover, other] = sample.discs();
        let cells =
            desk.shape.playable(mover | other) & !desk.shape.threats(other, mover | other).down(1);
        let common = self.position.apply(wide);
        let mut hidden = ArrayVec::<_, { MAX_SIDE as usize }>::new();
        let mut shares = ArrayVec::<_, { MAX_SIDE as usize }>::new();
        for (cell, rows) in cells.ones().zip(&mut desk.move_rows) {
            desk.lister.move_to(cell, rows);
            let units = rectified_sum(common, &self.rows, rows);
            shares.push(dot(&units, &self.output));
            hidden.push(units);
        }
        softmax(&mut shares);
        let (mut common_errors, mut is_right) = ([0.0; RANKING], false);
        for (index, cell) in cells.ones().enumerate() {
            let is_best = cell as i8 == sample.subject;
            is_right |= is_best && shares.iter().all(|&share| share <= shares[index]);
            let error = RANKING_WEIGHT * (shares[index] - f32::from(u8::from(is_best)));
            add_scaled(&mut gradient.output, error, &hidden[index]);
            let mut errors = [0.0; RANKING];
            add_scaled(&mut errors, error, &self.output);
            let errors = where_active(errors, &hidden[index]);
            blame_rows(&mut gradient.rows, &desk.move_rows[index], errors);
            add_scaled(&mut common_errors, 1.0, &errors);
        }
        self.position
            .backward(&mut gradient.position, wide, common_errors, wide_errors);
        is_right
    }
}
