//! The static evaluation: what the rules prove at a glance, and the network for the rest.

use std::array::from_fn;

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
        let limbs = |pieces: W| {
            from_fn(|limb| {
                if limb < W::LIMBS {
                    pieces.limb(limb)
                } else {
                    0
                }
            })
        };
        let [h, c] = self.pieces_for(Side::First);
        [limbs(h), limbs(c)]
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
    use crate::learn::layers::chance;
    use crate::platform::bits::{U256, scramble};
    use crate::rules::Rules;
    use crate::rules::notated::Notated;

    #[test]
    fn kept_sums_give_what_fresh_ones_give_on_any_processor() {
        for size in 3..=16 {
            let (rules, mut sums) = (Checkers::<U256>::new(size), Sums::default());
            let (mut portable, mut position) = (rules.clone(), rules.start());
            portable.vectors = None;
            for ply in 0..300 {
                let moves = rules.legal_moves(&position);
                let chosen = moves.get(scramble(ply) as usize % moves.len().max(1));
                position = chosen.map_or(rules.start(), |&mv| rules.play(&position, mv));
                if ply % 7 < 4 {
                    let outlook = rules.next_outlook(&mut sums, &position);
                    assert_eq!(outlook, portable.outlook(&position), "{position:?}");
                    assert!((outlook.odds().hope - chance(outlook.hope)).abs() < 1e-3);
                }
            }
        }
    }

    #[test]
    fn the_network_knows_most_verdicts() {
        let (rules, mut right) = (Checkers::<u64>::new(5), 0);
        for line in include_str!("../../../tests/data/checkers-5.txt").lines() {
            let (fen, verdict) = line.split_once("; ").unwrap();
            let outlook = rules.outlook(&rules.set_up(&rules.grid().read(fen).unwrap()).unwrap());
            right += u32::from(
                (outlook.win > 0.0, outlook.loss > 0.0)
                    == (verdict.starts_with("win"), verdict.starts_with("loss")),
            );
        }
        // Half of the 1,500 are draws, and the rest favour long results.
        assert!(right > 1200, "{right}");
    }
}
