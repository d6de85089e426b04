//! Counts the lines of play of one length, to check the rules against other programs.

use super::monitor::{Monitor, NODES_PER_TICK};
use crate::rules::{Move, Rules};

/// The count that begins with each legal move. `None` if the monitor ended the work.
pub(crate) fn perft<G: Rules>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    monitor: &Monitor,
) -> Option<Vec<(Move, u64)>> {
    let Some(rest) = plies.checked_sub(1) else {
        return Some(Vec::new());
    };
    let mut visited = 0;
    let below = |mv| {
        Some((
            mv,
            count(
                rules,
                &rules.play_inlined(position, mv),
                rest,
                &mut visited,
                monitor,
            )?,
        ))
    };
    rules.legal_moves(position).into_iter().map(below).collect()
}

fn count<G: Rules>(
    rules: &G,
    position: &G::Position,
    plies: u32,
    visited: &mut u64,
    monitor: &Monitor,
) -> Option<u64> {
    if plies == 0 {
        return Some(1);
    }
    *visited += 1;
    if visited.is_multiple_of(NODES_PER_TICK) && monitor.tick(NODES_PER_TICK) {
        return None;
    }
    let moves = rules.legal_moves(position);
    if plies == 1 {
        return Some(moves.len() as u64);
    }
    let below = |&mv| {
        count(
            rules,
            &rules.play_inlined(position, mv),
            plies - 1,
            visited,
            monitor,
        )
    };
    moves.iter().map(below).sum()
}
