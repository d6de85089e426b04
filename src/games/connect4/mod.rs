//! Connect Four on any board.

mod attempt;
pub(crate) mod book;
mod description;
mod expert;
#[cfg(feature = "cli")]
pub(crate) mod import;
pub(crate) mod network;
mod notation;
pub(crate) mod position;
mod proving;
pub(crate) mod searchable;
pub(crate) mod shape;
pub(crate) mod size;
pub(crate) mod solver;

use book::shelf::Library;
use position::Connect4;
use shape::Shape;
use size::{OnShape, Size};

use crate::error::Result;
use crate::play::game::{self, Game};
use crate::play::kind::{Kind, Shared};

pub(super) fn kind() -> Kind {
    let library = Shared::<Library>::default();
    Kind {
        description: &description::DESCRIPTION,
        options: vec![
            (
                "Book",
                library.switch(|books, is_on| books.is_shut = !is_on),
            ),
            ("BookPath", library.path(Library::load)),
        ],
        open: Box::new(move |details| Size::read(details)?.run_on(Start(library.clone()))),
    }
}

struct Start(Shared<Library>);

impl OnShape for Start {
    type Output = Box<dyn Game>;

    fn on<S: Shape>(self, shape: S) -> Result<Box<dyn Game>> {
        Ok(game::start(Connect4 {
            library: self.0,
            ..Connect4::new(shape)
        }))
    }
}
