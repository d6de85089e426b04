//! A fixed piece of work, whose node count shows whether a change altered the search or the solver.

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::memory::Memory;
use super::work::Kind;
use super::{Engine, Limits, Progress};
use crate::error::Result;
use crate::games;
use crate::play::{Goal, Settings};
use crate::search::{Budget, Job, Monitor, Stats, Table};

const HASH_MB: u32 = 4;

#[derive(Clone, Copy)]
enum Task {
    /// The plain search to a depth.
    Plain(u32),
    /// The full search to a depth, with its reductions and the solver's turns.
    Full(u32),
    Solve,
}

/// The game, the opening moves and the task, for each kind of bitboard.
const TASKS: &[(&str, &str, Task)] = &[
    ("checkers 5", "", Task::Plain(12)),
    (
        "checkers 5",
        "0,1-1,1 4,2-3,2 0,2-1,2 4,3-3,3",
        Task::Plain(11),
    ),
    ("checkers 9", "", Task::Plain(7)),
    ("checkers 12", "", Task::Plain(5)),
    ("connect4", "", Task::Plain(13)),
    ("connect4 8x7", "3 4", Task::Plain(12)),
    ("connect4 9x7", "4 4 3", Task::Plain(11)),
    ("connect4 15x15 connect 5", "7 7", Task::Plain(6)),
    // The full search knows at once that the start is drawn, so these leave home.
    (
        "checkers 5",
        "0,1-1,1 4,2-3,2 0,2-1,2 4,3-3,3 1,1-2,1 3,3-2,3 1,2-1,1 3,2-3,1 1,1-1,0 3,1-3,2 1,0-2,0 3,2-3,3",
        Task::Full(12),
    ),
    (
        "checkers 7",
        "0,1-1,1 6,1-5,1 0,2-1,2 6,2-5,2 0,4-1,4 6,4-5,4 0,5-1,5 6,5-5,5 1,1-2,1 5,1-4,1 1,5-2,5 5,5-4,5",
        Task::Full(12),
    ),
    ("connect4", "", Task::Full(12)),
    ("connect4 9x7", "", Task::Full(10)),
    ("connect4", "3 3 3 3 3 2 4 4 4 1", Task::Solve),
    ("connect4 6x5", "2", Task::Solve),
    ("connect4 9x7", "1 6 1 7 3 3 4 3 8 1 0 2 5", Task::Solve),
    ("connect4 12x10 connect 3", "", Task::Solve),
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
    for &(name, opening, task) in TASKS {
        // It is not prepared, and so has no books, tables or traps.
        let mut game = games::open(name)?;
        game.play(opening, &settings)?;
        let (depth, nodes) = match task {
            Task::Plain(depth) => (Some(depth), None),
            // Any second limit asks for the full search.
            Task::Full(depth) => (Some(depth), Some(u64::MAX)),
            Task::Solve => (None, None),
        };
        let budget = Budget {
            depth,
            nodes,
            ..Budget::default()
        };
        let part = Monitor::new(budget, monitor.control(), &|_| {});
        let [search_memory, solver_memory] = memory.share(game.solver_eighths(), None);
        let job = Job {
            solver_memory,
            ..Job::alone(&part, Table::new(search_memory, 0))
        };
        let (moves, rng) = (game.legal_moves(&settings), &mut StdRng::seed_from_u64(0));
        match task {
            Task::Plain(_) | Task::Full(_) => drop(game.go(&moves, &settings, job, rng)),
            Task::Solve => drop(game.solve(Goal::default(), job)),
        }
        if monitor.tick(part.stats().nodes) {
            return Ok(None);
        }
        memory.clear();
    }
    Ok(Some(monitor.stats()))
}
