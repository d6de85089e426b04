//! Ranks safe moves by the chance that a fallible opponent goes wrong after them.
//!
//! It is expectimax: we take our best move, and the opponent takes any reply that looks sound at
//! a glance. Whether a reply really loses comes from the tables, or else from the evaluation.

use std::ops::Not;

use arrayvec::ArrayVec;

use super::Checkers;
use super::board::Position;
use super::network::Sums;
use super::outlook::Odds;
use crate::platform::bits::{Word, scramble};
use crate::platform::sort::sort_few;
use crate::play::expert::{Expert, Turn};
use crate::play::sparring::minimax;
use crate::rules::{MAX_MOVES, Move, Outcome, Rules, Verdict};

/// The weight of a reply that drops a piece at once or misses a capture; a sound one has 1.
const CARELESS: f32 = 0.02;
/// The weight of a losing reply that costs a piece within four plies, which people often see.
const SEEN_THROUGH: f32 = 0.1;
/// A chance now is worth a little more than the same chance a move later.
const DELAY: f32 = 0.98;
/// What the network's hope counts at the horizon, beside a chance that has been seen.
const PROMISE: f32 = 0.9;
/// How many wins a loss outweighs, where the evaluation has to guess at both.
const CAUTION: f32 = 2.0;
/// What is left of a move that makes a position stand for the second time.
const REPEATED: f32 = 0.9;
/// And of one that lets the opponent repeat a position for the third time.
const DRAW_OFFERED: f32 = 0.5;
const PATIENCE: f32 = 100.0;
/// Our moves that are followed beyond the first reply, at the root and below it.
const ROOT_BEAM: usize = 4;
const GLANCE: f32 = 0.0;
const BEAM: usize = 2;
/// Roughly how much longer each further reply takes, once the beams apply.
const GROWTH: f64 = 8.0;
const MOST_REPLIES: u32 = 12;
const CACHE_SLOTS: usize = 1 << 16;
const NODES_PER_TICK: u64 = 256;

pub(super) struct Trapper<'a, 't, W: Word> {
    turn: &'t Turn<'a, Checkers<W>>,
    /// The share of the budget at which to stop.
    share: f64,
    /// Each move with its prospects, best first.
    ranked: Vec<(f32, Move)>,
    replies: u32,
    /// Positions that would be drawn if they stood once more.
    stood_twice: Vec<Position<W>>,
    cache: Vec<(u64, f32)>,
    sums: Sums,
    uncounted: u64,
    aborted: bool,
}

impl<'a, 't, W: Word> Trapper<'a, 't, W> {
    pub(super) fn new(turn: &'t Turn<'a, Checkers<W>>, moves: &[Move], share: f64) -> Self {
        let Turn {
            history, settings, ..
        } = *turn;
        let is_last_time =
            |position: &Position<W>| settings.draw_rules && history.times_stood(position) >= 2;
        Self {
            turn,
            share,
            ranked: moves.iter().map(|&mv| (0.0, mv)).collect(),
            replies: 0,
            stood_twice: history.repeatable().copied().filter(is_last_time).collect(),
            cache: vec![(0, 0.0)],
            sums: Sums::default(),
            uncounted: 0,
            aborted: false,
        }
    }

    pub(super) fn ranked(&self) -> impl Iterator<Item = Move> {
        self.ranked.iter().map(|&(_, mv)| mv)
    }

    /// The plies that the ranking has looked ahead.
    pub(super) fn depth(&self) -> u32 {
        2 * self.replies
    }

    /// Looks one reply further, and returns whether going on is worthwhile. No limit cuts the
    /// first reply short.
    pub(super) fn deepen(&mut self) -> bool {
        let (monitor, replies) = (self.turn.job.monitor, self.replies + 1);
        let before = monitor.spent();
        // No position comes twice before the second reply, and many moves never get that far.
        if replies == 2 {
            self.cache = vec![(0, 0.0); CACHE_SLOTS];
        }
        let mut ranked = self.ranked.clone();
        let width = if replies <= 2 {
            ranked.len()
        } else {
            ranked.len().min(ROOT_BEAM)
        };
        for (prospects, mv) in &mut ranked[..width] {
            *prospects = self.root_move(*mv, replies);
        }
        let over = monitor.tick(std::mem::take(&mut self.uncounted));
        if self.aborted {
            return false;
        }
        sort_few(&mut ranked[..width], |option| -option.0);
        (self.ranked, self.replies) = (ranked, replies);

        let spent = monitor.spent();
        let has_choice = self.ranked.len() > 1 && self.ranked[0].0 > 0.0;
        let deep_enough = monitor
            .budget()
            .depth
            .is_some_and(|depth| self.depth() >= depth);
        let growth = match replies {
            1 => GROWTH.max(width.pow(2) as f64 / 4.0),
            _ => GROWTH,
        };
        let has_time = !over && spent + growth * (spent - before) < self.share;
        has_choice && has_time && !deep_enough && replies < MOST_REPLIES
    }

