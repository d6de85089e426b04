//! The positions of a game so far, and the two draw rules that depend on them.

use crate::rules::{Ending, Move, Outcome, Rules};

#[derive(Clone, Copy)]
struct Step<P> {
    position: P,
    quiet_plies: u32,
}

#[derive(Clone)]
pub(crate) struct History<G: Rules> {
    earlier: Vec<Step<G::Position>>,
    now: Step<G::Position>,
}

impl<G: Rules> History<G> {
    pub(crate) fn new(position: G::Position) -> Self {
        Self {
            earlier: Vec::new(),
            now: Step {
                position,
                quiet_plies: 0,
            },
        }
    }

    pub(crate) fn position(&self) -> &G::Position {
        &self.now.position
    }

    /// Plies played since the position that the history began with.
    pub(crate) fn plies(&self) -> usize {
        self.earlier.len()
    }

    /// Plies since the last one that made progress.
    pub(crate) fn quiet_plies(&self) -> u32 {
        self.now.quiet_plies
    }

    pub(crate) fn push(&mut self, rules: &G, legal: Move) {
        let before = self.now;
        let position = rules.play(&before.position, legal);
        let progress = rules.makes_progress(&before.position, legal, &position);
        self.earlier.push(before);
        self.now = Step {
            position,
            quiet_plies: if progress { 0 } else { before.quiet_plies + 1 },
        };
    }

    /// Takes one ply back, if there is one.
    pub(crate) fn pop(&mut self) -> bool {
        self.earlier.pop().map(|step| self.now = step).is_some()
    }

    /// The positions that could stand again, the current one first.
    pub(crate) fn repeatable(&self) -> impl Iterator<Item = &G::Position> {
        let earlier = self.earlier.iter().rev();
        let earlier = earlier.take(self.now.quiet_plies.min(G::NO_PROGRESS_PLIES) as usize);
        std::iter::once(&self.now)
            .chain(earlier)
            .map(|step| &step.position)
    }

    /// How often `position` has stood since the last progress, now included.
    pub(crate) fn times_stood(&self, position: &G::Position) -> usize {
        self.repeatable().filter(|&stood| stood == position).count()
    }

    /// A copy without the plies that no draw rule can look back to.
    pub(crate) fn recent(&self) -> Self {
        let kept = self.repeatable().count() - 1;
        Self {
            earlier: self.earlier[self.earlier.len() - kept..].to_vec(),
            now: self.now,
        }
    }

    pub(crate) fn ending(&self, rules: &G, draw_rules: bool) -> Option<Ending> {
        let drawn = |reason| Ending {
            outcome: Outcome::Draw,
            reason,
        };
        rules.ending(self.position()).or_else(|| {
            if !(G::REPEATS && draw_rules) {
                None
            } else if self.times_stood(self.position()) >= 3 {
                Some(drawn("repetition"))
            } else {
                (self.quiet_plies() >= G::NO_PROGRESS_PLIES).then(|| drawn("noprogress"))
            }
        })
    }
}
