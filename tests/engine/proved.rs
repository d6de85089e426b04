//! The boards whose outcomes are built in, and books that are cut for play.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::books::Folder;
use crate::naive::{Board, Game, before};
use crate::process::{Engine, Info};

/// The published winners, from 4 columns up, on each height from 4 rows up.
const WINNERS: [&str; 8] = [
    "==O=OOOO", "====XXX", "==OXOO", "==X=XX", "==OXO", "==X", "==", "=",
];

/// Columns, rows, and the first player's result.
fn boards() -> impl Iterator<Item = (usize, usize, i32)> {
    let of_height = |(rows, winners): (usize, &'static str)| {
        let result = |winner| "O=X".find(winner).unwrap() as i32 - 1;
        (4..)
            .zip(winners.chars())
            .map(move |(columns, winner)| (columns, rows, result(winner)))
    };
    (4..).zip(WINNERS).flat_map(of_height)
}

#[test]
fn every_well_known_board_has_its_published_outcome_at_once() {
    let engine = &mut Engine::playing("connect4");
    for (columns, rows, result) in boards() {
        let ask = format!("newgame connect4 {columns}x{rows}; solve weak nodes 45000");
        let outcome = ["loss", "draw", "win"][(result + 1) as usize];
        assert!(engine.ask(&ask, "solution").starts_with(outcome), "{ask}");
    }
    let without = "setoption name Book value false; newgame connect4 8x7; solve weak nodes 1000";
    assert!(engine.ask(without, "solution").starts_with("unknown"));
}

#[test]
fn analysis_shows_what_the_book_knows_from_its_first_line() {
    let engine = &mut Engine::playing("connect4 9x7");
    let wins = |line: &Info| ["3", "5"].contains(&&*line.pv[0]);
    let lines = engine.go("go nodes 3000");
    assert!((lines.iter()).all(|line| wins(line) && line.proven == Some(1)));

    engine.send("setoption name MultiPV value 9");
    let lines = engine.go("go nodes 3000");
    assert!((lines.iter()).all(|line| line.proven == wins(line).then_some(1)));
    let lines = engine.go("move 3; go nodes 3000");
    assert!(lines.len() >= 9 && lines.iter().all(|line| line.proven == Some(-1)));

    engine.send("newgame connect4 8x7; solve weak all nodes 1");
    let moves = engine.until("solution");
    assert!(moves.len() == 9 && !moves.concat().contains("unknown"));
}

#[test]
fn beyond_a_built_in_book_the_win_is_proved_again_from_an_empty_table() {
    let rng = &mut StdRng::seed_from_u64(8);
    for (columns, rows, side) in [(8, 7, 0), (8, 8, 1), (9, 6, 1), (9, 7, 0), (11, 4, 1)] {
        let start = Board::connect(columns, rows, 4);
        let mut engine = Engine::playing(&start.game());
        for is_given_as_board in [false, true] {
            let (mut game, mut searches) = (Game::new(start.clone()), 0);
            while game.end().is_none() && searches < 2 {
                if game.board.side != side {
                    game.play(&game.successors().choose(rng).unwrap().name);
                    continue;
                }
                let position = match is_given_as_board {
                    true => format!("position fen {}", game.board.fen()),
                    false => game.position(),
                };
                let go = format!("newgame; {position}; go nodes 50000");
                let line = engine.best(&go);
                assert_eq!(line.proven, Some(1), "{go}");
                searches += u32::from(line.nodes > 10_000);
                game.play(&line.pv[0]);
            }
        }
    }
}

/// The solver by itself takes 500 nodes on the first, and 400,000 on its mirror image.
#[test]
fn a_leaf_is_as_cheap_as_its_mirror_image() {
    for board in [
        "8/8/8/3XX3/3OO3/3OX3/3XO3/X2OX3",
        "8/8/8/3XX3/3OO3/3XO3/3OX3/3XO2X",
        "8/8/8/8/3X4/3X4/X1OO4/X1XO2O1",
        "8/8/8/8/4X3/4X3/4OO1X/1O2OX1X",
        "8/8/8/8/8/4XX2/4OO2/4OX1X",
        "8/8/8/8/8/2XX4/2OO4/X1XO4",
    ] {
        let go = format!("position fen {board} O; go nodes 50000");
        assert_eq!(
            Engine::playing("connect4 8x8").best(&go).proven,
            Some(1),
            "{board}"
        );
    }
}

#[test]
fn a_leaf_and_what_follows_are_proved_where_the_solver_by_itself_strays() {
    for moves in ["74444433665", "33333444744", "3312333122026"] {
        let moves: Vec<_> = moves.chars().map(String::from).collect();
        let go = format!("position moves {}; go nodes 50000", moves.join(" "));
        assert_eq!(
            Engine::playing("connect4 8x8").best(&go).proven,
            Some(1),
            "{go}"
        );
    }
}

#[test]
fn a_cheap_win_is_proved_for_the_side_that_the_board_does_not_favour() {
    let board = "8/8/3X4/3XO1X1/3OX1O1/3XO1O1/X1XOX1O1 O";
    let go = format!("position fen {board}; go nodes 50000");
    assert_eq!(Engine::playing("connect4 8x7").best(&go).proven, Some(1));
}

#[test]
fn a_cut_book_keeps_the_outcome_with_a_few_nodes_a_move() {
    let (rng, folder) = (&mut StdRng::seed_from_u64(3), Folder::new());
    for (columns, rows, run, claim, result) in [(4, 4, 4, "draw", 0), (4, 4, 3, "win", 1)] {
        let (start, known) = (Board::connect(columns, rows, run), &mut HashMap::new());
        let claim = format!("startpos {claim}");
        (folder.import_with("--cut 2 --out b", &start.game(), &claim)).unwrap();
        let report = folder.book("verify b --sample 9999 --leaves 9999").unwrap();
        let costliest: u64 = report.split(' ').nth_back(1).unwrap().parse().unwrap();
        assert!(costliest <= 2, "{report}");

        let mut engine = folder.engine(&start.game(), "b");
        for round in 0..40 {
            let (mut game, side) = (Game::new(start.clone()), round % 2 * (1 - result as usize));
            while game.end().is_none() {
                if game.board.side != side {
                    game.play(&game.successors().choose(rng).unwrap().name);
                    continue;
                }
                let go = format!("newgame; {}; go nodes 2000", game.position());
                game.play(&engine.ask(&go, "bestmove"));
                assert!(before(game.board.solve(known)).0 >= result, "{go}");
            }
        }
    }
}

#[test]
fn a_cut_takes_nothing_on_trust() {
    let folder = Folder::new();
    for lie in ["startpos win", "startpos loss", "0 loss"] {
        let refusal = folder.import_with("--trust --cut 100 --out b", "connect4 4x4", lie);
        assert!(refusal.unwrap_err().contains("the solver refutes that"));
    }
}
