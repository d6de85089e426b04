//! Which reading an input has. Every reading that a row suggests is tried on all the rows, and
//! those that fit are kept. If they give different positions, the input is refused.

use super::judge::{Judge, Position};
use super::names;
use super::options::{Place, Reading};
use super::row::Row;
use super::statements::read;
use super::suggestions::suggestions;
use crate::error::{Error, Result};

/// The bytes at the beginning of an input whose rows are kept, and decide before any is answered.
pub(crate) const SURVEYED: usize = 1 << 20;
/// Bounds the memory where lines are very short.
const MOST_ROWS: usize = 20_000;
const MOST_READINGS: usize = 96;
/// A reading that fails on at most one row in this many may owe that to slips.
const ROWS_FOR_A_SLIP: usize = 20;
/// Enough of a refused line to know it again.
const KEPT_OF_REFUSED: usize = 4096;

/// One position of the input, or the reason why a line holds none.
pub(crate) struct Record {
    /// Where it begins, from 1.
    pub(crate) line: usize,
    /// How many bytes of text have been read with it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) offset: u64,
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
    /// The first rows. The readings are tried on them only when there is a doubt.
    pub(super) rows: Vec<Row>,
    tried: usize,
    /// The usual reading comes first.
    candidates: Vec<Candidate>,
    chosen: usize,
    /// Whether other readings fit too, and have agreed so far.
    has_rivals: bool,
    /// The last line that was given a position.
    pub(super) answered: usize,
}

impl Survey {
    /// Decides by the `rows` that an input begins with.
    pub(super) fn new(rows: Vec<Row>, judge: &Judge) -> Result<Self> {
        let mut survey = Self::default();
        survey.suggest(judge.options.said.clone());
        for reading in rows.iter().flat_map(|row| suggestions(row, judge)) {
            survey.suggest(reading);
        }
        survey.rows = rows;
        survey.decide(None, judge).map(|()| survey)
    }

    pub(super) fn has_room(rows: &[Row]) -> bool {
        rows.len() < MOST_ROWS && rows.last().is_none_or(|row| row.offset < SURVEYED as u64)
    }

    /// The record of a row that comes after the beginning, unless it casts doubt on the reading.
    pub(super) fn add(&mut self, row: Row, judge: &Judge) -> Result<Record> {
        let mut record = self.record(&row, judge);
        let mut is_in_doubt =
            self.has_rivals || record.position.as_ref().map_or(true, |it| it.is_odd);
        for reading in suggestions(&row, judge) {
            is_in_doubt |= self.suggest(reading);
        }
        if is_in_doubt {
            self.decide(Some(&row), judge)?;
            record = self.record(&row, judge);
        }
        if Self::has_room(&self.rows) {
            self.rows.push(row);
            self.tried += usize::from(is_in_doubt);
        }
        Ok(record)
    }

    /// A bad line is told with the other readings under which it is good.
    pub(super) fn record(&self, row: &Row, judge: &Judge) -> Record {
        let chosen = &self.candidates[self.chosen].reading;
        let (mut text, mut position) = read(row, chosen, judge);
        if let Err(error) = &mut position {
            text = text.chars().take(KEPT_OF_REFUSED).collect();
            let mut others = suggestions(row, judge);
            others.retain(|other| read(row, other, judge).1.is_ok());
            let offer = |other: &Reading| other.apart_from(&[chosen], judge.options.format);
            error.readings.extend(others.iter().take(2).map(offer));
        }
        Record {
            line: row.line,
            offset: row.offset,
            text,
            position,
            details: row.details.clone(),
        }
    }

    /// Whether this is news.
    fn suggest(&mut self, reading: Reading) -> bool {
        let count = self.candidates.len();
        if let Some(known) = self.candidates.iter_mut().find(|it| it.reading == reading) {
            known.backers += 1;
            return known.backers == 2;
        } else if count < MOST_READINGS {
            self.candidates.push(Candidate {
                reading,
                backers: 1,
                ..Candidate::default()
            });
            self.tried = 0;
            for candidate in &mut self.candidates {
                (candidate.fit, candidate.conflicts) = (0, vec![None; count + 1]);
            }
        }
        count < MOST_READINGS
    }

