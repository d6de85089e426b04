//! What `go` reports: exact within its depth, and never a false proof.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game, Verdict, before};
use crate::process::{Engine, Info, plyline, run};

fn mate((result, plies): Verdict) -> Option<i32> {
    (result != 0).then_some(result * plies.div_ceil(2) as i32)
}

/// The line is legal, and ends as and when its score says.
fn check_line(game: &Game, info: &Info) {
    let mut end = game.clone();
    info.pv.iter().for_each(|name| end.play(name));
    if let Some(mate) = info.mate {
        assert!(info.pv.len() as i32 <= 2 * mate.abs(), "{info:?}");
    }
    if let (Some(proven), Some((winner, _))) = (info.proven, end.end()) {
        let result = winner.map_or(0, |winner| if winner == game.board.side { 1 } else { -1 });
        assert_eq!(result, proven, "{} {info:?}", game.position());
    }
}

#[test]
fn a_depth_limit_finds_what_level_by_level_minimax_finds() {
    let rng = &mut StdRng::seed_from_u64(4);
    let mut forced = 0;
    for (start, depth, threads) in [
        (Board::connect(7, 6, 4), 4, 1),
        (Board::connect(4, 5, 4), 7, 2),
        (Board::connect(12, 12, 3), 3, 1),
        (Board::checkers(3), 8, 2),
        (Board::checkers(4), 5, 1),
    ] {
        let mut engine = Engine::playing(&start.game());
        engine.send(&format!(
            "setoption name MultiPV value 99; setoption name Threads value {threads}"
        ));
        for _ in 0..25 {
            let board = Game::random(&start, rng.random_range(2..30), rng).board;
            // What a selective search leaves in the table must not mislead the plain one.
            engine.go(&format!("position fen {}; go nodes 3000", board.fen()));
            let lines = engine.go(&format!("go depth {depth}"));
            for (name, verdict) in board.minimax(depth) {
                let info = lines
                    .iter()
                    .find(|info| info.depth == depth && info.pv[0] == name)
                    .unwrap();
                check_line(&Game::new(board.clone()), info);
                if verdict.0 == 0 {
                    assert!(
                        info.mate.is_none_or(|mate| 2 * mate.unsigned_abs() > depth),
                        "{info:?}"
                    );
                } else {
                    assert_eq!(info.mate, mate(verdict), "{} {name}", board.fen());
                    forced += 1;
                }
            }
        }
    }
    assert!(forced > 100, "{forced}");
}

#[test]
fn every_proof_is_true_however_the_search_is_cut_short() {
    let rng = &mut StdRng::seed_from_u64(5);
    let mut proofs = [0; 3];
    for (start, opening) in [
        (Board::connect(4, 4, 4), 5),
        (Board::connect(5, 3, 3), 3),
        (Board::connect(5, 4, 4), 10),
    ] {
        let (mut engine, known) = (Engine::playing(&start.game()), &mut HashMap::new());
        for round in 0..60 {
            let game = Game::random(&start, opening + round % 4, rng);
            let limit = [
                format!("nodes {}", 1 << rng.random_range(0..14)),
                format!("depth {}", rng.random_range(1..14)),
            ];
            let (lines, limit) = (1 + round % 3 / 2 * 2, &limit[round % 5 / 4]);
            for info in engine.go(&format!(
                "newgame; setoption name MultiPV value {lines}; {}; go {limit}",
                game.position()
            )) {
                check_line(&game, &info);
                let Some(proven) = info.proven else { continue };
                let mut after = game.clone();
                after.play(&info.pv[0]);
                let truth = before(after.board.solve(known));
                assert_eq!(proven, truth.0, "{} {info:?}", game.position());
                assert!(
                    info.mate.map(i32::abs) >= mate(truth).map(i32::abs),
                    "{info:?}"
                );
                assert!(
                    info.multipv > 1 || proven == game.board.solve(known).0,
                    "{info:?}"
                );
                proofs[(proven + 1) as usize] += 1;
            }
        }
    }
    assert!(proofs.iter().all(|&count| count > 10), "{proofs:?}");
}

#[test]
fn a_go_with_room_for_the_solver_plays_the_exact_move() {
    let rng = &mut StdRng::seed_from_u64(6);
    let start = Board::connect(5, 4, 4);
    let (mut engine, known) = (Engine::playing(&start.game()), &mut HashMap::new());
    for _ in 0..20 {
        let mut game = Game::random(&start, 9, rng);
        let info = engine.best(&format!("{}; go movetime 100000", game.position()));
        let truth = game.board.solve(known);
        game.play(&info.pv[0]);
        assert_eq!((info.proven, info.mate), (Some(truth.0), mate(truth)));
        assert_eq!(before(game.board.solve(known)), truth);
    }
}

#[test]
fn the_book_is_asked_before_any_real_search() {
    let mut engine = Engine::playing("connect4");
    let info = engine.best("position moves 3 2; go nodes 200");
    assert!(["5", "6"].contains(&info.pv[0].as_str()) && info.proven == Some(1));
}

