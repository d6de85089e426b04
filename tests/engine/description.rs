//! What front ends learn of a game, against the naive judge.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::Value;

use crate::naive::{Board, Game};
use crate::process::{Engine, errors, run};

fn ask(engine: &mut Engine, query: &str) -> Value {
    serde_json::from_str(&engine.query(query)).unwrap()
}

fn square(name: &Value) -> Option<(usize, usize)> {
    let (row, column) = name.as_str()?.split_once(',')?;
    Some((row.parse().unwrap(), column.parse().unwrap()))
}

#[test]
fn a_move_does_to_the_board_what_the_view_says() {
    let (rng, mut removals) = (&mut StdRng::seed_from_u64(5), 0);
    for start in [
        Board::connect(7, 6, 4),
        Board::connect(13, 11, 5),
        Board::connect(3, 3, 4).with("popout"),
        Board::connect(7, 6, 4).with("steal"),
        Board::checkers(4),
        Board::checkers(12),
    ] {
        let mut engine = Engine::playing(&start.game());
        let actions = ask(&mut engine, "actions");
        let shape = actions["shape"].as_array().unwrap().iter();
        let outputs: u64 = shape.map(|side| side.as_u64().unwrap()).product();
        for plies in 0..60 {
            let game = Game::random(&start, plies, rng);
            engine.send(&game.position());
            let view = ask(&mut engine, "view");
            assert_eq!(view["fen"], game.board.fen());
            assert_eq!(view["reason"].as_str(), game.end().map(|end| end.1));

            let (mut successors, mut indices) = (game.successors(), HashSet::new());
            for mv in view["moves"].as_array().unwrap() {
                let mut cells = game.board.cells.clone();
                let mut put = |name: &Value, piece| {
                    square(name).map(|(row, column)| cells[row][column] = piece)
                };
                put(&mv["from"], None);
                put(&mv["to"], Some(game.board.side));
                for removed in mv["removes"].as_array().unwrap() {
                    put(removed, None);
                    removals += 1;
                }
                for shift in mv["shifts"].as_array().unwrap() {
                    let (row, column) = square(&shift[0]).unwrap();
                    put(&shift[0], None);
                    put(&shift[1], game.board.cells[row][column]);
                }
                let at = successors.iter().position(|next| mv["name"] == next.name);
                let next = successors.swap_remove(at.unwrap());
                assert_eq!(cells, next.board.cells, "{}: {mv}", game.position());
                let index = actions["moves"][&next.name].as_u64().unwrap();
                assert!(index < outputs && indices.insert(index));
            }
            assert!(successors.is_empty());
        }
    }
    assert!(removals > 10);
}

#[test]
fn every_listed_game_starts_at_each_end_of_its_ranges() {
    let mut engine = Engine::start();
    for kind in ask(&mut engine, "games").as_array().unwrap() {
        for end in ["min", "default", "max"] {
            let mut name = kind["pattern"].as_str().unwrap().to_owned();
            let parameters = kind["parameters"].as_array().unwrap();
            for parameter in parameters {
                let gap = format!("{{{}}}", parameter["name"].as_str().unwrap());
                name = name.replace(&gap, &parameter[end].to_string());
            }
            engine.ask(&format!("newgame {name}; isready"), "readyok");
            let game = ask(&mut engine, "description");
            assert!(game["name"] == name && game["kind"] == kind["kind"]);
            for parameter in parameters {
                let value = &game["parameters"][parameter["name"].as_str().unwrap()];
                assert_eq!(value, &parameter[end]);
            }
        }
    }
}

#[test]
fn moves_of_another_game_point_to_it() {
    let hints = |commands| errors(&run(commands))[0].contains("newgame connect4");
    assert!(hints("position moves 3 3") && hints("move 3"));
    assert!(!hints("move 0,0-2,0") && !hints("newgame connect4; move 9"));
}

#[cfg(feature = "nim")]
#[test]
fn a_new_game_inherits_history_perft_search_levels_and_solving() {
    let mut engine = Engine::playing("nim 12");
    engine.send("move 2");
    assert_eq!(engine.query("fen"), "AAAAAAAAAA2 B");
    assert_eq!(engine.ask("go perft 3", "Nodes searched:"), "27");
    // The winner leaves a multiple of four each time: 8, 4, 0.
    assert!(engine.ask("solve", "solution").starts_with("win 5 "));
    for level in [8, 10] {
        let go = format!("setoption name Level value {level}; go nodes 100000");
        assert_eq!(engine.ask(&go, "bestmove"), "2");
    }
}
