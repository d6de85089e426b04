//! Checks that need to forge files.

use std::io::Cursor;

use super::build::{Room, check_room};
use super::value::Value;
use super::*;
use crate::games::checkers::board::Board;

const CLASS: Class = Class {
    size: 4,
    mover: 2,
    other: 1,
};

/// Every possible position of a class, with H to move and one of each mirror pair at least.
pub(crate) fn each_position(class: Class, mut visit: impl FnMut(&Position<u64>)) {
    let (layout, board) = (layout::Layout::new(class), Board::new(class.size as u32));
    for slice in &layout.slices {
        layout.for_each_slot(slice, |_, position, _| {
            if board.is_possible(position) {
                visit(position);
            }
        });
    }
}

pub(crate) fn positions(class: Class) -> Vec<Position<u64>> {
    let mut positions = Vec::new();
    each_position(class, |position| positions.push(*position));
    positions
}

fn built() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), CLASS.size, CLASS.pieces(), 1, &|_| {}).unwrap();
    folder
}

#[test]
fn no_altered_byte_gives_a_wrong_value() {
    let good = std::fs::read(built().path().join(CLASS.file_name())).unwrap();
    let (truth, positions) = (
        Table::from_bytes(good.clone(), CLASS).unwrap(),
        positions(CLASS),
    );
    for index in 0..good.len() {
        let mut bytes = good.clone();
        bytes[index] ^= 1 << (index % 8);
        let Ok(table) = Table::from_bytes(bytes, CLASS) else {
            continue;
        };
        assert!(table.check_blocks().is_err(), "byte {index}");
        for position in &positions {
            let probed = table.probe(position);
            assert!(
                probed.is_err() || probed == truth.probe(position),
                "byte {index}"
            );
        }
    }
}

#[test]
fn verify_finds_a_wrong_value_under_a_right_checksum() {
    let folder = built();
    let folder = folder.path();
    assert_eq!(verify(folder, &[CLASS], 2, &|_| {}), 0);
    for position in positions(CLASS).iter().step_by(97) {
        let sound = built();
        let dense = file::load(sound.path(), CLASS).unwrap();
        let slot = dense.layout.slot(position);
        dense.set(slot, Value(dense.get(slot).0 + 2));
        let mut forged = Cursor::new(Vec::new());
        file::write(
            &dense,
            describe(sound.path(), CLASS).unwrap().0,
            &mut forged,
        )
        .unwrap();
        std::fs::write(folder.join(CLASS.file_name()), forged.into_inner()).unwrap();
        assert_eq!(verify(folder, &[CLASS], 2, &|_| {}), 1);
    }
}

#[test]
fn the_estimate_of_size_is_close() {
    for (size, mover, other) in [(5, 5, 5), (5, 5, 4), (6, 3, 3), (7, 3, 2), (8, 3, 3)] {
        let class = Class { size, mover, other };
        let ratio = class.estimated_slots() / layout::Layout::new(class).slots as f64;
        assert!((0.95..1.3).contains(&ratio), "{class}: {ratio}");
    }
}

#[test]
fn a_build_must_fit_in_memory_and_on_disk() {
    let classes: Vec<Class> = Class::up_to(5, 10).collect();
    let refusal = |memory, disk| {
        check_room(&classes, Room { memory, disk })
            .err()
            .map(|error| error.to_string())
    };
    assert_eq!(refusal(1e9, 3e8), None);
    assert!(
        refusal(6e8, 3e8)
            .unwrap()
            .contains("of memory, and 600.00 MB is free; --pieces 9 would fit")
    );
    assert!(refusal(1e9, 1e8).unwrap().contains("on disk"));
}
