//! All moves of a node at once, a move to a lane, each played on through its forced replies.

use super::node::Node;
use crate::games::connect4::shape::Shape;
use crate::platform::bits::Word;
use crate::platform::lanes::Lanes;

/// The positions at which someone next has a choice, or has lost.
#[derive(Clone, Copy)]
pub(super) struct Children<L> {
    pub(super) mover: L,
    pub(super) other: L,
    pub(super) mover_threats: L,
    pub(super) other_threats: L,
    pub(super) empty: L,
    /// The bit above each column's discs, which for a full column is off the board.
    pub(super) tops: L,
    /// The moves that do not lose at once: none, or at least two.
    pub(super) moves: L,
    /// All ones in each lane that has an even number of empty cells.
    pub(super) even: L,
    /// A bit for each lane in which the parent's side is to move again.
    pub(super) same_side: u32,
    /// A bit for each lane in which a reply was forced.
    pub(super) forced: u32,
}

impl<L: Lanes> Children<L> {
    /// `cells` holds one of the parent's moves in each lane, or nothing.
    #[inline(always)]
    pub(super) fn new<S: Shape<Word = L::Word>>(
        cpu: L::Cpu,
        shape: &S,
        parent: &Node<L::Word>,
        cells: L,
    ) -> Self {
        let board = L::splat(cpu, shape.board());
        let bottom = L::splat(cpu, shape.bottom());
        let one = L::splat(cpu, L::Word::from_u64(1));
        let unused = cells.where_empty();

        let mut mover = L::splat(cpu, parent.other);
        let mut other = L::splat(cpu, parent.mover) | cells;
        let mut mover_threats = L::splat(cpu, parent.other_threats) & !cells;
        let mut even = L::splat(
            cpu,
            L::Word::from_u64(parent.discs().empty_cells(shape) as u64 & 1 ^ 1),
        )
        .where_empty();
        let (mut same_side, mut ever_forced) = (0, 0);
        loop {
            let occupied = mover | other;
            let empty = board & !occupied;
            let tops = occupied.plus(bottom);
            let playable = tops & board;
            let other_threats = shape.completions(other) & empty;
            let moves = safe_moves(cpu, playable, other_threats) & !unused;
            let forced = moves & (moves & moves.minus(one)).where_empty();
            let forced_lanes = forced.occupied_lanes();
            if forced_lanes == 0 {
                return Self {
                    mover,
                    other,
                    mover_threats,
                    other_threats,
                    empty,
                    tops,
                    moves,
                    even,
                    same_side,
                    forced: ever_forced,
                };
            }
            let free = forced.where_empty();
            (mover, other) = (
                free.select(mover, other),
                free.select(other, mover | forced),
            );
            mover_threats = free.select(mover_threats, other_threats & !forced);
            even = even ^ !free;
            same_side ^= forced_lanes;
            ever_forced |= forced_lanes;
        }
    }

    #[inline(always)]
    pub(super) fn node(&self, lane: usize) -> Node<L::Word> {
        Node {
            mover: self.mover.lane(lane),
            other: self.other.lane(lane),
            other_threats: self.other_threats.lane(lane),
            moves: self.moves.lane(lane),
            last: 0,
        }
    }
}

/// Takes the lowest of `cells`, one into each lane.
#[inline(always)]
pub(super) fn spread<L: Lanes>(cpu: L::Cpu, cells: &mut L::Word) -> L {
    let mut taken = [L::Word::ZERO; 8];
    for cell in &mut taken[..L::COUNT] {
        (*cell, *cells) = (cells.lowest(), cells.without_lowest());
    }
    L::from_fn(
        cpu,
        #[inline(always)]
        |lane| taken[lane],
    )
}

/// The `playable` cells that do not lose at once to the other side's `threats`.
#[inline(always)]
pub(super) fn safe_moves<L: Lanes>(cpu: L::Cpu, playable: L, threats: L) -> L {
    let (urgent, one) = (playable & threats, L::splat(cpu, L::Word::from_u64(1)));
    let stoppable = (urgent & urgent.minus(one)).where_empty();
    urgent.where_empty().select(playable, urgent & stoppable) & !threats.down(1)
}

/// The cells from the lowest of `cells` upwards, in every column.
#[inline(always)]
pub(super) fn at_or_above<S: Shape, L: Lanes<Word = S::Word>>(
    cpu: L::Cpu,
    shape: &S,
    cells: L,
) -> L {
    let stops = cells | L::splat(cpu, shape.board().wrapping_add(shape.bottom()));
    L::splat(cpu, shape.board()) & (stops | !stops.minus(L::splat(cpu, shape.bottom())))
}
