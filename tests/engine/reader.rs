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
fn a_pipe_stops_where_it_shows_that_it_was_misread() {
    // Each line is sent when the one before has been answered.
    let converse = |lines: &[&str]| {
        let mut child = start(&["--nodes", "1"]);
        let mut stdin = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let ask = |line: &&str| {
            stdin.write_all(format!("{line}\n").as_bytes()).unwrap();
            let answer = output.next()?.unwrap();
            Some(answer.split('\t').next().unwrap().to_owned())
        };
        let answers: Vec<String> = lines.iter().map_while(ask).collect();
        drop(stdin);
        let status = exit_of(&mut child).code().unwrap();
        let messages = std::io::read_to_string(child.stderr.take().unwrap()).unwrap();
        (answers.join(","), status, messages)
    };
    for (lines, positions, status, said) in [
        (&["3344 18", "3344 1"][..], "3344,3344", 0, ""),
        (&["9", "3", "0"], ",3,0", 1, "line 1: move 1"),
        (&["33", "3344 1", "33"], "33", 1, "line 2 can be read"),
        (&["4 1", "4455 18"], "4 1", 1, "from line 1 on may be wrong"),
        (&["44", "47", "4"], "44", 1, "from line 1 on may be wrong"),
        (
            &["0001000"; 6],
            &["0001000"; 6].join(","),
            1,
            "--format grid",
        ),
    ] {
        let (answers, code, messages) = converse(lines);
        assert_eq!((&*answers, code), (positions, status), "{messages}");
        assert!(messages.contains(said), "{messages}");
    }
}

#[test]
fn one_line_far_down_a_file_neither_settles_a_doubt_nor_spoils_the_rest() {
    let mut engine = Engine::playing("connect4");
    let input = format!("{}010101 18\n", "010101 1\n".repeat(300));
    let records = read(&mut engine, "", &input).unwrap();
    assert_eq!(records.len(), 1);
    assert_eq!(records[0]["readings"].as_array().unwrap().len(), 2);

    let input = format!("{}0 1 -1\n0 7\n0 1\n", "0 1 0\n".repeat(20_100));
    let records = read(&mut engine, "", &input).unwrap();
    let bad = records.iter().filter(|record| record["error"].is_string());
    assert!(
        bad.map(|record| &record["line"])
            .eq([20_101, 20_102].iter())
    );
    assert_eq!(records[20_102]["moves"], "0 1");
}

#[test]
fn a_refusal_offers_readings_that_the_protocol_takes_and_names_no_flag() {
    let mut engine = Engine::playing("connect4");
    let one_disc = format!("{}1,0,0,0,0,0", "0,".repeat(36));
    for (text, positions) in [
        ("3344 1 # a remark", ["3344 1", "3344"]),
        ("1 3342\n2 3344", ["1 3342", "3342"]),
        ("44\n47", ["33", "44"]),
        (&one_disc, ["7/7/7/7/7/1X5 O", "7/7/7/7/7/6X O"]),
    ] {
        let refusal = read(&mut engine, "anygame", text).unwrap().remove(0);
        assert!(refusal["line"].is_null(), "{refusal}");
        let readings = refusal["readings"].as_array().unwrap();
        let picked = readings.iter().map(|reading| {
            assert!(!format!("{}{}", refusal["error"], reading["label"]).contains("--"));
            let option = reading["option"].as_str().unwrap();
            read(&mut engine, option, text).unwrap()[0]["position"].clone()
        });
        assert_eq!(picked.collect::<Vec<_>>(), positions);
        assert!(read(&mut engine, "one", text).is_err());
    }
}

#[test]
fn a_file_that_is_no_text_gets_one_message() {
    let mut engine = Engine::playing("connect4");
    for (bytes, kind) in [
        (&b"\x89PNG\r\n\x1a\n\0\n3\n"[..], "a picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\n3\n", "a picture"),
        (b"PK\x03\x04\x14\0[Content_Types].xml\n3\n", "a workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\n3\n", "a workbook"),
        (b"PK\x03\x04\x2d\0boards.npy\n3\n", "a NumPy file"),
        (b"\x93NUMPY\x01\0v\0{'descr': '|i1'}\n3\n", "a NumPy file"),
    ] {
        let (output, messages, status) = solve(&[], bytes);
        assert_eq!((&*output, messages.lines().count(), status), ("", 1, 1));
        assert!(messages.contains(kind), "{messages}");
        let records = read(&mut engine, "", &String::from_utf8_lossy(bytes)).unwrap();
        assert!(records.len() == 1 && records[0]["error"].as_str().unwrap().contains(kind));
    }
}

#[test]
fn the_addresses_of_each_version_give_the_board_that_the_page_shows() {
    let samples = include_str!("../data/board-addresses.tsv");
    for sample in samples.lines() {
        let fields: Vec<&str> = sample.split('\t').collect();
        let mut engine = Engine::playing("connect4");
        let address = format!("http://localhost/#{}", fields[0]);
        let record = read(&mut engine, "one anygame", &address)
            .unwrap()
            .remove(0);
        assert_eq!(record["details"]["address"], fields[0]);
        engine.send(&format!("newgame {}", record["game"].as_str().unwrap()));
        assert_eq!(crate::round_trip::fen_of(&mut engine, &record), fields[2]);
    }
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
    let from_one = &read(&mut engine, "notation one", "4455").unwrap()[0];
    assert_eq!(
        ["notation", "moves", "position"].map(|field| &from_one[field]),
        ["zero", "3 3 4 4", "3344"]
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
        ("...OO.", "...XX..", "not 6 rows of 7 cells"),
        ("...00..", "...XX..", "not 6 rows of 7 cells"),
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
        ("{\n\"board\":\n", "[\n", "longer than 1 MiB"),
        ("id,moves\n1,\"", "3344,3344,3344\n", "longer than 1 MiB"),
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
