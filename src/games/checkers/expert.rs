//! Checkers at full strength: the tables where they reach, the search elsewhere, and traps on top.

use super::board::Position;
use super::exact::DrawAwareProbe;
use super::tables::{self, Class, MAX_SIZE, TableError, Tables};
use super::traps::Trapper;
use super::{Checkers, pressing, proving};
use crate::error::{Error, ErrorKind};
use crate::platform::bits::Word;
use crate::platform::sort::sort_few;
use crate::play::expert::{Expert, Turn, Uncovered};
use crate::play::findings::{Aim, Findings};
use crate::play::ladder::{Ladder, Level};
use crate::play::solving::PATIENCE;
use crate::rules::{Move, Rules, Solution, Verdict};
use crate::search::{Job, Line, Monitor, Report, Score, Searchable};

fn refusal(error: &TableError) -> Error {
    Error::new(ErrorKind::File, error.to_string())
}

impl<W: Word> Checkers<W> {
    /// The exact verdict by the board alone, from the rules or a table.
    pub(crate) fn verdict(&self, position: &Position<W>) -> Option<Verdict> {
        self.known(position).or_else(|| self.probe(position))
    }

    fn tell_faults(&self, monitor: &Monitor) {
        for fault in self.tables.take_faults() {
            monitor.warn(&refusal(&fault));
        }
    }
}

impl<W: Word> Expert for Checkers<W> {
    /// The evaluation alone holds the draw at almost any depth, so these levels differ most in
    /// how often they do without it.
    const LADDER: Ladder = [
        Level::new(0, 95).with_lapses(100),
        Level::new(1, 30).with_lapses(35),
        Level::new(2, 75).with_lapses(55),
        Level::new(2, 20).with_lapses(55),
        Level::new(3, 10).with_lapses(42),
        Level::new(4, 10).with_lapses(50),
        Level::new(4, 6).with_lapses(27),
        Level::new(4, 4).with_lapses(10),
        Level::new(6, 3).with_lapses(5),
    ];

    fn prepare(&mut self) {
        let options = self.options.lock();
        self.sets_traps = !options.shuns_traps;
        let chosen = options.table_path.as_deref();
        let found = Tables::open(self.size as usize, tables::folder(chosen).ok().as_deref());
        if !found.is_like(&self.tables) {
            self.tables = found;
        }
        self.proved = Default::default();
    }

    fn advice(&self) -> Option<String> {
        let (size, mover, other) = (self.size as usize, 2, 2);
        let build = Class { size, mover, other }.build_command();
        match size {
            _ if self.tables.has(self.size, self.size) => None,
            ..=5 => Some(format!(
                "Exact values need the tables; '{build}' builds them."
            )),
            6..=MAX_SIZE if !self.tables.has(2, 2) => Some(format!(
                "Few positions can be proved without tables; '{build}' builds those of small endgames."
            )),
            _ => None,
        }
    }

    #[cfg(all(feature = "worker", target_family = "wasm"))]
    fn needs(&self, _: &Position<W>) -> crate::platform::host::Needs {
        crate::platform::host::Needs {
            weights: vec![&super::network::BUILT_IN],
            book: None,
        }
    }

    fn check_files(&self, monitor: &Monitor) {
        self.tables.check_lengths();
        self.tell_faults(monitor);
    }

    fn solve(&self, position: &Position<W>, _weak: bool, job: Job) -> Result<Solution, Uncovered> {
        let verdict = self.verdict(position).or_else(|| {
            job.monitor.give_up_after(PATIENCE);
            proving::is_plain_draw(self, position, job).then_some(Verdict::Draw)
        });
        job.monitor.count(1);
        self.tell_faults(job.monitor);
        verdict.map(Solution::exactly).ok_or_else(|| {
            let [mover, other] = [position.mover, position.other].map(|pieces| pieces.count() as usize);
            let class = Class { size: self.size as usize, mover, other };
            let advice = match class.size {
                ..=MAX_SIZE => format!("no table covers this position; '{}' builds one", class.build_command()),
                _ => format!("no table covers this position; 'plyline tables build' goes up to size {MAX_SIZE}"),
            };
            Uncovered { advice: Some(advice) }
        })
    }

    fn prove(&self, position: &Position<W>, aim: Aim, job: Job) -> Option<Findings> {
        let found = proving::prove(self, position, aim, job);
        self.tell_faults(job.monitor);
        Some(found)
    }

    fn choose(turn: &mut Turn<Self>) -> Report {
        let wanted = turn.settings.multi_pv as usize;
        let report = match DrawAwareProbe::new(turn).rank(turn.moves, wanted) {
            Some(lines) => from_tables(turn, lines, wanted),
            None if turn.rules.sets_traps && wanted == 1 => pressing::choose(turn),
            None => turn.search().run(),
        };
        turn.rules.tell_faults(turn.job.monitor);
        report
    }

    #[inline(always)]
    fn material(&self, position: &Position<W>) -> i32 {
        position.mover.count() as i32 - position.other.count() as i32
    }

    /// In forward steps.
    fn progress(&self, position: &Position<W>) -> [u32; 2] {
        let whole = 2 * self.size * (self.size - 1);
        let left = self.spare_steps(position.mover, position.side)
            + self.spare_steps(position.other, !position.side);
        [whole - left, whole]
    }
}

/// Chooses among `lines`, which have their exact scores and are in order.
fn from_tables<W: Word>(turn: &Turn<Checkers<W>>, mut lines: Vec<Line>, wanted: usize) -> Report {
    let report = |lines: &[Line], depth: u32| {
        let depth = lines
            .iter()
            .take(1)
            .fold(depth, |depth, line| depth.max(line.pv.len() as u32));
        Report {
            depth,
            seldepth: depth,
            lines: lines.iter().take(wanted).cloned().collect(),
        }
    };
    let draws = lines
        .iter()
        .take_while(|line| line.score == Score::Proven(Verdict::Draw))
        .count();
    let (rules, position) = (turn.rules, turn.history.position());
    if draws < 2 || !rules.sets_traps {
        // Of equal moves, the one that leaves the opponent the worst evaluation.
        sort_few(&mut lines[..draws], |line| {
            rules.evaluate(&rules.play(position, line.pv[0]))
        });
        return report(&lines, 1);
    }
    let moves: Vec<Move> = lines[..draws].iter().map(|line| line.pv[0]).collect();
    let mut trapper = Trapper::new(turn, &moves);
    loop {
        let go_on = trapper.deepen();
        sort_few(&mut lines[..draws], |line| {
            trapper.ranked().position(|mv| mv == line.pv[0])
        });
        let report = report(&lines, trapper.depth());
        if !go_on {
            return report;
        }
        turn.job.monitor.report(&report);
    }
}
