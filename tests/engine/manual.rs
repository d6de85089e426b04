//! The docs' example dialogues are replayed, and their tables name all that the engine has.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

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
    let mut replayed = 0;
    for (_, page) in pages() {
        let blocks = page
            .split("```console\n")
            .skip(1)
            .map(|block| block.split("```").next().unwrap());
        for dialogue in blocks.filter(|block| block.starts_with("> ")) {
            replayed += 1;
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
    assert!(replayed > 10);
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
    let (_, table) = PROTOCOL.split_once("\n## Commands\n").unwrap();
    let (table, _) = table.split_once("\n#").unwrap();
    let first_cells = table
        .lines()
        .filter_map(|row| row.split(" | ").next()?.strip_prefix("| "));
    let in_table: BTreeSet<&str> = first_cells
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .filter_map(|usage| usage.split(' ').next())
        .collect();
    let help = run("help");
    let usages = help.iter().filter(|line| !line.starts_with(' '));
    let in_help: BTreeSet<&str> = usages
        .filter_map(|line| line.split([' ', ',']).next())
        .collect();
    assert!(in_help.len() > 15);
    assert_eq!(Vec::from_iter(in_help.difference(&in_table)), [&""; 0]);
}

/// Every page of the manual, by its path.
fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["", "scripts", "scripts/docs", "scripts/benchmarks"];
    let files = folders
        .iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let paths = files.map(|file| file.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|kind| kind == "md"));
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

#[test]
fn pages_are_short_and_their_links_lead_somewhere() {
    let anchor = |heading: &str| {
        let kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        let text: String = heading.trim().chars().filter(kept).collect();
        text.to_lowercase().replace(' ', "-")
    };
    let mut faults = Vec::new();
    for (path, text) in pages() {
        let words = text
            .split_whitespace()
            .filter(|word| word.contains(char::is_alphanumeric));
        assert!(words.count() <= 4000, "{path:?}");
        let links = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => path.clone(),
                _ => path.with_file_name(file),
            };
            let text = fs::read_to_string(&target).unwrap_or_default();
            let headings = text.lines().filter(|line| line.starts_with('#'));
            let mut places = headings.map(|line| anchor(line.trim_start_matches('#')));
            if !target.exists() || !(place.is_empty() || places.any(|it| it == place)) {
                faults.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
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
