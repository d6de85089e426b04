//! `plyline solve`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::process::{exit_of, plyline};

pub fn start(arguments: &[&str]) -> Child {
    let mut command = plyline();
    command
        .arg("solve")
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    command.stderr(Stdio::piped()).spawn().unwrap()
}

/// Stdout, stderr and the exit status.
pub fn solve(arguments: &[&str], input: impl AsRef<[u8]>) -> (String, String, i32) {
    let mut child = start(arguments);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        text(output.stdout),
        text(output.stderr),
        output.status.code().unwrap(),
    )
}

#[test]
fn reads_moves_and_boards_as_people_save_them() {
    let input = "\u{feff}# a title\r\n010101\r\n\r\n0,1,  0,1,0,1,0 # over\r\n7/7/7/XO5/XO5/XO5 o\r\nA B A B A B";
    let answers =
        "010101\twin 1\n0,1, 0,1,0,1,0\tloss 0\n7/7/7/XO5/XO5/XO5 o\twin 1\nA B A B A B\twin 1\n";
    for ending in ["\r\n", "\n", "\r"] {
        let input = input.replace("\r\n", ending);
        assert_eq!(solve(&[], input), (answers.to_owned(), String::new(), 0));
    }
    assert_eq!(solve(&["--pons"], "4455\r\n\r\n").0, "4455 18\n 1\n");
    assert_eq!(
        solve(&["--game", "connect4 6x4"], "startpos").0,
        "startpos\tloss 24\n"
    );
    assert_eq!(
        solve(&["--game", "3", "--weak"], "startpos").0,
        "startpos\twin\n"
    );
    assert_eq!(solve(&["--no-book", "--nodes", "1"], "3").0, "3\tunknown\n");
}

#[test]
fn a_board_may_have_one_row_or_be_followed_by_moves() {
    let game = ["--game", "connect4 3x1 connect 2"];
    assert_eq!(
        solve(&game, "1X1 X\n3 O moves 1\n1 0").0,
        "1X1 X\twin 1\n3 O moves 1\tloss 2\n1 0\twin 1\n"
    );
}

#[test]
fn all_names_each_move_in_the_chosen_notation() {
    let arguments = [
        "--game",
        "connect4 3x1 connect 2",
        "--all",
        "--notation",
        "one",
    ];
    assert_eq!(
        solve(&arguments, "startpos").0,
        "startpos\twin 3\t1=draw\t2=win 3\t3=draw\n"
    );
}

#[test]
fn pons_format_gives_the_published_scores() {
    let (answers, ..) = solve(
        &["--pons", "--all", "--no-book"],
        "226744515337 a remark\n121212\n",
    );
    assert_eq!(
        answers,
        "226744515337 -1 0 -1 7 6 -2 0\n121212 18 -3 -18 -18 -18 -18 -18\n"
    );
    assert_eq!(solve(&["--pons", "--weak"], "121212").0, "121212 1\n");
    assert_eq!(
        solve(&["--pons", "--game", "connect4 6x4"], "\n").0,
        " -1\n"
    );
    assert_eq!(
        solve(
            &["--pons", "--all", "--game", "connect4 3x1 connect 2"],
            "2"
        )
        .0,
        "2 -1 -1000 -1\n"
    );
    assert_eq!(
        solve(&["--pons", "--game", "connect4 10x6"], "j1j1j1").0,
        "j1j1j1 27\n"
    );
}

#[test]
fn pons_format_refuses_what_his_solver_refuses() {
    let (answers, errors, status) = solve(&["--pons", "-b", "7x6.book"], "1212121\n448\n4455\n");
    assert_eq!((&answers[..], status), ("\n\n4455 18\n", 1));
    let his: Vec<_> = errors
        .lines()
        .filter(|line| line.starts_with("Line"))
        .collect();
    assert_eq!(
        his,
        [
            "Line 1: Invalid move 7 \"1212121\"",
            "Line 2: Invalid move 3 \"448\""
        ]
    );
    assert!(errors.contains("7x6.book is not read"));
    assert_eq!(
        solve(&["--pons", "--game", "connect4 2x1"], "12").0,
        "12 0\n"
    );
}

#[test]
fn pons_format_refuses_what_may_be_moves_after_a_blank() {
    let (answers, errors, status) = solve(&["--pons"], "4 4 5 3\n");
    assert_eq!((&answers[..], status), ("", 1));
    assert!(
        errors.contains("--format moves") && errors.contains("--column 1"),
        "{errors}"
    );
    assert_eq!(solve(&["--pons", "--column", "1"], "4 4 5 3").0, "4 -1\n");
    assert_eq!(
        solve(&["--pons"], "4455 18\n4 -1\n1 2\n").0,
        "4455 18\n4 -1\n1 2\n"
    );
    assert_eq!(
        solve(&["--pons", "--format", "moves"], "4 4 5 5").0,
        "4 4 5 5 18\n"
    );
}

#[test]
fn json_keeps_everything_on_stdout() {
    let flags = [
        "--json",
        "--boards",
        "--all",
        "--game",
        "connect4 3x1 connect 2",
    ];
    let (output, errors, status) = solve(&flags, "1\n\"9\n");
    let answers = r#"{"line":1,"position":"1","verdict":"loss 2","board":"1X1 O","moves":{"0":"loss 2","2":"loss 2"}}
{"line":2,"position":"\"9","code":"range","error":"move 1: '9' is not a column; they are from 0 to 2"}
"#;
    assert_eq!((&output[..], &errors[..], status), (answers, "", 1));
    assert!(
        solve(&["--json"], "3344 1")
            .0
            .starts_with(r#"{"code":"syntax","error":"line 1"#)
    );
    assert!(
        solve(&["--json"], "44\n47")
            .0
            .starts_with(r#"{"code":"range""#)
    );
    let each_alone = solve(&["--format", "protocol"], "3344\n47\nmoves\n3344 18\n");
    assert_eq!(each_alone.0, "3344\twin 3\n\n\n\n");
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_solved() {
    let (answers, errors, status) = solve(&[], b"0000000\n010101\n7\n\xff\n010101\n");
    assert_eq!(
        (&answers[..], status),
        ("\n010101\twin 1\n\n\n010101\twin 1\n", 1)
    );
    let errors: Vec<_> = errors.lines().collect();
    assert!(errors[0].contains("line 1: move 7"), "{errors:?}");
    assert!(errors[1].contains("line 3") && errors[1].contains("--notation one"));
    assert!(errors[2].contains("line 4") && errors[2].contains("UTF-8"));
    assert!(solve(&["no such file"], "").1.contains("no such file"));
    assert_eq!(solve(&["--pons", "--game", "checkers"], "").2, 1);
}

#[test]
fn threads_keep_the_order_behind_a_slow_position() {
    let easy = ["010101\n", "3344\n", "0101010\n"].repeat(4000).concat();
    let input = format!("11563340\n{easy}");
    let alone = solve(&["--no-book"], &input);
    assert_eq!(alone.0.lines().count(), 12_001);
    assert_eq!(solve(&["--no-book", "--threads", "3"], &input), alone);
}

#[test]
fn answers_each_line_as_it_comes_and_ends_quietly_on_a_closed_pipe() {
    let mut child = start(&["--threads", "2"]);
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..3 {
        writeln!(stdin, "010101").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), "010101\twin 1");
    }
    drop(answers);
    while writeln!(stdin, "010101").is_ok() {}
    assert!(exit_of(&mut child).success());
}
