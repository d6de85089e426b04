//! The static evaluation: what the rules prove at a glance, and the network for the rest.

use super::Checkers;
use super::board::{Board, Position};
use super::network::{Armies, Network, Sums};
use super::outlook::Outlook;
use crate::platform::bits::Word;
use crate::platform::cpu::{Cpu, Portable, Simd};
use crate::rules::Side;

/// Apart from the search, so that it is compiled once and not for every word.
#[inline(never)]
fn ask(
    network: &Network,
    vectors: Option<Simd>,
    sums: &mut Sums,
    question: (u32, &Armies, Side),
) -> Outlook {
    match vectors {
        Some(cpu) => cpu.run(
            #[inline(always)]
            || network.outlook(cpu, sums, question),
        ),
        None => network.outlook(Portable, sums, question),
    }
}

impl<W: Word> Position<W> {
    #[inline(always)]
    pub(crate) fn armies(&self) -> Armies {
        let mut armies = Armies::default();
        for limb in 0..W::LIMBS {
            armies[self.side as usize][limb] = self.mover.limb(limb);
            armies[!self.side as usize][limb] = self.other.limb(limb);
        }
        armies
    }
}

impl<W: Word> Checkers<W> {
    /// Of a position on its own.
    #[inline(never)]
    pub(crate) fn outlook(&self, position: &Position<W>) -> Outlook {
        self.next_outlook(&mut Sums::default(), position)
    }

    /// The same, and quicker where `sums` were last used on a position like this one.
    #[inline(always)]
    pub(super) fn next_outlook(&self, sums: &mut Sums, position: &Position<W>) -> Outlook {
        let Position { mover, other, side } = *position;
        if mover.is_empty() || other.is_empty() {
            let win = if mover.is_empty() {
                Outlook::NEVER
            } else {
                -Outlook::NEVER
            };
            return Outlook::from([win, -win, win, -win]);
        }
        let question = (self.size, &position.armies(), side);
        let mut outlook = ask(&self.network, self.vectors, sums, question);
        if self.cannot_lose(other, mover, !side) {
            (outlook.win, outlook.hope) = (Outlook::NEVER, Outlook::NEVER);
        }
        if self.cannot_lose(mover, other, side) {
            (outlook.loss, outlook.fear) = (Outlook::NEVER, Outlook::NEVER);
        }
        outlook
    }

    /// The outlook once the captures that pay have been made.
    pub(crate) fn calm_outlook(&self, sums: &mut Sums, position: &Position<W>) -> Outlook {
        let mut best = self.next_outlook(sums, position);
        let captures = self.capture_squares(position.mover, position.other);
        self.each_move(position, captures, |from, to, _| {
            let after = self.calm_outlook(sums, &self.after(position, from, to));
            if -after.score() >= best.score() {
                best = after.flipped();
            }
        });
        best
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
