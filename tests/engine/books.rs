//! Opening books: `plyline book`, `BookPath` and `plyline solve --book`.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::Stdio;

use plyline::ErrorKind;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::batch::solve;
use crate::naive::{Board, Game, Verdict, before, verdict_text};
use crate::process::{Engine, answers, plyline};

/// A folder in which `plyline book` runs.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn take_sample(&self, name: &str) {
        self.write(name, fs::read(Path::new("tests/data").join(name)).unwrap());
    }

    /// Stdout, or stderr if it fails. `_` in `words` stands for a blank within an argument.
    pub fn book(&self, words: &str) -> Result<String, String> {
        let mut command = plyline();
        command.args(["book", "--hash", "4", "--threads", "1"]);
        command.args(words.split(' ').map(|word| word.replace('_', " ")));
        let command = command.current_dir(&self.0).stderr(Stdio::piped());
        let output = command.output().unwrap();
        match output.status.code() {
            Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
            Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
            _ => panic!("{words}: {output:?}"),
        }
    }

    fn import(&self, game: &str, claims: &str) -> Result<String, String> {
        self.import_with("--out b", game, claims)
    }

    pub fn import_with(&self, flags: &str, game: &str, claims: &str) -> Result<String, String> {
        self.write("claims", claims);
        let game = game.replace(' ', "_");
        self.book(&format!("import --game {game} {flags} claims"))
    }

    pub fn engine(&self, game: &str, book: &str) -> Engine {
        let mut engine = Engine::playing(game);
        let option = format!("setoption name BookPath value {}", self.path(book));
        engine.ask(&format!("{option}; isready"), "readyok");
        engine
    }
}

/// The verdicts on every move and then on the position, and the nodes that they took.
fn solve_all(engine: &mut Engine, position: &str) -> (Vec<String>, u64) {
    engine.send(&format!("{position}; solve all"));
    let mut lines = engine.until("solution");
    let last = lines.pop().unwrap();
    let (verdict, rest) = last.split_once(" nodes ").unwrap();
    lines.retain(|line| !line.starts_with("info nodes"));
    lines.push(verdict.to_owned());
    (lines, rest.split(' ').next().unwrap().parse().unwrap())
}

fn truth(board: &Board, known: &mut HashMap<Board, Verdict>) -> Vec<String> {
    let mut lines = Vec::new();
    for child in board.successors() {
        let verdict = verdict_text(before(child.board.solve(known)));
        lines.push(format!("move {} {verdict}", child.name));
    }
    lines.push(format!("solution {}", verdict_text(board.solve(known))));
    lines
}

#[test]
fn a_book_answers_as_brute_force_does_and_without_a_search() {
    let (rng, folder) = (&mut StdRng::seed_from_u64(1), Folder::new());
    for (columns, rows, run, plies) in [(4, 3, 3, 6), (5, 2, 3, 5), (3, 5, 3, 99), (1, 6, 2, 3)] {
        let (start, known) = (Board::connect(columns, rows, run), &mut HashMap::new());
        let (game, out) = (start.game().replace(' ', "_"), format!("{columns}.book"));
        let built = folder.book(&format!("build --game {game} --plies {plies} --out {out}"));
        assert!(built.unwrap().starts_with("Wrote "));
        assert!(folder.book(&format!("verify {out}")).is_ok());
        // The folder holds the earlier games' books too, and their journals.
        let mut engine = folder.engine(&start.game(), "");
        for round in 0..150 {
            let game = Game::random(&start, round % 13, rng);
            let (verdicts, nodes) = solve_all(&mut engine, &game.position());
            assert_eq!(verdicts, truth(&game.board, known), "{:?}", game.moves);
            assert!(nodes == 0 || game.moves.len() >= plies, "{:?}", game.moves);

            // With the other side to move, the same discs are another position.
            let mut swapped = game.board;
            swapped.side ^= 1;
            let position = format!("position fen {}", swapped.fen());
            assert_eq!(solve_all(&mut engine, &position).0, truth(&swapped, known));
        }
    }
}

#[test]
fn books_of_wide_boards_agree_with_the_solver() {
    let (rng, folder) = (&mut StdRng::seed_from_u64(2), Folder::new());
    for (columns, rows, plies) in [(9, 7, 4), (8, 20, 3), (13, 20, 2)] {
        let start = Board::connect(columns, rows, 3);
        let game = start.game().replace(' ', "_");
        let built = folder.book(&format!("build --game {game} --plies {plies}"));
        let name = format!("{columns}x{rows}-connect3.book");
        assert!(built.unwrap().trim().ends_with(&name));
        assert!(folder.book(&format!("verify {name} --sample 9")).is_ok());
        let mut booked = folder.engine(&start.game(), &name);
        let mut bookless = Engine::playing(&start.game());
        for round in 0..12 {
            let position = Game::random(&start, plies - 1 - round % 2, rng).position();
            let (verdicts, nodes) = solve_all(&mut bookless, &position);
            assert_eq!(solve_all(&mut booked, &position), (verdicts, 0), "{nodes}");
        }
    }
}

