//! What the evaluation looks at, in terms that mean the same on every board.
//!
//! If the board were filled, one side would play the last disc. Call it the *follower*: by always
//! answering in the same column it gets the top row and every second row below, which are its
//! *home rows*. The other side, the *leader*, gets the rest. A threat on a side's home rows is one
//! that zugzwang will bring about, and on 7x6 these are the odd rows for X and the even rows for O.

use super::super::position::{Connect4, Position};
use super::super::shape::{Shape, Standard};
use crate::platform::bits::{Bits, Word};

const THREAT_COUNTS: usize = 9;
const LINE_COUNTS: usize = 11;
const SIDE_COUNTS: usize = THREAT_COUNTS + LINE_COUNTS;
const BOARD_COUNTS: usize = 8;
pub(super) const COUNTS: usize = 2 * SIDE_COUNTS + BOARD_COUNTS;
pub(super) const PLANES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Features {
    pub(super) counts: [i8; COUNTS],
    /// The leader's and follower's discs, then their threats. Empty except on the standard board,
    /// which has a network of its own that knows each cell.
    pub(super) planes: [u64; PLANES],
    pub(super) leader_moves: bool,
}

pub(super) fn is_standard(shape: &impl Shape) -> bool {
    (shape.columns(), shape.rows(), shape.run())
        == (Standard.columns(), Standard.rows(), Standard.run())
}

#[derive(Clone, Copy)]
struct Party<W> {
    discs: W,
    threats: W,
    home: W,
}

impl<S: Shape> Connect4<S> {
    #[inline(always)]
    pub(super) fn features(&self, position: &Position<S::Word>) -> Features {
        let shape = &self.shape;
        let (board, occupied) = (shape.board(), position.occupied());
        let empty = shape.cells() - occupied.count();
        let leader_moves = empty.is_multiple_of(2);
        let top_rows = if shape.rows() % 2 == 1 {
            shape.odd_rows()
        } else {
            board ^ shape.odd_rows()
        };
        let (mover, other) = (
            (position.mover, position.mover_threats),
            (position.other, position.other_threats),
        );
        let (leader, follower) = if leader_moves {
            (mover, other)
        } else {
            (other, mover)
        };
        let party = |(discs, threats), home| Party {
            discs,
            threats,
            home,
        };
        let (leader, follower) = (party(leader, board ^ top_rows), party(follower, top_rows));

        // Nothing is ever played above a cell that wins for both sides.
        let shared = leader.threats & follower.threats;
        let reachable = self.up_to_lowest(shared) & !occupied;
        let first_threats = self.up_to_lowest(leader.threats | follower.threats);
        let playable = shape.playable(occupied);

        let mut counts = [0; COUNTS];
        let mut open_lines = [0; 2];
        for (index, (own, enemy)) in [(leader, follower), (follower, leader)]
            .into_iter()
            .enumerate()
        {
            let (threats, lines) =
                counts[index * SIDE_COUNTS..][..SIDE_COUNTS].split_at_mut(THREAT_COUNTS);
            threats.copy_from_slice(&self.threat_counts(own, enemy, reachable, first_threats));
            // The usual run is worth a copy with its loops unrolled.
            let (line_counts, open) = match shape.run() {
                4 => self.line_counts(own, reachable, playable, 4),
                run => self.line_counts(own, reachable, playable, run),
            };
            lines.copy_from_slice(&line_counts);
            open_lines[index] = open as i32;
        }
        counts[2 * SIDE_COUNTS..].copy_from_slice(&[
            i32::from(leader_moves) * 4,
            (open_lines[0] - open_lines[1]) / 2,
            open_lines[0].min(open_lines[1]).min(40) / 4,
            empty.min(60) as i32 / 4,
            (shared & reachable & leader.home).count() as i32 * 4,
            (shared & reachable & follower.home).count() as i32 * 4,
            (playable & top_rows).count().min(8) as i32,
            self.safe_cells(position).count().min(8) as i32,
        ]);

        let mut features = Features {
            counts: [0; COUNTS],
            planes: [0; PLANES],
            leader_moves,
        };
        for (small, count) in features.counts.iter_mut().zip(counts) {
            *small = count.clamp(-64, 64) as i8;
        }
        if is_standard(shape) {
            let (ours, theirs) = (leader.threats & reachable, follower.threats & reachable);
            features.planes = [
                leader.discs.limb(0),
                follower.discs.limb(0),
                ours.limb(0),
                theirs.limb(0),
            ];
        }
        features
    }

