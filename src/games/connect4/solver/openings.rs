//! What a book knows, and what follows from that without a search.

use super::Discs;
use super::node::{Bounds, Node};
use crate::games::connect4::shape::Shape;
use crate::platform::bits::{Bits, Word};

/// Bounds on scores that need no search.
pub(crate) trait Openings<S: Shape>: Sync {
    /// No position with more discs is held.
    fn most_discs(&self) -> u32;
    /// A search looks up no position with more discs.
    fn searched_discs(&self) -> u32;
    /// What is held of this very position.
    fn get(&self, shape: &S, discs: Discs<S::Word>) -> Option<Bounds>;
}

/// A book with its depth at hand, so that deeper positions cost one comparison.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a, S: Shape> {
    book: &'a dyn Openings<S>,
    most_discs: u32,
}

impl<'a, S: Shape> Guide<'a, S> {
    pub(crate) fn new(book: &'a dyn Openings<S>) -> Self {
        let most_discs = book.most_discs();
        Self { book, most_discs }
    }

    /// As much of the book as a search from `node` looks at, if it can meet any.
    pub(super) fn for_search(mut self, node: &Node<S::Word>) -> Option<Self> {
        self.most_discs = self.book.searched_discs();
        (node.discs().count() < self.most_discs).then_some(self)
    }

    /// `bounds`, narrowed by what is held of this very position.
    #[inline(always)]
    pub(super) fn narrow(&self, shape: &S, discs: Discs<S::Word>, bounds: Bounds) -> Bounds {
        if discs.count() > self.most_discs {
            return bounds;
        }
        let held = self.book.get(shape, discs);
        held.and_then(|held| held.and(bounds)).unwrap_or(bounds)
    }

    /// What the rules and the book say of a position, or of those that forced moves lead to.
    fn along_forced_moves(&self, shape: &S, discs: Discs<S::Word>) -> Bounds {
        let node = match Node::new(shape, discs) {
            Ok(node) => node,
            Err(score) => return Bounds::exactly(score),
        };
        let bounds = self.narrow(shape, discs, Bounds::of_quiet(discs.empty_cells(shape)));
        if bounds.score().is_some() || node.moves.without_lowest().any() {
            return bounds;
        }
        let next = self.along_forced_moves(shape, discs.after(node.moves.trailing_zeros()));
        bounds.and(next.swapped_if(true)).unwrap_or(bounds)
    }

    /// What is held of the positions after each move says of this one.
    pub(crate) fn after_best_move(&self, shape: &S, discs: Discs<S::Word>) -> Bounds {
        let moves = match Node::new(shape, discs) {
            Ok(node) => node.moves,
            Err(score) => return Bounds::exactly(score),
        };
        let after = |cell| self.along_forced_moves(shape, discs.after(cell));
        let each = moves.ones().map(|cell| after(cell).swapped_if(true));
        each.reduce(Bounds::or).unwrap_or(Bounds::ANY)
    }

    /// The most central move that the book shows to reach `target`.
    pub(super) fn cell_reaching(
        &self,
        shape: &S,
        node: &Node<S::Word>,
        target: i32,
    ) -> Option<u32> {
        let reaches = |&cell: &u32| -self.consult(shape, node.discs().after(cell)).upper >= target;
        let cells = node.moves.ones().filter(reaches);
        cells.min_by_key(|&cell| shape.off_centre(cell))
    }

    /// No move is better than the position that it is made from, and a forced one is as good. So
    /// each position that could have come before says something of this one.
    fn before_last_move(&self, shape: &S, discs: Discs<S::Word>, mut bounds: Bounds) -> Bounds {
        let covered = (discs.mover | discs.other).down(1);
        for cell in (discs.other & !covered).ones() {
            let before = Discs {
                mover: discs.other ^ S::Word::bit(cell),
                other: discs.mover,
            };
            let Ok(node) = Node::new(shape, before) else {
                continue;
            };
            let mut implied = self.narrow(shape, before, Bounds::ANY).swapped_if(true);
            if node.moves != S::Word::bit(cell) {
                implied.upper = Bounds::ANY.upper;
            }
            bounds = bounds.and(implied).unwrap_or(bounds);
        }
        bounds
    }

    /// All that the book says of a position, by itself or by its neighbours.
    pub(super) fn consult(&self, shape: &S, discs: Discs<S::Word>) -> Bounds {
        let mut bounds = self.along_forced_moves(shape, discs);
        if bounds.score().is_none() && discs.count() < self.most_discs {
            let best = self.after_best_move(shape, discs);
            bounds = bounds.and(best).unwrap_or(bounds);
        }
        if bounds.score().is_none() && discs.count() <= self.most_discs + 1 {
            bounds = self.before_last_move(shape, discs, bounds);
        }
        bounds
    }
}
