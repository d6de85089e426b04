//! A position's exact verdict and distance, in one byte.

use crate::rules::Verdict;

/// From the mover's side: 0 is a draw, `d` a win in `d` plies and `128 + d` a loss in `d` plies.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Value(pub(super) u8);

const LOSS: u8 = 128;

impl Value {
    pub(crate) const DRAW: Self = Self(0);
    /// The longest result that a table may hold. One more ply still fits in the byte.
    pub(crate) const MAX_PLIES: u8 = 126;

    pub(crate) const fn win(plies: u8) -> Self {
        Self(plies)
    }

    pub(crate) const fn loss(plies: u8) -> Self {
        Self(LOSS + plies)
    }

    pub(crate) fn is_win(self) -> bool {
        self != Self::DRAW && !self.is_loss()
    }

    pub(crate) fn is_loss(self) -> bool {
        self.0 >= LOSS
    }

    /// Plies to the end of the game, or 0 for a draw.
    pub(crate) fn plies(self) -> u8 {
        self.0 % LOSS
    }

    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::DRAW => Verdict::Draw,
            _ if self.is_loss() => Verdict::Loss(self.plies().into()),
            _ => Verdict::Win(self.plies().into()),
        }
    }

    /// What a move into this position is worth to the side that makes it.
    #[inline(always)]
    pub(crate) fn before(self) -> Self {
        match self {
            Self::DRAW => self,
            Self(byte) => Self((byte ^ LOSS).wrapping_add(1)),
        }
    }

    /// Higher is better: quick wins, slow wins, draws, slow losses, quick losses.
    #[inline(always)]
    pub(crate) fn merit(self) -> i32 {
        match self {
            Self::DRAW => 0,
            Self(byte @ ..LOSS) => 256 - i32::from(byte),
            Self(byte) => i32::from(byte) - 384,
        }
    }

    #[inline(always)]
    pub(crate) fn or_better(self, other: Self) -> Self {
        if other.merit() > self.merit() {
            other
        } else {
            self
        }
    }
}

/// How many positions of a class are won, drawn and lost, mirror images counted apart.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub(crate) struct Tally {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// The longest win or loss, in plies.
    pub(crate) longest: u8,
}

impl Tally {
    #[inline(always)]
    pub(super) fn count(&mut self, value: Value, positions: u64) {
        self.wins += u64::from(value.is_win()) * positions;
        self.draws += u64::from(value == Value::DRAW) * positions;
        self.losses += u64::from(value.is_loss()) * positions;
        self.longest = self.longest.max(value.plies());
    }

    pub(super) fn add(&mut self, other: Self) {
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.longest = self.longest.max(other.longest);
    }
}
