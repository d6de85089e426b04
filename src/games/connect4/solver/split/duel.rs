//! The search within one part, where the responder must answer every move.

use arrayvec::ArrayVec;

use super::Splitter;
use super::facts::{Finding, Task};
use super::judge::UNIT;
use super::part::{
    CROSSING, Cells, Key, Lines, MOVERS_PASS, Moves, Part, Passes, RESPONDERS_PASS, THIRD_ROW,
    TOP_ROW, cells_of, through, under,
};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;
use crate::platform::sort::sort_few;

const MOST_MOVES: usize = super::part::COLUMNS as usize + 2;
/// A reply with lower log-odds is not tried...
const HOPELESS: i32 = -9 * UNIT / 2;
/// ...and the bar rises by this with each empty cell.
const DEARER_A_CELL: i32 = UNIT / 30;

/// Hears of each search: whether the responder succeeded, and the nodes that it took.
pub(crate) type Pupil<'a> = &'a (dyn Fn(&Part, Task, bool, u64) + Sync);

pub(super) struct Duel<'a, C> {
    pub(super) cpu: C,
    pub(super) splitter: Splitter<'a>,
    spend: &'a mut dyn FnMut() -> bool,
    nodes: u64,
}

impl<'a, C: Cpu> Duel<'a, C> {
    pub(super) fn new(cpu: C, splitter: Splitter<'a>, spend: &'a mut dyn FnMut() -> bool) -> Self {
        Self {
            cpu,
            splitter,
            spend,
            nodes: 0,
        }
    }

    /// `None` on giving up.
    #[inline(always)]
    pub(super) fn count_node(&mut self) -> Option<()> {
        self.nodes += 1;
        (!(self.spend)()).then_some(())
    }

    /// The mover must be to move. `None` on giving up.
    #[inline(always)]
    pub(super) fn settle(&mut self, part: &Part, task: Task) -> Option<Finding> {
        let key = part.key();
        let known = glance(part, task).or_else(|| self.splitter.facts.get(key).finding(task));
        known.or_else(|| self.descend(part, key, task))
    }

    #[inline(always)]
    fn odds(&self, part: &Part, task: Task) -> i32 {
        let (cpu, judge) = (self.cpu, self.splitter.judge);
        self.cpu.run(
            #[inline(always)]
            || judge.odds_of(cpu, judge.sums(cpu, part, task.lines), part, task),
        )
    }

    #[inline(always)]
    fn descend(&mut self, part: &Part, key: Key, task: Task) -> Option<Finding> {
        self.cpu.run(
            #[inline(always)]
            || self.search(part, key, task),
        )
    }

    /// Tries the mover's moves, the most dangerous first. None that it tries lets the responder
    /// win at once, so no reply completes a line.
    #[inline(always)]
    fn search(&mut self, part: &Part, key: Key, task: Task) -> Option<Finding> {
        let start = self.nodes;
        self.count_node()?;
        let mut moves = ArrayVec::<_, MOST_MOVES>::new();
        for cell in safe_moves(part, part.responder.within(1), RESPONDERS_PASS).ones() {
            moves.push((self.odds(&part.after_move(1 << cell), task), cell));
        }
        sort_few(&mut moves, |&it| it);
        let mut finding = Ok(part.at_once());
        for (_, cell) in moves {
            let (next, before) = (part.after_move(1 << cell), self.nodes);
            let answer = self.answer(&next, task)?;
            self.teach(&next, task, answer, before);
            finding = finding.and_then(|lines| Ok(lines | answer?));
            if finding.is_err() {
                break;
            }
        }
        self.teach(part, task, finding, start);
        self.splitter.facts.put(key, task, finding);
        Some(finding)
    }

    /// How much more doubt is borne, so that a pupil also hears where the judge errs.
    #[inline(always)]
    pub(super) fn leniency(&self) -> i32 {
        2 * UNIT * i32::from(self.splitter.pupil.is_some())
    }

    #[inline(always)]
    fn teach(&self, part: &Part, task: Task, finding: Finding, start: u64) {
        if let Some(pupil) = self.splitter.pupil {
            pupil(part, task, finding.is_ok(), self.nodes - start);
        }
    }

