//! Baby checkers on boards from 3x3 to 16x16.

mod evaluation;
mod notation;
mod position;
mod tactics;

use position::Checkers;

use super::game::{self, Game};
use super::hooks::Expert;
use crate::bits::{Wide, Word};
use crate::error::Result;

pub(super) fn open(details: &str) -> Result<Box<dyn Game>> {
    let size = notation::read_size(details)?;
    Ok(match size * size {
        ..=u64::BITS => game::start(Checkers::<u64>::new(size)),
        ..=u128::BITS => game::start(Checkers::<u128>::new(size)),
        _ => game::start(Checkers::<Wide>::new(size)),
    })
}

impl<W: Word> Expert for Checkers<W> {}
