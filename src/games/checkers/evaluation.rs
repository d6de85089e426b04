//! The static evaluation: what the rules prove at a glance, and a fitted model for the rest.

use super::Checkers;
use super::board::{Board, Position};
use super::outlook::Outlook;
use super::{features, network};
use crate::learn::weights::Weights;
use crate::platform::bits::Word;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::rules::Side;

#[derive(Clone)]
pub(crate) enum Model {
    Network(Option<Simd>),
    Features(Weights<features::Weights>),
}

impl Model {
    pub(super) fn fitted(size: u32) -> Self {
        match size {
            network::SIZE => Self::Network(Simd::detect()),
            _ => Self::Features(Weights::BuiltIn(&features::FITTED)),
        }
    }
}

#[inline(always)]
fn ask_network(cpu: impl Cpu, position: &Position<u64>) -> Outlook {
    cpu.run(
        #[inline(always)]
        || network::FITTED.outlook(cpu, position),
    )
}

impl<W: Word> Checkers<W> {
    /// For all but the search, which inlines it: each copy is large.
    #[inline(never)]
    pub(super) fn outlook(&self, position: &Position<W>) -> Outlook {
        self.inlined_outlook(position)
    }

    #[inline(always)]
    pub(super) fn inlined_outlook(&self, position: &Position<W>) -> Outlook {
        let Position { mover, other, side } = *position;
        if mover.is_empty() || other.is_empty() {
            let win = if mover.is_empty() {
                Outlook::NEVER
            } else {
                -Outlook::NEVER
            };
            return Outlook { win, loss: -win };
        }
        let mut outlook = match &self.model {
            Model::Network(Some(cpu)) => ask_network(*cpu, &position.narrow()),
            Model::Network(None) => ask_network(Portable, &position.narrow()),
            Model::Features(weights) => weights.outlook(self, position),
        };
        if self.cannot_lose(other, mover, !side) {
            outlook.win = Outlook::NEVER;
        }
        if self.cannot_lose(mover, other, side) {
            outlook.loss = Outlook::NEVER;
        }
        outlook
    }
}

impl<W: Word> Board<W> {
    /// Whether one of `side`'s pieces has passed every enemy. Nothing can flank or block it
    /// there, so it can step sideways for ever, unless its own side has filled the last row.
    #[inline(always)]
    pub(crate) fn cannot_lose(&self, own: W, enemy: W, side: Side) -> bool {
        let escaped = match side {
            Side::First => self.row_of(highest(own)) > self.row_of(highest(enemy)),
            Side::Second => self.row_of(own.trailing_zeros()) < self.row_of(enemy.trailing_zeros()),
        };
        escaped && own != self.home_rows(!side, 1)
    }

    /// Whether neither side can lose any more. Both must have pieces.
    #[inline(always)]
    pub(crate) fn is_dead_draw(&self, position: &Position<W>) -> bool {
        let Position { mover, other, side } = *position;
        self.cannot_lose(mover, other, side) && self.cannot_lose(other, mover, !side)
    }
}

/// The index of the highest bit, or 0.
#[inline(always)]
fn highest<W: Word>(bits: W) -> u32 {
    let limb = (0..W::LIMBS)
        .rfind(|&limb| bits.limb(limb) != 0)
        .unwrap_or(0);
    64 * limb as u32 + (bits.limb(limb) | 1).ilog2()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::checkers::tables::{Class, Tables, tests::positions};
    use crate::rules::{Outcome, Rules};

    #[test]
    fn whoever_cannot_lose_does_not_lose_in_the_tables() {
        let (rules, tables) = (Checkers::<u64>::new(4), Tables::open(4, None));
        let mut claims = 0;
        for position in Class::up_to(4, 8).flat_map(positions) {
            // Half a turn of the board gives the same position with C to move.
            let turned = |pieces: u64| pieces.reverse_bits() >> 48;
            let twin = Position {
                mover: turned(position.mover),
                other: turned(position.other),
                side: !rules.start().side,
            };
            let (outlook, outcome) = (
                rules.outlook(&position),
                tables.probe(&position).unwrap().outcome(),
            );
            assert_eq!(outlook, rules.outlook(&twin));
            for (log_odds, excluded) in [(outlook.win, Outcome::Win), (outlook.loss, Outcome::Loss)]
            {
                assert!(
                    log_odds != Outlook::NEVER || outcome != excluded,
                    "{position:?}"
                );
                claims += u32::from(log_odds == Outlook::NEVER);
            }
        }
        assert!(claims > 100_000);
    }
}