    fn root_move(&mut self, mv: Move, replies: u32) -> f32 {
        let Turn {
            rules,
            history,
            settings,
            ..
        } = *self.turn;
        let next = rules.play(history.position(), mv);
        let odds = self.odds(&next);
        let prospects = self.after_our_move(&next, odds, replies);
        if !settings.draw_rules || rules.makes_progress(history.position(), mv, &next) {
            return prospects;
        }
        // Waiting is worth less and less as the no-progress draw comes near.
        let waited = (history.quiet_plies() + 2) as f32 / PATIENCE;
        let ends_game = |reply: &Position<W>| self.stood_twice.contains(reply);
        let freshness = if rules.successors(&next).iter().any(ends_game) {
            DRAW_OFFERED
        } else if history.times_stood(&next) > 0 {
            REPEATED
        } else {
            1.0
        };
        prospects.min(prospects * freshness / (1.0 + waited * waited))
    }

    /// Our chances. Those of a win and a loss are 0 or 1 where a table tells.
    fn odds(&mut self, position: &Position<W>) -> Odds {
        self.uncounted += 1;
        let rules = self.turn.rules;
        let (mut outlook, mut outcome) = (
            rules.calm_outlook(&mut self.sums, position),
            rules.verdict(position).map(Verdict::outcome),
        );
        if position.side != self.turn.history.position().side {
            (outlook, outcome) = (outlook.flipped(), outcome.map(Not::not));
        }
        let mut odds = outlook.odds();
        if let Some(outcome) = outcome {
            [odds.win, odds.loss] = [Outcome::Win, Outcome::Loss].map(|it| f32::from(outcome == it));
        }
        odds
    }

    fn after_our_move(&mut self, next: &Position<W>, ours: Odds, replies: u32) -> f32 {
        let rules = self.turn.rules;
        let prospects = match rules.ending(next) {
            Some(_) => ours.win,
            None if self.stood_twice.contains(next) => return 0.0,
            None if ours.loss > 0.5 || rules.cannot_lose(next.mover, next.other, next.side) => 0.0,
            None if GLANCE > 0.0 => ours.hope + GLANCE * ours.win,
            None => self.cached(next, replies, Self::their_turn),
        };
        (1.0 - ours.loss) * prospects - CAUTION * ours.loss
    }

    fn our_turn(&mut self, position: &Position<W>, replies: u32) -> f32 {
        let rules = self.turn.rules;
        let mut options = ArrayVec::<_, MAX_MOVES>::new();
        for next in rules.successors(position) {
            let odds = self.odds(&next);
            options.push((self.after_our_move(&next, odds, 1), next, odds));
        }
        sort_few(&mut options, |option| -option.0);
        let deeper = |&(first, next, odds): &(f32, Position<W>, Odds)| match replies {
            1 => first,
            _ => self.after_our_move(&next, odds, replies),
        };
        options
            .iter()
            .take(BEAM)
            .map(deeper)
            .fold(-CAUTION, f32::max)
    }

    fn their_turn(&mut self, position: &Position<W>, replies: u32) -> f32 {
        let rules = self.turn.rules;
        let options = rules.successors(position);
        let glance = |next: &Position<W>| {
            -rules.material(next) - i32::from(rules.after_capture(next).is_some())
        };
        let glances: ArrayVec<i32, MAX_MOVES> = options.iter().map(glance).collect();
        let best = glances.iter().copied().max().unwrap_or(0);
        let (mut total, mut weights) = (0.0, 0.0);
        let is_open = self.odds(position).win < 0.5;
        for (next, glance) in options.iter().zip(glances) {
            let ours = self.odds(next);
            let weight = match glance == best {
                true if is_open && ours.win > 0.5 && self.gains_within_three_plies(next, -best) => {
                    SEEN_THROUGH
                }
                true => 1.0,
                false => CARELESS,
            };
            let later = if ours.win > 0.99 || rules.ending(next).is_some() {
                ours.win
            } else if replies > 1 && glance == best {
                self.cached(next, replies - 1, Self::our_turn)
            } else {
                PROMISE * ours.hope - CAUTION * ours.loss
            };
            if !self.stood_twice.contains(next) {
                total += weight * (ours.win + (1.0 - ours.win) * DELAY * later);
            }
            weights += weight;
        }
        total / weights
    }

    fn gains_within_three_plies(&self, position: &Position<W>, lead: i32) -> bool {
        let rules = self.turn.rules;
        minimax(rules, position, 3, (lead, lead + 1), &mut |leaf| {
            Some(rules.material(leaf))
        }) > Some(lead)
    }

    fn cached(
        &mut self,
        position: &Position<W>,
        replies: u32,
        compute: fn(&mut Self, &Position<W>, u32) -> f32,
    ) -> f32 {
        if self.uncounted >= NODES_PER_TICK && self.replies > 0 {
            let monitor = self.turn.job.monitor;
            let over = monitor.tick(std::mem::take(&mut self.uncounted));
            self.aborted |= over || monitor.spent() >= self.share;
        }
        let key = scramble(self.turn.rules.key(position) ^ u64::from(replies));
        let slot = key as usize & (self.cache.len() - 1);
        if self.cache[slot].0 != key && !self.aborted {
            self.cache[slot] = (key, compute(self, position, replies));
        }
        self.cache[slot].1
    }
}
