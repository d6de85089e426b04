//! Connect Four on any board, and its variants.

mod attempt;
pub(crate) mod book;
mod description;
mod expert;
#[cfg(feature = "cli")]
pub(crate) mod import;
pub(crate) mod network;
mod notation;
pub(crate) mod position;
mod promise;
mod proving;
pub(crate) mod searchable;
pub(crate) mod shape;
pub(crate) mod size;
pub(crate) mod solver;
mod special;
mod steal;

use book::shelf::Library;
use description::Variant;
use position::Connect4;
use shape::Shape;
use size::{OnShape, Size};

use crate::error::{Error, Result};
use crate::play::game::{self, Game};
use crate::play::kind::{Kind, Shared};

/// Connect Four, and then its variants.
pub(super) fn kinds() -> Vec<Kind> {
    let library = Shared::<Library>::default();
    let kind = |variant: Variant| {
        let library = library.clone();
        Kind {
            description: variant.description(),
            options: Vec::new(),
            open: Box::new(move |details| open(variant, details, library.clone())),
        }
    };
    let mut kinds = Vec::from(Variant::ALL.map(kind));
    kinds[0].options = vec![
        (
            "Book",
            library.switch(|books, is_on| books.is_shut = !is_on),
        ),
        ("BookPath", library.path(Library::load)),
    ];
    kinds
}

/// A variant's word may stand in place of `connect4`, or after the size.
fn open(variant: Variant, details: &str, library: Shared<Library>) -> Result<Box<dyn Game>> {
    let details = details.trim();
    let (before, last) = details.rsplit_once([' ', '\t']).unwrap_or(("", details));
    let (variant, size) = match Variant::called(last) {
        Some(named) if variant == Variant::Plain => (named, before),
        _ => (variant, details),
    };
    match variant {
        Variant::FiveInARow if !size.is_empty() => {
            Err(Error::syntax("five-in-a-row has one size, and no variants"))
        }
        Variant::FiveInARow => Size::new(9, 6, 5)?.run_on(Start(variant, library)),
        Variant::Plain | Variant::Steal => Size::read(size)?.run_on(Start(variant, library)),
        Variant::PopOut | Variant::Misere => special::start(variant, Size::read(size)?),
    }
}

struct Start(Variant, Shared<Library>);

impl OnShape for Start {
    type Output = Box<dyn Game>;

    fn on<S: Shape>(self, shape: S) -> Result<Box<dyn Game>> {
        Ok(game::start(Connect4 {
            variant: self.0,
            library: self.1,
            ..Connect4::new(shape)
        }))
    }
}
