//! Which reading an input has. Every reading that a row suggests is tried on all the rows, and
//! those that fit are kept. If they give different positions, the input is refused.

use super::judge::{Judge, Position};
use super::options::{Place, Reading};
use super::row::Row;
use super::statements::{read, suggestions};
use crate::error::{Error, Result};

/// The bytes at the beginning of an input whose rows are kept, and decide before any is answered.
pub(crate) const SURVEYED: usize = 1 << 20;
/// Bounds the memory where lines are very short.
const MOST_ROWS: usize = 20_000;
const MOST_READINGS: usize = 96;
/// A reading that fails on at most one row in this many may owe that to slips.
const ROWS_FOR_A_SLIP: usize = 20;

/// One position of the input, or the reason why a line holds none.
pub(crate) struct Record {
    /// The line where it begins, and how many bytes of text have been read with it.
    pub(crate) place: (usize, u64),
    /// The position alone, which reads back as itself; or what was refused.
    pub(crate) text: String,
    pub(crate) position: Result<Position>,
    /// What else is recorded of a game, as a JSON object.
    pub(crate) details: Option<String>,
}

#[derive(Default)]
struct Candidate {
    reading: Reading,
    /// How many rows have suggested it.
    backers: usize,
    /// 2 for each row that it reads, and 1 if the position is odd.
    fit: usize,
    /// For each other candidate, the first line on which the two have different positions.
    conflicts: Vec<Option<usize>>,
}

#[derive(Default)]
pub(super) struct Survey {
    /// The first rows, and the latest.
    pub(super) rows: Vec<Row>,
    /// The usual reading comes first.
    all: Vec<Candidate>,
    chosen: usize,
    /// How many of the rows have been answered, and the last line that was given a position.
    pub(super) done: usize,
    pub(super) answered: usize,
}

impl Survey {
    pub(super) fn has_room(&self) -> bool {
        let offset = self.rows.last().map_or(0, |row| row.place.1);
        self.rows.len() < MOST_ROWS && offset < SURVEYED as u64
    }

    /// In the protocol's format each row is an input, and a refusal of it only a bad line.
    pub(super) fn add(&mut self, row: Row, judge: &Judge) -> Result<()> {
        let is_alone = judge.options.format == "protocol";
        if is_alone {
            *self = Self::default();
        }
        self.done = self.rows.len() - usize::from(!self.has_room());
        self.rows.splice(self.done.., [row]);
        match self.learn(self.done, judge) {
            Err(error) if is_alone => self.rows[0].fault = Some(error),
            learned => learned?,
        }
        Ok(())
    }

    /// A bad line is told with the readings under which it is good.
    pub(super) fn next_record(&mut self, judge: &Judge) -> Record {
        let (row, chosen) = (&self.rows[self.done], &self.all[self.chosen].reading);
        let (text, mut position) = read(row, chosen, judge);
        match &mut position {
            Ok(_) => self.answered = row.place.0,
            Err(error) => {
                let others = suggestions(row, judge).into_iter();
                let good = others.filter(|it| read(row, it, judge).1.is_ok()).take(2);
                (error.readings).extend(good.map(|it| it.apart_from(&[chosen])));
            }
        }
        self.done += 1;
        Record {
            place: row.place,
            text,
            position,
            details: row.details.clone(),
        }
    }

    /// Takes in the rows from `new` on, and decides again.
    pub(super) fn learn(&mut self, mut new: usize, judge: &Judge) -> Result<()> {
        let (known, all) = (self.all.len(), &mut self.all);
        let usual = (known == 0).then(|| judge.options.said.clone());
        let suggested = self.rows[new..].iter().map(|it| suggestions(it, judge));
        for reading in usual.into_iter().chain(suggested.flatten()) {
            let at = all.iter().position(|it| it.reading == reading);
            let at = at.unwrap_or(all.len()).min(MOST_READINGS);
            all.resize_with(all.len().max(at + 1), Candidate::default);
            (all[at].reading, all[at].backers) = (reading, all[at].backers + 1);
        }
        let count = all.len();
        for candidate in all.iter_mut().filter(|_| count > known) {
            (new, candidate.fit, candidate.conflicts) = (0, 0, vec![None; count]);
        }
        let is_needed = |row: &&Row| try_on(all, row, judge);
        let tried = self.rows[new..].iter().take_while(is_needed).count();
        if tried == 0 { Ok(()) } else { self.decide() }
    }

