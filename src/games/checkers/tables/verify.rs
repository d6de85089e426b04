//! Lists a folder's tables, and proves them right.
//!
//! If every position's value is the best of its moves' values, distances included, then every
//! value is exact. The check uses forward moves alone, and so none of the solver's un-moves.

use std::path::Path;

use super::build::{Progress, Report, Room, check_room};
use super::class::{Class, MAX_SIZE};
use super::error::TableError;
use super::file::{self, Table};
use super::layout::Slice;
use super::value::{Tally, Value};
use super::workspace::Workspace;
use crate::platform::threads::Pool;

/// The classes that have a file in `folder`, sound or not, for one board size or for all.
pub(crate) fn classes_in(folder: &Path, size: Option<usize>) -> Result<Vec<Class>, TableError> {
    let sizes = match size {
        Some(size @ 3..=MAX_SIZE) => size..=size,
        Some(size) => return Err(TableError::Size(size)),
        None => 3..=MAX_SIZE,
    };
    let classes = sizes.flat_map(|size| Class::up_to(size, 2 * size));
    Ok(classes
        .filter(|class| folder.join(class.file_name()).exists())
        .collect())
}

/// The tally in a file's header, and the file's bytes.
pub(crate) fn describe(folder: &Path, class: Class) -> Result<(Tally, u64), TableError> {
    Table::open(folder, class).map(|table| (table.tally, table.file_bytes()))
}

/// Checks the checksums of `classes` and each position against its moves. Gives the number of
/// classes that failed or that rest on one that cannot be read.
pub(crate) fn verify(folder: &Path, classes: &[Class], threads: usize, report: Report) -> usize {
    let pool = Pool::or_alone(threads);
    let slots = classes.iter().map(|class| class.estimated_slots());
    report(Progress::Planned(slots.sum::<f64>() as u64));
    let mut workspace = Workspace::default();
    let mut failures = 0;
    for &class in classes {
        report(Progress::Started(class));
        match verify_class(folder, class, &mut workspace, &pool, report) {
            Ok(tally) => report(Progress::Finished(class, tally)),
            Err(error) => {
                report(Progress::Rejected(&error));
                failures += 1;
            }
        }
    }
    failures
}

fn verify_class(
    folder: &Path,
    class: Class,
    workspace: &mut Workspace,
    pool: &Pool,
    report: Report,
) -> Result<Tally, TableError> {
    let (claimed, _) = describe(folder, class)?;
    let needed = [class.pair(), class.after_removal()].concat();
    let mut free = Room {
        disk: f64::INFINITY,
        ..Room::free(folder)
    };
    free.memory += workspace.bytes() as f64;
    check_room(&[class], free)?;
    workspace.hold(&needed, |class| file::load(folder, class))?;
    let (table, successors) = (workspace.get(class)?, workspace.successors(class)?);
    let board = successors.board;

    let check_slice = |slice: &Slice| {
        let (mut tally, mut wrong) = (Tally::default(), 0u64);
        table
            .layout
            .for_each_slot(slice, |offset, position, positions| {
                if board.is_possible(position) {
                    let mut best = Value::loss(0);
                    board.each_move(position, board.empty(position), |from, to, _| {
                        best = best.or_better(successors.move_value(position, from, to));
                    });
                    wrong += u64::from(best != table.get(slice.base + offset));
                    tally.count(best, positions);
                }
            });
        report(Progress::Advanced(table.layout.as_estimated(slice.len)));
        (tally, wrong)
    };
    let (mut tally, mut wrong) = (Tally::default(), 0);
    let checked: Vec<_> = pool.map(table.layout.slices.iter(), check_slice);
    for (slice_tally, slice_wrong) in checked {
        tally.add(slice_tally);
        wrong += slice_wrong;
    }
    let what = if wrong > 0 {
        format!("has values that do not follow from their moves ({wrong} in all)")
    } else if tally != claimed {
        "has counts in its header that differ from its contents".to_owned()
    } else {
        return Ok(tally);
    };
    Err(TableError::Wrong {
        path: folder.join(class.file_name()),
        class,
        what,
    })
}
