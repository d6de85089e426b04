//! Kinds of fault that game engines are known for.

use std::collections::HashSet;
use std::io::Write;
use std::process::Stdio;

use crate::process::{Engine, answers, errors, exit_of, infos, plyline, run, summarise};

fn connect4(commands: &str) -> Vec<String> {
    run(&format!("newgame connect4; {commands}"))
}

fn is_legal_answer(line: &str) -> bool {
    line.strip_prefix("bestmove ")
        .is_some_and(|column| column.parse::<u32>().is_ok_and(|column| column < 7))
}

#[test]
fn empty_input_gives_no_output() {
    assert_eq!(Engine::start().finish(), [""; 0]);
}

#[test]
fn the_end_of_input_ends_an_infinite_search() {
    assert!(matches!(&summarise(connect4("go infinite"))[..], [line] if is_legal_answer(line)));
}

#[test]
fn a_depth_is_finished_before_leaving() {
    for commands in ["go depth 10", "go depth 10; quit"] {
        assert_eq!(infos(&connect4(commands)).last().unwrap().depth, 10);
    }
}

#[test]
fn isready_is_answered_in_whole_lines_during_a_search() {
    let lines = summarise(connect4(&format!(
        "go infinite; {} stop",
        "isready;".repeat(1000)
    )));
    assert_eq!(lines[..1000], ["readyok"; 1000]);
    assert!(lines.len() == 1001 && is_legal_answer(&lines[1000]));
}

#[test]
fn a_spare_stop_does_not_reach_the_next_search() {
    let lines = connect4("go infinite; stop; stop; go depth 8");
    assert_eq!(infos(&lines).last().unwrap().depth, 8);
    assert_eq!(
        summarise(lines)
            .iter()
            .filter(|line| is_legal_answer(line))
            .count(),
        2
    );
}

#[test]
fn resizing_the_table_during_a_search_does_not_deadlock() {
    let mut engine = Engine::playing("connect4");
    engine.send("go infinite; setoption name Hash value 32; isready");
    assert!(
        matches!(&summarise(engine.until("readyok"))[..], [first, _] if is_legal_answer(first))
    );
}

#[test]
fn an_infinite_search_with_nothing_left_to_do_waits_idly() {
    let mut engine = Engine::playing("connect4");
    engine.send("position moves 0 1 0 1 0 1; go infinite");
    let waited = [engine.until("info nodes"), engine.until("info nodes")].concat();
    assert_eq!(summarise(waited), [""; 0]);
    #[cfg(target_os = "linux")]
    {
        // A thread that spins is never asleep, however little of the processor it gets.
        let is_asleep = || {
            let tasks = std::fs::read_dir(format!("/proc/{}/task", engine.child.id())).unwrap();
            let stat = |task: std::fs::DirEntry| std::fs::read_to_string(task.path().join("stat"));
            tasks
                .flatten()
                .flat_map(stat)
                .all(|stat| stat.contains(") S "))
        };
        let stays_asleep = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            (0..10).all(|_| is_asleep())
        };
        assert!((0..1000).any(stays_asleep));
    }
    assert_eq!(engine.best("stop").pv, ["0"]);
}

#[test]
fn exhausted_limits_give_a_legal_move_at_once() {
    let mut engine = Engine::playing("connect4");
    for limits in [
        "wtime -50 btime -50",
        "movetime 0",
        "movetime -1",
        "nodes 0",
        "depth 0",
        "depth -3",
    ] {
        assert_eq!(engine.best(&format!("go {limits}")).depth, 1, "{limits}");
    }
}

/// That each budget lies within its clock is tested where budgets are made, without a timer.
#[test]
fn short_clocks_give_a_legal_move() {
    let mut engine = Engine::playing("connect4");
    for limits in [
        "wtime 100",
        "wtime 20 btime 20 winc 500000000 binc 500000000",
        "wtime 32 btime 32 movestogo 1",
    ] {
        assert!(is_legal_answer(&format!(
            "bestmove {}",
            engine.ask(&format!("go {limits}"), "bestmove")
        )));
    }
}

