//! Proves that H cannot lose, or that it must, by the board alone.
//!
//! Play can go on for ever, so a proof of safety is a closed set of positions with C to move:
//! whatever C plays in one, H has a reply that leads to another, that passes every enemy, or that
//! completes a fortress. Only sideways steps can be undone, so the set is closed one *slice* at a
//! time: the positions that those steps connect. They are taken to be safe until one has a move
//! without a reply.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use super::Checkers;
use super::board::{Position, encode};
use crate::platform::bits::{Word, scramble};
use crate::platform::sort::sort_few;
use crate::rules::{MAX_MOVES, Outcome, Rules, Side};
use crate::search::Monitor;

/// In the first round, H tries only the replies that bring a fortress nearer.
const BUILDING: u8 = 0;
/// A fortress that is further off is not tried, which keeps that round short on any board.
const MOST_BUILDING_STEPS: u32 = 5;
/// In the others, H does not try a reply whose log-odds of losing are higher than this. Each round
/// that fails for want of such replies is followed by a bolder one.
const BOLDNESS: [f32; 4] = [-3.0, 0.0, 3.0, f32::INFINITY];
/// The reluctance that a step further from a fortress is worth there.
const BUILDING_STEP: f32 = 3.0;
/// The steps that count where H has too few pieces at home.
const NO_FORTRESS: u32 = 30;
/// Lower log-odds of losing are all much the same.
const SLIGHT_RISK: f32 = -3.0;
/// The tables of smaller boards are left aside, so that proofs there are independent of them.
const SMALLEST_PROBED: u32 = 5;
const NODES_A_TICK: u64 = 64;

/// How H fares. Worse states compare less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    Lost,
    /// Lost, unless a reply helps that is too bold for this round.
    Doubted,
    Safe,
}

#[derive(Clone, Copy)]
struct Record {
    state: State,
    /// The round that doubted it.
    round: u8,
    /// The logarithm of the nodes spent.
    cost: u8,
}

/// The pieces of a position with C to move, or of its mirror image.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key<W>([W; 2]);

impl<W: Word> Hash for Key<W> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(Word::hash(self.0[1], Word::hash(self.0[0], 0)));
    }
}

/// For keys that are well mixed already.
#[derive(Default)]
struct Unmixed(u64);

impl Hasher for Unmixed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = (bytes.iter()).fold(self.0, |hash, &byte| scramble(hash ^ u64::from(byte)));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

type Map<W, V> = HashMap<Key<W>, V, BuildHasherDefault<Unmixed>>;

/// What has been proved so far. Each record holds by itself, so any may be dropped.
pub(super) struct Records<W>(Map<W, Record>);

impl<W> Default for Records<W> {
    fn default() -> Self {
        Self(Map::default())
    }
}

/// A move of C's from a member of the slice, which needs a reply.
#[derive(Clone, Copy)]
struct Challenge<W> {
    member: usize,
    position: Position<W>,
    is_sideways: bool,
}

struct Member<W> {
    key: Key<W>,
    /// Safe until it is shown not to be.
    state: State,
    /// The challenges that it answers.
    answers: Vec<Challenge<W>>,
}

struct Slice<W> {
    members: Vec<Member<W>>,
    places: Map<W, usize>,
    /// The open challenges, with the next one last.
    challenges: Vec<Challenge<W>>,
    /// The node count at its beginning.
    began: u64,
}

/// A position after H's reply.
struct Reply<W> {
    position: Position<W>,
    key: Key<W>,
    stays_in_slice: bool,
}

pub(super) struct Closer<'a, W> {
    rules: &'a Checkers<W>,
    records: &'a mut Records<W>,
    monitor: &'a Monitor<'a>,
    /// Bounds the records, and with a sixteenth of it the members of open slices.
    most_records: usize,
    open_members: usize,
    /// The squares of each column in the left half.
    columns: Vec<W>,
    round: u8,
    nodes: u64,
}

impl<'a, W: Word> Closer<'a, W> {
    pub(super) fn new(
        rules: &'a Checkers<W>,
        records: &'a mut Records<W>,
        monitor: &'a Monitor<'a>,
        bytes: usize,
    ) -> Self {
        let size = rules.size;
        let column = |column| (0..size).fold(W::ZERO, |all, row| all | W::bit(row * size + column));
        // A map has a power of two of slots, fills seven eighths, and holds its old half as it grows.
        let slots = (bytes / size_of::<(Key<W>, Record)>() * 2 / 3).max(1 << 12);
        Self {
            rules,
            records,
            monitor,
            most_records: (1 << slots.ilog2()) / 8 * 7,
            open_members: 0,
            columns: (0..size / 2).map(column).collect(),
            round: 0,
            nodes: 0,
        }
    }

    /// Whether H can avoid a loss. `None`, here and below, if the time or the memory ran out.
    pub(super) fn is_safe(&mut self, position: &Position<W>) -> Option<bool> {
        self.is_safe_by(BOLDNESS.len() as u8, position)
    }

    /// Whether H is safe already, or C cannot keep it from a fortress.
    pub(super) fn finds_shelter(&mut self, position: &Position<W>) -> bool {
        self.is_safe_by(BUILDING, position) == Some(true)
    }

