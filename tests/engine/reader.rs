//! Positions as people keep them, through `plyline solve`, `plyline read` and `read`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::batch::{solve, start};
use crate::process::{Engine, answers, errors, exit_of};

/// The harness's tests go through the same cases.
const CASES: &str = include_str!("../data/readings.jsonl");
const BOARD: &str = "7/7/7/7/3OO2/3XX2 X";

/// The records that `read` gives for `text`, or its error.
pub fn read(engine: &mut Engine, words: &str, text: &str) -> Result<Vec<Value>, String> {
    engine.send_bytes(format!("read {words} text {}\n", json!(text)).as_bytes());
    let lines = engine.until("readok");
    if let [error, ..] = errors(&lines)[..] {
        return Err(error.to_owned());
    }
    let records = lines.iter().filter_map(|line| line.strip_prefix("record "));
    Ok(records.map(|text| text.parse().unwrap()).collect())
}

#[test]
fn each_case_is_answered_or_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("input");
    let mut faults = Vec::new();
    for case in CASES.lines().map(|line| line.parse::<Value>().unwrap()) {
        let text = |field: &str| case[field].as_str().unwrap_or_default();
        std::fs::write(&file, text("input")).unwrap();
        let mut flags = vec!["--hash", "2", file.to_str().unwrap()];
        flags.extend(text("flags").split_whitespace());
        let (output, messages, status) = solve(&flags, "");

        let wanted = case["answers"].as_array().cloned().unwrap_or_default();
        let bad_lines = wanted.iter().filter(|answer| **answer == "").count();
        let said = [text("says"), text("refused")].concat();
        let is_right = output
            .lines()
            .eq(wanted.iter().map(|answer| answer.as_str().unwrap()))
            && messages.contains(&said)
            && messages.lines().count() == bad_lines.max(usize::from(!said.is_empty()))
            && status == i32::from(bad_lines > 0 || case["refused"].is_string());
        if !is_right {
            faults.push(format!(
                "{}: {output:?} {messages:?} {status}",
                text("name")
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn utf16_is_read_by_its_mark() {
    let units = || "\u{feff}id\tmoves\r\n1\t3344\r\n".encode_utf16();
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let input: Vec<u8> = units().flat_map(bytes).collect();
        assert_eq!(solve(&[], input).0, "3344\twin 3\n");
    }
    assert!(solve(&[], b"3\x003\x00").1.contains("byte order mark"));
    assert_eq!(solve(&[], b"# caf\xe9\n3344").0, "3344\twin 3\n");
}

#[test]
fn a_pipe_never_changes_its_reading() {
    let converse = |lines: &[&str]| {
        let mut child = start(&[]);
        let mut stdin = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let ask = |line: &&str| {
            stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
            output.next().unwrap().unwrap()
        };
        let answers: Vec<String> = lines.iter().map(ask).collect();
        drop(stdin);
        exit_of(&mut child);
        (
            answers,
            std::io::read_to_string(child.stderr.take().unwrap()).unwrap(),
        )
    };
    let (answers, messages) = converse(&["3344 1", "3344 18", "3344 1"]);
    assert_eq!(answers, ["3344 1\twin 33", "", "3344 1\twin 33"]);
    assert_eq!(messages.matches("--format scored").count(), 2, "{messages}");
    assert_eq!(converse(&["3344 18", "3344 1"]).0, ["3344\twin 3"; 2]);
    assert_eq!(converse(&["7", "3"]).0, ["", "3\tloss 40"]);
}

#[test]
fn evidence_far_down_a_file_counts() {
    let input = format!("{}010101 18\n", "010101 1\n".repeat(3000));
    let mut engine = Engine::playing("connect4");
    let records = read(&mut engine, "", &input).unwrap();
    assert_eq!(records.len(), 3001);
    assert!(records.iter().all(|record| record["position"] == "010101"));
}

#[test]
fn the_protocol_takes_squares_and_no_signs() {
    assert_eq!(
        answers(
            "newgame connect4; position moves d1 d2; solve; move d2; move +1; move -0; move e1; query fen"
        ),
        [
            "solution win 39",
            "error illegal",
            "error syntax",
            "error range",
            "response 7/7/7/7/3O3/3XX2 O"
        ]
    );
}

#[test]
fn read_tells_how_it_read_and_changes_nothing() {
    let mut engine = Engine::playing("connect4");
    let doubtful = &read(&mut engine, "", "3344 1 # a remark").unwrap()[0];
    assert_eq!(
        [&doubtful["moves"], &doubtful["doubt"]["moves"]],
        ["3 3 4 4 1", "3 3 4 4"]
    );
    let option = doubtful["doubt"]["option"].as_str().unwrap();
    let settled = &read(&mut engine, option, "3344 1").unwrap()[0];
    assert_eq!(
        (&settled["moves"], settled.get("doubt")),
        (&json!("3 3 4 4"), None)
    );

    let from_one = &read(&mut engine, "notation one", "4455").unwrap()[0];
    assert_eq!(
        [
            &from_one["notation"],
            &from_one["moves"],
            &from_one["position"]
        ],
        ["one", "3 3 4 4", "3344"]
    );
    assert_eq!(read(&mut engine, "", "39").unwrap()[0]["code"], "range");
    for text in ["", "moves", "33\n44", "39"] {
        assert!(read(&mut engine, "one", text).is_err(), "{text}");
    }
    engine.send(r#"read part "33"; read part "4""#);
    assert_eq!(
        read(&mut engine, "one", "4").unwrap()[0]["moves"],
        "3 3 4 4"
    );
    engine.send("read part 33");
    assert!(read(&mut engine, "", "44").is_err());
    assert_eq!(
        engine.ask("solve", "solution").split(" nodes").next(),
        Some("win 41")
    );
}

#[test]
fn a_board_names_its_own_game_if_any_will_do() {
    let mut engine = Engine::playing("connect4 7x6 connect 3");
    for (text, game) in [
        ("HHH/3/CCC H", "checkers 3"),
        ("5/5/5/2X2 O", "connect4 5x4 connect 3"),
        ("....\n....\n.X..", "connect4 4x3 connect 3"),
        ("HHH\n...\nCCC\nC to move", "checkers 3"),
    ] {
        assert_eq!(
            read(&mut engine, "anygame", text).unwrap()[0]["game"],
            game,
            "{text}"
        );
        assert!(read(&mut engine, "one", text).is_err(), "{text}");
    }
}

#[test]
fn drawings() {
    let mut engine = Engine::playing("connect4");
    let draw = |top: &str, empty: &str, second: &str, first: &str, foot: &str| {
        format!(
            "{top}\n{}{second}\n{first}\n{foot}",
            format!("{empty}\n").repeat(4)
        )
    };
    let rule = "+---+---+---+---+---+---+---+";
    for drawing in [
        draw("My game", ".......", "...oo..", "...xx..", "0123456"),
        draw(
            "a b c d e f g",
            "_ _ _ _ _ _ _",
            "_ _ _ O O _ _",
            "_ _ _ X X _ _",
            "X to move",
        ),
        draw("", "-------", "---OO--", "---XX--", ""),
        draw(
            "",
            "| | | | | | | |",
            "| | | |O|O| | |",
            "| | | |X|X| | |",
            "---------------\n 1 2 3 4 5 6 7",
        ),
        draw(
            rule,
            &format!("| 0 | 0 | 0 | 0 | 0 | 0 | 0 |\n{rule}"),
            "| 0 | 0 | 0 | 2 | 2 | 0 | 0 |",
            "| 0 | 0 | 0 | 1 | 1 | 0 | 0 |",
            rule,
        ),
        draw(
            "[",
            " [ 0.  0.  0.  0.  0.  0.  0.]",
            " [ 0.  0.  0. -1. -1.  0.  0.]",
            " [ 0.  0.  0.  1.  1.  0.  0.]",
            "]",
        ),
        draw("", "0000000", "0002200", "0001100", ""),
        draw(
            "┌───────┐",
            "│·······│",
            "│···OO··│",
            "│···XX··│",
            "└───────┘",
        ),
    ] {
        let records = read(&mut engine, "one", &drawing);
        assert_eq!(
            records.map(|found| found[0]["start"].clone()),
            Ok(json!(BOARD)),
            "{drawing}"
        );
    }
    for (second, first, cause) in [
        ("...XX..", ".......", "floating"),
        ("...OO.", "...XX..", "row 5 of the drawing has 6 cells"),
        ("...00..", "...XX..", "letter O"),
    ] {
        let error = read(&mut engine, "one", &draw("", ".......", second, first, "")).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_replay_is_a_game_with_its_players_and_its_end() {
    let episode = |boards: &[[u8; 6]], status: &str| {
        let step = |board| json!([{"action": 0, "observation": {"board": board}, "status": status}, {"status": "DONE"}]);
        let steps: Vec<Value> = boards.iter().map(step).collect();
        let size = json!({"columns": 3, "rows": 2, "inarow": 2});
        format!(
            "{:#}",
            json!({"configuration": size, "steps": steps, "info": {"TeamNames": ["Ann", "Bo"]}})
        )
    };
    let boards = [
        [0; 6],
        [0, 0, 0, 0, 1, 0],
        [0, 0, 0, 2, 1, 0],
        [0, 1, 0, 2, 1, 0],
    ];
    let mut engine = Engine::playing("connect4");
    let won = &read(&mut engine, "anygame", &episode(&boards, "DONE")).unwrap()[0];
    assert_eq!(
        [&won["game"], &won["moves"]],
        ["connect4 3x2 connect 2", "1 0 1"]
    );
    assert_eq!(
        won["details"],
        json!({"p1": "Ann", "p2": "Bo", "result": "p1win", "reason": "line"})
    );
    let late = episode(&[boards[0], boards[1], boards[2], boards[2]], "TIMEOUT");
    let details = &read(&mut engine, "anygame", &late).unwrap()[0]["details"];
    assert_eq!(
        [
            &details["result"],
            &details["reason"],
            &details["forfeit"]["player"]
        ],
        ["p2win", "timeout", "p1"]
    );
    let leap = &read(
        &mut engine,
        "anygame",
        &episode(&[boards[0], boards[2]], "DONE"),
    )
    .unwrap()[0];
    assert!(leap["error"].as_str().unwrap().starts_with("step 1"));
}

#[test]
fn the_released_results_files_are_read() {
    let label = include_str!("../data/label-v1.jsonl");
    assert_eq!(
        solve(&["--game", "connect4 4x3 connect 3"], label).0,
        "12\twin 7\n03\twin 7\n"
    );
    let games = include_str!("../data/match-v1.jsonl");
    assert_eq!(
        solve(&[], games).0,
        "03054444040\tloss 0\n03055402\tloss 0\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn what_passes_a_limit_is_refused_in_little_memory() {
    use std::process::{Command, Stdio};
    for (beginning, piece, cause) in [
        ("{\"board\": [", "0,", "longer than 1 MiB"),
        (
            "{\n\"board\": [\n",
            "0,0,0,0,0,0,0,0,\n",
            "longer than 1 MiB",
        ),
        ("{\n\"board\":\n", "[\n", "more than 32 deep"),
        (
            "id,moves\n1,\"",
            "3344,3344,3344\n",
            "not closed within 1 MiB",
        ),
    ] {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            "ulimit -v 150000; exec \"$0\" read",
            env!("CARGO_BIN_EXE_plyline"),
        ]);
        let mut child = shell
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, megabyte) = (
            child.stdin.take().unwrap(),
            piece.repeat((1 << 20) / piece.len()),
        );
        let mut pieces = std::iter::once(beginning).chain([megabyte.as_str(); 160]);
        let _ = pieces.try_for_each(|piece| stdin.write_all(piece.as_bytes()));
        drop(stdin);
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert_eq!(
            (output.status.code(), text.lines().count()),
            (Some(1), 1),
            "{cause}"
        );
        assert!(text.contains(cause), "{text}");
    }
}
