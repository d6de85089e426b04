//! Quick lessons in whether a target can be reached. A whole proof has few positions near its top
//! to teach by, so a drill only plays one line, with a short look ahead, until a proof is cheap.

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use crate::games::connect4::network::ANSWER_BITS;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::Discs;
use crate::games::connect4::solver::driver::Driver;
use crate::games::connect4::solver::forecast::Forecast;
use crate::games::connect4::solver::lookahead::{Lookahead, PROVEN};
use crate::games::connect4::solver::node::{Bounds, Candidate, Node};
use crate::games::connect4::solver::planner::Exercise;
use crate::learn::layers::chance;
use crate::platform::bits::Word;
use crate::platform::cpu::Portable;
use crate::platform::lanes::{Lanes, One, Vectorise};

/// With log-odds beyond this, either way, a nearer target would teach more.
const CLEAR: i32 = 2 << ANSWER_BITS;
/// The share of a label that comes from the label of the next position.
const HINDSIGHT: f32 = 0.7;
const COST_HINDSIGHT: f32 = 0.75;

/// A position is proved, if that takes at most three times this, once it is forecast to cost less.
const CHEAP: f32 = 40.0;
/// The choices that the look ahead goes through.
const CHOICES: u32 = 2;
/// What wrong first tries add to the cost of reaching a target.
const RETRIES: f32 = 1.2;
/// The part of a move's refutation that those of the other moves have not put in the table.
const UNSHARED: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// From a random position, always with a target that is near the score.
    NearTheScore,
    /// Down one of the two proofs that fix a random position's score.
    OfTheScore,
    /// Down a proof of who wins the empty board.
    OfTheBoard,
}

/// The exercises of one line, in order.
type Line<W> = Vec<Exercise<W>>;

impl<S: Shape> Driver<'_, S> {
    pub(super) fn drill(&self, kind: Kind, lines: usize, rng: &mut impl Rng) -> Vec<Line<S::Word>> {
        type Simd<S> = <<S as Shape>::Word as Vectorise>::Simd;
        match Simd::<S>::cpu() {
            Some(cpu) => self.drill_in::<Simd<S>>(cpu, kind, lines, rng),
            None => self.drill_in::<One<S::Word>>(Portable, kind, lines, rng),
        }
    }

    fn drill_in<L: Lanes<Word = S::Word>>(
        &self,
        cpu: L::Cpu,
        kind: Kind,
        lines: usize,
        rng: &mut impl Rng,
    ) -> Vec<Line<S::Word>> {
        let mut drill = self.lookahead_in::<L>(cpu);
        (0..lines).filter_map(|_| drill.line(kind, rng)).collect()
    }
}

/// Each step is an exercise and, if the next follows by the best move, whether the same side is to
/// move there.
fn with_hindsight<W>(mut steps: Vec<(Exercise<W>, Option<bool>)>) -> Vec<Exercise<W>> {
    let mut next = 0.0;
    for (exercise, same_side) in steps.iter_mut().rev() {
        if let Some(same_side) = *same_side {
            let hindsight = if same_side { next } else { 1.0 - next };
            exercise.chance += HINDSIGHT * (hindsight - exercise.chance);
        }
        next = exercise.chance;
    }
    steps.into_iter().map(|(exercise, _)| exercise).collect()
}

