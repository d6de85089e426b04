//! That checkers is a draw from 4x4 up: by the naive judge alone, and in the engine's answers.

use std::collections::HashMap;

use crate::naive::Board;
use crate::process::Engine;
use crate::tables::samples;

const H: Option<usize> = Some(0);
const WALL: [(usize, usize); 3] = [(1, 0), (1, 1), (0, 2)];
/// From the start they build the fortress, if nothing gets in the way.
const BUILDING: [&str; 4] = ["0,1-1,1", "0,0-1,0", "0,2-0,1", "0,3-0,2"];

fn has_fortress(board: &Board) -> bool {
    WALL.iter()
        .all(|&(row, column)| board.cells[row][column] == H)
        && matches!(board.cells[0][..2], [H, None] | [None, H])
        && board.cells[1][2] != Some(1)
}

/// Every way to fill the squares that touch the fortress, or from which a piece can come to touch it.
/// Those further off take no part in a move that does.
#[test]
fn a_fortress_outlasts_every_move_whatever_stands_around_it() {
    let around = [
        (1, 2),
        (0, 3),
        (2, 0),
        (2, 1),
        (0, 4),
        (1, 3),
        (2, 2),
        (3, 0),
        (3, 1),
    ];
    let mut moves = 0;
    for filling in 0..2 * 3_usize.pow(around.len() as u32) {
        let mut board = Board::checkers(5);
        board.cells = vec![vec![None; 5]; 5];
        (board.cells[0][filling % 2], board.cells[4][4]) = (H, Some(1));
        for (row, column) in WALL {
            board.cells[row][column] = H;
        }
        for (digit, (row, column)) in (0..).zip(around) {
            board.cells[row][column] = [None, H, Some(1)][filling / 2 / 3_usize.pow(digit) % 3];
        }
        if has_fortress(&board) {
            let waits = board.successors().iter().any(|it| has_fortress(&it.board));
            assert!(waits, "{}", board.fen());
            board.side = 1;
            for next in board.successors() {
                assert!(has_fortress(&next.board), "{} {}", board.fen(), next.name);
                moves += 1;
            }
        }
    }
    assert!(moves > 100_000, "{moves}");
}

fn builds(board: &Board, moves: &[&str], known: &mut HashMap<Board, bool>) -> bool {
    let Some((name, rest)) = moves.split_first() else {
        return has_fortress(board);
    };
    if let Some(&answer) = known.get(board) {
        return answer;
    }
    let mut next = board.successors().into_iter();
    let answer = match board.side {
        0 => next.any(|it| it.name == *name && builds(&it.board, rest, known)),
        _ => next.all(|it| builds(&it.board, moves, known)),
    };
    known.insert(board.clone(), answer);
    answer
}

#[test]
fn from_5x5_up_four_moves_build_it_against_any_play_even_for_the_second_player() {
    for size in 4..=9 {
        let mut start = Board::checkers(size);
        start.side = 1;
        assert_eq!(builds(&start, &BUILDING, &mut HashMap::new()), size > 4);
    }
}

#[test]
fn every_board_from_4x4_up_is_solved_as_a_draw_without_tables() {
    for size in 4..=16 {
        let mut engine = Engine::playing(&format!("checkers {size}"));
        let answer = engine.ask("solve nodes 100000", "solution");
        assert!(answer.starts_with("draw "), "{size}: {answer}");
    }
}

#[test]
fn a_draw_that_is_solved_without_tables_is_one_in_the_known_answers() {
    let (mut engine, mut draws) = (Engine::playing("checkers 5"), 0);
    for (fen, verdict) in samples(5, 10) {
        let answer = engine.ask(&format!("position fen {fen}; solve nodes 1000"), "solution");
        if answer.starts_with("draw") {
            assert_eq!(verdict, "draw", "{fen}");
            draws += 1;
        }
    }
    assert!(draws > 100, "{draws}");
}
