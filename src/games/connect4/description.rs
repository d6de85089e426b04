//! What Connect Four and its variants tell front ends about themselves.

use super::shape::MAX_SIDE;
use super::size::Size;
use crate::rules::description::{Description, Entry, Parameter, Picture, Scale};

/// The largest board of PopOut and misère, which fits in 128 bits.
pub(super) const SPECIAL_COLUMNS: u32 = 11;
pub(super) const SPECIAL_ROWS: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Plain,
    PopOut,
    Steal,
    Misere,
    FiveInARow,
}

impl Variant {
    pub(super) const ALL: [Self; 5] = [
        Self::Plain,
        Self::PopOut,
        Self::Steal,
        Self::Misere,
        Self::FiveInARow,
    ];

    pub(super) fn description(self) -> &'static Description {
        [&PLAIN, &POPOUT, &STEAL, &MISERE, &FIVE_IN_A_ROW][self as usize]
    }

    pub(super) fn called(word: &str) -> Option<Self> {
        let word = word.to_lowercase().replace('è', "e");
        Self::ALL
            .into_iter()
            .skip(1)
            .find(|variant| variant.description().kind == word)
    }
}

const fn sizes(columns: u32, rows: u32) -> [Parameter; 3] {
    [
        Parameter {
            name: "columns",
            label: "Columns",
            range: 1..=columns,
            default: Size::STANDARD.columns,
        },
        Parameter {
            name: "rows",
            label: "Rows",
            range: 1..=rows,
            default: Size::STANDARD.rows,
        },
        Parameter {
            name: "connect",
            label: "Line",
            range: 2..=MAX_SIDE,
            default: Size::STANDARD.run,
        },
    ]
}

const DROPS: &str = "X moves first. A disc falls to the lowest empty cell of its column.";
const LINES: &str = "The first to have {connect} discs in a line, across, up or diagonally, wins. \
                     A full board without such a line is a draw.";

const PLAIN: Description = Description {
    kind: "connect4",
    title: "Connect Four",
    pattern: "connect4 {columns}x{rows} connect {connect}",
    parameters: &sizes(MAX_SIDE, MAX_SIDE),
    rules: &[DROPS, LINES],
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

const POPOUT: Description = Description {
    kind: "popout",
    title: "PopOut",
    pattern: "connect4 {columns}x{rows} connect {connect} popout",
    parameters: &sizes(SPECIAL_COLUMNS, SPECIAL_ROWS),
    rules: &[
        DROPS,
        "You may instead pop a disc of your own out of the bottom row, and the discs above it \
         fall. A pop is written as p and the column.",
        "A line of {connect} discs, across, up or diagonally, wins, whoever's move made it. If a \
         pop makes lines for both sides, the side that popped wins.",
        "On a full board you may pop, or end the game with the move 'draw'. It is drawn too when \
         a position stands for the third time.",
    ],
    pictures: &[Picture {
        rule: 1,
        game: "connect4 4x4 popout",
        fen: "4/1X2/1OO1/OXX1 X",
        play: Some("p1"),
    }],
    counted: false,
    files: None,
    ..PLAIN
};

const STEAL: Description = Description {
    kind: "steal",
    title: "Connect Four with steal",
    pattern: "connect4 {columns}x{rows} connect {connect} steal",
    rules: &[
        DROPS,
        "As its first move O may play 'steal': X's disc becomes O's, and X moves again.",
        LINES,
    ],
    counted: false,
    files: None,
    ..PLAIN
};

const MISERE: Description = Description {
    kind: "misere",
    title: "Misère Connect Four",
    pattern: "connect4 {columns}x{rows} connect {connect} misere",
    parameters: POPOUT.parameters,
    rules: &[
        DROPS,
        "The first to have {connect} discs in a line, across, up or diagonally, loses. A full \
         board without such a line is a draw.",
    ],
    files: None,
    ..PLAIN
};

const FIVE_IN_A_ROW: Description = Description {
    kind: "five-in-a-row",
    title: "Five-in-a-Row",
    pattern: "five-in-a-row",
    parameters: &[],
    rules: &[
        DROPS,
        "The two outer columns are full from the start, and their discs count.",
        "The first to have 5 discs in a line, across, up or diagonally, wins. A full board \
         without such a line is a draw.",
    ],
    files: None,
    ..PLAIN
};
