//! `solve`, against brute force and published results.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game, before, verdict_text};
use crate::process::{Engine, answers, summarise};

/// Any discs that do not float, with either side to move and about `empty` cells left.
pub fn free_board(start: &Board, empty: usize, rng: &mut StdRng) -> Board {
    let mut board = start.clone();
    let cells = board.cells.len() * board.cells[0].len();
    let mut left = cells;
    for _ in 0..20 * cells {
        board.side = rng.random_range(0..2);
        let mut children = board.successors();
        if left <= empty {
            break;
        }
        let child = children
            .swap_remove(rng.random_range(0..children.len()))
            .board;
        if child.end().is_none() {
            (board, left) = (child, left - 1);
        }
    }
    board
}

#[test]
fn connect_four_agrees_with_brute_force_on_free_boards() {
    let rng = &mut StdRng::seed_from_u64(9);
    let mut results = [0; 3];
    for (columns, rows, run) in [
        (4, 3, 2),
        (4, 3, 3),
        (3, 5, 3),
        (5, 4, 4),
        (6, 5, 5),
        (7, 6, 4),
        (9, 7, 5),
        (13, 10, 7),
        (1, 9, 2),
        (9, 1, 3),
    ] {
        let start = Board::connect(columns, rows, run);
        let mut engine = Engine::playing(&start.game());
        for _ in 0..12 {
            let board = free_board(&start, 9, rng);
            if board
                .cells
                .iter()
                .flatten()
                .filter(|cell| cell.is_none())
                .count()
                > 12
            {
                continue;
            }
            let known = &mut HashMap::new();
            let verdict = board.solve(known);
            let each = board.successors().into_iter().map(|child| {
                format!(
                    "move {} {}",
                    child.name,
                    verdict_text(before(child.board.solve(known)))
                )
            });
            let exact: Vec<String> = each
                .chain([format!("solution {}", verdict_text(verdict))])
                .collect();
            let weaken = |line: &String| {
                line.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ')
                    .to_owned()
            };
            let weak: Vec<String> = exact.iter().map(weaken).collect();
            let last = exact.len() - 1;
            engine.send(&format!("position fen {}", board.fen()));
            for (words, expected) in [
                ("weak", &weak[last..]),
                ("", &exact[last..]),
                ("all weak", &weak),
                ("all", &exact),
            ] {
                engine.send(&format!("solve {words}"));
                assert_eq!(
                    summarise(engine.until("solution")),
                    expected,
                    "{}",
                    board.fen()
                );
            }
            results[(verdict.0 + 1) as usize] += 1;
        }
    }
    assert!(results.iter().all(|&count| count >= 5), "{results:?}");
}

/// The results are John Tromp's.
#[test]
fn empty_boards_have_their_published_values() {
    for (size, verdict) in [
        ("4x4", "draw"),
        ("5x4", "draw"),
        ("5x5", "draw"),
        ("6x4", "loss 24"),
    ] {
        assert_eq!(
            answers(&format!("newgame connect4 {size}; solve")),
            [format!("solution {verdict}")]
        );
    }
}

#[test]
fn checkers_is_solved_as_far_as_it_is_forced() {
    let rng = &mut StdRng::seed_from_u64(10);
    assert_eq!(answers("newgame 3; solve"), ["solution win 8"]);
    let mut engine = Engine::playing("6");
    let mut solved = 0;
    while solved < 5 {
        let mut board = Board::checkers(6);
        board.cells = vec![vec![None; 6]; 6];
        for side in [0, 0, 0, 1] {
            board.cells[rng.random_range(0..3)][rng.random_range(0..3)] = Some(side);
        }
        engine.send(&format!("position fen {}; query fen", board.fen()));
        let is_accepted = engine.until("response").len() == 1;
        if is_accepted && board.end().is_none() && board.look(4).0 != 0 {
            engine.send("solve");
            assert_eq!(
                summarise(engine.until("solution")),
                [format!("solution {}", verdict_text(board.look(4)))]
            );
            solved += 1;
        }
    }
}

#[test]
fn a_limit_gives_unknown_and_never_a_guess() {
    assert_eq!(
        answers(
            "newgame 9; position fen 9/9/HHHHH4/9/9/9/4CCCCC/9/9 H; solve nodes 5000; \
             newgame connect4 12x12; solve weak movetime 1"
        ),
        ["solution unknown", "solution unknown"]
    );
    let lines = answers("newgame connect4 12x12; move 5 5 6 6 7 7; solve all nodes 2000");
    assert_eq!(
        (&*lines[4], &*lines[8], lines.len()),
        ("move 4 win 1", "move 8 win 1", 13)
    );
    assert_eq!(lines[12], "solution win 1");
}

#[test]
fn under_a_limit_no_hard_move_keeps_an_easy_one_waiting() {
    for limit in ["nodes 20000", "movetime 300"] {
        let lines = answers(&format!(
            "newgame connect4 9x7; move 4 4 5 5; solve all {limit}"
        ));
        let settled = ["move 3 win 3", "move 6 win 3", "solution win 3"];
        assert_eq!([&*lines[3], &*lines[6], &*lines[9]], settled);
    }
}

#[test]
fn all_knows_at_least_what_plain_solve_knows_and_its_bounds_can_occur() {
    let (rng, mut cut_short) = (&mut StdRng::seed_from_u64(12), 0);
    let start = Board::connect(8, 7, 4);
    let mut engine = Engine::playing(&start.game());
    for plies in 0..36 {
        let position = Game::random(&start, plies, rng).position();
        let mut solve = |words| {
            engine.send(&format!("newgame; {position}; solve {words} nodes 3000"));
            engine.until("solution")
        };
        let (plain, all) = (solve(""), solve("all"));
        let verdict = |lines: &[String]| summarise(lines.to_vec()).pop().unwrap();
        assert!(verdict(&plain) == "solution unknown" || verdict(&plain) == verdict(&all));

        for bounds in all.iter().filter(|line| line.starts_with("info atleast")) {
            let words: Vec<&str> = bounds.split(' ').collect();
            // The mover wins on its own move, and loses on the other side's.
            for pair in words.windows(2) {
                let parity = ["loss", "win"].iter().position(|&word| word == pair[0]);
                assert!(
                    parity.is_none_or(|parity| pair[1].parse::<usize>().unwrap() % 2 == parity)
                );
            }
            cut_short += 1;
        }
    }
    assert!(cut_short > 5);
}
