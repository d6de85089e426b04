//! Baby checkers on boards from 3x3 to 16x16.

pub(crate) mod board;
mod description;
mod evaluation;
mod exact;
mod expert;
mod fortress;
pub(crate) mod network;
mod notation;
pub(crate) mod outlook;
mod pressing;
mod proving;
mod rules;
mod safety;
mod searchable;
pub(crate) mod tables;
mod traps;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use board::Board;
pub(super) use description::DESCRIPTION;
use network::Network;
use safety::Records;
use tables::Tables;

use crate::error::{Error, ErrorKind, Result, quote};
use crate::learn::weights::Weights;
use crate::platform::bits::{U256, Word};
use crate::platform::cpu::Simd;
use crate::play::game;
use crate::play::kind::{Kind, Shared};
use crate::rules::Side;

/// A board, with all that is known about play on it.
#[derive(Clone)]
pub(crate) struct Checkers<W> {
    board: Board<W>,
    pub(crate) network: Weights<Network>,
    vectors: Option<Simd>,
    /// The side for which a search presses. Without one it judges both sides alike.
    presser: Option<Side>,
    options: Shared<Options>,
    /// The option `Traps`, once the game is prepared.
    sets_traps: bool,
    /// Empty until the game is prepared.
    pub(crate) tables: Arc<Tables>,
    /// What `prove` has found since then.
    proved: Arc<Mutex<Records<W>>>,
}

impl<W: Word> Checkers<W> {
    /// `size * size` must not exceed the bits of `W`.
    pub(crate) fn new(size: u32) -> Self {
        Self {
            board: Board::new(size),
            network: Weights::BuiltIn(&network::BUILT_IN),
            vectors: Simd::detect(),
            presser: None,
            options: Shared::default(),
            sets_traps: false,
            tables: Arc::default(),
            proved: Arc::default(),
        }
    }

    fn start_game(size: u32, options: &Shared<Options>) -> Box<dyn game::Game> {
        let options = options.clone();
        game::start(Self {
            options,
            ..Self::new(size)
        })
    }
}

impl<W> Deref for Checkers<W> {
    type Target = Board<W>;

    #[inline(always)]
    fn deref(&self) -> &Board<W> {
        &self.board
    }
}

#[derive(Default)]
struct Options {
    shuns_traps: bool,
    /// `None` for the default folder.
    table_path: Option<PathBuf>,
}

impl Options {
    fn set_table_path(&mut self, folder: Option<&Path>) -> Result<()> {
        if let Some(wrong) = folder.filter(|folder| !folder.is_dir()) {
            let wrong = quote(&wrong.to_string_lossy());
            let text =
                format!("TablePath {wrong} is not a folder; give the one that holds the tables");
            return Err(Error::new(ErrorKind::File, text));
        }
        self.table_path = folder.map(Path::to_owned);
        Ok(())
    }
}

pub(super) fn kind() -> Kind {
    let options = Shared::<Options>::default();
    Kind {
        description: &DESCRIPTION,
        options: vec![
            ("Traps", options.switch(|it, is_on| it.shuns_traps = !is_on)),
            ("TablePath", options.path(Options::set_table_path)),
        ],
        open: Box::new(move |details| {
            let size = notation::read_size(details)?;
            Ok(match size * size {
                squares if squares <= u64::BITS => Checkers::<u64>::start_game(size, &options),
                squares if squares <= u128::BITS => Checkers::<u128>::start_game(size, &options),
                _ => Checkers::<U256>::start_game(size, &options),
            })
        }),
    }
}
