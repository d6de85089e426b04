//! Ranks the moves that the tables call safe by the chance that a fallible opponent then goes wrong.
//!
//! It is expectimax: we take our best move, and the opponent takes any reply that looks sound at
//! a glance. The tables tell whether a reply loses, and the network what hope is left at the horizon.

use arrayvec::ArrayVec;

use super::Checkers;
use super::board::Position;
use super::network::Sums;
use crate::platform::bits::{Word, scramble};
use crate::platform::sort::sort_few;
use crate::play::expert::{Expert, Turn};
use crate::play::sparring::minimax;
use crate::rules::{MAX_MOVES, Move, NO_PROGRESS_PLIES, Outcome, Rules, Verdict};

/// The weight of a reply that drops a piece at once or misses a capture; a sound one has 1.
const CARELESS: f32 = 0.02;
/// The weight of a losing reply that costs a piece within four plies, which people often see.
const SEEN_THROUGH: f32 = 0.1;
/// A chance now is worth a little more than the same chance a move later.
const DELAY: f32 = 0.98;
/// What the network's hope counts at the horizon, beside a chance that has been seen.
const PROMISE: f32 = 0.9;
/// What is left of a move that makes a position stand for the second time.
const REPEATED: f32 = 0.9;
/// And of one that lets the opponent repeat a position for the third time.
const DRAW_OFFERED: f32 = 0.5;
/// Our moves that are followed beyond the first reply, at the root and below it.
const ROOT_BEAM: usize = 4;
const BEAM: usize = 2;
/// Roughly how much longer each further reply takes.
const GROWTH: f64 = 8.0;
const MOST_REPLIES: u32 = 12;
const CACHE_SLOTS: usize = 1 << 16;
const NODES_PER_TICK: u64 = 256;

/// What the draw rules leave of the chances after `mv`.
pub(super) fn freshness<W: Word>(turn: &Turn<Checkers<W>>, mv: Move) -> f32 {
    let (rules, history) = (turn.rules, turn.history);
    let next = rules.play(history.position(), mv);
    if !turn.settings.draw_rules || rules.makes_progress(history.position(), mv, &next) {
        return 1.0;
    }
    let ends_game = |reply: &Position<W>| history.times_stood(reply) >= 2;
    let left = match history.times_stood(&next) {
        2.. => 0.0,
        _ if rules.successors(&next).iter().any(ends_game) => DRAW_OFFERED,
        1 => REPEATED,
        0 => 1.0,
    };
    let waited = (history.quiet_plies() + 2) as f32 / NO_PROGRESS_PLIES as f32;
    left * (1.0 - waited * waited).max(0.0)
}

pub(super) struct Trapper<'a, 't, W: Word> {
    turn: &'t Turn<'a, Checkers<W>>,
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
    pub(super) fn new(turn: &'t Turn<'a, Checkers<W>>, moves: &[Move]) -> Self {
        let Turn {
            history, settings, ..
        } = *turn;
        let is_last_time =
            |position: &Position<W>| settings.draw_rules && history.times_stood(position) >= 2;
        Self {
            turn,
            ranked: moves.iter().map(|&mv| (0.0, mv)).collect(),
            replies: 0,
            stood_twice: history.repeatable().copied().filter(is_last_time).collect(),
            cache: vec![(0, 0.0); CACHE_SLOTS],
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
        let mut ranked = self.ranked.clone();
        let width = if replies <= 2 {
            ranked.len()
        } else {
            ranked.len().min(ROOT_BEAM)
        };
        for (prospects, mv) in &mut ranked[..width] {
            let next = self.turn.rules.play(self.turn.history.position(), *mv);
            *prospects = self.after_our_move(&next, replies) * freshness(self.turn, *mv);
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
        let has_time = !over && spent + GROWTH * (spent - before) < 1.0;
        has_choice && has_time && !deep_enough && replies < MOST_REPLIES
    }

    /// For the side to move. A table that fails is taken to say a draw.
    fn outcome(&mut self, position: &Position<W>) -> Outcome {
        self.uncounted += 1;
        let verdict = self.turn.rules.verdict(position);
        verdict.map_or(Outcome::Draw, Verdict::outcome)
    }

    /// Of a drawn position.
    fn after_our_move(&mut self, next: &Position<W>, replies: u32) -> f32 {
        let is_hopeless = self
            .turn
            .rules
            .cannot_lose(next.mover, next.other, next.side);
        match is_hopeless || self.stood_twice.contains(next) {
            true => 0.0,
            false => self.cached(next, replies, Self::their_turn),
        }
    }

    fn our_turn(&mut self, position: &Position<W>, replies: u32) -> f32 {
        let mut options = ArrayVec::<_, MAX_MOVES>::new();
        for next in self.turn.rules.successors(position) {
            if self.outcome(&next) == Outcome::Draw {
                options.push((self.after_our_move(&next, 1), next));
            }
        }
        sort_few(&mut options, |option| -option.0);
        let deeper = |&(first, next): &(f32, Position<W>)| match replies {
            1 => first,
            _ => self.after_our_move(&next, replies),
        };
        options.iter().take(BEAM).map(deeper).fold(0.0, f32::max)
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
        for (next, glance) in options.iter().zip(glances) {
            let is_won = self.outcome(next) == Outcome::Win;
            let weight = match glance == best {
                true if is_won && self.gains_within_three_plies(next, -best) => SEEN_THROUGH,
                true => 1.0,
                false => CARELESS,
            };
            let prospects = if self.stood_twice.contains(next) {
                0.0
            } else if is_won {
                1.0
            } else if replies > 1 && glance == best {
                DELAY * self.cached(next, replies - 1, Self::our_turn)
            } else {
                PROMISE * rules.calm_outlook(&mut self.sums, next).odds().hope
            };
            (total, weights) = (total + weight * prospects, weights + weight);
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
            self.aborted |= over || monitor.spent() >= 1.0;
        }
        let key = scramble(self.turn.rules.key(position) ^ u64::from(replies));
        let slot = key as usize % CACHE_SLOTS;
        if self.cache[slot].0 != key && !self.aborted {
            self.cache[slot] = (key, compute(self, position, replies));
        }
        self.cache[slot].1
    }
}