    /// The candidates that are left, the best first.
    fn left(&self) -> Vec<usize> {
        let (all, said) = (&self.all, &self.all[0].reading);
        // 0 is usual. Another must read more than all of a lower rank.
        let rank = |Candidate { reading: it, .. }: &Candidate| match &it.place {
            _ if !it.notation.is_empty() => 2,
            Place::Column(name) if it.place != said.place && name.parse::<u8>().is_err() => 1,
            _ => u8::from(![said.turn, "second"].contains(&it.turn)),
        };
        let beats = |it: &Candidate, to: &Candidate| rank(it) <= rank(to) || it.fit > to.fit;
        // A single line that ends in a score may be a slip, and so may one that counts from 1.
        let is_lone = |it: &Candidate| it.reading.place == Place::BeforeLast && it.backers < 2;
        let is_slip = |it| is_lone(it) && all[0].fit > 0 || rank(it) == 2 && self.rows.len() < 2;
        let counts = |&at: &usize| !is_slip(&all[at]) && all.iter().all(|it| beats(&all[at], it));
        let mut left: Vec<usize> = (0..all.len()).filter(counts).collect();
        left.sort_by_key(|&at| std::cmp::Reverse(all[at].fit));
        let best = all[left[0]].fit;
        left.retain(|&at| (best - all[at].fit) * ROWS_FOR_A_SLIP <= best);
        left
    }

    fn decide(&mut self) -> Result<()> {
        let (all, left, mut distinct) = (&self.all, self.left(), Vec::<usize>::new());
        for &at in &left {
            let is_new = distinct.iter().all(|&it| all[at].conflicts[it].is_some());
            distinct.extend(is_new.then_some(at));
        }
        let conflict = |of: usize| left.iter().filter_map(|&it| all[of].conflicts[it]).min();
        let misread = conflict(self.chosen).filter(|&line| line <= self.answered);
        let best = &all[left[0]].reading;
        let is_unnamed = !self.rows[0].fields.is_empty() && self.rows[0].main().is_none();
        let mut error = if !best.notation.is_empty() {
            let from_zero = (0..all.len()).filter(|&at| all[at].reading.notation.is_empty());
            distinct.splice(1.., from_zero.rev().max_by_key(|&at| all[at].fit));
            Error::range("the input seems to count columns from 1")
        } else if best.place != all[0].reading.place && is_unnamed {
            Error::syntax("no field is called moves, position, board or fen")
        } else if let Some(line) = conflict(left[0]).or(misread) {
            Error::syntax(format!("line {line} can be read in more than one way"))
        } else {
            self.chosen = left[0];
            return Ok(());
        };
        // A lone reading is told apart from the one that was used so far.
        let lone = (distinct.len() == 1).then_some(&self.chosen);
        let others = Vec::from_iter(distinct.iter().chain(lone).map(|&it| &all[it].reading));
        let offer = |&it: &usize| all[it].reading.apart_from(&others);
        error.readings.extend(distinct.iter().take(6).map(offer));
        let warning = misread.map(|line| format!("the answers from line {line} on may be wrong"));
        Err(warning.into_iter().fold(error, Error::at))
    }
}

/// Whether that was needed, since more than one reading has a chance.
fn try_on(candidates: &mut [Candidate], row: &Row, judge: &Judge) -> bool {
    let best = candidates.iter().map(|it| it.fit).max().unwrap_or(0);
    let has_chance = |it: &Candidate| best - it.fit <= best / 4 + 100;
    if candidates.iter().filter(|it| has_chance(it)).count() == 1 {
        return false;
    }
    let read = |it: &Candidate| has_chance(it).then(|| read(row, &it.reading, judge).1.ok())?;
    let positions = Vec::from_iter(candidates.iter().map(read));
    let boards = Vec::from_iter(positions.iter().map(|it| Some(it.as_ref()?.game.fen())));
    for (at, (candidate, position)) in candidates.iter_mut().zip(positions).enumerate() {
        candidate.fit += position.map_or(0, |it| 2 - usize::from(it.is_odd));
        for (conflict, other) in candidate.conflicts.iter_mut().zip(&boards) {
            let differs = boards[at].is_some() && other.is_some() && *other != boards[at];
            *conflict = conflict.or(differs.then_some(row.place.0));
        }
    }
    true
}
