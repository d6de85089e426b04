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

/// H has the whole home row but for one gap, which is not in a corner.
fn bars_row(board: &Board) -> bool {
    let row = &board.cells[0];
    let gaps: Vec<usize> = (0..row.len()).filter(|&at| row[at] != H).collect();
    matches!(gaps[..], [gap] if gap > 0 && gap < row.len() - 1 && row[gap].is_none())
}

/// Only the second row touches the first, and only the third can come to.
#[test]
fn a_barred_row_outlasts_every_move_whatever_stands_before_it() {
    let mut moves = 0;
    for size in [4, 5] {
        for (gap, filling) in
            (1..size - 1).flat_map(|gap| (0..1 << (2 * size)).map(move |it| (gap, it)))
        {
            let mut board = Board::checkers(size);
            board.cells[0][gap] = None;
            for square in (0..2 * size).filter(|square| filling >> square & 1 == 1) {
                board.cells[1 + square / size][square % size] = Some(1);
            }
            assert!(board.successors().iter().any(|it| bars_row(&it.board)));
            board.side = 1;
            for next in board.successors() {
                assert!(bars_row(&next.board), "{} {}", board.fen(), next.name);
                moves += 1;
            }
        }
    }
    assert!(moves > 10_000, "{moves}");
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

#[test]
fn go_reports_the_start_as_a_proved_draw() {
    for size in 5..=16 {
        let mut engine = Engine::playing(&format!("checkers {size}"));
        assert_eq!(engine.best("go nodes 3000").proven, Some(0), "{size}");
        let lines = engine.go("setoption name MultiPV value 99; go nodes 3000");
        assert_eq!(lines.len(), size);
        assert!(lines.iter().all(|it| it.proven == Some(0)), "{size}");
    }
}

#[test]
fn without_tables_a_reported_draw_is_true() {
    let (mut engine, mut proved) = (Engine::playing("checkers 5"), 0);
    for (index, (fen, verdict)) in samples(5, 10).enumerate() {
        let traps = index % 2 == 0;
        let go = format!("setoption name Traps value {traps}; position fen {fen}; go nodes 500");
        if engine.best(&go).proven == Some(0) {
            assert_eq!(verdict, "draw", "{fen}");
            proved += 1;
        }
    }
    assert!(proved > 50, "{proved}");
}

#[test]
fn a_side_in_trouble_completes_its_fortress() {
    for traps in [true, false] {
        let mut engine = Engine::playing("checkers 6");
        engine.send(&format!("setoption name Traps value {traps}"));
        let mut board = Board::checkers(6);
        board.cells = vec![vec![None; 6]; 6];
        for (row, column) in [(0, 0), (0, 1), (0, 2), (1, 0)] {
            board.cells[row][column] = H;
        }
        for (row, column) in [(2, 1), (2, 2), (1, 4), (3, 0), (3, 3), (4, 4)] {
            board.cells[row][column] = Some(1);
        }
        let info = engine.best(&format!("position fen {}; go nodes 2000", board.fen()));
        let next = board
            .successors()
            .into_iter()
            .find(|it| it.name == info.pv[0]);
        assert!(has_fortress(&next.unwrap().board), "{info:?}");
    }
}
