//! Valid and invalid commands in any order: every request closes once, and every move is legal.
//!
//! `DIALOGUE_COMMANDS=1000000 cargo test --test engine random_dialogue` makes a long run of it.

use std::collections::VecDeque;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::process::Engine;

/// A command, with the start of its closing line if it has one. A word in capitals stands for a
/// random entry of `FILLINGS`.
const TEMPLATES: &[(&str, Option<&str>)] = &[
    ("newgame GAME", None),
    ("uginewgame", None),
    ("setoption name OPTION", None),
    ("position startpos", None),
    ("position moves MOVE MOVE", None),
    ("position fen BOARD", None),
    ("move MOVE", None),
    ("move MOVE", None),
    ("move MOVE MOVE", None),
    ("undo", None),
    ("stop", None),
    ("ponderhit", None),
    ("JUNK JUNK", None),
    ("eval", Some("eval")),
    ("d", Some("Fen:")),
    ("query JUNK", Some("response")),
    ("query removed MOVE", Some("response")),
    ("go nodes NUMBER LIMIT", Some("bestmove")),
    ("go depth SMALL LIMIT", Some("bestmove")),
    ("go movetime SMALL LIMIT", Some("bestmove")),
    ("go infinite", Some("bestmove")),
    ("go perft SMALL", Some("Nodes searched:")),
    ("scores SMALL", Some("scores")),
    ("solve nodes NUMBER WORD", Some("solution")),
    ("prove win nodes NUMBER", Some("proof")),
    ("prove draw nodes NUMBER WORD", Some("proof")),
];

const FILLINGS: &[(&str, &str)] = &[
    (
        "GAME",
        "3|3|5|9|12|connect4|connect4|connect4 4x3 connect 3|connect4 1x1|connect4 9x7|connect4 20x20 connect 2|2",
    ),
    (
        "OPTION",
        "Hash value SMALL|MultiPV value SMALL|Level value SMALL|Level value 10|Level value 10|Lookahead value SMALL|\
        Player value best|Player value best|Player value lookahead|Player value shortlist|Tiebreak value random|\
        Ponder value true|DrawRules value false|DrawRules value true|Notation value one|Notation value zero|Seed value NUMBER|JUNK",
    ),
    (
        "MOVE",
        "0|1|2|3|1|2|3|b|3 3 3|0,1-1,1|2,1-1,1|0,0-1,0|2,0-1,0|4,1-3,1|1,1-1,2|JUNK",
    ),
    (
        "BOARD",
        "H2/3/2C H|H2/3/3 C|HH3/5/2C2/5/5 C|7/7/7/7/7/XXX1OOO O|4/4/XXX1 X|JUNK X",
    ),
    (
        "LIMIT",
        "|||ponder|infinite|wtime SMALL btime SMALL|searchmoves MOVE|movestogo NUMBER|JUNK",
    ),
    ("WORD", "||weak|all|all weak|JUNK"),
    ("NUMBER", "0|1|50|700|3000|-5|JUNK"),
    ("SMALL", "0|1|2|2|3|3|-1|x"),
    (
        "JUNK",
        "?|-|é|0x|1,|/|moves|value|fen|\u{1}|-99999999999999999999999|3.5",
    ),
];

fn fill(template: &str, rng: &mut StdRng) -> String {
    let word = |word: &str| match FILLINGS.iter().find(|filling| filling.0 == word) {
        Some((_, choices)) => fill(
            choices.split('|').collect::<Vec<_>>().choose(rng).unwrap(),
            rng,
        ),
        None => word.to_owned(),
    };
    template.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// Sends a batch at once, so that commands meet work in every state, and checks the replies.
fn converse(engine: &mut Engine, rng: &mut StdRng) -> usize {
    let (mut commands, mut expected) = (Vec::new(), VecDeque::new());
    let mut unanswered_isready = 0;
    for _ in 0..100 {
        let (template, closing) = *TEMPLATES.choose(rng).unwrap();
        if closing == Some("bestmove") {
            commands.push("query moves".to_owned());
            expected.push_back("response");
        }
        commands.push(fill(template, rng));
        expected.extend(closing);
        if rng.random_ratio(1, 10) {
            commands.push("isready".to_owned());
            unanswered_isready += 1;
        }
    }
    engine.send(&format!("{}; uci", commands.join(";")));
    let (mut legal, mut was_refused, mut moves_played) = (String::new(), false, 0);
    for line in engine.until("uciok") {
        let is_closing = TEMPLATES
            .iter()
            .filter_map(|template| template.1)
            .any(|start| line.starts_with(start));
        unanswered_isready -= i32::from(line == "readyok");
        was_refused |= line.starts_with("info string error");
        if !is_closing {
            continue;
        }
        assert!(
            expected
                .pop_front()
                .is_some_and(|start| line.starts_with(start)),
            "{line} in {commands:#?}"
        );
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["bestmove", "(none)"] => {
                assert!(was_refused || legal == "response none", "{commands:#?}")
            }
            ["bestmove", name, ..] => {
                assert!(
                    legal.split(' ').any(|legal| legal == name),
                    "{line} in {commands:#?}"
                );
                moves_played += 1;
            }
            _ => {}
        }
        (legal, was_refused) = (line, false);
    }
    assert_eq!(
        (expected.len(), unanswered_isready),
        (0, 0),
        "{commands:#?}"
    );
    moves_played
}

#[test]
fn every_request_closes_once_and_every_move_is_legal() {
    let commands =
        std::env::var("DIALOGUE_COMMANDS").map_or(20_000, |count| count.parse().unwrap());
    for threads in [1, 2] {
        let rng = &mut StdRng::seed_from_u64(threads);
        let mut engine = Engine::playing("5");
        engine.send(&format!("setoption name Threads value {threads}"));
        let moves_played: usize = (0..commands / 200)
            .map(|_| converse(&mut engine, rng))
            .sum();
        assert!(moves_played > commands / 200, "{moves_played}");
        // An emulator's memory would count as the engine's.
        #[cfg(target_os = "linux")]
        if std::env::var_os("PLYLINE_TEST_EMULATOR").is_none() {
            assert!(engine.kilobytes("VmHWM") < 48 << 10);
        }
        assert_eq!(engine.finish(), [""; 0]);
    }
}
