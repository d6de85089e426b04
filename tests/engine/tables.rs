//! `plyline tables`, and the engine's use of the files.

use std::fs;
use std::path::Path;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use tempfile::{TempDir, tempdir};

use crate::naive::{Board, verdict_text};
use crate::process::{Engine, errors, plyline, summarise};

/// From a separate retrograde program: `SIZE MOVER OTHER WINS DRAWS LOSSES LONGEST`.
const COUNTS: &str = include_str!("../data/checkers-counts.txt");
/// From the same program: `BOARD SIDE; VERDICT`, for sizes 3 to 5.
const SAMPLES: [&str; 3] = [
    include_str!("../data/checkers-3.txt"),
    include_str!("../data/checkers-4.txt"),
    include_str!("../data/checkers-5.txt"),
];

/// The known positions with at most `pieces` pieces, and their verdicts.
pub fn samples(size: usize, pieces: usize) -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = SAMPLES[size - 3]
        .lines()
        .map(|line| line.split_once("; ").unwrap());
    all.filter(move |(fen, _)| fen.matches(['H', 'C']).count() <= pieces + 1)
}

struct Outcome {
    code: Option<i32>,
    out: String,
    err: String,
}

fn tables(folder: &Path, arguments: &str) -> Outcome {
    let mut command = plyline();
    command
        .arg("tables")
        .args(arguments.split(' '))
        .arg("--dir")
        .arg(folder);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        code: output.status.code(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

fn succeeds(folder: &Path, arguments: &str) -> String {
    let outcome = tables(folder, arguments);
    assert_eq!((outcome.code, &*outcome.err), (Some(0), ""), "{arguments}");
    outcome.out
}

fn fails(folder: &Path, arguments: &str) -> String {
    let outcome = tables(folder, arguments);
    assert_eq!(outcome.code, Some(1), "{arguments}: {}", outcome.out);
    outcome.err
}

fn built(arguments: &str) -> TempDir {
    let folder = tempdir().unwrap();
    succeeds(folder.path(), &format!("build {arguments}"));
    folder
}

fn engine_with(folder: &Path, size: usize) -> Engine {
    let mut engine = Engine::playing(&size.to_string());
    engine.send(&format!(
        "setoption name TablePath value {}",
        folder.display()
    ));
    engine
}

/// The verdict, with too few nodes for a search to find it.
fn looked_up(engine: &mut Engine, fen: &str) -> String {
    let answer = engine.ask(&format!("position fen {fen}; solve nodes 10"), "solution");
    answer.split(" nodes").next().unwrap().to_owned()
}

/// Every table file's name and bytes.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension != "lock")
        })
        .map(|path| {
            (
                path.file_name().unwrap().to_str().unwrap().to_owned(),
                fs::read(path).unwrap(),
            )
        })
        .collect();
    files.sort();
    files
}

fn agrees_with_the_known_answers(folder: &Path, size: usize, pieces: usize) {
    succeeds(folder, &format!("build {size} --pieces {pieces}"));
    let (listed, verified) = (
        succeeds(folder, "list"),
        succeeds(folder, &format!("verify {size}")),
    );
    for line in COUNTS.lines() {
        let numbers: Vec<usize> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let [board, mover, other, wins, draws, losses, longest] = numbers[..] else {
            panic!("{line}")
        };
        let row = format!(
            "{board}x{board} {mover}v{other}: {wins} wins, {draws} draws, {losses} losses, longest {longest} plies"
        );
        if board == size && mover + other <= pieces {
            assert!(
                listed.contains(&row) && verified.contains(&row),
                "{row}\n{listed}"
            );
        }
    }
    let mut engine = engine_with(folder, size);
    assert!(samples(size, pieces).count() > 100);
    for (fen, verdict) in samples(size, pieces) {
        assert_eq!(looked_up(&mut engine, fen), verdict, "{fen}");
    }
}

#[test]
fn small_boards_and_small_classes_agree_with_the_known_answers() {
    for (size, pieces) in [(3, 6), (4, 8), (5, 6)] {
        agrees_with_the_known_answers(tempdir().unwrap().path(), size, pieces);
    }
}

#[test]
#[ignore = "takes minutes; builds in PLYLINE_TEST_TABLES if that is set"]
fn all_of_5x5_agrees_with_the_known_answers() {
    let scratch = tempdir().unwrap();
    let folder =
        std::env::var_os("PLYLINE_TEST_TABLES").map_or(scratch.path().to_owned(), Into::into);
    agrees_with_the_known_answers(&folder, 5, 10);
}

