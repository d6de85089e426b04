//! What every level promises. The ladder itself is measured by a benchmark.

use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game};
use crate::process::Engine;

#[test]
fn from_level_three_no_win_or_block_in_one_is_missed() {
    let rng = &mut StdRng::seed_from_u64(11);
    for start in [Board::connect(7, 6, 4), Board::checkers(3)] {
        let mut engine = Engine::playing(&start.game());
        let mut tried = 0;
        while tried < 60 {
            let board = Game::random(&start, rng.random_range(4..24), rng).board;
            let verdicts = board.minimax(2);
            let is_win = |verdict| verdict == (1, 1);
            let can_win = verdicts.iter().any(|entry| is_win(entry.1));
            let right = verdicts.iter().filter(|entry| {
                if can_win {
                    is_win(entry.1)
                } else {
                    entry.1.0 >= 0
                }
            });
            let right: Vec<&String> = right.map(|entry| &entry.0).collect();
            if right.is_empty() || right.len() == verdicts.len() {
                continue;
            }
            let (level, limit) = (3 + tried % 7, ["nodes 0", "depth 30"][tried % 2]);
            let info = engine.best(&format!(
                "setoption name Level value {level}; position fen {}; go {limit}",
                board.fen()
            ));
            assert!(
                right.contains(&&info.pv[0]),
                "level {level}, {limit}: {}",
                board.fen()
            );
            tried += 1;
        }
    }
}

fn opening(engine: &mut Engine, threads: u32) -> Vec<String> {
    engine.send(&format!("setoption name Threads value {threads}; newgame"));
    let next = |_| {
        (engine.query("gameover") == "false").then(|| {
            let name = engine.best("go depth 30").pv.remove(0);
            engine.send(&format!("move {name}"));
            name
        })
    };
    (0..12).map_while(next).collect()
}

#[test]
fn play_varies_unless_the_seed_is_set() {
    for game in ["connect4", "checkers 5"] {
        let mut engine = Engine::playing(game);
        for level in [1, 5, 8] {
            engine.send(&format!(
                "setoption name Level value {level}; setoption name Seed value random"
            ));
            let mut openings = HashSet::new();
            let varies =
                (0..200).any(|_| openings.insert(opening(&mut engine, 1)) && openings.len() > 1);
            assert!(varies, "{game}, level {level}");
            engine.send("setoption name Seed value 0");
            assert_eq!(opening(&mut engine, 1), opening(&mut engine, 2));
        }
    }
}

#[test]
fn a_player_that_only_wins_and_blocks_in_one_beats_level_one() {
    let mut engine = Engine::playing("connect4");
    engine.send("setoption name Level value 1; setoption name Lookahead value 2");
    engine.send("setoption name Tiebreak value random; setoption name Seed value 1");
    let mut lost = 0;
    for round in 0..100 {
        let mut game = Game::new(Board::connect(7, 6, 4));
        while game.end().is_none() {
            let player = ["best", "lookahead"][(game.board.side + round) % 2];
            let go = format!(
                "setoption name Player value {player}; {}; go",
                game.position()
            );
            game.play(&engine.ask(&go, "bestmove"));
        }
        lost += usize::from(game.end().unwrap().0 == Some((round + 1) % 2));
    }
    assert!(lost > 60, "{lost}");
}
