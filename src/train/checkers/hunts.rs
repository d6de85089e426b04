//! Lessons from games in which one side, the hunter, only tries to win. Against a fallible quarry
//! they teach hope, and against the network's own best defence they teach what can be forced.
//!
//! The network looks one move ahead: many quick games teach more than a few careful ones.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::fallible::Fallible;
use super::student::Sample;
use super::tables::FORCED_DISCOUNT;
use crate::games::checkers::Checkers;
use crate::games::checkers::board::Position;
use crate::games::checkers::network::{OUTPUTS, Sums};
use crate::games::checkers::outlook::Odds;
use crate::platform::bits::Word;
use crate::rules::history::History;
use crate::rules::{Move, Outcome, Rules, Side};

/// What is left of a hope for each ply that it lies ahead.
const HOPE_DISCOUNT: f32 = 0.9975;
/// The share of a label that comes from the next position's label, and not from the network.
const HOPE_HINDSIGHT: f32 = 0.85;
const FORCED_HINDSIGHT: f32 = 0.85;
/// A hunter that hopes also weighs a forced win and a forced loss.
const WIN_WEIGHT: f32 = 0.3;
const LOSS_WEIGHT: f32 = 1.5;
/// Hope shows the way where no win is in sight.
const HOPE_WEIGHT: f32 = 0.02;
/// After so many plies without progress, a sideways step is worth half to the hunter.
const PATIENCE: f32 = 60.0;
/// What is left of a move that repeats a position.
const REPEATED: f32 = 0.8;
/// The share of games that begin with pieces missing, from which a novice learns to finish.
const THINNED: f64 = 0.25;
/// The share of fallible opponents that mostly play the best defence.
const CAREFUL: f64 = 0.08;
/// For each row of the board.
const LONGEST_HOPE: usize = 50;
const LONGEST_FORCED: usize = 6;
/// A game whose chance is further than this from even may be broken off.
const DECIDED: f32 = 0.497;

struct Ply<W> {
    position: Position<W>,
    /// The hunter's chance after the network's choice, if the network chose.
    chance: Option<f32>,
    is_followed: bool,
}

/// How a game is played.
struct Hunt {
    hunter: Side,
    /// `None` for the best defence.
    quarry: Option<Fallible>,
    /// The chance that a fallible quarry finds the best defence.
    care: f64,
    /// The chance of a random move. A search judges far stranger positions than good play reaches.
    straying: f64,
    longest: usize,
}

pub(super) struct Teacher<'a, W> {
    pub(super) rules: &'a Checkers<W>,
    pub(super) sums: Sums,
    pub(super) rng: &'a mut SmallRng,
    pub(super) samples: &'a mut Vec<Sample>,
}

