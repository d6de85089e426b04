//! The draw rules as the search meets them, arranged so that a forced result stays a proof.
//!
//! A winner that hurries never repeats a position, so only two things can spoil a win that is
//! forced on the bare board: a position that has already stood twice in the game, and the count
//! of plies without progress. Both go into the hash key wherever they can matter.

use crate::platform::bits::scramble;
use crate::rules::Rules;
use crate::rules::history::History;

/// Where a node stands in the search.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) ply: usize,
    /// Plies since the last one that made progress, counting those before the root.
    pub(super) quiet: u32,
}

#[derive(Clone, Default)]
pub(super) struct Draws {
    /// Keys of the positions that would be drawn if they stood once more.
    stood_twice: Vec<u64>,
    salt: u64,
    most_quiet: u32,
}

impl Draws {
    pub(super) fn new<G: Rules>(rules: &G, history: &History<G>) -> Self {
        let twice = history
            .repeatable()
            .filter(|&position| history.times_stood(position) >= 2);
        let mut stood_twice: Vec<u64> = twice.map(|position| rules.key(position)).collect();
        stood_twice.sort_unstable();
        stood_twice.dedup();
        let salt = stood_twice.iter().fold(0, |salt, key| scramble(salt ^ key));
        Self {
            stood_twice,
            salt,
            most_quiet: G::NO_PROGRESS_PLIES,
        }
    }

    /// Whether positions of the game so far can come back at `place`.
    #[inline(always)]
    fn is_haunted(&self, place: Place) -> bool {
        place.quiet as usize >= place.ply && !self.stood_twice.is_empty()
    }

    #[inline(always)]
    pub(super) fn ends_game(&self, key: u64, place: Place) -> bool {
        place.quiet >= self.most_quiet
            || (self.is_haunted(place) && self.stood_twice.contains(&key))
    }

    /// What to mix into the key of a search to `depth` from `place`.
    #[inline(always)]
    pub(super) fn salt(&self, place: Place, depth: i32) -> u64 {
        let history = if self.is_haunted(place) { self.salt } else { 0 };
        if place.quiet + depth as u32 >= self.most_quiet {
            history ^ scramble(u64::from(place.quiet))
        } else {
            history
        }
    }

    /// Whether a game that ends `plies` after `place` is too short for the no-progress rule.
    #[inline(always)]
    pub(super) fn has_time_for(&self, place: Place, plies: u32) -> bool {
        place.quiet + plies <= self.most_quiet
    }

    /// Whether a result in `plies` that is forced on the bare board is forced at `place`.
    #[inline(always)]
    pub(super) fn allows(&self, place: Place, plies: u32) -> bool {
        self.has_time_for(place, plies) && !self.is_haunted(place)
    }
}
