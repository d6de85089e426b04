//! Shares the mover's lines across one cut between the two parts.

use super::duel::Duel;
use super::facts::{Known, Task};
use super::judge::{Judge, Sums, UNIT, line_rows};
use super::part::{
    CROSSING, Cells, LINES, Lines, MOVERS_PASS, Part, RESPONDERS_PASS, SHARED_PASS, from_beyond,
    through,
};
use crate::platform::bits::Word;
use crate::platform::cpu::Cpu;

/// The most ways to share the lines that are tried.
const SHARINGS: u32 = 3;
/// A first sharing with more doubt is not worth improving.
const FIRST_DOUBT: i32 = 7 * UNIT;
/// With higher log-odds than this, a part adds no doubt.
const SURE: i32 = 2 * UNIT;

/// One of the two parts, and how the judge sees it.
#[derive(Clone, Copy)]
struct Half {
    part: Part,
    task: Task,
    sums: Sums,
    /// The judge's row for each crossing line.
    rows: [u16; CROSSING.count_ones() as usize],
    known: Known,
}

impl Half {
    /// With a line given to it, or taken away.
    #[inline(always)]
    fn toggled(&self, cpu: impl Cpu, judge: &Judge, line: Lines) -> (Task, Sums) {
        let row = self.rows[line.trailing_zeros() as usize];
        let lines = self.task.lines ^ line;
        let sums = judge.toggled(cpu, self.sums, row.into(), lines & line != 0);
        (Task { lines, ..self.task }, sums)
    }

    /// About the logarithm of one over the responder's chance.
    #[inline(always)]
    fn doubt(&self, cpu: impl Cpu, judge: &Judge, (task, sums): (Task, Sums)) -> i32 {
        let odds = judge.odds_of(cpu, sums, &self.part, task);
        match (self.known.finding(task), SURE - odds) {
            (Some(Err(_)), short) => 2 * FIRST_DOUBT + short,
            (Some(Ok(_)), _) | (_, ..=0) => 0,
            (_, short) if short < 2 * SURE => short * short / (4 * SURE),
            _ => -odds,
        }
    }
}

/// Lines are numbered as in the first part.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    halves: [Half; 2],
    /// The mover's open lines across the cut.
    crossing: Lines,
    /// Those that either part might stop.
    free: Lines,
    /// About the logarithm of one over the chance that both parts succeed.
    pub(super) doubt: i32,
}

impl Cut {
    /// Each line goes where it looks easier to stop. `None` if one cannot be stopped in either part.
    #[inline(always)]
    pub(super) fn new(cpu: impl Cpu, judge: &Judge, discs: [[Cells; 2]; 2]) -> Option<Self> {
        let parts = [Part::new(discs[0], discs[1]), Part::new(discs[1], discs[0])];
        let crossing = CROSSING & !(through(discs[0][1]) | from_beyond(through(discs[1][1])));
        let [here, beyond] = parts.map(|part| crossing_to_stop(&part));
        let (here, beyond) = (crossing & here, crossing & from_beyond(beyond));
        if here | beyond != crossing {
            return None;
        }
        let ease = |part: &Part, line: Lines| {
            let cells = LINES[line.trailing_zeros() as usize];
            2 * (cells & part.empty).count_ones() + 3 * (cells & part.claims()).count_ones()
        };
        let mut kept = here;
        for line in (here & beyond).ones().map(|line| 1 << line) {
            if ease(&parts[1], from_beyond(line)) > ease(&parts[0], line) {
                kept ^= line;
            }
        }
        Some(Self {
            halves: [
                half(cpu, judge, parts[0], kept),
                half(cpu, judge, parts[1], from_beyond(crossing ^ kept)),
            ],
            crossing,
            free: here & beyond,
            doubt: 0,
        })
    }

    /// Whether the mover gets the last cell of the board.
    fn is_odd(&self) -> bool {
        (self.halves[0].part.empty ^ self.halves[1].part.empty).count_ones() % 2 == 1
    }

