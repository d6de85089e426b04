//! The boards that the networks learn on, and how much they do in each round.

use super::sample::Size;
use crate::games::connect4::network::{FORECASTER, Network, PLAYER};

/// Which of the two networks learns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Player,
    Forecaster,
}

impl Role {
    pub(crate) fn built_in(self) -> &'static Network {
        match self {
            Self::Player => &PLAYER,
            Self::Forecaster => &FORECASTER,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Subject {
    Games,
    Drills,
    Proofs,
}

/// Each board with its shares of the games, and of both the drills and the proofs.
pub(super) const BOARDS: [(Size, [usize; 2]); 27] = [
    ([7, 6, 4], [10, 7]),
    ([8, 7, 4], [30, 6]),
    ([9, 7, 4], [12, 5]),
    ([9, 4, 4], [0, 2]),
    ([10, 4, 4], [0, 2]),
    ([11, 4, 4], [1, 3]),
    ([13, 4, 4], [1, 3]),
    ([8, 5, 4], [1, 2]),
    ([9, 5, 4], [1, 3]),
    ([10, 5, 4], [1, 3]),
    ([12, 5, 4], [0, 1]),
    ([8, 6, 4], [1, 3]),
    ([9, 6, 4], [2, 4]),
    ([10, 6, 4], [1, 3]),
    ([7, 7, 4], [1, 3]),
    ([6, 8, 4], [1, 2]),
    ([7, 8, 4], [1, 3]),
    ([8, 8, 4], [2, 4]),
    ([6, 9, 4], [1, 2]),
    ([7, 9, 4], [1, 2]),
    ([6, 10, 4], [1, 2]),
    ([6, 11, 4], [1, 3]),
    ([11, 10, 4], [1, 1]),
    ([12, 9, 4], [1, 0]),
    ([9, 6, 5], [1, 1]),
    ([11, 9, 5], [2, 0]),
    ([12, 8, 5], [1, 0]),
];

/// The rounds that trained weights count for, when a run goes on from them.
pub(super) const HEAD_START: u32 = 60;
/// Rounds grow to their full size over this many, since the first teachers know little.
const GROWING_ROUNDS: u32 = 8;
/// How often a sample is learned from, on average.
pub(super) const REPEATS: usize = 3;

/// A piece of a round that one thread does.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) size: Size,
    pub(super) subject: Subject,
    pub(super) samples: usize,
}

/// The shares of a round that has about `samples` at its full size. Rounds count from 1.
pub(super) fn shares(role: Role, round: u32, samples: usize) -> Vec<Share> {
    let mut shares = Vec::new();
    for (size, [games, targets]) in BOARDS {
        // The samples of one proof are much alike, so they only keep the drills' costs honest.
        let parts = match role {
            Role::Player => vec![(Subject::Games, games, 1)],
            Role::Forecaster => vec![
                (Subject::Drills, targets, 18),
                (Subject::Proofs, targets, 1),
            ],
        };
        for (subject, count, samples) in parts {
            shares.extend(std::iter::repeat_n(
                Share {
                    size,
                    subject,
                    samples,
                },
                count,
            ));
        }
    }
    let parts: usize = shares.iter().map(|share| share.samples).sum();
    let samples = samples * round.min(GROWING_ROUNDS) as usize / GROWING_ROUNDS as usize;
    for share in &mut shares {
        share.samples = share.samples * samples / parts;
    }
    shares
}

/// The first round whose samples are still learned from in this one.
pub(super) fn oldest(round: u32) -> u32 {
    1 + round * 2 / 5
}

pub(super) fn learning_rate(round: u32) -> f32 {
    0.004 / (1.0 + round as f32 / 12.0)
}
