//! Limits hold whatever the table's size, the threads, the player and the system's memory.

use crate::process::{Engine, answers, errors, infos, run, summarise};

fn nodes_of(engine: &mut Engine, commands: &str, verdict: &str) -> u64 {
    let rest = engine.ask(commands, "solution");
    let rest = rest
        .strip_prefix(&format!("{verdict} nodes "))
        .expect(&rest);
    rest.split(' ').next().unwrap().parse().unwrap()
}

/// The time went on touching pages, so the test counts those.
#[cfg(target_os = "linux")]
#[test]
fn a_timed_answer_does_not_wait_for_a_large_table() {
    let mut engine = Engine::start();
    engine.send("setoption name Hash value 1024; newgame connect4; position moves 3 2");
    engine.go("go movetime 300");
    engine.ask(
        "solve movetime 100; newgame; position moves 3 2; query fen",
        "response",
    );
    assert!(engine.kilobytes("VmHWM") < 128 << 10);
    assert!(["5", "6"].contains(&&*engine.best("go movetime 9000").pv[0]));
}

#[test]
fn a_weak_solve_finds_quick_wins_as_cheaply_as_an_exact_one() {
    for (game, moves, exact) in [
        ("9x7", "1 6 1 7 3 3 4 3 8 1 0 2 5", "win 7"),
        ("12x10 connect 3", "", "win 9"),
    ] {
        let mut engine = Engine::playing(&format!("connect4 {game}"));
        let solve = |words| format!("newgame; position moves {moves}; solve {words} nodes 100000");
        let most = nodes_of(&mut engine, &solve(""), exact);
        assert!(nodes_of(&mut engine, &solve("weak"), "win") <= most);
    }
}

#[test]
fn all_threads_together_keep_to_a_limit_on_nodes() {
    for game in ["8", "connect4 10x7"] {
        let mut engine = Engine::playing(game);
        let nodes = engine
            .best("setoption name Threads value 64; go nodes 10000")
            .nodes;
        assert!((2_000..20_000).contains(&nodes), "{game}: {nodes}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_never_outnumber_the_cores() {
    let mut engine = Engine::playing("16");
    engine.go("setoption name Threads value 256; go movetime 50");
    let tasks = std::fs::read_dir(format!("/proc/{}/task", engine.child.id())).unwrap();
    let cores = std::thread::available_parallelism().unwrap().get();
    // Beside the pool are the main thread, the reader and the session.
    assert!(tasks.count() <= cores + 3);
}

#[test]
fn every_player_obeys_every_limit_on_the_largest_boards() {
    for game in ["connect4 20x20 connect 20", "16"] {
        let mut engine = Engine::playing(game);
        engine.send("setoption name Lookahead value 240");
        for player in [
            "best",
            "lookahead",
            "shortlist",
            "material",
            "mobility",
            "montecarlo",
        ] {
            engine.send(&format!("setoption name Player value {player}"));
            for (limit, most) in [("depth 0", 10_000), ("nodes 300", 600), ("movetime 0", 200)] {
                let nodes = engine.best(&format!("go {limit}")).nodes;
                assert!(nodes < most, "{game}, {player}, {limit}: {nodes}");
            }
            // Nothing else would end this search, and `best` fails on a hang or a missing move.
            engine.best("go infinite; stop");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_tight_address_space_gives_an_error_or_a_smaller_table() {
    let commands = "go nodes 9000\nsetoption name Threads value 256\nsetoption name Hash value 40\n\
        newgame connect4 9x7\ngo nodes 9000";
    let mut refused_starts = 0;
    for kilobytes in (85_000..260_000).step_by(15_000) {
        let script = format!("ulimit -v {kilobytes}; echo '{commands}' | \"$0\"");
        let program = env!("CARGO_BIN_EXE_plyline");
        let done = std::process::Command::new("sh")
            .args(["-c", &script, program])
            .output()
            .unwrap();
        // By the luck of its address, the C library may reserve 64 MB for a thread's heap first.
        if done
            .stderr
            .starts_with(b"plyline: the system will not give")
            && done.stdout.is_empty()
        {
            refused_starts += 1;
            continue;
        }
        let lines = Vec::from_iter(
            String::from_utf8(done.stdout)
                .unwrap()
                .lines()
                .map(String::from),
        );
        assert!(done.status.success(), "{kilobytes}");
        assert!(
            errors(&lines)
                .iter()
                .all(|error| error.starts_with("memory")),
            "{lines:?}"
        );
        let moves = lines.iter().filter(|line| line.starts_with("bestmove"));
        assert_eq!(moves.count(), 2, "{kilobytes}");
    }
    assert!(refused_starts < 6);
}

#[test]
fn go_mate_finds_a_win_within_so_many_moves() {
    let mut engine = Engine::playing("connect4");
    engine.send("position moves 3 3 4 4");
    for (limits, mate) in [("mate 2", Some(2)), ("mate 3 nodes 99999", Some(2))] {
        assert_eq!(engine.best(&format!("go {limits}")).mate, mate, "{limits}");
    }
    assert_eq!(engine.best("position startpos; go mate 3").depth, 5);
}

#[test]
fn debug_adds_a_line_and_leaves_a_search_running() {
    let mut engine = Engine::playing("connect4 4x4");
    engine.send("go infinite; debug on; isready");
    assert_eq!(summarise(engine.until("readyok")), ["readyok"]);
    engine.send("isready");
    assert_eq!(summarise(engine.until("readyok")), ["readyok"]);
    engine.send("stop; scores 0; debug off; scores 0; debug");
    let lines = engine.finish();
    let said = lines
        .iter()
        .filter(|line| line.starts_with("info string debug"));
    assert_eq!(
        Vec::from_iter(said),
        ["info string debug: connect4 4x4 connect 4, position fen 4/4/4/4 X"]
    );
    assert_eq!(errors(&lines).len(), 1);
}

#[test]
fn after_uci_a_go_passes_over_the_words_that_it_cannot_read() {
    for (words, faults) in [
        ("frob 7 depth 3", 1),
        ("depth 3 frob nicate", 2),
        ("nodes x depth 3", 1),
        ("movetime depth 3", 1),
    ] {
        let lines = run(&format!("uci; go {words}"));
        assert_eq!(
            (errors(&lines).len(), infos(&lines).last().unwrap().depth),
            (faults, 3),
            "{words}"
        );
        assert_eq!(
            answers(&format!("go {words}")),
            ["error syntax", "bestmove (none)"]
        );
    }
}

#[test]
fn hashfull_counts_the_solvers_table_during_a_solve() {
    for game in ["connect4 9x5", "connect4 10x6"] {
        let mut engine = Engine::playing(game);
        engine.send("setoption name Hash value 1; solve");
        let fullness = |engine: &mut Engine| -> u32 {
            let pulse = engine.until("info nodes").pop().unwrap();
            pulse.split(' ').nth(6).unwrap().parse().unwrap()
        };
        assert!((0..100).any(|_| (500..=1000).contains(&fullness(&mut engine))));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn solving_in_bulk_uses_all_of_its_table() {
    let mut command = crate::process::plyline();
    command.args([
        "solve",
        "--game",
        "connect4 9x5",
        "--hash",
        "128",
        "--nodes",
        "200000",
    ]);
    let mut engine = Engine::from(command);
    assert_eq!(engine.ask("startpos", "startpos"), "unknown");
    // In play the solver has 96 MB. So short a solve may not reach the 16 MB for late positions.
    assert!(engine.kilobytes("RssAnon") > 108 << 10);
}