    /// The arguments for [`Self::with`] that are worth a try.
    pub(super) fn roles(&self, must_win: bool) -> &'static [(Option<usize>, Option<usize>)] {
        const FIRST: Option<usize> = Some(0);
        const SECOND: Option<usize> = Some(1);
        match (self.is_odd(), must_win) {
            // The responder would run out of answers, unless it wins first.
            (true, _) => &[(FIRST, None), (SECOND, None)],
            (_, false) => &[(None, None), (None, FIRST), (None, SECOND)],
            (_, true) => &[
                (FIRST, None),
                (FIRST, FIRST),
                (FIRST, SECOND),
                (SECOND, None),
                (SECOND, FIRST),
                (SECOND, SECOND),
            ],
        }
    }

    /// With the part that must be won, the part that lends a move, and the best sharing that it
    /// can find. `None` if it is hopeless.
    #[inline(always)]
    pub(super) fn with(
        mut self,
        winner: Option<usize>,
        lender: Option<usize>,
        duel: &Duel<impl Cpu>,
    ) -> Option<Self> {
        let is_odd = self.is_odd();
        for (index, half) in self.halves.iter_mut().enumerate() {
            let pass = match lender {
                Some(lender) if lender == index => MOVERS_PASS,
                Some(_) => RESPONDERS_PASS,
                None => 0,
            };
            half.task.must_win = winner == Some(index);
            half.task.is_odd = half.task.must_win && is_odd;
            let turns =
                half.part.empty.count_ones() + pass.count_ones() + u32::from(half.task.is_odd);
            half.part.passes = pass | if turns % 2 == 1 { SHARED_PASS } else { 0 };
            self.doubt += half.doubt(duel.cpu, duel.splitter.judge, (half.task, half.sums));
            if self.doubt > FIRST_DOUBT + duel.leniency() || half.part.is_barren(half.task.must_win)
            {
                return None;
            }
        }
        self.improve(duel);
        Some(self)
    }

    /// Hands lines to the other part, one at a time, while that lessens the doubt.
    #[inline(always)]
    fn improve(&mut self, duel: &Duel<impl Cpu>) {
        let (cpu, judge) = (duel.cpu, duel.splitter.judge);
        self.doubt = 0;
        for half in &mut self.halves {
            half.known = duel.splitter.facts.get(half.part.key());
            self.doubt += half.doubt(cpu, judge, (half.task, half.sums));
        }
        loop {
            let ([first, second], mut best) = (&mut self.halves, None);
            for line in self.free.ones().map(|line| 1 << line) {
                let doubt = first.doubt(cpu, judge, first.toggled(cpu, judge, line))
                    + second.doubt(cpu, judge, second.toggled(cpu, judge, from_beyond(line)));
                if doubt < self.doubt {
                    (self.doubt, best) = (doubt, Some(line));
                }
            }
            let Some(line) = best else { return };
            (first.task, first.sums) = first.toggled(cpu, judge, line);
            (second.task, second.sums) = second.toggled(cpu, judge, from_beyond(line));
        }
    }

    /// Whether the responder succeeds in both parts, with a sharing of at most this much doubt.
    /// `None` on giving up.
    #[inline(always)]
    pub(super) fn holds(mut self, most_doubt: i32, duel: &mut Duel<impl Cpu>) -> Option<bool> {
        for _ in 0..SHARINGS {
            self.improve(duel);
            if self.doubt > most_doubt {
                break;
            }
            let [first, second] = &self.halves;
            let doubt = first.doubt(duel.cpu, duel.splitter.judge, (first.task, first.sums));
            // The weaker part goes first, and leaves the other only the lines that it does not stop.
            let (weaker, other, crossing) = match 2 * doubt >= self.doubt {
                true => (first, second, self.crossing),
                false => (second, first, from_beyond(self.crossing)),
            };
            if let Ok(unstopped) = duel.settle(&weaker.part, weaker.task)? {
                // A crossing line that is not open here has all its cells here taken by the mover.
                let left = crossing & (unstopped | !weaker.part.mover.open);
                let mut task = other.task;
                task.lines = from_beyond(left) | !CROSSING;
                if duel.settle(&other.part, task)?.is_ok() {
                    return Some(true);
                }
            }
        }
        Some(false)
    }
}

/// The crossing lines whose cells in this part the mover neither has nor gets with its next move.
#[inline(always)]
fn crossing_to_stop(part: &Part) -> Lines {
    CROSSING & part.mover.open & !part.at_once()
}

#[inline(always)]
fn half(cpu: impl Cpu, judge: &Judge, part: Part, crossing: Lines) -> Half {
    let (lines, mut rows) = (crossing | !CROSSING, [0; _]);
    line_rows(&part, CROSSING, 0, |line, row| rows[line] = row as u16);
    Half {
        part,
        task: Task {
            lines,
            must_win: false,
            is_odd: false,
        },
        sums: judge.sums(cpu, &part, lines),
        rows,
        known: Known::default(),
    }
}
