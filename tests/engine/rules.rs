//! The rules, against the naive judge and published counts.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game};
use crate::process::{Engine, answers, errors, run};

fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(" ")
    }
}

fn square((row, column): (i32, i32)) -> String {
    format!("{row},{column}")
}

/// Plays random games, with every query at every ply, and returns the reasons that they ended for.
pub fn agree_on_random_games(start: &Board, games: usize, rng: &mut StdRng) -> Vec<&'static str> {
    let mut dialogue = vec![(
        format!("newgame {}; query game", start.game()),
        start.game(),
    )];
    let mut reasons = Vec::new();
    for _ in 0..games {
        let (mut game, mut command) = (Game::new(start.clone()), "position startpos".to_owned());
        loop {
            let (end, children) = (game.end(), game.successors());
            let result =
                end.map(|(winner, _)| winner.map_or("draw", |side| ["p1win", "p2win"][side]));
            dialogue.extend([
                (format!("{command}; query fen"), game.board.fen()),
                (
                    "query moves".into(),
                    list(children.iter().map(|child| child.name.clone())),
                ),
                ("query p1turn".into(), (game.board.side == 0).to_string()),
                ("query gameover".into(), end.is_some().to_string()),
                ("query result".into(), result.unwrap_or("none").into()),
                (
                    "query reason".into(),
                    end.map_or("none", |end| end.1).into(),
                ),
                (
                    "query line".into(),
                    list(game.board.line().into_iter().map(square)),
                ),
            ]);
            let Some(child) = children.choose(rng) else {
                reasons.push(end.unwrap().1);
                dialogue.push(("undo; query gameover".into(), "false".into()));
                dialogue.push((
                    format!("position fen {}; query fen", game.board.fen()),
                    game.board.fen(),
                ));
                break;
            };
            dialogue.push((
                format!("query removed {}", child.name),
                list(child.removed.map(square)),
            ));
            command = format!("move {}", child.name);
            game.play(&child.name);
        }
    }
    let commands: Vec<&str> = dialogue.iter().map(|(command, _)| &**command).collect();
    let replies = run(&commands.join(";"));
    assert_eq!(
        replies.len(),
        dialogue.len(),
        "{}: {:?}",
        start.game(),
        errors(&replies)
    );
    for ((command, expected), reply) in dialogue.iter().zip(replies) {
        assert_eq!(
            reply,
            format!("response {expected}"),
            "{}: {command}",
            start.game()
        );
    }
    reasons
}

#[test]
fn random_checkers_games_agree_with_the_judge() {
    let rng = &mut StdRng::seed_from_u64(1);
    let mut reasons = Vec::new();
    for size in 3..=16 {
        let games = if size <= 6 { 40 } else { 1 };
        reasons.extend(agree_on_random_games(&Board::checkers(size), games, rng));
    }
    for reason in ["nopieces", "blocked", "repetition", "noprogress"] {
        assert!(reasons.contains(&reason), "no game ended by {reason}");
    }
}

#[test]
fn random_connect_four_games_agree_with_the_judge() {
    let rng = &mut StdRng::seed_from_u64(2);
    let at_the_edge_of_a_word = [
        (7, 6),
        (8, 7),
        (7, 8),
        (8, 8),
        (9, 7),
        (16, 7),
        (20, 20),
        (1, 1),
        (1, 20),
        (20, 1),
    ];
    let mut boards =
        Vec::from(at_the_edge_of_a_word.map(|(columns, rows)| Board::connect(columns, rows, 4)));
    boards.push(Board::connect(20, 20, 20));
    boards.extend((0..30).map(|_| {
        Board::connect(
            rng.random_range(1..=20),
            rng.random_range(1..=20),
            rng.random_range(2..=7),
        )
    }));
    for board in boards {
        let games = 1 + 400 / (board.cells.len() * board.cells[0].len() + 20);
        agree_on_random_games(&board, games, rng);
    }
}