#[test]
fn a_build_goes_on_from_what_its_journal_has_kept() {
    let folder = Folder::new();
    let build = "build --game connect4_5x4 --plies 5 --extra 40 --out b";
    let wrote = folder.book(build).unwrap();
    let (whole, journal) = (folder.read("b"), folder.read("b.journal"));
    folder.book(build).unwrap();
    assert!(folder.read("b") == whole && folder.read("b.journal") == journal);

    let mut flipped = journal[..journal.len() / 2].to_vec();
    flipped[200] ^= 1;
    for kept in [&journal[..9], &journal[..journal.len() / 3], &flipped] {
        folder.write("b.journal", kept);
        let so_far = folder.book(&format!("{build} --unfinished"));
        assert!(so_far.is_ok() && folder.read("b").len() < whole.len());
        assert!(folder.book("verify b").is_ok());
        // Which extra positions cost most depends on what the table held, but not how many.
        assert_eq!(folder.book(build).unwrap(), wrote);
        assert!(folder.read("b.journal").len().abs_diff(journal.len()) <= 30);
        assert!(folder.book("verify b --sample 9999").is_ok());
    }
}

#[test]
fn a_build_says_what_it_cannot_do_and_spoils_no_file() {
    let folder = Folder::new();
    folder.book("build --game connect4_4x4 --out b").unwrap();
    folder.write("notes.journal", "my notes");
    let held = fs::File::create(folder.path("held.journal")).unwrap();
    held.lock().unwrap();
    let before = [folder.read("b"), folder.read("b.journal")];
    for (words, cause) in [
        (
            "--game connect4_4x4_connect_3 --out b",
            "journal of connect4 4x4 connect 4",
        ),
        ("--plies 1 --out notes", "not a book journal"),
        ("--plies 1 --out held", "another build"),
        ("--game checkers_4", "plyline tables"),
        ("--plies 15", "at most 14"),
        ("--after 3,7", "must be legal"),
        ("--out .", "is a folder"),
    ] {
        let refusal = folder.book(&format!("build {words}")).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!([folder.read("b"), folder.read("b.journal")], before);
    assert_eq!(folder.read("notes.journal"), b"my notes");
}

#[test]
fn a_damaged_book_is_refused_and_the_last_good_one_stays() {
    let folder = Folder::new();
    let mut engine = plyline::Engine::new("connect4 5x4").unwrap();
    engine.set_option("BookPath", "tests/data/v2.book").unwrap();
    let mut refuses = |name: &str| {
        let refusal = engine.set_option("BookPath", &folder.path(name));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::File);
    };
    refuses("missing");
    refuses("");
    for sample in ["tests/data/v1.book", "tests/data/v2.book"] {
        let whole = fs::read(sample).unwrap();
        for at in (0..whole.len()).filter(|at| *at < 100 || at % 37 == 0) {
            let mut flipped = whole.clone();
            flipped[at] ^= 3;
            for spoilt in [&whole[..at], &flipped, &[&whole[..], &[0]].concat()] {
                folder.write("spoilt.book", spoilt);
                refuses("spoilt.book");
            }
        }
    }
    folder.take_sample("v2.book");
    refuses("");
    assert!(folder.book("verify spoilt.book").is_err());
    let (answers, errors, status) = solve(&["--book", &folder.path("spoilt.book")], "3");
    assert!(answers.is_empty() && errors.contains("damaged") && status == 1);

    let hurried = Some(plyline::Limit::Nodes(1));
    assert_eq!(engine.solve(hurried), Some(plyline::Verdict::Draw));
    engine.set_option("BookPath", "<empty>").unwrap();
    assert_eq!(engine.solve(hurried), None);
}

#[test]
fn a_book_is_used_only_for_its_game() {
    let asked = |game, more: &[&str]| {
        let flags = ["--book", "tests/data/v2.book", "--nodes", "1", "--game"];
        solve(&[&flags, &[game][..], more].concat(), "1")
    };
    assert_eq!(
        asked("connect4 5x4", &[]),
        ("1\tdraw\n".into(), "".into(), 0)
    );
    assert_eq!(asked("connect4 5x4", &["--no-book"]).0, "1\tunknown\n");
    for game in ["connect4 4x5", "connect4 5x4 connect 3"] {
        let (answers, errors, _) = asked(game, &[]);
        assert_eq!(answers, "1\tunknown\n");
        assert!(errors.contains(&format!("it has none for {game}")));
    }
    // The built-in book stays beside the others.
    assert_eq!(asked("connect4", &[]).0, "1\twin 41\n");
}