#[test]
fn a_refused_hash_size_keeps_the_old_table() {
    let mut engine = Engine::playing("connect4 5x5");
    let solve = |engine: &mut Engine| -> u64 {
        let solution = engine.ask("solve", "solution draw nodes");
        solution.split(' ').next().unwrap().parse().unwrap()
    };
    let cold = solve(&mut engine);
    for (size, code) in [
        ("99999999", "range"),
        ("0", "range"),
        ("-1", "range"),
        ("abc", "syntax"),
        ("1048576", "memory"),
    ] {
        engine.send(&format!("setoption name Hash value {size}"));
        assert_eq!(summarise(engine.until("info")), [format!("error {code}")]);
    }
    assert!(solve(&mut engine) < cold / 2);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_near_the_hash_size() {
    let mut engine = Engine::start();
    engine.go("setoption name Hash value 64; newgame connect4 8x7; go nodes 1000000");
    engine.ask("solve nodes 1000000", "solution");
    assert!((32 << 10..=(64 + 16) << 10).contains(&engine.kilobytes("VmHWM")));
}

#[test]
fn an_illegal_move_is_named_and_the_old_board_is_not_searched() {
    let lines = connect4("position moves 0 0 0 0 0 0 0; go depth 2");
    assert!(errors(&lines)[0].starts_with("illegal: move 7:"));
    assert_eq!(summarise(lines)[1..], ["error state", "bestmove (none)"]);
    let lines = summarise(connect4("move 3 9; go; query fen"));
    assert_eq!(
        lines,
        [
            "error range",
            "error state",
            "bestmove (none)",
            "response 7/7/7/7/7/7 X"
        ]
    );
}

#[test]
fn no_move_follows_the_end_of_the_game() {
    assert!(errors(&connect4("position moves 0 1 0 1 0 1 0 1"))[0].contains("ended at move 7"));
    assert_eq!(
        summarise(connect4("position moves 0 1 0 1 0 1 0; solve; go")),
        ["solution loss 0", "bestmove (none)"]
    );
}

#[test]
fn errors_give_the_range_or_the_right_spelling() {
    for (command, hint) in [
        ("move 7", "0 to 6"),
        ("move -1", "0 to 6"),
        ("move x", "0 to 6"),
        ("newgame 6 7", "connect4 7x6"),
        ("newgame connect4 6 7", "connect4 7x6"),
        ("newgame connect4 21x6", "1 to 20"),
        ("newgame 99", "3 to 16"),
    ] {
        assert!(errors(&connect4(command))[0].contains(hint), "{command}");
    }
}

#[test]
fn multipv_gives_each_legal_move_once() {
    let lines = infos(&connect4(
        "setoption name MultiPV value 20; position moves 0 0 0 0 0 0; go depth 6",
    ));
    let deepest: Vec<_> = lines.iter().filter(|info| info.depth == 6).collect();
    assert_eq!(
        deepest.iter().map(|info| info.multipv).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6]
    );
    assert_eq!(
        deepest
            .iter()
            .map(|info| &info.pv[0])
            .collect::<HashSet<_>>()
            .len(),
        6
    );
    assert!(deepest.is_sorted_by_key(|info| std::cmp::Reverse(info.cp)));
}

#[test]
fn newgame_forgets_all_that_was_learned() {
    for game in ["connect4", "connect4 9x7", "checkers 5"] {
        let mut engine = Engine::playing(game);
        assert_eq!(
            engine.go("newgame; go nodes 5000"),
            engine.go("newgame; go nodes 5000")
        );
    }
}

#[test]
fn a_lost_position_gets_the_longest_defence() {
    let mut engine = Engine::playing("connect4");
    assert_eq!(
        engine.best("position moves 2 2 3 3 4; go depth 4").mate,
        Some(-1)
    );
    // Blocking column 6 only puts off the open three on the bottom row.
    let info = engine.best("position fen 7/7/7/6X/6X/2XX2X O; go depth 4");
    assert_eq!((&*info.pv[0], info.mate), ("6", Some(-2)));
}

#[test]
fn long_lines_and_lines_at_the_edge_win() {
    for moves in ["0 0 1 1 3 3 4 4 2", "6 0 6 0 6 0 6"] {
        assert_eq!(
            connect4(&format!("position moves {moves}; query result")),
            ["response p1win"]
        );
    }
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    for position in ["startpos", "moves 0 1 0 1 0 1"] {
        let mut child = plyline().stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        write!(
            stdin,
            "newgame connect4\nposition {position}\ngo infinite\n"
        )
        .unwrap();
        std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut [0]).unwrap();
        assert_eq!(exit_of(&mut child).code(), Some(0));
        assert_eq!(child.wait_with_output().unwrap().stderr, b"");
    }
}

#[test]
fn stop_ends_hopeless_work_that_is_still_waiting() {
    let lines = answers("newgame connect4 20x20; solve; scores 40; go depth 90; stop; quit");
    assert_eq!(lines[..2], ["solution unknown", "scores"]);
    assert!(
        lines.len() == 3
            && lines[2]
                .strip_prefix("bestmove ")
                .unwrap()
                .parse::<u32>()
                .is_ok()
    );
}