#[test]
fn perft_matches_the_known_counts() {
    let checkers = include_str!("../data/checkers-perft.txt").lines();
    let mut engine = Engine::start();
    for line in checkers.chain(["connect4 7 49 343 2401 16807 117649 823536 5673234"]) {
        let (game, counts) = line.split_once(' ').unwrap();
        engine.send(&format!("newgame {game}"));
        for (depth, count) in (0..).zip(["1"].into_iter().chain(counts.split(' '))) {
            if count.len() <= 8 {
                assert_eq!(
                    engine.ask(&format!("go perft {depth}"), "Nodes searched:"),
                    count,
                    "{game}"
                );
            }
        }
    }
}

#[test]
fn the_moved_piece_is_judged_first() {
    let suicide = "newgame 3; move 0,1-1,1 2,0-1,0; query fen";
    let capture = "position fen ..H/HH./.CC H moves 1,0-2,0; query fen";
    assert_eq!(
        answers(&format!("{suicide}; {capture}")),
        ["response H1H/1H1/1CC H", "response 2H/1H1/H1C C"]
    );
}

#[test]
fn draw_rules_can_be_turned_off_and_bind_neither_perft_nor_scores() {
    let shuffle = "0,0-0,1 4,4-4,3 0,1-0,0 4,3-4,4";
    let drawn = format!("position fen H4/5/5/5/4C H moves {shuffle} {shuffle}");
    assert_eq!(
        answers(&format!(
            "{drawn}; query reason; go; scores 1; go perft 1; setoption name DrawRules value false; query reason"
        )),
        [
            "response repetition",
            "bestmove (none)",
            "scores 0,0-0,1=50 0,0-1,0=50",
            "0,0-0,1: 1",
            "0,0-1,0: 1",
            "Nodes searched: 2",
            "response none"
        ]
    );
}

#[test]
fn impossible_boards_are_refused_with_the_cause() {
    for (game, board, cause) in [
        ("connect4 4x2", "4/4/4 X", "3 rows"),
        ("connect4 4x2", "4/5 X", "5 squares"),
        ("connect4 4x2", "4/99999999999999999999X X", "squares"),
        ("connect4 4x2", "X3/4 X", "floating"),
        ("connect4 4x2", "XXXX/OOOO X", "both"),
        ("connect4 4x2", "4/H3 X", "X, O"),
        ("connect4 4x2", "4/4", "BOARD SIDE"),
        ("3", "HCH/3/3 C", "flanked"),
        ("3", "HHH/H2/2C C", "at most 3"),
        ("3", "3/3/3 H", "no pieces"),
    ] {
        let lines = run(&format!("newgame {game}; position fen {board}"));
        assert!(
            matches!(errors(&lines)[..], [error] if error.contains(cause)),
            "{board}: {lines:?}"
        );
    }
}

#[test]
fn notation_decides_how_columns_are_read_and_printed() {
    let mut engine = Engine::start();
    for (game, notation, moves, fen, legal) in [
        ("4x2", "zero", "03 D", "3X/X2O O", "0 1 2"),
        ("4x2", "one", "14 d", "3X/X2O O", "1 2 3"),
        ("4x2", "letter", "adD", "3X/X2O O", "a b c"),
        ("10x1", "zero", "10", "OX8 X", "2 3 4 5 6 7 8 9"),
        ("10x1", "one", "10", "9X O", "1 2 3 4 5 6 7 8 9"),
        ("11x1", "zero", "10 ab", "OX8X O", "2 3 4 5 6 7 8 9"),
    ] {
        engine.send(&format!(
            "setoption name Notation value {notation}; newgame connect4 {game}; move {moves}"
        ));
        assert_eq!(
            (engine.query("fen"), engine.query("moves")),
            (fen.to_owned(), legal.to_owned())
        );
    }
    assert_eq!(
        answers("newgame connect4; setoption name Notation value letter; move 3"),
        ["error syntax"]
    );
}

#[test]
fn progress_counts_discs_or_forward_steps() {
    for (commands, progress) in [
        ("newgame connect4 5x4; move 0 0 1", "3 20"),
        ("newgame 4; move 0,1-1,1 3,3-2,3 1,1-1,0", "2 24"),
        ("newgame 3; position fen 3/H2/2C C", "9 12"),
    ] {
        let answer = Engine::start().ask(&format!("{commands}; query progress"), "response");
        assert_eq!(answer, progress);
    }
}