#[test]
fn books_and_journals_of_every_format_open_verify_and_resume() {
    let folder = Folder::new();
    for (name, plan) in [
        ("v1.book", "--after 3,3,3,3,3,2,4,4,4,4,2 --plies 1"),
        ("v2.book", "--game connect4_5x4 --plies 5"),
    ] {
        let journal = format!("{name}.journal");
        folder.take_sample(name);
        folder.take_sample(&journal);
        let verified = folder.book(&format!("verify {name}")).unwrap();
        assert!(verified.contains("sound") && !verified.contains(" 0 "));

        let kept = folder.read(&journal);
        let unfinished = folder.book(&format!("build {plan} --out {name} --unfinished"));
        assert!(!unfinished.unwrap().starts_with("Wrote 0 "));
        let build = format!("build {plan} --extra 3 --out {name}");
        folder.book(&build).unwrap();
        let longer = folder.read(&journal);
        assert!(longer.len() > kept.len() && longer.starts_with(&kept));
        folder.book(&build).unwrap();
        assert_eq!(folder.read(&journal), longer);
        assert!(folder.book(&format!("verify {name}")).is_ok());
    }
}

#[test]
fn import_takes_claims_as_people_write_them() {
    let folder = Folder::new();
    let game = "connect4 5x4";
    folder
        .import(game, "startpos\tdraw\n0\twin 19\n22\tatleast draw\n")
        .unwrap();
    let clean = folder.read("b");
    for claims in [
        "\u{feff}My proof\r\nmoves;value\r\n\r\n;Draw\r\n4;WIN 19 # mirrored\r\n;\r\n2 2;atleast draw",
        "\"startpos\",\"atleast draw\"\nstartpos atmost draw\n5/5/5/X4 O win 19\n\"2,2\",atleast draw\n",
        "value,moves\ndraw,\nwin 19,0\natleast draw,\"2,2\"",
        "startpos\tdraw\t0=loss 20\n0\twin\n0\twin 19\n1\tunknown\n22 atleast draw atmost win\n0101010 loss 0",
    ] {
        folder.import(game, claims).unwrap();
        assert_eq!(folder.read("b"), clean, "{claims}");
    }
    let wide = "\u{feff}startpos draw\n0 win 19\n2,2\tatleast draw".encode_utf16();
    folder.write("wide", Vec::from_iter(wide.flat_map(u16::to_le_bytes)));
    folder.book("import --game connect4_5x4 wide").unwrap();
    assert_eq!(folder.read("5x4.book"), clean);
    for (claims, cause) in [
        ("", "no line"),
        ("0 win\n1", "line 2: '1' must be a position and"),
        ("0 18", "line 1: '0 18' must be a position and"),
        ("0 win soon", "must be a position and"),
        ("win 19", "must be a position and"),
        (
            "id,moves,value\n1,22,draw",
            "line 2: '1,22' may be several fields",
        ),
        ("9 win", "line 1: move 1"),
        ("0 win 2", "cannot end like that"),
        ("010101 loss", "cannot end like that"),
        ("0 win\n4 atmost draw", "line 1, line 2: these contradict"),
        ("startpos draw\n2 loss", "but its moves give"),
    ] {
        let refusal = folder.import(game, claims).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(folder.read("b"), clean);
    }
}

#[test]
fn import_proves_its_claims_unless_told_to_trust_them() {
    let (folder, game) = (Folder::new(), "connect4 5x4");
    for (claim, holds) in [
        ("2 atmost draw", true),
        ("startpos win", false),
        ("2 loss", false),
        ("0 win 17", false),
        ("0 atleast win 19", true),
    ] {
        folder.write("b", "untouched");
        assert_eq!(folder.import(game, claim).is_ok(), holds, "{claim}");
        assert_eq!(folder.read("b") != b"untouched", holds, "{claim}");
        folder.import_with("--trust --out b", game, claim).unwrap();
        assert_eq!(folder.book("verify b").is_ok(), holds, "{claim}");
    }
}

#[test]
fn a_proof_rests_on_no_book() {
    let (folder, game) = (Folder::new(), "connect4 5x5");
    // The board is drawn, and so is each of its positions below.
    let lies = "22 win\n21 win\n20 win";
    folder.import_with("--trust --out b", game, lies).unwrap();
    let mut engine = folder.engine(game, "b");
    assert!(engine.ask("solve weak", "solution").starts_with("win"));
    assert!(engine.ask("prove win", "proof").starts_with("no"));

    let mut engine = folder.engine(game, "b");
    engine.ask("solve weak", "solution");
    let without = "setoption name Book value false; solve weak";
    assert!(engine.ask(without, "solution").starts_with("draw"));
}

