//! What baby checkers tells front ends about itself.

use crate::rules::description::{Description, Entry, Parameter, Picture, Scale};

pub(super) const SIZE: Parameter = Parameter {
    name: "size",
    label: "Size",
    range: 3..=16,
    default: 5,
};

const fn picture(rule: usize, fen: &'static str, play: Option<&'static str>) -> Picture {
    Picture {
        rule,
        game: "checkers 3",
        fen,
        play,
    }
}

pub(crate) const DESCRIPTION: Description = Description {
    kind: "checkers",
    title: "Baby checkers",
    pattern: "checkers {size}",
    parameters: &[SIZE],
    rules: &[
        "The goal is to leave the other side with no pieces, or with no move on its turn.",
        "H starts at the top, goes down and moves first. C starts at the bottom and goes up. A piece \
         steps one square forward, left or right, onto an empty square. It never goes back, jumps \
         or moves diagonally.",
        "A piece with enemies on two or more of its four sides is flanked, and is removed. The two \
         need not face each other. Diagonals and the edge don't count.",
        "The piece that moves is judged first. If it lands next to two enemies, it is removed and \
         takes nothing.",
        "The game is drawn when a position stands for the third time with the same side to move, or \
         after 100 moves in all with no step forward and no piece removed. A piece that has passed \
         every enemy can't be taken, so its side is safe as long as it has room to step sideways.",
    ],
    pictures: &[
        picture(1, "3/1H1/C2 H", None),
        picture(2, "2H/HC1/2C H", Some("0,2-0,1")),
        picture(3, "HH1/C1C/3 H", Some("0,1-1,1")),
    ],
    piece: "piece",
    entry: Entry::Step,
    mirror: true,
    counted: false,
    scale: Scale::Lead,
    progress: "forward steps used up",
    threat: "take it",
    files: Some("tables"),
    puzzle_levels: [7, 1],
};
