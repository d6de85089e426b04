//! How a book's leaves were priced. The solver can take a thousand times as long on a mirror image, or
//! with another table, so play must be able to repeat just that search.

use super::key::Key;
use crate::games::connect4::shape::Shape;
use crate::games::connect4::solver::Discs;
use crate::platform::memory::Bucket;

/// The most that a leaf of a built-in book takes. `scripts/books` cuts them to this.
pub(crate) const LEAF_NODES: u64 = 20_000;
/// A leaf's table has a bucket for so many of its nodes, up to 64 MB.
const NODES_A_BUCKET: u64 = 2;
const MOST_BUCKETS: u64 = 1 << 20;

/// An empty table for a leaf of at most so many `nodes`.
pub(crate) fn table_for(nodes: u64) -> Vec<Bucket> {
    let buckets = (nodes / NODES_A_BUCKET).clamp(1, MOST_BUCKETS);
    (0..buckets).map(|_| Bucket::default()).collect()
}

/// The one of a position and its mirror image that a book holds.
pub(crate) fn as_held<S: Shape>(shape: &S, discs: Discs<S::Word>) -> Discs<S::Word> {
    Key::of(shape, discs).discs(shape)
}