    fn is_safe_by(&mut self, last_round: u8, position: &Position<W>) -> Option<bool> {
        let mut state = Some(State::Doubted);
        for round in BUILDING..=last_round {
            if state == Some(State::Doubted) {
                self.round = round;
                state = match position.side {
                    Side::First => self.answer(None, position),
                    Side::Second => self.close(position),
                };
            }
        }
        self.monitor
            .count(std::mem::take(&mut self.nodes) % NODES_A_TICK);
        Some(state? == State::Safe)
    }

    /// What is known without a search of a position with C to move, and the nodes that it took.
    pub(super) fn recall(&self, position: &Position<W>) -> Option<(State, f32)> {
        let recorded = || {
            let record = self.records.0.get(&self.key(position))?;
            let says_much = record.state != State::Doubted || record.round != BUILDING;
            says_much.then(|| (record.state, f32::from(record.cost).exp2()))
        };
        let evident = self.evident(position).map(|state| (state, 1.0));
        evident.or_else(recorded)
    }

    /// The steps to a fortress that is near, and that C is not known to prevent.
    pub(super) fn steps_to_shelter(&self, position: &Position<W>) -> Option<u32> {
        let steps = self.rules.steps_to_fortress(position.other)?;
        let is_untried = !self.records.0.contains_key(&self.key(position));
        (steps < MOST_BUILDING_STEPS && is_untried).then_some(steps)
    }

    /// The log-odds that C, who is to move, wins.
    pub(super) fn risk(&self, position: &Position<W>) -> f32 {
        let captured = self.rules.after_capture(position);
        let after_capture = captured.map_or(f32::MIN, |next| self.rules.outlook(&next).loss);
        self.rules.outlook(position).win.max(after_capture)
    }

    /// How little H wants to reach a position of this risk. Pieces that stay at home come back
    /// to the same positions, which keeps the set small.
    pub(super) fn reluctance(&self, position: &Position<W>, risk: f32) -> f32 {
        let rows = || {
            position
                .other
                .ones()
                .map(|square| self.rules.row_of(square))
        };
        let foremost = rows().max().unwrap_or(0) as f32;
        let all = rows().sum::<u32>() as f32;
        risk.max(SLIGHT_RISK) + 0.01 * risk + foremost + all
    }

    /// From the rules or the tables, whoever is to move.
    pub(super) fn evident(&self, position: &Position<W>) -> Option<State> {
        let (rules, [own, enemy]) = (self.rules, position.pieces_for(Side::First));
        let outcome = match rules.ending(position) {
            Some(ending) => ending.outcome,
            None if rules.cannot_lose(own, enemy, Side::First) => return Some(State::Safe),
            None if rules.has_fortress(own, enemy) => return Some(State::Safe),
            None if rules.size < SMALLEST_PROBED => return None,
            None => rules.verdict(position)?.outcome(),
        };
        let ours = if position.side == Side::First {
            outcome
        } else {
            !outcome
        };
        Some(if ours == Outcome::Loss {
            State::Lost
        } else {
            State::Safe
        })
    }

    fn key(&self, position: &Position<W>) -> Key<W> {
        let mirror = |mut pieces: W| {
            for (index, &column) in (0..).zip(&self.columns) {
                let distance = self.rules.size - 1 - 2 * index;
                let differing = (pieces ^ pieces.down(distance)) & column;
                pieces ^= differing | differing.up(distance);
            }
            pieces
        };
        let pieces = [position.other, position.mover];
        Key(pieces.min(pieces.map(mirror)))
    }

    /// A doubt counts only if this round is no bolder than the one that had it.
    fn recorded(&self, key: &Key<W>) -> Option<State> {
        let record = self.records.0.get(key)?;
        (record.state != State::Doubted || record.round >= self.round).then_some(record.state)
    }

    fn record(&mut self, key: Key<W>, state: State, began: u64) {
        let records = &mut self.records.0;
        if records.len() >= self.most_records {
            let mut costs: Vec<u8> = records.values().map(|record| record.cost).collect();
            let median = *costs.select_nth_unstable(records.len() / 2).1;
            // Draining leaves no marks of removal behind, which would make the map grow.
            let kept = records.drain().filter(|(_, record)| record.cost > median);
            let kept: Vec<_> = kept.collect();
            records.extend(kept);
        }
        let (round, cost) = (self.round, (self.nodes - began).max(1).ilog2() as u8);
        records.insert(key, Record { state, round, cost });
    }

    /// Settles a position with C to move, and with it the part of its slice that H needs.
    fn close(&mut self, position: &Position<W>) -> Option<State> {
        let key = self.key(position);
        if let Some(state) = self.evident(position).or_else(|| self.recorded(&key)) {
            return Some(state);
        }
        let mut slice = Slice {
            members: Vec::new(),
            places: Map::default(),
            challenges: Vec::new(),
            began: self.nodes,
        };
        self.admit(&mut slice, position, key)?;
        while slice.members[0].state == State::Safe
            && let Some(challenge) = slice.challenges.pop()
        {
            if slice.members[challenge.member].state != State::Safe {
                continue;
            }
            let state = self.answer(Some((&mut slice, challenge)), &challenge.position)?;
            if state != State::Safe {
                let member = &mut slice.members[challenge.member];
                member.state = state;
                slice.challenges.append(&mut member.answers);
                self.record(member.key, state, slice.began);
            }
        }
        self.open_members -= slice.members.len();
        let state = slice.members[0].state;
        if state == State::Safe {
            for member in slice.members.iter().filter(|it| it.state == State::Safe) {
                self.record(member.key, State::Safe, slice.began);
            }
        }
        Some(state)
    }

