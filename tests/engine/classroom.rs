//! `scores` and the look-ahead and shortlist players.

use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game};
use crate::process::{Engine, answers, infos};

fn numbers(scores: &str) -> String {
    let numbers: Vec<&str> = scores
        .split(' ')
        .map(|entry| entry.split_once('=').unwrap().1)
        .collect();
    numbers.join(" ")
}

/// The numbers come from the Connect Four homework of Harvey Mudd College's CS5 course.
#[test]
fn scores_match_the_homework() {
    let mut engine = Engine::playing("connect4");
    for (side, plies, expected) in [
        ("X", 0, "50 50 50 50 50 50 50"),
        ("O", 1, "50 50 50 100 50 50 50"),
        ("X", 2, "0 0 0 50 0 0 0"),
        ("X", 3, "0 0 0 100 0 0 0"),
        ("O", 3, "50 50 50 100 50 50 50"),
        ("O", 4, "0 0 0 100 0 0 0"),
    ] {
        let commands = format!("position fen 7/7/4X2/1O2O2/1XX1X2/1XO1OO1 {side}; scores {plies}");
        assert_eq!(numbers(&engine.ask(&commands, "scores")), expected);
    }
}

#[test]
fn lookahead_players_replay_the_homework_games() {
    for (plies, expected) in [(0, "0000001111112222223"), (1, "000000111111223")] {
        let mut engine = Engine::playing("connect4");
        engine.send(&format!(
            "setoption name Player value lookahead; setoption name Lookahead value {plies}"
        ));
        let mut played = String::new();
        while engine.query("gameover") == "false" {
            let column = engine.best("go depth 9").pv.remove(0);
            engine.send(&format!("move {column}"));
            played += &column;
        }
        assert_eq!((&*played, &*engine.query("result")), (expected, "p1win"));
    }
}

#[test]
fn scores_are_those_of_plain_minimax() {
    let rng = &mut StdRng::seed_from_u64(3);
    let mut seen = HashSet::new();
    for (start, deepest) in [
        (Board::connect(7, 6, 4), 4),
        (Board::connect(4, 3, 3), 7),
        (Board::connect(9, 7, 3), 3),
        (Board::checkers(3), 7),
        (Board::checkers(4), 5),
    ] {
        let mut engine = Engine::playing(&start.game());
        for _ in 0..40 {
            let game = Game::random(&start, rng.random_range(0..30), rng);
            let plies = rng.random_range(0..=deepest);
            let entry =
                |(name, (result, _)): (String, (i32, u32))| format!("{name}={}", 50 + 50 * result);
            let expected: Vec<String> = game.board.minimax(plies).into_iter().map(entry).collect();
            let scores = engine.ask(&format!("{}; scores {plies}", game.position()), "scores");
            let open: Vec<&str> = scores
                .split(' ')
                .filter(|entry| !entry.ends_with("=-1"))
                .collect();
            assert_eq!(open, expected, "{} at {plies}", game.board.fen());
            seen.extend(numbers(&scores).split(' ').map(str::to_owned));
        }
    }
    assert_eq!(seen.len(), 4, "{seen:?}");
}

#[test]
fn finished_boards_are_scored_by_their_result() {
    assert_eq!(
        answers(
            "newgame connect4 3x2 connect 2; position fen X2/XO1 X; scores 0; position fen X2/XO1 O; scores 3; \
             newgame connect4 2x1; move 0; scores 1; move 1; scores 5; newgame 3; position fen H2/3/3 C; scores 2"
        ),
        [
            "scores 0=-1 1=100 2=100",
            "scores 0=-1 1=0 2=0",
            "scores 0=-1 1=50",
            "scores 0=-1 1=-1",
            "scores"
        ]
    );
}

#[test]
fn tiebreak_picks_among_equals_only() {
    let mut engine = Engine::playing("connect4");
    engine.send("setoption name Player value lookahead; setoption name Seed value 1; move 3 3 4 4");
    let mut choices = |tiebreak: &str| {
        engine.send(&format!("setoption name Tiebreak value {tiebreak}"));
        let mut columns: Vec<String> = (0..30)
            .map(|_| engine.best("go depth 9").pv.remove(0))
            .collect();
        columns.sort();
        columns.dedup();
        columns
    };
    assert_eq!(choices("left"), ["2"]);
    assert_eq!(choices("right"), ["5"]);
    assert_eq!(choices("random"), ["2", "5"]);
}

#[test]
fn the_shortlist_is_the_best_three_at_two_plies_and_only_those_are_searched() {
    for game in ["connect4", "checkers 6"] {
        let mut engine = Engine::playing(game);
        let lines = engine.go("setoption name MultiPV value 3; go depth 2");
        let best_three: Vec<&str> = lines[3..].iter().map(|info| &*info.pv[0]).collect();
        engine.send("newgame; setoption name MultiPV value 9; setoption name Player value shortlist; go depth 6");
        let lines = engine.until("bestmove");
        assert_eq!(
            lines[0],
            format!("info string shortlist {}", best_three.join(" "))
        );
        let searched = infos(&lines);
        assert_eq!(searched.len(), 3 * 6);
        assert!(
            searched
                .iter()
                .all(|info| best_three.contains(&&*info.pv[0]))
        );
    }
}