impl<W: Word> Teacher<'_, W> {
    /// Plays a fallible opponent. Returns the positions, and whether the hunter won.
    pub(super) fn teach_hope(&mut self) -> (Vec<Position<W>>, bool) {
        let (mut start, rng) = (self.rules.start(), &mut *self.rng);
        if rng.random_bool(THINNED) {
            for pieces in [&mut start.mover, &mut start.other] {
                for _ in 0..rng.random_range(0..self.rules.size - 2) {
                    *pieces ^= pieces.ones().choose(rng).map_or(W::ZERO, W::bit);
                }
            }
        }
        let hunt = Hunt {
            hunter: if rng.random() {
                start.side
            } else {
                !start.side
            },
            quarry: Some(Fallible::random(rng)),
            care: if rng.random_bool(CAREFUL) { 0.7 } else { 0.0 },
            straying: 0.06 * rng.random::<f64>().powi(2),
            longest: LONGEST_HOPE * self.rules.size as usize,
        };
        self.teach(start, hunt)
    }

    /// Hunts the best defence from one of `positions`, most likely from one that is in doubt.
    pub(super) fn teach_forced(&mut self, positions: &[Position<W>]) {
        let Some(&start) = positions.choose(self.rng) else {
            return;
        };
        let outlook = self.rules.calm_outlook(&mut self.sums, &start);
        let (hunter, outlook) = match self.rng.random() {
            true => (start.side, outlook),
            false => (!start.side, outlook.flipped()),
        };
        let chance = outlook.odds().win;
        if self.rng.random::<f32>() < 0.2 + 4.0 * chance * (1.0 - chance) {
            let hunt = Hunt {
                hunter,
                quarry: None,
                care: 1.0,
                straying: 0.03 + 0.3 * self.rng.random::<f64>().powi(2),
                longest: LONGEST_FORCED * self.rules.size as usize,
            };
            self.teach(start, hunt);
        }
    }

    fn teach(&mut self, start: Position<W>, mut hunt: Hunt) -> (Vec<Position<W>>, bool) {
        let (rules, hunter, hopes) = (self.rules, hunt.hunter, hunt.quarry.is_some());
        let (game, is_won) = self.play(start, &mut hunt);
        let (discount, hindsight) = match hopes {
            true => (HOPE_DISCOUNT, HOPE_HINDSIGHT),
            false => (FORCED_DISCOUNT, FORCED_HINDSIGHT),
        };
        let mut label = f32::from(is_won);
        for ply in game.iter().rev() {
            label = match ply.chance {
                _ if !hopes && rules.holds_draw(&ply.position, !hunter) => 0.0,
                Some(chance) if ply.is_followed => chance + hindsight * (label - chance),
                Some(chance) => chance,
                None => label,
            } * discount;
            let mut targets = [None; OUTPUTS];
            // What is proved comes free with every sample.
            for (target, side) in targets
                .iter_mut()
                .zip([!ply.position.side, ply.position.side])
            {
                *target = rules.holds_draw(&ply.position, side).then_some(0.0);
            }
            let output = 2 * usize::from(hopes) + usize::from(ply.position.side != hunter);
            targets[output] = Some(label);
            (self.samples).push(Sample::new(rules.size, &ply.position, targets));
        }
        (game.iter().map(|ply| ply.position).collect(), is_won)
    }

    fn play(&mut self, start: Position<W>, hunt: &mut Hunt) -> (Vec<Ply<W>>, bool) {
        let (rules, mut game) = (self.rules, Vec::new());
        let mut history = History::<Checkers<W>>::new(start);
        loop {
            let position = *history.position();
            let is_hunting = position.side == hunt.hunter;
            if let Some(ending) = history.ending(rules, true) {
                let wanted = if is_hunting {
                    Outcome::Win
                } else {
                    Outcome::Loss
                };
                return (game, ending.outcome == wanted);
            }
            let [hunters, quarry] = position.pieces_for(hunt.hunter);
            let is_over = match hunt.quarry {
                Some(_) => rules.cannot_lose(quarry, hunters, !hunt.hunter),
                None => rules.holds_draw(&position, !hunt.hunter),
            };
            if is_over {
                return (game, false);
            }

            let (mv, chance, is_followed) = match &mut hunt.quarry {
                Some(quarry) if !is_hunting => match self.rng.random_bool(hunt.care) {
                    true => (Some(self.best(&history, hunt).0), None, true),
                    false => (Some(quarry.choose(rules, &position, self.rng)), None, true),
                },
                _ => {
                    let (best, chance) = self.best(&history, hunt);
                    let is_dull = (chance - 0.5).abs() > DECIDED && self.rng.random_ratio(1, 8);
                    let mv = match self.rng.random_bool(hunt.straying) {
                        _ if is_dull || game.len() >= hunt.longest => None,
                        true => rules.moves(&position).choose(self.rng).copied(),
                        false => Some(best),
                    };
                    (mv, Some(chance), mv == Some(best))
                }
            };
            game.push(Ply {
                position,
                chance,
                is_followed,
            });
            match mv {
                Some(mv) => history.push(rules, mv),
                None => return (game, false),
            }
        }
    }

    /// The network's move for either side, and the hunter's chance after it.
    fn best(&mut self, history: &History<Checkers<W>>, hunt: &Hunt) -> (Move, f32) {
        let (rules, position, hopes) = (self.rules, history.position(), hunt.quarry.is_some());
        let is_hunting = position.side == hunt.hunter;
        let patience = 1.0 / (1.0 + (history.quiet_plies() as f32 / PATIENCE).powi(2));
        let mut best = (f32::MIN, Move::NONE, 0.0);
        for mv in rules.moves(position) {
            let next = rules.play_inlined(position, mv);
            let outlook = rules.calm_outlook(&mut self.sums, &next);
            let Odds { win, loss, hope } = match is_hunting {
                true => outlook.flipped().odds(),
                false => outlook.odds(),
            };
            let (gain, risk) = match hopes && is_hunting {
                true => (hope + WIN_WEIGHT * win, LOSS_WEIGHT * loss),
                false => (win + HOPE_WEIGHT * hope, 0.0),
            };
            let worth = match is_hunting {
                false => -gain,
                true if gain - risk <= best.0 => continue,
                true if rules.makes_progress(position, mv, &next) => gain - risk,
                true => gain * patience * REPEATED.powi(history.times_stood(&next) as i32) - risk,
            };
            if worth > best.0 {
                best = (worth, mv, if hopes { hope } else { win });
            }
        }
        (best.1, best.2)
    }
}
