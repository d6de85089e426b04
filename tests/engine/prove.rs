//! `prove`, against brute force and the known answers of checkers.

use std::collections::HashMap;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::naive::Board;
use crate::process::{Engine, errors, run};
use crate::solve::free_board;
use crate::tables::samples;

/// Each aim, with the least result that meets it.
const AIMS: [(&str, i32); 2] = [("draw", 0), ("win", 1)];

fn word(answer: bool) -> &'static str {
    if answer { "yes" } else { "no" }
}

/// The answer, and the words of each move's line.
fn prove(engine: &mut Engine, fen: &str, words: &str) -> (String, Vec<Vec<String>>) {
    engine.send(&format!("position fen {fen}; prove {words}"));
    let split = |line: String| line.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let mut lines: Vec<_> = engine.until("proof").into_iter().map(split).collect();
    let answer = lines.pop().unwrap().swap_remove(1);
    lines.retain(|line| line[0] == "move");
    (answer, lines)
}

#[test]
fn connect_four_agrees_with_brute_force_on_the_position_and_its_moves() {
    let (rng, mut settled) = (&mut StdRng::seed_from_u64(4), [0; 2]);
    for (columns, rows, run) in [(4, 3, 3), (5, 4, 4), (6, 5, 5), (9, 7, 5), (13, 10, 7)] {
        let start = Board::connect(columns, rows, run);
        let mut engine = Engine::playing(&start.game());
        for _ in 0..12 {
            let (board, known) = (free_board(&start, 9, rng), &mut HashMap::new());
            if board
                .cells
                .concat()
                .iter()
                .filter(|it| it.is_none())
                .count()
                > 12
            {
                continue;
            }
            for (aim, least) in AIMS {
                let (answer, lines) = prove(&mut engine, &board.fen(), aim);
                assert_eq!(answer, word(board.solve(known).0 >= least));
                assert_eq!(answer == "yes", lines.iter().any(|line| line[2] == "yes"));
                assert_eq!(lines.len(), board.successors().len());
                for (line, child) in lines.iter().zip(board.successors()) {
                    let reaches = -child.board.solve(known).0 >= least;
                    assert_eq!(line[1], child.name);
                    assert_ne!(line[2], word(!reaches), "{}", board.fen());
                    assert_eq!(line[4] == "0", child.board.end().is_some());
                    assert_eq!(line[line.len() - 2..].join(" "), child.board.fen());
                    settled[usize::from(reaches)] += u32::from(line[2] != "unknown");
                }
            }
        }
    }
    assert!(settled.iter().all(|&count| count > 30), "{settled:?}");
}

#[test]
fn checkers_agrees_with_the_known_answers_without_tables() {
    for (size, pieces, megabytes) in [(3, 6, 64), (4, 8, 64), (4, 6, 1), (5, 5, 64)] {
        let mut engine = Engine::playing(&format!("checkers {size}"));
        engine.send(&format!("setoption name Hash value {megabytes}"));
        let mut results = [0; 3];
        for (fen, verdict) in samples(size, pieces).take(40) {
            let is_named = |name: &&str| verdict.starts_with(name);
            let result = ["loss", "draw", "win"].iter().position(is_named).unwrap();
            results[result] += 1;
            for (aim, least) in AIMS {
                let (answer, _) = prove(&mut engine, fen, aim);
                assert_eq!(answer, word(result as i32 > least), "{fen} {aim}");
            }
        }
        assert!(results.iter().all(|&count| count > 0), "{results:?}");
    }
}

#[test]
fn a_limit_gives_unknown_with_forecasts_and_a_bad_aim_is_refused() {
    for (game, moves) in [("connect4 9x7", 9), ("checkers 16", 16)] {
        let mut engine = Engine::playing(game);
        let fen = engine.query("fen");
        let (answer, lines) = prove(&mut engine, &fen, "draw nodes 2000");
        assert_eq!((&*answer, lines.len()), ("unknown", moves));
        for line in lines {
            let is_cost = |word: &String| word.parse::<f64>().unwrap() >= 1.0;
            assert!(line[2] == "unknown" && line[4..6].iter().all(is_cost));
        }
    }
    let lines = run("prove; prove loss; prove win all");
    assert_eq!(errors(&lines).len(), 3);
    assert_eq!(lines.iter().filter(|it| *it == "proof error").count(), 3);
}
