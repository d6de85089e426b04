//! Connect Four on any board.

pub(crate) mod book;
mod expert;
mod network;
mod notation;
mod position;
mod searchable;
pub(crate) mod shape;
pub(crate) mod solver;
#[cfg(feature = "train")]
pub(crate) mod training;

use position::Connect4;
use shape::{Custom, Shape, Standard};

use crate::error::{Error, Result};
use crate::platform::bits::Wide;
use crate::platform::lanes::Vectorise;
use crate::play::game::{self, Game};

pub(super) fn open(details: &str) -> Result<Box<dyn Game>> {
    fn custom<W: Vectorise>([columns, rows, run]: [u32; 3]) -> Option<Box<dyn Game>> {
        Custom::<W>::new(columns, rows, run).map(|shape| game::start(Connect4::new(shape)))
    }
    let size = notation::read_size(details)?;
    if size == [Standard.columns(), Standard.rows(), Standard.run()] {
        return Ok(game::start(Connect4::new(Standard)));
    }
    let narrowest = custom::<u64>(size)
        .or_else(|| custom::<u128>(size))
        .or_else(|| custom::<Wide>(size));
    narrowest.ok_or_else(|| Error::range("the board is too large"))
}
