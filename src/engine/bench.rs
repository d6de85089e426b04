//! A fixed piece of work, whose node count shows whether a change altered the search.

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::allocate;
use crate::error::Result;
use crate::games;
use crate::play::{Job, Request, Settings};
use crate::search::{Budget, Monitor, Stats};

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

/// `None` if it was stopped. It has its own memory and settings, so nothing changes the count.
pub(super) fn run(monitor: &Monitor) -> Result<Option<Stats>> {
    let (settings, mut memory) = (Settings::default(), allocate(HASH_MB)?);
    for &(name, opening, depth) in SEARCHES {
        let mut game = games::open(name)?;
        game.play(opening, &settings)?;
        let budget = Budget {
            depth: Some(depth),
            ..Budget::default()
        };
        let part = Monitor::new(budget, monitor.control(), &|_| {});
        let request = Request {
            moves: &game.legal_moves(&settings),
            rng: &mut StdRng::seed_from_u64(0),
        };
        let job = Job {
            settings: &settings,
            monitor: &part,
            memory: memory.buckets(),
            age: 0,
        };
        game.go(request, job);
        if monitor.tick(part.stats().nodes) {
            return Ok(None);
        }
        memory.clear();
    }
    Ok(Some(monitor.stats()))
}