#[test]
fn files_of_the_first_format_still_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/tables-v1");
    assert!(succeeds(&folder, "verify").contains("Verified 3 of 3"));
}

#[test]
fn endgame_tables_agree_with_plain_minimax() {
    let rng = &mut StdRng::seed_from_u64(4);
    for size in 6..=8 {
        let folder = built(&format!("{size} --pieces 3"));
        succeeds(folder.path(), "verify");
        let (mut engine, mut checked) = (engine_with(folder.path(), size), 0);
        while checked < 10 {
            let mut board = Board::checkers(size);
            board.cells = vec![vec![None; size]; size];
            board.side = rng.random_range(0..2);
            let [top, left] = [(); 2].map(|()| rng.random_range(0..2) * (size - 3));
            for side in [0, 1, rng.random_range(0..2)] {
                board.cells[top + rng.random_range(0..3)][left + rng.random_range(0..3)] =
                    Some(side);
            }
            engine.send(&format!("position fen {}; query fen", board.fen()));
            if engine.until("response").len() == 1 && board.end().is_none() && board.look(4).0 != 0
            {
                assert_eq!(
                    looked_up(&mut engine, &board.fen()),
                    verdict_text(board.look(4))
                );
                checked += 1;
            }
        }
    }
}

#[test]
fn the_search_probes_endgame_tables_and_a_plain_one_does_not() {
    let folder = built("6 --pieces 3");
    let mut engine = engine_with(folder.path(), 6);
    // One capture leaves an ending that takes long to win.
    let position = "position fen 1HC1H1/2C3/6/6/6/6 H";
    let mate = engine
        .best(&format!("{position}; go depth 2 nodes 500"))
        .mate;
    assert!(mate > Some(3), "{mate:?}");
    assert_eq!(engine.best("go depth 2").mate, None);
    engine.send("position fen 6/6/HHHHHH/6/CCCCCC/6 H; solve nodes 100");
    let lines = engine.until("solution unknown");
    assert!(
        lines
            .concat()
            .contains("plyline tables build 6 --pieces 12"),
        "{lines:?}"
    );
}

#[test]
fn a_killed_build_resumes_and_a_finished_one_does_nothing() {
    let (whole, folder) = (built("5 --pieces 6 --threads 1"), tempdir().unwrap());
    let mut command = plyline();
    command
        .args(["tables", "build", "5", "--pieces", "6", "--dir"])
        .arg(folder.path());
    let mut build = Engine::from(command);
    build.until("5x5 2v2");
    drop(build);
    fs::write(folder.path().join("checkers5.partial"), "half a table").unwrap();
    fs::remove_file(folder.path().join("checkers5-1v2.table")).unwrap();

    let resumed = succeeds(folder.path(), "build 5 --pieces 6 --threads 3");
    assert!(
        resumed.contains("5x5 1v2") && !resumed.contains("5x5 2v2"),
        "{resumed}"
    );
    assert!(contents(folder.path()) == contents(whole.path()));
    assert!(succeeds(folder.path(), "build 5 --pieces 6").starts_with("The tables are already"));
}

