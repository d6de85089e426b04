//! A level with few of its positions: each key in rising order, with its two bounds.

use super::key::{self, Entry, Key};
use crate::games::connect4::shape::Shape;
use crate::games::connect4::size::Size;
use crate::games::connect4::solver::Bounds;

/// The bytes of one bound. No score is further from 0 than half the cells.
fn score_width(shape: &impl Shape) -> usize {
    if shape.cells() <= 254 { 1 } else { 2 }
}

pub(super) fn record_width(shape: &impl Shape) -> usize {
    key::width(Size::of(shape)) + 2 * score_width(shape)
}

pub(super) fn write<S: Shape>(shape: &S, sorted: &[Entry<S::Word>]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(sorted.len() * record_width(shape));
    for &(key, bounds) in sorted {
        bytes.extend(key::spell(shape, key.0));
        for score in [bounds.lower, bounds.upper] {
            bytes.extend(&score.to_le_bytes()[..score_width(shape)]);
        }
    }
    bytes
}

fn read<S: Shape>(shape: &S, record: &[u8]) -> Entry<S::Word> {
    let (key, scores) = record.split_at(key::width(Size::of(shape)));
    let score = |bytes: &[u8]| match *bytes {
        [low, high] => i16::from_le_bytes([low, high]).into(),
        _ => bytes[0].cast_signed().into(),
    };
    let (lower, upper) = scores.split_at(score_width(shape));
    let (lower, upper) = (score(lower), score(upper));
    (Key(key::read(key)), Bounds { lower, upper })
}

pub(super) fn get<S: Shape>(shape: &S, bytes: &[u8], key: Key<S::Word>) -> Option<Bounds> {
    let width = record_width(shape);
    let index = key::find(bytes, width, &key::spell(shape, key.0))?;
    Some(read(shape, &bytes[index * width..][..width]).1)
}

pub(super) fn entries<S: Shape>(shape: &S, bytes: &[u8]) -> Vec<Entry<S::Word>> {
    let records = bytes.chunks_exact(record_width(shape));
    records.map(|record| read(shape, record)).collect()
}
