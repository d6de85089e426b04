//! Baby checkers on boards from 3x3 to 16x16.

mod board;
mod evaluation;
mod exact;
mod expert;
mod features;
#[cfg(feature = "train")]
pub(crate) mod fit;
mod fortress;
mod network;
mod notation;
mod outlook;
mod proving;
mod rules;
mod safety;
mod searchable;
pub(crate) mod tables;
mod traps;

use std::ops::Deref;
use std::sync::{Arc, Mutex};

use board::Board;
use evaluation::Model;
use safety::Records;
use tables::Tables;

use crate::error::Result;
use crate::platform::bits::{Wide, Word};
use crate::play::game::{self, Game};

/// A board, with all that is known about play on it.
#[derive(Clone)]
pub(crate) struct Checkers<W> {
    board: Board<W>,
    model: Model,
    /// Empty until the game is prepared.
    tables: Arc<Tables>,
    /// What `prove` has found since then.
    proved: Arc<Mutex<Records<W>>>,
}

impl<W: Word> Checkers<W> {
    /// `size * size` must not exceed the bits of `W`.
    fn new(size: u32) -> Self {
        Self {
            board: Board::new(size),
            model: Model::fitted(size),
            tables: Arc::default(),
            proved: Arc::default(),
        }
    }
}

impl<W> Deref for Checkers<W> {
    type Target = Board<W>;

    #[inline(always)]
    fn deref(&self) -> &Board<W> {
        &self.board
    }
}

pub(super) fn open(details: &str) -> Result<Box<dyn Game>> {
    let size = notation::read_size(details)?;
    Ok(match size * size {
        squares if squares <= u64::BITS => game::start(Checkers::<u64>::new(size)),
        squares if squares <= u128::BITS => game::start(Checkers::<u128>::new(size)),
        _ => game::start(Checkers::<Wide>::new(size)),
    })
}
