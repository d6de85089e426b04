//! The docs' example dialogues are replayed, and their tables name all that the engine has.

use crate::process::{plyline, run};

const PROTOCOL: &str = include_str!("../../protocol.md");

/// `...` in a pattern stands for any text.
fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == text,
        Some((head, rest)) => text.strip_prefix(head).is_some_and(|tail| {
            (0..=tail.len()).any(|skip| tail.get(skip..).is_some_and(|tail| matches(rest, tail)))
        }),
    }
}

/// A line that is only `...` stands for any number of lines.
fn lines_match(patterns: &[&str], lines: &[String]) -> bool {
    match (patterns, lines) {
        (["...", rest @ ..], _) => (0..=lines.len()).any(|skip| lines_match(rest, &lines[skip..])),
        ([pattern, patterns @ ..], [line, lines @ ..]) => {
            matches(pattern, line) && lines_match(patterns, lines)
        }
        _ => patterns.is_empty() && lines.is_empty(),
    }
}

#[test]
fn the_example_dialogues_are_true() {
    for page in [
        PROTOCOL,
        include_str!("../../strategy.md"),
        include_str!("../../README.md"),
    ] {
        let blocks = page
            .split("```console\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap());
        let dialogues: Vec<&str> = blocks.filter(|block| block.starts_with("> ")).collect();
        assert!(!dialogues.is_empty());
        for dialogue in dialogues {
            let (sent, expected): (Vec<&str>, Vec<&str>) =
                dialogue.lines().partition(|line| line.starts_with("> "));
            let mut lines = run(&sent
                .iter()
                .map(|line| &line[2..])
                .collect::<Vec<_>>()
                .join(";"));
            // On a busy machine, any work may last long enough for a sign of life.
            lines.retain(|line| !line.starts_with("info nodes"));
            assert!(
                lines_match(&expected, &lines),
                "{dialogue}\ngave\n{}",
                lines.join("\n")
            );
        }
    }
}

#[test]
fn the_reference_covers_every_option_and_command() {
    for line in run("ugi")
        .iter()
        .filter_map(|line| line.strip_prefix("option name "))
    {
        let name = line.split(' ').next().unwrap();
        assert!(
            PROTOCOL.contains(&format!("\n| `{name}` |")),
            "{name} has no row"
        );
    }
    for line in run("help").iter().filter(|line| !line.starts_with(' ')) {
        let name = line.split(' ').next().unwrap();
        assert!(
            PROTOCOL.contains(&format!("`{name}")),
            "{name} is not described"
        );
    }
}

#[test]
fn the_command_line_explains_itself() {
    let output = |argument| plyline().arg(argument).output().unwrap();
    let text = |argument| String::from_utf8(output(argument).stdout).unwrap();
    assert_eq!(
        text("--version").trim(),
        concat!("plyline ", env!("CARGO_PKG_VERSION"))
    );
    assert!(text("--help").contains("bench"));
    assert_eq!(output("--frobnicate").status.code(), Some(2));
}
