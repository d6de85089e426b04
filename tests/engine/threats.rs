//! `query threats`, against the naive judge.

use std::collections::BTreeSet;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::naive::{Board, Kind};
use crate::process::run;

/// The squares that `side` would win on, or could clear of an enemy piece if it were to move.
fn threats(board: &Board, side: usize) -> BTreeSet<(i32, i32)> {
    if board.kind == Kind::Checkers {
        let turn = Board {
            side,
            ..board.clone()
        };
        let removed = turn.successors().into_iter().filter_map(|next| {
            let is_own = |(row, column)| next.name.ends_with(&format!("-{row},{column}"));
            next.removed.filter(|&square| !is_own(square))
        });
        return removed.collect();
    }
    let mut found = BTreeSet::new();
    for (row, cells) in board.cells.iter().enumerate() {
        for column in (0..cells.len()).filter(|&column| cells[column].is_none()) {
            let mut filled = board.clone();
            filled.cells[row][column] = Some(side);
            if !filled.line().is_empty() {
                found.insert((row as i32, column as i32));
            }
        }
    }
    found
}

fn answer(board: &Board) -> String {
    let letters = if board.kind == Kind::Checkers {
        ["H", "C"]
    } else {
        ["X", "O"]
    };
    let mut items = Vec::new();
    for side in (0..2).filter(|_| board.end().is_none()) {
        let squares = threats(board, side).into_iter();
        items.extend(squares.map(|(row, column)| format!("{}:{row},{column}", letters[side])));
    }
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(" ")
    }
}

#[test]
fn threats_are_those_of_the_naive_judge_in_random_games() {
    let mut rng = StdRng::seed_from_u64(21);
    for start in [
        Board::connect(7, 6, 4),
        Board::connect(4, 3, 3),
        Board::connect(10, 8, 5),
        Board::connect(13, 11, 4),
        Board::checkers(4),
        Board::checkers(9),
        Board::checkers(12),
    ] {
        let (mut commands, mut expected) = (format!("newgame {}", start.game()), Vec::new());
        for _ in 0..4 {
            let mut board = start.clone();
            for _ in 0..600 {
                let Some(next) = board
                    .successors()
                    .choose(&mut rng)
                    .map(|next| next.board.clone())
                else {
                    break;
                };
                board = next;
                commands += &format!("; position fen {}; query threats", board.fen());
                expected.push(format!("response {}", answer(&board)));
            }
        }
        assert!(
            expected.iter().any(|reply| reply.contains(':')),
            "{}",
            start.game()
        );
        assert_eq!(run(&commands), expected, "{}", start.game());
    }
}