    /// Seeks a reply: one that needs no search, or else the likeliest first.
    #[inline(always)]
    fn answer(&mut self, part: &Part, task: Task) -> Option<Finding> {
        let (facts, dangers) = (self.splitter.facts, part.mover.within(1) & task.lines);
        let mut blamed = to_blame(dangers, part.playable());
        let mut unsettled = ArrayVec::<_, MOST_MOVES>::new();
        for cell in safe_moves(part, dangers, MOVERS_PASS).ones() {
            let next = part.after_reply(1 << cell);
            match glance(&next, task) {
                Some(Err(lines)) => blamed |= lines,
                None => {
                    let key = next.key();
                    facts.prefetch(key);
                    unsettled.push((next, key));
                }
                found => return found,
            }
        }
        let mut open = ArrayVec::<_, MOST_MOVES>::new();
        for (index, (_, key)) in unsettled.iter().enumerate() {
            match facts.get(*key).finding(task) {
                Some(Err(lines)) => blamed |= lines,
                None => open.push((0, index)),
                found => return found,
            }
        }
        for (odds, index) in &mut open {
            *odds = self.odds(&unsettled[*index].0, task);
        }
        sort_few(&mut open, |&it| it);
        let hopeless = HOPELESS + DEARER_A_CELL * part.empty.count_ones() as i32 - self.leniency();
        for &(odds, index) in open.iter().rev() {
            let (next, key) = &unsettled[index];
            if odds < hopeless {
                // Any of the crossing lines may be why.
                return Some(Err(blamed | part.mover.open & task.lines & CROSSING));
            }
            match self.descend(next, *key, task)? {
                Err(lines) => blamed |= lines,
                found => return Some(found),
            }
        }
        Some(Err(blamed))
    }
}

/// The moves after which the other side cannot complete one of its `dangers`. `theirs` is its pass.
#[inline(always)]
fn safe_moves(part: &Part, dangers: Lines, theirs: Passes) -> Moves {
    let (threats, playable) = (part.threats(dangers), part.playable());
    let allowed = match threats & playable {
        0 => Moves::from(playable) | Moves::from(part.passes & !theirs) << Cells::BITS,
        urgent if urgent.is_power_of_two() => urgent.into(),
        _ => 0,
    };
    allowed & !Moves::from(under(threats))
}

/// The crossing lines among `dangers` that rule out a reply.
#[inline(always)]
fn to_blame(dangers: Lines, playable: Cells) -> Lines {
    if dangers & CROSSING == 0 {
        return 0;
    }
    let urgent = cells_of(dangers) & playable;
    let tried = if urgent == 0 { playable } else { urgent };
    let near = tried | (tried & !TOP_ROW) << 1;
    dangers & CROSSING & through(near & !cells_of(dangers & !CROSSING))
}

/// What needs no search.
#[inline(always)]
fn glance(part: &Part, task: Task) -> Option<Finding> {
    let at_once = part.at_once();
    if let Some(line) = (at_once & task.lines).checked_ilog2() {
        return Some(Err(1 << line & CROSSING));
    }
    if part.is_barren(task.must_win) {
        return Some(Err(0));
    }
    let threats = part.responder.within(1);
    if threats != 0 && safe_moves(part, threats, RESPONDERS_PASS) == 0 {
        return Some(Ok(at_once));
    }
    let mut claims = part.claims();
    if part.passes & MOVERS_PASS != 0 || task.is_odd {
        // The mover cannot play under a threat in the third row, so the cell under it is spare. The
        // responder keeps it to answer a pass. If no pass can come, it gets the threat in the end.
        let spares = under(part.threats(threats) & THIRD_ROW) & part.empty;
        let playable = (spares & !claims).checked_ilog2();
        let spare = 1 << playable.or(spares.checked_ilog2())?;
        claims = claims & !spare | if task.is_odd { spare << 1 } else { 0 };
    }
    let (unpaired, won) = part.paired(claims);
    (unpaired & task.lines == 0 && (won != 0 || !task.must_win)).then_some(Ok(unpaired))
}
