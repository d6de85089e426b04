//! The rules of PopOut and misère, to which Connect Four's solver, network and books don't apply.
//! They are one type on one width of word, because each type that is played slows the build.

mod expert;
mod ledger;
mod misere;
mod popout;

use super::description::{SPECIAL_COLUMNS, SPECIAL_ROWS, Variant};
use super::position::{CLAIM, Connect4, POP, Position};
use super::shape::{Custom, Shape};
use super::size::Size;
use crate::error::{Error, Result};
use crate::platform::bits::Word;
use crate::play::game::{self, Game};
use crate::rules::{Ending, Move, MoveList, Outcome, Rules, Side};

type Special = Connect4<Custom<u128>, true>;

pub(super) fn start(variant: Variant, Size { columns, rows, run }: Size) -> Result<Box<dyn Game>> {
    let fits = columns <= SPECIAL_COLUMNS && rows <= SPECIAL_ROWS;
    let shape = Custom::new(columns, rows, run)
        .filter(|_| fits)
        .ok_or_else(|| {
            let kind = variant.description().kind;
            Error::range(format!(
                "{kind} has at most {SPECIAL_COLUMNS} columns and {SPECIAL_ROWS} rows"
            ))
        })?;
    Ok(game::start(Special::of(variant, shape)))
}

impl Special {
    fn pops(&self) -> bool {
        self.variant == Variant::PopOut
    }
}

impl Rules for Special {
    type Position = Position<u128>;

    const REPEATS: bool = true;
    /// PopOut has no such rule. This only bounds the history in which repetitions are sought.
    const NO_PROGRESS_PLIES: u32 = 1000;

    fn start(&self) -> Self::Position {
        self.position(0, 0, Side::First)
    }

    fn side(&self, position: &Self::Position) -> Side {
        position.side
    }

    fn ending(&self, position: &Self::Position) -> Option<Ending> {
        let is_filled = !self.pops() && position.occupied() == self.shape.board();
        let outcome = position.decided.or(is_filled.then_some(Outcome::Draw))?;
        let reason = match outcome {
            Outcome::Draw => "full",
            _ if self.pops() => "line",
            _ => "ownline",
        };
        Some(Ending { outcome, reason })
    }

    fn moves(&self, position: &Self::Position) -> MoveList {
        let mut moves = self.drops(position);
        if self.pops() {
            let own = (position.mover & self.shape.bottom()).ones();
            moves.extend(own.map(|cell| Move(POP + self.move_to(cell).0)));
            moves.extend(self.playable(position).is_empty().then_some(CLAIM));
        }
        moves
    }

    fn play_inlined(&self, position: &Self::Position, legal: Move) -> Self::Position {
        let (shape, [mover, other]) = (&self.shape, position.discs());
        let column = shape.column((legal.0 % POP).into());
        let [mover, other] = match legal {
            CLAIM => [mover, other],
            Move(POP..) => [mover, other].map(|discs| shape.popped(discs, column)),
            _ => [mover | (self.playable(position) & column), other],
        };
        let mut next = self.position(other, mover, !position.side);
        next.decided = next.decided.or((legal == CLAIM).then_some(Outcome::Draw));
        next
    }

    fn key(&self, position: &Self::Position) -> u64 {
        // With the colours swapped it is another position, as far as repetition goes.
        self.board_key(position) ^ (position.side as u64).wrapping_neg()
    }

    fn makes_progress(&self, _: &Self::Position, _: Move, _: &Self::Position) -> bool {
        !self.pops()
    }
}
