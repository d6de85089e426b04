//! Connect Four on any board.

mod attempt;
pub(crate) mod book;
mod expert;
mod network;
mod notation;
mod position;
mod proving;
mod searchable;
pub(crate) mod shape;
pub(crate) mod size;
pub(crate) mod solver;
#[cfg(feature = "train")]
pub(crate) mod training;

use position::Connect4;
use shape::Shape;
use size::{OnShape, Size};

use crate::error::Result;
use crate::play::game::{self, Game};

pub(super) fn open(details: &str) -> Result<Box<dyn Game>> {
    Size::read(details)?.run_on(Start)
}

struct Start;

impl OnShape for Start {
    type Output = Box<dyn Game>;

    fn on<S: Shape>(self, shape: S) -> Result<Box<dyn Game>> {
        Ok(game::start(Connect4::new(shape)))
    }
}