#[test]
fn a_bad_file_is_named_never_believed_and_then_rebuilt() {
    let (folder, small) = (built("5 --pieces 4"), built("4 --pieces 3"));
    let path = folder.path().join("checkers5-2v1.table");
    let good = fs::read(&path).unwrap();
    let changed = |range: std::ops::Range<usize>| {
        let mut bytes = good.clone();
        bytes[range].iter_mut().for_each(|byte| *byte ^= 2);
        bytes
    };
    let known: Vec<_> = samples(5, 4).collect();
    for (bytes, fault) in [
        (Vec::new(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        ([&good[..], b"\n"].concat(), "extra bytes"),
        (b"<html>".to_vec(), "not a table"),
        (changed(8..9), "version 3"),
        (changed(24..25), "damaged header"),
        (changed(200..good.len()), "damaged in block"),
        (
            fs::read(small.path().join("checkers4-2v1.table")).unwrap(),
            "4x4 2v1",
        ),
    ] {
        fs::write(&path, bytes).unwrap();
        let mut engine = engine_with(folder.path(), 5);
        engine.send("position fen 3HH/5/5/4C/5 H; solve nodes 10; go nodes 100");
        let lines = engine.until("bestmove");
        let [error] = errors(&lines)[..] else {
            panic!("{lines:?}")
        };
        assert!(
            error.starts_with("file")
                && error.contains("checkers5-2v1.table")
                && error.contains(fault),
            "{error}"
        );
        assert!(summarise(lines).contains(&"solution unknown".to_owned()));
        for &(fen, verdict) in &known {
            assert!([verdict, "unknown"].contains(&&*looked_up(&mut engine, fen)));
        }

        assert!(fails(folder.path(), "verify").contains(fault));
        if cfg!(windows) {
            // Wine 8, like some of Windows's file systems, can't replace a file that is open.
            engine = engine_with(folder.path(), 5);
        }
        let repair = tables(folder.path(), "build 5 --pieces 4");
        assert!(repair.code == Some(0) && repair.err.contains(fault));
        assert_eq!(fs::read(&path).unwrap(), good);
        engine.send("uginewgame");
        assert_eq!(looked_up(&mut engine, "3HH/5/5/4C/5 H"), "win 21");
    }
}

#[test]
fn a_file_cut_short_while_open_is_named_and_play_goes_on() {
    let folder = built("5 --pieces 4");
    let mut engine = engine_with(folder.path(), 5);
    let fen = "HH3/5/5/5/3CC H";
    assert_eq!(looked_up(&mut engine, fen), "draw");
    let path = folder.path().join("checkers5-2v2.table");
    let file = fs::File::options().write(true).open(path).unwrap();
    file.set_len(100).unwrap();
    engine.send("go nodes 1000");
    let lines = engine.until("bestmove");
    assert!(
        matches!(errors(&lines)[..], [error] if error.starts_with("file: ") && error.contains("2v2.table is cut short"))
    );
    assert_ne!(lines.last().unwrap(), "bestmove (none)");
    assert_eq!(looked_up(&mut engine, fen), "unknown");
}

#[test]
fn a_second_build_is_turned_away() {
    let folder = tempdir().unwrap();
    let lock = fs::File::create(folder.path().join("checkers5.lock")).unwrap();
    lock.lock().unwrap();
    assert!(fails(folder.path(), "build 5 --pieces 3").contains("another build"));
    assert_eq!(contents(folder.path()), []);
    drop(lock);
    succeeds(folder.path(), "build 5 --pieces 3");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_only_whole_tables() {
    let folder = tempdir().unwrap();
    // A limit on the size of files fails a write just as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 8; exec \"$0\" tables build 5 --pieces 4 --dir \"$1\"";
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", script, env!("CARGO_BIN_EXE_plyline")])
        .arg(folder.path());
    let output = shell.output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && error.contains("cannot write"),
        "{error}"
    );
    assert!(
        contents(folder.path())
            .iter()
            .all(|(name, _)| name.ends_with(".table"))
    );
    succeeds(folder.path(), "verify");
}

#[test]
fn impossible_builds_are_refused_before_anything_is_written() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("tables");
    let error = fails(&folder, "build 8");
    assert!(
        error.contains("need about") && error.contains("would fit"),
        "{error}"
    );
    assert!(fails(&folder, "build 9 --pieces 3").contains("from 3 to 8"));
    assert!(fails(&folder, "build 6 --pieces 1").contains("at least 2"));
    assert!(fails(&folder, "verify").contains("no tables"));
    assert!(succeeds(&folder, "list").contains("no tables"));
    assert!(!folder.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_engine_finds_the_default_folder_and_writes_nothing() {
    let cache = tempdir().unwrap();
    let command = || {
        let mut command = plyline();
        command
            .env_remove("PLYLINE_TABLES")
            .env("XDG_CACHE_HOME", cache.path());
        command
    };
    let (fen, verdict) = samples(5, 4)
        .find(|sample| sample.1.len() == "loss 10".len())
        .unwrap();
    let mut engine = Engine::from(command());
    assert_eq!(
        engine.ask("newgame 4; solve", "solution").split(' ').next(),
        Some("draw")
    );
    engine.send("newgame 5");
    assert_eq!(looked_up(&mut engine, fen), "unknown");
    assert_eq!(fs::read_dir(cache.path()).unwrap().count(), 0);

    assert!(
        command()
            .args(["tables", "build", "5", "--pieces", "4"])
            .output()
            .unwrap()
            .status
            .success()
    );
    engine.send("setoption name TablePath value /no/such/folder; newgame; isready; query fen");
    assert!(errors(&engine.until("response"))[0].starts_with("file"));
    assert_eq!(looked_up(&mut engine, fen), verdict);
}
