//! What Connect Four tells front ends about itself.

use super::shape::MAX_SIDE;
use super::size::Size;
use crate::rules::description::{Description, Entry, Parameter, Scale};

pub(super) const DESCRIPTION: Description = Description {
    kind: "connect4",
    title: "Connect Four",
    pattern: "connect4 {columns}x{rows} connect {connect}",
    parameters: &[
        Parameter {
            name: "columns",
            label: "Columns",
            range: 1..=MAX_SIDE,
            default: Size::STANDARD.columns,
        },
        Parameter {
            name: "rows",
            label: "Rows",
            range: 1..=MAX_SIDE,
            default: Size::STANDARD.rows,
        },
        Parameter {
            name: "connect",
            label: "Line",
            range: 2..=MAX_SIDE,
            default: Size::STANDARD.run,
        },
    ],
    rules: &[
        "X moves first. A disc falls to the lowest empty cell of its column.",
        "The first to have {connect} discs in a line, across, up or diagonally, wins. A full board \
         without such a line is a draw.",
    ],
    pictures: &[],
    piece: "disc",
    entry: Entry::Column,
    mirror: true,
    counted: true,
    scale: Scale::Share,
    progress: "cells filled",
    threat: "win here",
    files: Some("books"),
    puzzle_levels: [6, 4],
};
