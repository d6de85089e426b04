//! Uncompressed tables in memory, while a class is solved or verified.

use std::sync::atomic::{AtomicU8, Ordering};

use super::class::{Class, MAX_SIZE};
use super::error::TableError;
use super::layout::Layout;
use super::value::Value;
use crate::games::checkers::board::{Board, Position};
use crate::platform::bits::Word;

/// One byte for each slot of a class.
pub(super) struct Dense {
    pub(super) layout: Layout,
    values: Vec<AtomicU8>,
}

impl Dense {
    /// A table of draws.
    pub(super) fn new(class: Class) -> Result<Self, TableError> {
        let layout = Layout::new(class);
        let mut values = Vec::new();
        values
            .try_reserve_exact(layout.slots)
            .map_err(|_| TableError::OutOfMemory(class))?;
        values.resize_with(layout.slots, AtomicU8::default);
        Ok(Self { layout, values })
    }

    // Relaxed is enough: all threads finish between writing a slice and reading it.
    #[inline(always)]
    pub(super) fn get(&self, slot: usize) -> Value {
        Value(self.values[slot].load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, slot: usize, value: Value) {
        self.values[slot].store(value.0, Ordering::Relaxed);
    }
}

/// The classes in memory, by the mover's and the other side's pieces.
#[derive(Default)]
pub(super) struct Workspace([[Option<Dense>; MAX_SIZE + 1]; MAX_SIZE + 1]);

impl Workspace {
    /// Holds exactly `classes` from now on, and calls `load` for those that are not in memory.
    pub(super) fn hold(
        &mut self,
        classes: &[Class],
        mut load: impl FnMut(Class) -> Result<Dense, TableError>,
    ) -> Result<(), TableError> {
        for place in self.0.iter_mut().flatten() {
            place.take_if(|dense| !classes.contains(&dense.layout.class));
        }
        for &class in classes {
            let place = &mut self.0[class.mover][class.other];
            if place.is_none() {
                *place = Some(load(class)?);
            }
        }
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub(super) fn bytes(&self) -> usize {
        self.0
            .iter()
            .flatten()
            .flatten()
            .map(|dense| dense.layout.slots)
            .sum()
    }

    pub(super) fn get(&self, class: Class) -> Result<&Dense, TableError> {
        self.0[class.mover][class.other]
            .as_ref()
            .ok_or(TableError::Missing(class))
    }

    pub(super) fn successors(&self, class: Class) -> Result<Successors<'_>, TableError> {
        let twin = class.twin();
        let unless_over = |class: Class| {
            (class.mover.min(class.other) > 0)
                .then(|| self.get(class))
                .transpose()
        };
        Ok(Successors {
            board: Board::new(class.size as u32),
            twin: self.get(twin)?,
            after_capture: unless_over(Class {
                mover: twin.mover - 1,
                ..twin
            })?,
            after_sacrifice: unless_over(Class {
                other: twin.other - 1,
                ..twin
            })?,
        })
    }
}

/// The tables that the moves of one class lead to. `None` where the removal ends the game.
pub(super) struct Successors<'a> {
    pub(super) board: Board<u64>,
    twin: &'a Dense,
    after_capture: Option<&'a Dense>,
    after_sacrifice: Option<&'a Dense>,
}

impl Successors<'_> {
    /// What a legal step is worth to the side that makes it.
    #[inline(always)]
    pub(super) fn move_value(&self, position: &Position<u64>, from: u32, to: u32) -> Value {
        let next = &self.board.after(position, from, to);
        let (table, ending) = if next.mover != position.other {
            (self.after_capture, Value::win(1))
        } else if next.other.has(to) {
            (Some(self.twin), Value::DRAW)
        } else {
            (self.after_sacrifice, Value::loss(1))
        };
        match table {
            Some(table) => table.get(table.layout.slot(next)).before(),
            None => ending,
        }
    }
}