    /// Takes a position to be safe, and lines up C's moves there, the most dangerous to come first.
    fn admit(
        &mut self,
        slice: &mut Slice<W>,
        position: &Position<W>,
        key: Key<W>,
    ) -> Option<usize> {
        self.open_members += 1;
        if self.open_members > self.most_records / 16 {
            self.monitor.note("the proof needs a larger Hash");
            return None;
        }
        let member = slice.members.len();
        let (state, answers) = (State::Safe, Vec::new());
        slice.members.push(Member {
            key,
            state,
            answers,
        });
        slice.places.insert(key, member);
        let rated = |(position, is_sideways)| {
            let challenge = Challenge {
                member,
                position,
                is_sideways,
            };
            (self.rules.outlook(&position).loss, challenge)
        };
        let mut moves: Vec<_> = self.successors(position).into_iter().map(rated).collect();
        sort_few(&mut moves, |&(risk, _)| risk);
        slice.challenges.extend(moves.into_iter().map(|(_, it)| it));
        Some(member)
    }

    /// Finds H a reply in `position`. One that is only taken to be safe remembers the challenge.
    fn answer(
        &mut self,
        mut within: Option<(&mut Slice<W>, Challenge<W>)>,
        position: &Position<W>,
    ) -> Option<State> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_A_TICK) && self.monitor.tick(NODES_A_TICK) {
            return None;
        }
        if within.is_some()
            && let Some(state) = self.evident(position)
        {
            return Some(state);
        }

        // A reply that is known, or in the set already, adds nothing to the proof.
        let (mut best, mut fresh, mut member) = (State::Lost, Vec::new(), None);
        let was_sideways = within.as_ref().is_some_and(|(_, it)| it.is_sideways);
        for (next, is_sideways) in self.successors(position) {
            let (key, stays_in_slice) = (self.key(&next), was_sideways && is_sideways);
            let place = within
                .as_ref()
                .filter(|_| stays_in_slice)
                .and_then(|(slice, _)| {
                    let place = *slice.places.get(&key)?;
                    Some((place, slice.members[place].state))
                });
            match (place, self.evident(&next).or_else(|| self.recorded(&key))) {
                (_, Some(State::Safe)) => return Some(State::Safe),
                (Some((place, State::Safe)), _) => member = Some(place),
                (Some((_, state)), _) | (None, Some(state)) => best = best.max(state),
                (None, None) => fresh.push(Reply {
                    position: next,
                    key,
                    stays_in_slice,
                }),
            }
        }
        if let (Some(place), Some((slice, challenge))) = (member, &mut within) {
            slice.members[place].answers.push(*challenge);
            return Some(State::Safe);
        }

        let mut ranked = Vec::new();
        for reply in fresh {
            match self.rank(position, &reply.position) {
                Some(rank) => ranked.push((rank, reply)),
                None => best = best.max(State::Doubted),
            }
        }
        sort_few(&mut ranked, |&(risk, _)| risk);
        for (_, reply) in ranked {
            if let Some((slice, challenge)) = within.as_mut().filter(|_| reply.stays_in_slice) {
                let place = self.admit(slice, &reply.position, reply.key)?;
                slice.members[place].answers.push(*challenge);
                return Some(State::Safe);
            }
            best = best.max(self.close(&reply.position)?);
            if best == State::Safe {
                break;
            }
        }
        Some(best)
    }

    /// H tries the reply of the lowest rank first. `None` if this round does not try it.
    fn rank(&self, before: &Position<W>, after: &Position<W>) -> Option<f32> {
        let steps = |pieces| self.rules.steps_to_fortress(pieces).unwrap_or(NO_FORTRESS);
        let left = steps(after.other);
        if self.round == BUILDING {
            let is_nearer = left < MOST_BUILDING_STEPS && left < steps(before.mover);
            return is_nearer.then_some(left as f32);
        }
        let risk = self.risk(after);
        let rank = || self.reluctance(after, risk) + BUILDING_STEP * left as f32;
        (risk <= BOLDNESS[usize::from(self.round - 1)]).then(rank)
    }

    /// The position after each move, and whether that move can be undone.
    fn successors(&self, position: &Position<W>) -> Vec<(Position<W>, bool)> {
        let (rules, mut found) = (self.rules, Vec::with_capacity(MAX_MOVES));
        rules.each_move(position, rules.empty(position), |from, to, _| {
            let next = rules.after(position, from, to);
            found.push((
                next,
                !rules.makes_progress(position, encode(from, to), &next),
            ));
        });
        found
    }
}
