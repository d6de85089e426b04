//! Material classes: the unit in which tables are built and stored.

use std::fmt;

/// The largest board that tables cover.
pub(crate) const MAX_SIZE: usize = 8;

/// All positions on one board in which the mover and the other side have so many pieces.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) struct Class {
    pub(crate) size: usize,
    pub(crate) mover: usize,
    pub(crate) other: usize,
}

impl Class {
    /// Every class with at most `pieces` on the board, each after those that its removals reach.
    pub(crate) fn up_to(size: usize, pieces: usize) -> impl Iterator<Item = Self> {
        (2..=pieces.min(2 * size))
            .flat_map(move |total| {
                (1..total).rev().map(move |mover| Self {
                    size,
                    mover,
                    other: total - mover,
                })
            })
            .filter(move |class| class.mover.max(class.other) <= size)
    }

    pub(crate) fn pieces(self) -> usize {
        self.mover + self.other
    }

    /// The class after a move that removes nothing.
    pub(super) fn twin(self) -> Self {
        Self {
            mover: self.other,
            other: self.mover,
            ..self
        }
    }

    /// This class and its twin, which depend on each other and are solved together.
    pub(super) fn pair(self) -> Vec<Self> {
        let mut pair = vec![self, self.twin()];
        pair.dedup();
        pair
    }

    /// The classes that a removal leads to from this class or its twin.
    #[cfg(feature = "cli")]
    pub(super) fn after_removal(self) -> Vec<Self> {
        let fewer = [
            Self {
                mover: self.mover - 1,
                ..self
            },
            Self {
                other: self.other - 1,
                ..self
            },
        ];
        let mut classes: Vec<Self> = fewer
            .into_iter()
            .filter(|class| class.mover.min(class.other) > 0)
            .flat_map(Self::pair)
            .collect();
        classes.sort();
        classes.dedup();
        classes
    }

    /// The table's slots, roughly, for classes too large to lay out: mirroring leaves about
    /// half of the ways to place the pieces.
    pub(super) fn estimated_slots(self) -> f64 {
        let choose = |from: usize, count: usize| -> f64 {
            (0..count)
                .map(|taken| (from - taken) as f64 / (taken + 1) as f64)
                .product()
        };
        let squares = self.size * self.size;
        0.52 * choose(squares, self.mover) * choose(squares - self.mover, self.other)
    }

    pub(crate) fn file_name(self) -> String {
        let Self { size, mover, other } = self;
        format!("checkers{size}-{mover}v{other}.table")
    }

    /// The command that builds this class.
    pub(crate) fn build_command(self) -> String {
        match self.size {
            ..=5 => format!("plyline tables build {}", self.size),
            size => format!("plyline tables build {size} --pieces {}", self.pieces()),
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { size, mover, other } = self;
        write!(formatter, "{size}x{size} {mover}v{other}")
    }
}
