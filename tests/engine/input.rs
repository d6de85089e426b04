//! Input as people and broken tools send it.

use crate::process::{Engine, errors, plyline, summarise};

fn replies(bytes: &[u8]) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send_bytes(bytes);
    engine.finish()
}

#[test]
fn case_blanks_comments_crlf_and_a_bom_make_no_difference() {
    let untidy = b"\xef\xbb\xbfNewGame\tCONNECT4  3X2 Connect 3 # small\r\n\r\n  # nothing\nPOSITION Fen .../x.. o MOVES B#c\r\nQuery FEN";
    assert_eq!(replies(untidy), ["response 3/XO1 X"]);
}

#[test]
fn bytes_that_are_not_utf8_are_refused_like_the_command_they_spoil() {
    let lines = replies(b"\xff\nisready\nmove \xff\nscores 0\nposition startpos\ngo \xff\n");
    assert!(errors(&lines)[0].contains("UTF-8"));
    assert_eq!(
        summarise(lines),
        [
            "error syntax",
            "readyok",
            "error syntax",
            "error state",
            "scores",
            "error syntax",
            "bestmove (none)"
        ]
    );
}

#[test]
fn utf16_is_named() {
    for text in ["\u{feff}isready\r\nd\r\n", "isready\nd\n"] {
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let lines = replies(&text.encode_utf16().flat_map(encode).collect::<Vec<u8>>());
            assert!(
                lines.len() == 2 && lines.iter().all(|line| line.contains("UTF-16")),
                "{lines:?}"
            );
        }
    }
}

#[test]
fn a_line_may_have_a_mebibyte_and_no_more() {
    let padded = |bytes: usize| format!("isready{}\r\n", " ".repeat(bytes - "isready".len()));
    let input = padded(1 << 20) + &padded((1 << 20) + 1) + "isready\n";
    assert_eq!(
        summarise(replies(input.as_bytes())),
        ["readyok", "error range", "readyok"]
    );
}

#[test]
fn errors_stay_short_and_printable() {
    let token = "\u{1b}\u{7}é".repeat(5000);
    for command in [
        "",
        "go ",
        "move ",
        "newgame ",
        "query ",
        "position fen ",
        "setoption name ",
        "setoption name Hash value ",
    ] {
        let lines = replies(format!("{command}{token}").as_bytes());
        assert!(
            lines[0].len() < 400 && !lines[0].contains(char::is_control),
            "{lines:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn neither_an_endless_line_nor_an_endless_pipe_is_held_in_memory() {
    let mut engine = Engine::playing("9");
    engine.send_bytes(&[b"position moves ", &*vec![b'0'; 64 << 20], b"\n"].concat());
    engine.send("scores 1; position startpos; go movetime 300");
    engine.send(&format!("position{};", " ".repeat(1000)).repeat(64 << 10));
    engine.send("isready");
    assert_eq!(
        summarise(engine.until("readyok"))[..3],
        ["error range", "error state", "scores"]
    );
    assert!(engine.kilobytes("VmHWM") < 32 << 10);
}

#[test]
fn logs_go_to_stderr() {
    let mut command = plyline();
    command
        .env("RUST_LOG", "debug")
        .stderr(std::process::Stdio::piped());
    let mut engine = Engine::from(command);
    let stderr = engine.child.stderr.take().unwrap();
    engine.send("isready");
    assert_eq!(engine.finish(), ["readyok"]);
    assert!(std::io::read_to_string(stderr).unwrap().contains("isready"));
}