impl<S: Shape, L: Lanes<Word = S::Word>> Lookahead<'_, S, L> {
    fn line(&mut self, kind: Kind, rng: &mut impl Rng) -> Option<Line<S::Word>> {
        Some(match kind {
            Kind::NearTheScore => self.run(self.random_position(rng)?, rng),
            Kind::OfTheScore => {
                let node = self.random_position(rng)?;
                let open = self.open_bounds(&node);
                let (score, is_quicker) = (self.likely_score(&node, open), rng.random_ratio(2, 3));
                // That there is no quicker win is by far the larger proof.
                let target = score + i32::from(is_quicker == (score > 0));
                open.decides(target)
                    .is_none()
                    .then(|| self.descend(node, target, rng))?
            }
            Kind::OfTheBoard => {
                let node = Node::new(&self.search.expander.shape, Discs::NONE).ok()?;
                let line = self.descend(node, rng.random_range(0..=1), rng);
                // The first moves of all lines are much alike.
                line.into_iter().skip(rng.random_range(0..6)).collect()
            }
        })
    }

    /// Early ones most often.
    fn random_position(&self, rng: &mut impl Rng) -> Option<Node<S::Word>> {
        let (shape, mut discs) = (&self.search.expander.shape, Discs::NONE);
        let filled = 0.4 * rng.random::<f32>().powi(2);
        for _ in 0..(filled * shape.cells() as f32) as u32 + rng.random_range(0..6) {
            discs = discs.after(Node::new(shape, discs).ok()?.moves.ones().choose(rng)?);
        }
        Some(discs.settle(shape).ok()?.0)
    }

    fn run(&mut self, mut node: Node<S::Word>, rng: &mut impl Rng) -> Vec<Exercise<S::Word>> {
        let shape = self.search.expander.shape;
        let mut steps = Vec::new();
        let straying = rng.random_range(0.05..0.5);
        // The scores that are not yet ruled out for this node.
        let mut open = self.open_bounds(&node);
        let mut target = self.likely_score(&node, open) + rng.random_range(0..=1);
        let mut all_proven = true;
        while open.lower < open.upper {
            target = target.clamp(open.lower + 1, open.upper);
            let (exercise, odds, best) = self.judge(&node, target);
            all_proven &= best.is_none();
            if best.is_none() || (odds.abs() > CLEAR && rng.random_ratio(2, 3)) {
                let stride = 1 + i32::from(odds.abs() > 3 * CLEAR && rng.random());
                match odds > 0 {
                    true => open.lower = target,
                    false => open.upper = target - 1,
                }
                if open.lower < open.upper || all_proven {
                    target += if odds > 0 { stride } else { -stride };
                    steps.push((exercise, None));
                    continue;
                }
            }
            let random = node.moves.ones().choose(rng);
            let cell = best.filter(|_| !rng.random_bool(straying)).or(random);
            let next = cell.and_then(|cell| node.discs().after(cell).settle(&shape).ok());
            let Some((next, same_side)) = next else {
                steps.push((exercise, None));
                break;
            };
            (node, open, all_proven) = (next, self.open_bounds(&next), true);
            target = if same_side { target } else { 1 - target };
            let leads_on = best == cell && open.decides(target).is_none();
            steps.push((exercise, leads_on.then_some(same_side)));
        }
        with_hindsight(steps)
    }

    /// Follows one line of a proof. There the target stays however clear the odds are, and what
    /// matters most is the cost.
    fn descend(
        &mut self,
        mut node: Node<S::Word>,
        mut target: i32,
        rng: &mut impl Rng,
    ) -> Line<S::Word> {
        let (mut steps, mut links) = (Vec::new(), Vec::new());
        let straying = rng.random_range(0.05..0.35);
        loop {
            let (exercise, odds, best) = self.judge(&node, target);
            let moves = best.and(self.moves(&node, target)).unwrap_or_default();
            let mut weight = |candidate: &Candidate<S::Word>| {
                let answers = self.forecast(&candidate.node, candidate.target(target));
                let costs = Forecast::new(answers).swapped_if(!candidate.same_side);
                // The side that fails has most of the proof behind its dearest moves.
                let weight = if odds > 0 {
                    costs.reach.powi(-2)
                } else {
                    costs.miss.min(costs.reach).sqrt()
                };
                (weight.ln() - (-rng.random::<f32>().ln()).ln()) * 1024.0
            };
            let drawn = moves
                .iter()
                .max_by_key(|candidate| weight(candidate) as i64);
            let is_best = |candidate: &&Candidate<_>| Some(candidate.cell.into()) == best;
            let next = match rng.random::<f32>() {
                lot if lot < straying / 2.0 => moves.iter().choose(rng),
                lot if lot < 0.5 + straying => drawn,
                _ => moves.iter().find(is_best),
            };
            steps.push((exercise, next.filter(is_best).map(|next| next.same_side)));
            let Some(next) = next else {
                break;
            };
            (node, target) = (next.node, next.target(target));
            let is_in_proof = odds <= 0 || drawn.is_some_and(|drawn| drawn.cell == next.cell);
            let Forecast { reach, miss } = Forecast::with_doubt(self.forecast(&node, target), 0.0);
            let (ours, theirs) = (
                usize::from(odds <= 0),
                usize::from((odds > 0) != next.same_side),
            );
            links.push(is_in_proof.then_some((ours, theirs, [reach, miss][theirs])));
        }
        // A cost is made of the next moves' forecasts, and by now one of those is known better.
        for (index, link) in links.into_iter().enumerate().rev() {
            let next = &steps[index + 1].0;
            if let Some((ours, theirs, forecast)) = link
                && (next.chance < 0.5) == (theirs == 1)
            {
                let surprise = (next.nodes[theirs] / forecast).powf(COST_HINDSIGHT);
                let nodes = &mut steps[index].0.nodes[ours];
                *nodes = (*nodes * surprise).max(1.0);
            }
        }
        with_hindsight(steps)
    }

    fn open_bounds(&self, node: &Node<S::Word>) -> Bounds {
        Bounds::of_quiet(node.discs().empty_cells(&self.search.expander.shape))
    }

    /// Also the log-odds of reaching `target`, and the best move's cell unless they are proven.
    fn judge(
        &mut self,
        node: &Node<S::Word>,
        target: i32,
    ) -> (Exercise<S::Word>, i32, Option<u32>) {
        let (discs, before) = (node.discs(), self.search.nodes);
        if Forecast::new(self.forecast(node, target)).cheapest() < CHEAP
            && let Some(score) = self.search.test(node, target, 3 * CHEAP as u64)
        {
            let exercise =
                Exercise::proven(discs, target, score >= target, self.search.nodes - before);
            return (
                exercise,
                if score >= target { PROVEN } else { -PROVEN },
                None,
            );
        }
        let (odds, best) = self.look(node, target, CHOICES, [-PROVEN, PROVEN]);
        let exercise = Exercise {
            discs,
            target,
            chance: chance((odds as f32 / (1 << ANSWER_BITS) as f32).clamp(-20.0, 20.0)),
            nodes: self.nodes(node, target),
        };
        (exercise, odds, best.filter(|_| odds.abs() < PROVEN))
    }

    /// What the forecasts of its moves make of the cost of a node.
    fn nodes(&mut self, node: &Node<S::Word>, target: i32) -> [f32; 2] {
        let (mut reach, mut cheapest, mut sum, mut dearest) = (0.0, f32::MAX, 0.0, 0.0_f32);
        for candidate in &self.moves(node, target).unwrap_or_default() {
            let answers = self.forecast(&candidate.node, candidate.target(target));
            let swap = !candidate.same_side;
            let [plain, wary] =
                [0.0, 2.0].map(|doubt| Forecast::with_doubt(answers, doubt).swapped_if(swap));
            if wary.reach < cheapest {
                (reach, cheapest) = (plain.reach, wary.reach);
            }
            (sum, dearest) = (sum + plain.miss, dearest.max(plain.miss));
        }
        [
            1.0 + reach * RETRIES,
            1.0 + dearest + UNSHARED * (sum - dearest),
        ]
    }
}