    /// In each column, the cells up to and including the lowest of `marks`; all if it has none.
    #[inline(always)]
    fn up_to_lowest(&self, marks: S::Word) -> S::Word {
        let (board, bottom) = (self.shape.board(), self.shape.bottom());
        let capped = marks | board.wrapping_add(bottom);
        (capped ^ capped.wrapping_sub(bottom)) & board
    }

    /// How many columns hold some of `cells`.
    #[inline(always)]
    fn columns_with(&self, cells: S::Word) -> u32 {
        let board = self.shape.board();
        (cells.wrapping_add(board) & !board).count()
    }

    #[inline(always)]
    fn threat_counts(
        &self,
        own: Party<S::Word>,
        enemy: Party<S::Word>,
        reachable: S::Word,
        first_threats: S::Word,
    ) -> [i32; THREAT_COUNTS] {
        let threats = own.threats & reachable;
        // The enemy wins first on the cell below, unless it is blocked there.
        let sound = threats & !enemy.threats.up(1);
        let unopposed = self.up_to_lowest(enemy.threats & enemy.home) & threats;
        let stacked = sound & threats.down(1);
        let counts = [
            (threats & !sound).count(),
            self.columns_with(sound & own.home),
            self.columns_with(sound & !own.home),
            (threats & first_threats & own.home).count(),
            (threats & first_threats & !own.home).count(),
            u32::from((unopposed & own.home).any()),
            self.columns_with(unopposed & !own.home),
            u32::from(stacked.any()),
            u32::from((stacked & self.up_to_lowest(enemy.threats)).any()),
        ];
        let mut scaled = [0; THREAT_COUNTS];
        for (scaled, count) in scaled.iter_mut().zip(counts) {
            *scaled = 4 * count as i32;
        }
        scaled
    }

    /// Counts of the lines that `own` could still complete, and how many there are in all.
    #[inline(always)]
    fn line_counts(
        &self,
        own: Party<S::Word>,
        reachable: S::Word,
        playable: S::Word,
        run: u32,
    ) -> ([i32; LINE_COUNTS], u32) {
        let shape = &self.shape;
        let by_zugzwang = own.discs | (reachable & own.home);
        let (mut open_lines, mut lack_two, mut lack_three) = (0, [0; 4], [0; 4]);
        let (mut home_lines, mut nearly_home_lines) = (0, 0);
        // Cells where a disc would make a threat, and where it would make two.
        let (mut builders, mut forks) = (S::Word::ZERO, S::Word::ZERO);
        for (direction, step) in shape.steps().into_iter().enumerate() {
            let open = shape.line_starts(own.discs | reachable, step);
            let [_, one, two, three] = lacking(own.discs, step, run);
            open_lines += open.count();
            lack_two[direction] = (open & two & !one).count();
            lack_three[direction] = (open & three & !two).count();
            let cells = shape.line_cells(open & two & !one, step) & reachable;
            forks |= builders & cells;
            builders |= cells;
            if direction > 0 {
                home_lines += shape.line_starts(by_zugzwang, step).count();
                nearly_home_lines +=
                    (shape.line_starts(by_zugzwang | playable, step) & two).count();
            }
        }
        let counts = [
            lack_two[0] as i32,
            lack_two[1] as i32,
            (lack_two[2] + lack_two[3]) as i32,
            lack_three[1] as i32,
            (lack_three[2] + lack_three[3]) as i32,
            (builders & own.home).count() as i32,
            (builders & playable).count() as i32,
            forks.count() as i32,
            4 * i32::from((forks & playable).any()),
            home_lines.min(12) as i32,
            2 * nearly_home_lines as i32,
        ];
        (counts, open_lines)
    }
}

/// The first cells of the lines along `step` that lack at most 0, 1, 2 and 3 of `discs`.
#[inline(always)]
fn lacking<W: Word>(mut discs: W, step: u32, run: u32) -> [W; 4] {
    let [mut none, mut one, mut two, mut three] = [discs, !W::ZERO, !W::ZERO, !W::ZERO];
    for _ in 1..run {
        discs = discs.down(step);
        three = (three & discs) | two;
        two = (two & discs) | one;
        one = (one & discs) | none;
        none &= discs;
    }
    [none, one, two, three]
}
