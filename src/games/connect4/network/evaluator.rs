//! The network at work in a search: the sums of each position come from those of an earlier one.

use super::features::{Changes, Features, Question};
use super::lines::Lines;
use super::{ANSWER_BITS, Network, OUTPUTS, RANKING, ROW_BITS, Ranker, WEIGHT_BITS, WIDE, by_role};
use crate::games::connect4::shape::Shape;
use crate::learn::layers::{add_row, dot, subtract_row};
use crate::platform::cpu::{Cpu, Portable};

#[derive(Clone)]
#[repr(C, align(64))]
struct Frame<W> {
    sums: [i16; WIDE],
    features: Features<W>,
}

/// One thread's memory of the line of play that it is on. It must always be given the same
/// network, and then answers for any position, in any order, as if it had seen no other.
#[derive(Clone)]
pub(crate) struct Evaluator<S: Shape> {
    shape: S,
    lines: Lines,
    /// Each leads to the next, up to `top`. The first is the bare board, without its columns.
    frames: Vec<Frame<S::Word>>,
    top: usize,
}

impl<S: Shape> Evaluator<S> {
    pub(crate) fn new(shape: S, network: &Network) -> Self {
        let (lines, mut sums) = (Lines::new(&shape), [0; WIDE]);
        for row in Features::<S::Word>::board_rows(&shape) {
            add_row(Portable, &mut sums, &network.rows[usize::from(row)]);
        }
        let features = Features::new(&lines);
        Self {
            shape,
            lines,
            frames: vec![Frame { sums, features }],
            top: 0,
        }
    }

    /// The log-odds of the mover's share of the points.
    #[inline(always)]
    pub(crate) fn value(
        &mut self,
        cpu: impl Cpu,
        network: &Network,
        [mover, other]: [S::Word; 2],
    ) -> i32 {
        let (sides, empty) = by_role(&self.shape, mover, other);
        let question = Question::of_game(empty);
        let wide = network.activate(cpu, self.sums(cpu, network, sides), question);
        network.heads[question.head].answer::<1>(cpu, &wide)[0]
    }

    /// The log-odds that the mover reaches `target`, and the logarithms of the nodes that a
    /// proof takes if it does, and if it does not.
    #[inline(always)]
    pub(crate) fn forecast(
        &mut self,
        cpu: impl Cpu,
        network: &Network,
        [mover, other]: [S::Word; 2],
        target: i32,
    ) -> [i32; OUTPUTS] {
        let (sides, empty) = by_role(&self.shape, mover, other);
        let question = Question::of_proof(empty, target);
        let wide = network.activate(cpu, self.sums(cpu, network, sides), question);
        network.heads[question.head].answer(cpu, &wide)
    }

    #[inline(always)]
    pub(crate) fn ranking<'a>(
        &'a mut self,
        cpu: impl Cpu,
        network: &'a Network,
        [mover, other]: [S::Word; 2],
    ) -> Ranking<'a, S> {
        let (sides, empty) = by_role(&self.shape, mover, other);
        let wide = network.activate(
            cpu,
            self.sums(cpu, network, sides),
            Question::of_game(empty),
        );
        let ranker = &network.rankers[empty as usize % 2];
        let mut common = [0; RANKING];
        for (common, sum) in common.iter_mut().zip(ranker.position.apply(cpu, &wide)) {
            *common = (sum >> WEIGHT_BITS) as i16;
        }
        let (board, features) = ((&self.shape, &self.lines), &self.frames[self.top].features);
        Ranking {
            board,
            features,
            ranker,
            common,
        }
    }

    /// Makes the positions that follow this one cheap to judge.
    #[inline(always)]
    pub(crate) fn visit(&mut self, cpu: impl Cpu, network: &Network, [mover, other]: [S::Word; 2]) {
        self.sums(cpu, network, by_role(&self.shape, mover, other).0);
    }

    #[inline(always)]
    pub(super) fn sums(
        &mut self,
        cpu: impl Cpu,
        network: &Network,
        sides: [S::Word; 2],
    ) -> [i16; WIDE] {
        while !self.frames[self.top].features.leads_to(sides) {
            self.top -= 1;
        }
        if self.top == 0 || self.frames[self.top].features.sides != sides {
            cpu.run(
                #[inline(always)]
                || self.push(cpu, network, sides),
            );
        }
        self.frames[self.top].sums
    }

    #[inline(always)]
    fn push(&mut self, cpu: impl Cpu, network: &Network, sides: [S::Word; 2]) {
        self.top += 1;
        if self.top == self.frames.len() {
            self.frames.push(self.frames[0].clone());
        }
        let (earlier, later) = self.frames.split_at_mut(self.top);
        let (from, to) = (&earlier[self.top - 1], &mut later[0]);
        let mut update = Update {
            cpu,
            network,
            sums: from.sums,
            rows: [[0; PENDING]; 2],
            counts: [0; 2],
        };
        let board = (&self.shape, &self.lines);
        to.features
            .advance(board, &from.features, sides, &mut update);
        update.apply();
        to.sums = update.sums;
    }
}

/// Ranks the moves of one position.
pub(crate) struct Ranking<'a, S: Shape> {
    board: (&'a S, &'a Lines),
    features: &'a Features<S::Word>,
    ranker: &'a Ranker,
    common: [i16; RANKING],
}

impl<S: Shape> Ranking<'_, S> {
    /// The log-odds that the move to `cell` is the best, up to a constant.
    #[inline(always)]
    pub(crate) fn of(&self, cpu: impl Cpu, cell: u32) -> i32 {
        let mut sums = self.common;
        self.features.each_move_row(
            self.board,
            cell,
            #[inline(always)]
            |row| add_row(cpu, &mut sums, &self.ranker.rows[usize::from(row)]),
        );
        for sum in &mut sums {
            *sum = (*sum).max(0);
        }
        dot(&sums, &self.ranker.output) >> (ROW_BITS + WEIGHT_BITS - ANSWER_BITS)
    }
}

const PENDING: usize = 256;

/// Collects rows without branching, and then sums them while the sums stay in registers.
struct Update<'a, C> {
    cpu: C,
    network: &'a Network,
    sums: [i16; WIDE],
    /// Those that go, and those that come.
    rows: [[u16; PENDING]; 2],
    counts: [usize; 2],
}

impl<C: Cpu> Update<'_, C> {
    #[inline(always)]
    fn apply(&mut self) {
        let ([going, coming], mut sums) = (std::mem::take(&mut self.counts), self.sums);
        for &row in &self.rows[0][..going] {
            subtract_row(&mut sums, &self.network.rows[usize::from(row)]);
        }
        for &row in &self.rows[1][..coming] {
            add_row(self.cpu, &mut sums, &self.network.rows[usize::from(row)]);
        }
        self.sums = sums;
    }
}

impl<C: Cpu> Changes for Update<'_, C> {
    #[inline(always)]
    fn make_room(&mut self, notes: usize) {
        if self.counts[0].max(self.counts[1]) + notes >= PENDING {
            self.apply();
        }
    }

    #[inline(always)]
    fn note(&mut self, before: u16, after: u16) {
        for (list, row) in [before, after].into_iter().enumerate() {
            self.rows[list][self.counts[list] % PENDING] = row;
            self.counts[list] += usize::from((before != after) & (row != 0));
        }
    }
}