#[test]
fn the_books_of_a_folder_add_up_unless_they_contradict_each_other() {
    let (folder, start) = (Folder::new(), Board::connect(4, 3, 3));
    let known = &mut HashMap::new();
    for (index, child) in start.successors().iter().enumerate() {
        let claim = format!("{} {}", child.name, verdict_text(child.board.solve(known)));
        let out = format!("--out {index}.book");
        folder.import_with(&out, &start.game(), &claim).unwrap();
    }
    let engine = &mut folder.engine(&start.game(), "");
    assert_eq!(solve_all(engine, "position"), (truth(&start, known), 0));

    let lie = folder.import_with("--trust --out 4.book", &start.game(), "1 draw");
    assert!(lie.is_ok());
    let load = format!("setoption name BookPath value {}", folder.path(""));
    assert_eq!(answers(&load), ["error file"]);
}

/// Claims that prove to the end that `side` gets at least `result`, 1 for a win or 0.
fn prove(board: &Board, side: usize, result: i32, proof: &mut Proof) {
    if board.end().is_some() || !proof.seen.insert(board.clone()) {
        return;
    }
    let claims = [["atmost draw", "atleast draw"], ["loss", "win"]][result as usize];
    let claim = claims[usize::from(board.side == side)];
    proof.claims += &format!("{}\t{claim}\n", board.fen());
    for child in board.successors() {
        let is_ours = board.side == side;
        if !is_ours || before(child.board.solve(&mut proof.known)).0 >= result {
            prove(&child.board, side, result, proof);
            if is_ours {
                return;
            }
        }
    }
}

#[derive(Default)]
struct Proof {
    claims: String,
    seen: HashSet<Board>,
    known: HashMap<Board, Verdict>,
}

#[test]
fn a_book_of_bounds_keeps_the_outcome_under_any_limit() {
    let (rng, folder) = (&mut StdRng::seed_from_u64(3), Folder::new());
    for (columns, rows, run, side, result) in [(4, 4, 4, 1, 0), (4, 3, 3, 0, 1)] {
        let (start, mut proof) = (Board::connect(columns, rows, run), Proof::default());
        prove(&start, side, result, &mut proof);
        folder.import(&start.game(), &proof.claims).unwrap();
        let mut engine = folder.engine(&start.game(), "b");
        for round in 0..40 {
            let mut game = Game::new(start.clone());
            engine.send(&format!("setoption name MultiPV value {}", 1 + round % 2));
            while game.end().is_none() {
                if game.board.side != side {
                    game.play(&game.successors().choose(rng).unwrap().name);
                    continue;
                }
                let limit = ["nodes 1", "nodes 30", "movetime 0"][round % 3];
                let go = format!("newgame; {}; go {limit}", game.position());
                game.play(&engine.ask(&go, "bestmove"));
                let kept = before(game.board.solve(&mut proof.known)).0;
                assert!(kept >= result, "{go}: {:?}", game.moves);
                if !proof.seen.contains(&game.board) {
                    break;
                }
            }
        }
    }
}

#[test]
fn a_proved_win_is_played_at_once_and_proved_again_beyond_the_book() {
    let (folder, game) = (Folder::new(), "connect4 7x7");
    // Nothing checks this claim within the hour that the engine is given.
    folder
        .import_with("--trust --out b", "connect4 9x9", "0 loss")
        .unwrap();
    let info = folder
        .engine("connect4 9x9", "b")
        .best("go movetime 3600000");
    assert!(["0", "8"].contains(&&*info.pv[0]) && info.proven == Some(1));

    let (rng, mut judge, mut won) = (&mut StdRng::seed_from_u64(4), Engine::playing(game), 0);
    while won < 8 {
        let played = Game::random(&Board::connect(7, 7, 4), 16, rng);
        let position = played.position();
        let solution = judge.ask(
            &format!("newgame; {position}; solve weak nodes 50000"),
            "solution",
        );
        let words: Vec<&str> = solution.split(' ').collect();
        let nodes: u64 = words[2].parse().unwrap();
        if words[0] != "win" || nodes < 8000 {
            continue;
        }
        // The book ends a ply earlier, with the loser to move.
        let earlier = played.moves[..played.moves.len() - 1].join(" ");
        if folder.import(game, &format!("{earlier} loss")).is_err() {
            continue;
        }
        let go = format!("{position}; go nodes {}", 2 * nodes + 5000);
        let info = folder.engine(game, "b").best(&go);
        let after = judge.ask(&format!("move {}; solve weak", info.pv[0]), "solution");
        assert!(info.proven == Some(1) && after.starts_with("loss"), "{go}");
        won += 1;
    }
}
