//! The evaluation for any board size: a weighted sum of what can be counted about each side.

use bytemuck::{Pod, Zeroable};

use super::board::{Board, Position};
use super::outlook::Outlook;
use crate::learn::layers::float_dot as dot;
use crate::learn::weights::{BuiltIn, Model, built_in};
use crate::platform::bits::Word;
use crate::rules::Side;

pub(crate) const FEATURES: usize = 16;

pub(crate) type Features = [f32; FEATURES];

/// The log-odds that a side wins is `own` times its features plus `enemy` times the enemy's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Weights {
    pub(crate) own: Features,
    pub(crate) enemy: Features,
}

impl Model for Weights {
    const NAME: &str = "checkers features";
}

/// Made by `plyline-train checkers-features`.
pub(super) static FITTED: BuiltIn<Weights> = built_in!("games/checkers/fitted/features.weights");

impl Weights {
    #[inline(always)]
    pub(crate) fn log_odds(&self, own: &Features, enemy: &Features) -> f32 {
        dot(&self.own, own) + dot(&self.enemy, enemy)
    }

    #[inline(always)]
    pub(super) fn outlook<W: Word>(&self, board: &Board<W>, position: &Position<W>) -> Outlook {
        let [mover, other] = board.both_features(position);
        Outlook {
            win: self.log_odds(&mover, &other),
            loss: self.log_odds(&other, &mover),
        }
    }
}

/// One side's pieces, and how many rows they have come from home.
#[derive(Clone, Copy)]
struct Army<W> {
    pieces: W,
    side: Side,
    advance: u32,
    rearmost: u32,
    /// Two pieces make a capture, so an enemy that has passed this one is hard to catch.
    second_rearmost: u32,
    foremost: u32,
}

impl<W: Word> Board<W> {
    /// The mover's features and the other side's.
    #[inline(always)]
    pub(crate) fn both_features(&self, position: &Position<W>) -> [Features; 2] {
        let mover = self.army(position.mover, position.side);
        let other = self.army(position.other, !position.side);
        [self.features(mover, other), self.features(other, mover)]
    }

    /// The forward steps that `side`'s `pieces` have left.
    pub(super) fn spare_steps(&self, pieces: W, side: Side) -> u32 {
        pieces.count() * (self.size - 1) - self.army(pieces, side).advance
    }

    #[inline(always)]
    fn army(&self, pieces: W, side: Side) -> Army<W> {
        let last = self.size - 1;
        let (mut advance, mut rearmost, mut second_rearmost, mut foremost) = (0, last, last, 0);
        for square in pieces.ones() {
            let row = self.row_of(square);
            let rows = if side == Side::First { row } else { last - row };
            advance += rows;
            second_rearmost = second_rearmost.min(rearmost.max(rows));
            (rearmost, foremost) = (rearmost.min(rows), foremost.max(rows));
        }
        Army {
            pieces,
            side,
            advance,
            rearmost,
            second_rearmost,
            foremost,
        }
    }

    #[inline(always)]
    fn features(&self, own: Army<W>, enemy: Army<W>) -> Features {
        let count = |pieces: W| pieces.count() as f32;
        let flag = |holds: bool| f32::from(u8::from(holds));
        let past = |rows: u32| own.pieces & self.home_rows(enemy.side, rows);
        let length = |rows: u32| rows as f32 / (self.size - 1) as f32;
        let steps = self.steps(own.pieces, own.side) & !(own.pieces | enemy.pieces);
        [
            1.0,
            count(own.pieces),
            count(own.pieces) / count(own.pieces | enemy.pieces),
            flag(own.pieces.count() == 1),
            count(own.pieces) - length(own.advance),
            length(own.rearmost),
            length(own.second_rearmost),
            length(own.foremost),
            count(past(enemy.foremost)),
            flag(past(enemy.second_rearmost).any()),
            flag(past(enemy.rearmost + 1).any()),
            flag(past(enemy.rearmost).any()),
            count(steps & !self.flanked_by(enemy.pieces)) / 4.0,
            flag((steps & self.capture_squares(own.pieces, enemy.pieces)).any()),
            count(own.pieces & self.beside(own.pieces)) / 2.0,
            count(own.pieces & self.edges()),
        ]
    }
}
