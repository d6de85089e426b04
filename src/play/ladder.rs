//! What each level below full strength may see and overlook.

pub(crate) const FULL_STRENGTH: u32 = 10;

/// A game's levels below full strength, from the weakest up.
pub(crate) type Ladder = [Level; FULL_STRENGTH as usize - 1];

#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// How far it looks. At 0 it sees the board after its move, and no reply.
    pub(super) plies: u32,
    /// A move that looks this much worse than the best is never played.
    pub(super) margin: i32,
    /// On so many of a hundred moves it only counts pieces, unless it is clearly winning.
    pub(super) lapses: u32,
}

impl Level {
    pub(crate) const fn new(plies: u32, margin: i32) -> Self {
        Self {
            plies,
            margin,
            lapses: 0,
        }
    }

    pub(crate) const fn with_lapses(self, lapses: u32) -> Self {
        Self { lapses, ..self }
    }
}

pub(super) const USUAL_LADDER: Ladder = [
    Level::new(0, 1500),
    Level::new(0, 200),
    Level::new(1, 90),
    Level::new(2, 75),
    Level::new(3, 60),
    Level::new(4, 46),
    Level::new(6, 22),
    Level::new(8, 12),
    Level::new(11, 4),
];
