//! A fixed piece of work, whose node count shows whether a change altered the search.

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::memory::Memory;
use super::work::Kind;
use super::{Engine, Limits, Progress};
use crate::error::Result;
use crate::games;
use crate::play::Settings;
use crate::search::{Budget, Job, Monitor, Stats, Table};

const HASH_MB: u32 = 4;

/// The game, the opening moves and the depth: one search for each kind of bitboard.
const SEARCHES: &[(&str, &str, u32)] = &[
    ("checkers 5", "", 12),
    ("checkers 5", "0,1-1,1 4,2-3,2 0,2-1,2 4,3-3,3", 11),
    ("checkers 9", "", 7),
    ("checkers 12", "", 5),
    ("connect4", "", 14),
    ("connect4 8x7", "3 4", 12),
    ("connect4 9x7", "4 4 3", 11),
    ("connect4 15x15 connect 5", "7 7", 6),
];

impl Engine {
    /// `None` if it was stopped. It has its own memory and settings, so nothing changes the count.
    pub(crate) fn bench(
        &mut self,
        limits: &Limits,
        on_progress: impl FnMut(Progress) + Send,
    ) -> Result<Option<Stats>> {
        self.work(
            Kind::Count,
            Budget::default(),
            limits,
            on_progress,
            |_, _, job, _| run(job.monitor),
        )
    }
}

fn run(monitor: &Monitor) -> Result<Option<Stats>> {
    let (settings, mut memory) = (Settings::default(), Memory::new(HASH_MB)?);
    for &(name, opening, depth) in SEARCHES {
        let mut game = games::open(name)?;
        game.play(opening, &settings)?;
        let budget = Budget {
            depth: Some(depth),
            ..Budget::default()
        };
        let part = Monitor::new(budget, monitor.control(), &|_| {});
        let [search_memory, solver_memory] = memory.share(game.solver_eighths(), None);
        let job = Job {
            solver_memory,
            ..Job::alone(&part, Table::new(search_memory, 0))
        };
        game.go(
            &game.legal_moves(&settings),
            &settings,
            job,
            &mut StdRng::seed_from_u64(0),
        );
        if monitor.tick(part.stats().nodes) {
            return Ok(None);
        }
        memory.clear();
    }
    Ok(Some(monitor.stats()))
}