    /// The candidates that are left, the best first.
    fn left(&self, rows: usize) -> Vec<usize> {
        let (all, said) = (&self.candidates, &self.candidates[0].reading);
        let is_usual = |it: &Reading| {
            let is_rare =
                matches!(it.place, Place::Named(_) | Place::BeforeLast) && it.place != said.place;
            !is_rare && [said.turn, "second"].contains(&it.turn) && !it.from_one
        };
        let best = |among: &dyn Fn(&Reading) -> bool| {
            all.iter()
                .filter(|it| among(&it.reading))
                .map(|it| it.fit)
                .max()
        };
        let (usual, from_zero) = (best(&is_usual), best(&|it| !it.from_one));
        // An unusual reading must read what no usual one does, and owe that to more than a slip.
        let counts = |&at: &usize| match &all[at] {
            it if it.reading.from_one => Some(it.fit) > from_zero && rows > 1,
            it if it.reading.place == Place::BeforeLast => it.backers > 1 || usual == Some(0),
            it => is_usual(&it.reading) || Some(it.fit) > usual,
        };
        let mut left: Vec<usize> = (0..all.len()).filter(counts).collect();
        left.sort_by_key(|&at| std::cmp::Reverse(all[at].fit));
        let best = all[left[0]].fit;
        left.retain(|&at| (best - all[at].fit) * ROWS_FOR_A_SLIP <= best);
        left
    }

    fn decide(&mut self, new: Option<&Row>, judge: &Judge) -> Result<()> {
        let untried = std::mem::replace(&mut self.tried, self.rows.len());
        if self.candidates.len() == 1 {
            return Ok(());
        }
        for row in self.rows[untried..].iter().chain(new) {
            try_on(&mut self.candidates, row, judge);
        }
        let all = &self.candidates;
        let left = self.left(self.rows.len() + new.iter().len());
        let (best, mut distinct) = (&all[left[0]].reading, Vec::<usize>::new());
        for &at in &left {
            let is_new = distinct.iter().all(|&it| all[at].conflicts[it].is_some());
            distinct.extend(is_new.then_some(at));
        }
        let conflict = |of: usize| left.iter().filter_map(|&it| all[of].conflicts[it]).min();
        let misread = conflict(self.chosen).filter(|&line| line <= self.answered);
        let is_unnamed =
            |row: &Row| !row.names.is_empty() && names::positions(&row.names).is_empty();
        let mut error = if best.from_one {
            let from_zero = (0..all.len()).rev().filter(|&at| !all[at].reading.from_one);
            distinct.splice(1.., from_zero.max_by_key(|&at| all[at].fit));
            Error::range("the input seems to count columns from 1")
        } else if best.place != all[0].reading.place
            && self.rows.iter().chain(new).next().is_some_and(is_unnamed)
        {
            Error::syntax("no field is called moves, position, board or fen")
        } else if let Some(line) = conflict(left[0]) {
            Error::syntax(format!("line {line} can be read in more than one way"))
        } else if misread.is_some() {
            Error::syntax("the input is not what its beginning seemed")
        } else {
            (self.chosen, self.has_rivals) = (left[0], left.len() > 1);
            return Ok(());
        };
        // A lone reading is told apart from the one that was used so far.
        let lone = (distinct.len() == 1).then_some(&self.chosen);
        let others = Vec::from_iter(distinct.iter().chain(lone).map(|&it| &all[it].reading));
        let offer = |&it: &usize| all[it].reading.apart_from(&others, judge.options.format);
        error.readings.extend(distinct.iter().take(6).map(offer));
        Err(match (misread, new.map(|row| row.line)) {
            (Some(old), Some(new)) => error.at(format!(
                "line {new} shows that the answers from line {old} on may be wrong"
            )),
            _ => error,
        })
    }
}

fn try_on(candidates: &mut [Candidate], row: &Row, judge: &Judge) {
    let best = candidates.iter().map(|it| it.fit).max().unwrap_or(0);
    let is_hopeless = |it: &Candidate| best - it.fit > best / 4 + 100;
    if candidates.iter().filter(|it| !is_hopeless(it)).count() == 1 {
        return;
    }
    let position = |it: &Candidate| {
        let (_, found) = (!is_hopeless(it)).then(|| read(row, &it.reading, judge))?;
        found
            .ok()
            .map(|it| (it.game.fen(), 2 - usize::from(it.is_odd)))
    };
    let positions: Vec<_> = candidates.iter().map(position).collect();
    for (candidate, position) in candidates.iter_mut().zip(&positions) {
        let Some((board, fit)) = position else {
            continue;
        };
        candidate.fit += fit;
        for (conflict, other) in candidate.conflicts.iter_mut().zip(&positions) {
            if other.as_ref().is_some_and(|other| other.0 != *board) {
                conflict.get_or_insert(row.line);
            }
        }
    }
}