#[test]
fn a_win_from_an_unfinished_solve_is_true_and_comes_in_time() {
    let rng = &mut StdRng::seed_from_u64(7);
    let (mut engine, mut judge) = (Engine::playing("connect4"), Engine::playing("connect4"));
    engine.send("setoption name Book value false");
    let mut early_wins = 0;
    for _ in 0..60 {
        let game = Game::random(&Board::connect(7, 6, 4), 12, rng);
        let info = engine.best(&format!("newgame; {}; go nodes 6000", game.position()));
        // The search's own wins come with their line.
        if let (Some(moves @ 2..), [only]) = (info.mate, &info.pv[..]) {
            let solution = judge.ask(
                &format!("{}; move {only}; solve", game.position()),
                "solution",
            );
            let words: Vec<&str> = solution.split(' ').collect();
            let plies: i32 = words[words.iter().position(|&word| word == "loss").unwrap() + 1]
                .parse()
                .unwrap();
            assert!(plies < 2 * moves, "{}: {solution}", game.position());
            early_wins += 1;
        }
    }
    assert!(early_wins > 0);
}

/// Whether the side to move can force its win within `plies`, under the draw rules.
fn forces_win(game: &Game, winner: usize, plies: u32) -> bool {
    if let Some((who, _)) = game.end() {
        return who == Some(winner);
    }
    let mut results = game.successors().into_iter().map(|child| {
        let mut next = game.clone();
        next.play(&child.name);
        forces_win(&next, winner, plies - 1)
    });
    plies > 0
        && if game.board.side == winner {
            results.any(|wins| wins)
        } else {
            results.all(|wins| wins)
        }
}

#[test]
fn forced_results_heed_the_repetitions_of_the_game() {
    let rng = &mut StdRng::seed_from_u64(7);
    let (start, depth) = (Board::checkers(3), 6);
    let mut engine = Engine::playing("3");
    let mut spoiled = 0;
    for _ in 0..300 {
        // Sideways moves, so that positions come back.
        let mut game = Game::random(&start, rng.random_range(3..9), rng);
        for _ in 0..12 {
            let mut next = game.clone();
            let children = game.successors();
            let child = &children[rng.random_range(0..children.len())];
            next.play(&child.name);
            if child.name[..1] == child.name[4..5]
                && child.removed.is_none()
                && next.end().is_none()
            {
                game = next;
            }
        }
        let side = game.board.side;
        let truth = i32::from(forces_win(&game, side, depth))
            - i32::from(forces_win(&game, 1 - side, depth));
        // The search of the bare board fills the table with wins that the history may spoil.
        let bare = engine.best(&format!(
            "position fen {}; go depth {depth}",
            game.board.fen()
        ));
        let info = engine.best(&format!("{}; go depth {depth}", game.position()));
        let found = |info: &Info| {
            info.mate
                .filter(|mate| 2 * mate.unsigned_abs() <= depth)
                .map_or(0, i32::signum)
        };
        assert_eq!(found(&info), truth, "{} {info:?}", game.position());
        check_line(&game, &info);
        check_line(&game, &engine.best("go nodes 2000"));
        spoiled += usize::from(found(&bare) != truth);
    }
    assert!(spoiled > 0);
}

#[test]
fn lines_are_legal_on_every_kind_of_bitboard() {
    let rng = &mut StdRng::seed_from_u64(8);
    let checkers = [5, 8, 9, 11, 12, 16].map(Board::checkers);
    let connect = [(7, 6, 4), (8, 7, 4), (16, 7, 5), (20, 20, 5)]
        .map(|(columns, rows, run)| Board::connect(columns, rows, run));
    for start in checkers.into_iter().chain(connect) {
        let mut engine = Engine::playing(&start.game());
        for threads in [1, 1, 3] {
            let game = Game::random(&start, rng.random_range(0..60), rng);
            let commands = format!(
                "setoption name Threads value {threads}; {}; go nodes 20000",
                game.position()
            );
            engine
                .go(&commands)
                .iter()
                .for_each(|info| check_line(&game, info));
        }
    }
}

#[test]
fn searchmoves_restricts_the_choice() {
    let mut engine = Engine::playing("connect4");
    for limit in ["depth 5", "nodes 5000"] {
        let info = engine.best(&format!(
            "position moves 0 1 0 1 0 1; go searchmoves 1 5 {limit}"
        ));
        assert_eq!(info.pv[0], "1");
    }
}

#[test]
fn bench_counts_the_same_nodes_on_any_processor_and_after_any_command() {
    let mut portable = plyline();
    portable.env("PLYLINE_CPU", "portable").arg("bench");
    let count = Engine::from(portable).finish().pop().unwrap();
    assert!(
        count
            .strip_prefix("Nodes searched: ")
            .unwrap()
            .parse::<u64>()
            .unwrap()
            > 100_000
    );
    let after =
        run("setoption name Threads value 2; setoption name Level value 2; go depth 3; bench");
    assert_eq!(after.last(), Some(&count));
}
