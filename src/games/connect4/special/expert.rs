//! How PopOut and misère are searched, and which solver gets them.

use super::{Special, misere, popout};
use crate::games::connect4::description::SPECIAL_ROWS;
use crate::games::connect4::position::{POP, Position};
use crate::games::connect4::shape::{Custom, Shape, Standard};
use crate::games::connect4::size::Size;
use crate::platform::bits::{Bits, Word};
use crate::platform::cpu::Cpu;
use crate::play::expert::{Expert, Turn, Uncovered};
use crate::play::solving::solve_and_search;
use crate::rules::{Rules, Solution, Verdict};
use crate::search::{Candidate, Candidates, Job, Report, Searchable};

impl Special {
    /// Points for how near `own` is to making lines.
    fn promise(&self, own: u128, other: u128, threats: u128) -> i32 {
        let shape = &self.shape;
        let mut points = 40 * threats.count() + 6 * (own & shape.bottom()).count();
        for step in shape.steps() {
            let open = shape.line_starts(shape.board() & !other, step);
            let useful = own & shape.line_cells(open, step);
            points += 5 * useful.count() + 8 * (useful & useful.down(step)).count();
        }
        points as i32
    }
}

impl Searchable for Special {
    const DISPATCH: bool = false;

    type Evaluator = ();

    fn evaluator(&self) {}

    fn estimate(&self, _: impl Cpu, (): &mut (), position: &Self::Position) -> i32 {
        let lead = self.promise(position.mover, position.other, position.mover_threats)
            - self.promise(position.other, position.mover, position.other_threats);
        if self.pops() { lead } else { -lead }
    }

    fn known(&self, position: &Self::Position) -> Option<Verdict> {
        let (shape, playable) = (&self.shape, self.playable(position));
        let &Position {
            mover,
            mover_threats,
            ..
        } = position;
        if let Some(ending) = self.ending(position) {
            Some(ending.verdict())
        } else if self.pops() {
            let wins = (playable & mover_threats).any()
                || popout::wins_by_pop(shape, mover, popout::gaps(shape, mover));
            wins.then_some(Verdict::Win(1))
        } else {
            (playable & !mover_threats)
                .is_empty()
                .then_some(Verdict::Loss(1))
        }
    }

    fn candidates(&self, position: &Self::Position, list: &mut Candidates) {
        let blocks = self.playable(position) & position.other_threats;
        for mv in self.moves(position) {
            let column = u32::from(mv.0 % POP);
            let off_centre = (2 * column + 1).abs_diff(self.shape.columns()) as i32;
            let rank = match self.pops() {
                false => 100 * off_centre,
                true if mv.0 >= POP => -2000,
                true if (blocks & self.shape.column(column)).any() => Candidate::FORCING,
                true => -100 * off_centre,
            };
            let height = (position.occupied() & self.shape.column(column)).count() as u16;
            let slot = mv.0 * (SPECIAL_ROWS as u16 + 1) + height;
            list.push(Candidate { mv, slot, rank });
        }
    }

    fn quiescence_moves(&self, _: &Self::Position, _: &mut Candidates) -> bool {
        false
    }

    fn plies_left(&self, position: &Self::Position) -> Option<u32> {
        (!self.pops()).then(|| self.shape.cells() - position.occupied().count())
    }
}

impl Expert for Special {
    fn solve(
        &self,
        position: &Self::Position,
        weak: bool,
        job: Job,
    ) -> Result<Solution, Uncovered> {
        let (size, discs) = (Size::of(&self.shape), position.discs());
        let narrow = discs.map(|discs| discs as u64);
        Ok(
            match Custom::<u64>::new(size.columns, size.rows, size.run) {
                _ if !self.pops() => misere::solve(&self.shape, discs, weak, job),
                _ if size == Size::STANDARD => popout::solve(Standard, narrow, job),
                Some(shape) => popout::solve(shape, narrow, job),
                None => popout::solve(self.shape, discs, job),
            },
        )
    }

    fn choose(turn: &mut Turn<Self>) -> Report {
        solve_and_search(turn)
    }

    fn progress(&self, position: &Self::Position) -> [u32; 2] {
        [position.occupied().count(), self.shape.cells()]
    }
}
