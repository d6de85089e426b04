//! The order in which commands take effect, and what a refused one leaves behind.

use crate::process::{Engine, answers, infos, run, summarise};

/// The first word of each answer.
fn kinds(commands: &str) -> Vec<String> {
    answers(commands)
        .iter()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

#[test]
fn commands_wait_for_the_work_ahead() {
    assert_eq!(
        kinds("go depth 7; query fen; isready; scores 3; eval"),
        ["bestmove", "response", "readyok", "scores", "eval"]
    );
}

#[test]
fn isready_overtakes_work_but_not_a_stop() {
    assert_eq!(
        kinds("newgame 9; go depth 60; isready; stop; isready"),
        ["readyok", "bestmove", "readyok"]
    );
}

#[test]
fn stop_and_ponderhit_are_silent_when_idle() {
    assert_eq!(run("stop; ponderhit; stop; isready"), ["readyok"]);
}

#[test]
fn stop_closes_every_kind_of_work() {
    let lines = answers(
        "newgame 9; position fen 9/9/HHHHH4/9/9/9/4CCCCC/9/9 H; \
         go perft 30; bench; scores 30; solve; bestmove; stop",
    );
    assert_eq!(
        lines[..4],
        [
            "Nodes searched: 0",
            "Nodes searched: 0",
            "scores",
            "solution unknown"
        ]
    );
    assert!(lines[4].starts_with("bestmove 2,"));
}

#[test]
fn the_end_of_input_cuts_short_a_search_on_the_clock() {
    assert_eq!(
        kinds("newgame 9; go wtime 900000000 btime 900000000; go p1time 900000000; quit"),
        ["bestmove"; 2]
    );
}

#[test]
fn nothing_after_quit_is_read() {
    assert_eq!(run("isready; quit; isready"), ["readyok"]);
}

#[test]
fn pondering_ignores_its_limits_until_the_ponderhit() {
    let mut engine = Engine::playing("9");
    engine.send("setoption name Ponder value true; go ponder nodes 10");
    while !infos(&engine.until("info"))
        .iter()
        .any(|info| info.nodes > 1000)
    {}
    engine.send("isready");
    assert_eq!(summarise(engine.until("readyok")), ["readyok"]);
    let answer = engine.ask("ponderhit", "bestmove");
    assert_eq!(answer.split(' ').nth(1), Some("ponder"));
    assert!(
        !engine
            .ask("setoption name Ponder value false; go depth 3", "bestmove")
            .contains(' ')
    );
}

#[test]
fn after_a_ponderhit_other_commands_wait() {
    let lines = run("go ponder depth 8; ponderhit; query p1turn");
    assert_eq!(infos(&lines).last().unwrap().depth, 8);
}

#[test]
fn open_ended_searches_hold_their_answer_even_in_a_finished_game() {
    for go in ["go infinite", "go ponder"] {
        let mut engine = Engine::playing("connect4 1x1");
        engine.send(&format!("move 0; {go}"));
        assert_eq!(engine.until("info").len(), 1);
        assert_eq!(engine.ask("stop", "bestmove"), "(none)");
    }
}

#[test]
fn bestmove_repeats_only_for_the_position_that_was_searched() {
    let mut engine = Engine::playing("connect4");
    engine.go("position moves 0 1 0 1 0 1; go searchmoves 6 depth 2");
    engine.send("position moves 0 1 0 1 0 1; bestmove");
    assert_eq!(engine.until("bestmove"), ["bestmove 6"]);
    assert_eq!(engine.best("move 6; bestmove").pv, ["1"]);
    assert_eq!(
        engine
            .best("newgame; position moves 0 1 0 1 0 1; bestmove")
            .pv,
        ["0"]
    );
}

#[test]
fn a_refusal_stands_until_a_change_of_its_kind_or_a_weightier_one() {
    let refusals = [
        "move 9",
        "position moves 9",
        "setoption name game value chess",
    ];
    let remedies = ["move 0", "position startpos", "newgame connect4"];
    for (refused, refusal) in refusals.iter().enumerate() {
        for (remedied, remedy) in remedies.iter().enumerate() {
            let lines = answers(&format!("newgame connect4; {refusal}; {remedy}; scores 0"));
            let stands = lines[1..] == ["error state", "error state", "scores"];
            assert!(
                if remedied < refused {
                    stands
                } else {
                    lines.len() == 2
                },
                "{refusal}; {remedy}: {lines:?}"
            );
        }
    }
    assert_eq!(
        answers("newgame chess; uginewgame; scores 0")[1..],
        ["error state", "error state", "scores"]
    );
    assert_eq!(
        answers("position x; uginewgame; go perft 0"),
        ["error syntax", "Nodes searched: 1"]
    );
}

#[test]
fn refused_requests_still_close() {
    for (command, closing) in [
        ("go depth x", "bestmove (none)"),
        ("go searchmoves 9,9-9,9", "bestmove (none)"),
        ("bestmove now", "bestmove (none)"),
        ("go perft -1", "Nodes searched: 0"),
        ("solve depth 3", "solution error"),
        ("scores", "scores"),
        ("scores 500", "scores"),
        ("query colour", "response none"),
        ("query removed 0,0-2,0", "response none"),
    ] {
        let lines = answers(command);
        assert!(
            lines[0].starts_with("error") && lines[1..] == [closing],
            "{command}: {lines:?}"
        );
    }
}

#[test]
fn only_a_ugi_referee_is_told_that_a_refused_game_is_over() {
    let commands = "move 0,0-1,0; position moves x; query gameover; query result; query p1turn";
    assert_eq!(
        answers(commands)[1..],
        ["response false", "response none", "response false"]
    );
    let lines = answers(&format!("ugi; {commands}"));
    assert_eq!(
        lines[lines.len() - 3..],
        ["response true", "response none", "response false"]
    );
}

#[test]
fn the_spellings_of_cutegames_are_accepted() {
    let commands = "setoption name game value connect4 4x1; uginewgame; position fen startpos moves 0 moves 1; query fen; \
        position fen X3 O moves; query fen";
    assert_eq!(run(commands), ["response XO2 X", "response X3 O"]);
}

#[test]
fn every_option_accepts_its_advertised_default_and_bounds() {
    let mut commands = Vec::new();
    for line in run("uci")
        .iter()
        .filter_map(|line| line.strip_prefix("option name "))
    {
        let (name, kind) = line.split_once(" type ").unwrap();
        let values = kind
            .split_once(" default ")
            .unwrap()
            .1
            .replace(" min ", " var ");
        let values = if name == "Hash" {
            values.split(" max ").next().unwrap().to_owned()
        } else {
            values.replace(" max ", " var ")
        };
        commands.extend(
            values
                .split(" var ")
                .map(|value| format!("setoption name {} value {value}", name.to_uppercase())),
        );
    }
    assert!(commands.len() > 30);
    assert_eq!(run(&commands.join(";")), [""; 0]);
}
