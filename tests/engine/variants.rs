//! PopOut, steal, misère and Five-in-a-Row, against the naive judge and known results.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game, Verdict, before, verdict_text};
use crate::process::{Engine, answers, errors, run};
use crate::reader::read;
use crate::round_trip::fen_of;
use crate::rules::agree_on_random_games;

fn solve(engine: &mut Engine, commands: &str) -> String {
    let answer = engine.ask(commands, "solution");
    answer.split(" nodes").next().unwrap().to_owned()
}

#[test]
fn random_games_agree_with_the_judge() {
    let (rng, mut reasons) = (&mut StdRng::seed_from_u64(33), Vec::new());
    for variant in ["popout", "steal", "misere"] {
        for (columns, rows, run) in [(7, 6, 4), (4, 3, 3), (2, 2, 3), (3, 1, 2), (11, 10, 5)] {
            let start = Board::connect(columns, rows, run).with(variant);
            reasons.extend(agree_on_random_games(
                &start,
                1 + 240 / (columns * rows),
                rng,
            ));
        }
    }
    agree_on_random_games(&Board::connect(9, 6, 5).with("five-in-a-row"), 3, rng);
    for reason in ["line", "ownline", "full", "repetition"] {
        assert!(reasons.contains(&reason), "no game ended by {reason}");
    }
}

#[test]
fn perft_agrees_with_the_judge() {
    fn count(board: &Board, plies: u32) -> usize {
        let below = |child: crate::naive::Successor| count(&child.board, plies - 1);
        match plies {
            0 => 1,
            _ => board.successors().into_iter().map(below).sum(),
        }
    }
    for (variant, plies) in [
        ("popout", 8),
        ("steal", 8),
        ("misere", 8),
        ("five-in-a-row", 4),
    ] {
        let start = Board::connect(3, 3, 3).with(variant);
        let found =
            Engine::playing(&start.game()).ask(&format!("go perft {plies}"), "Nodes searched:");
        assert_eq!(found, count(&start, plies).to_string(), "{variant}");
    }
}

/// Every board that can arise, solved backwards from the finished ones. The rest are draws.
fn retrograde(start: &Board) -> Vec<(Board, Verdict)> {
    let (mut boards, mut places) = (vec![start.clone()], HashMap::from([(start.clone(), 0)]));
    let mut children: Vec<Vec<usize>> = Vec::new();
    while let Some(board) = boards.get(children.len()) {
        let successors = board.successors();
        let place = |next: crate::naive::Successor| {
            *places.entry(next.board).or_insert_with_key(|board| {
                boards.push(board.clone());
                boards.len() - 1
            })
        };
        children.push(successors.into_iter().map(place).collect());
    }
    let ended = |board: &Board| board.end().map_or((0, 0), |end| board.final_verdict(end));
    let mut verdicts: Vec<Verdict> = boards.iter().map(ended).collect();
    loop {
        let update = |(next, &old): (&Vec<usize>, &Verdict)| {
            let moves = next.iter().map(|&at| before(verdicts[at]));
            let best = moves.max_by_key(|&(result, plies)| (result, -result * plies as i32));
            best.unwrap_or(old)
        };
        let updated: Vec<Verdict> = children.iter().zip(&verdicts).map(update).collect();
        if updated == verdicts {
            return boards.into_iter().zip(verdicts).collect();
        }
        verdicts = updated;
    }
}

/// Compares one in `step` of the boards that can arise, and returns how many were draws.
fn agree_with_retrograde(start: Board, step: usize) -> usize {
    let (mut engine, solved) = (Engine::playing(&start.game()), retrograde(&start));
    // All of the opening is compared, for the sake of the steal.
    let sample = solved
        .iter()
        .take(30)
        .chain(solved.iter().skip(30).step_by(step));
    let mut draws = 0;
    for (board, verdict) in sample.filter(|entry| !entry.0.is_claimed) {
        let command = format!("position fen {}; solve", board.fen());
        assert_eq!(
            solve(&mut engine, &command),
            verdict_text(*verdict),
            "{}: {command}",
            start.game()
        );
        draws += usize::from(verdict.0 == 0);
    }
    println!(
        "{}: {} boards, {draws} draws compared",
        start.game(),
        solved.len()
    );
    draws
}

#[test]
fn small_boards_agree_with_a_retrograde_solution() {
    for variant in ["popout", "steal", "misere"] {
        let sizes = [
            (4, 3, 3),
            (4, 3, 4),
            (3, 3, 3),
            (2, 5, 3),
            (7, 1, 3),
            (5, 2, 2),
            (1, 1, 2),
        ];
        let agree = |(columns, rows, run)| {
            agree_with_retrograde(Board::connect(columns, rows, run).with(variant), 23)
        };
        assert!(sizes.map(agree).iter().sum::<usize>() > 100);
    }
}

#[test]
#[ignore = "takes a minute of CPU"]
fn all_of_4x4_agrees_with_a_retrograde_solution() {
    for variant in ["misere", "popout"] {
        assert!(agree_with_retrograde(Board::connect(4, 4, 4).with(variant), 1) > 1000);
    }
}

#[test]
fn popout_is_solved_alike_on_every_width_of_word() {
    let rng = &mut StdRng::seed_from_u64(4);
    for (columns, rows, run) in [(7, 6, 4), (6, 5, 4), (9, 8, 3)] {
        let (start, mut decided) = (Board::connect(columns, rows, run).with("popout"), 0);
        let mut engine = Engine::playing(&start.game());
        for _ in 0..12 {
            let game = Game::random(&start, rng.random_range(4..30), rng);
            let found = solve(
                &mut engine,
                &format!("{}; solve nodes 20000", game.position()),
            );
            let quick = game.board.look(3);
            let is_quick = ["win 1", "loss 2", "win 3"].contains(&&*found);
            assert!(
                is_quick == (quick.0 != 0) && (!is_quick || found == verdict_text(quick)),
                "{}",
                game.position()
            );
            decided += usize::from(is_quick);
        }
        assert!(decided > 0);
    }
}

#[test]
fn the_empty_boards_have_their_published_values() {
    let mut engine = Engine::start();
    assert_eq!(
        solve(&mut engine, "newgame connect4 popout; solve"),
        "win 21"
    );
    // Only columns 2 and 4 draw in Connect Four, and whatever wins is stolen.
    assert_eq!(solve(&mut engine, "newgame connect4 steal; solve"), "draw");
    assert!(["2", "4"].contains(&&*engine.ask("go nodes 100000", "bestmove")));
    assert_eq!(solve(&mut engine, "move 3; solve"), "win 41");
    assert_eq!(engine.ask("go nodes 100000", "bestmove"), "steal");
    for (columns, rows) in (1..=8).flat_map(|columns| (1..=8).map(move |rows| (columns, rows))) {
        let expected = match columns * rows % 2 {
            _ if columns < 4 || rows == 1 => "draw",
            0 => "loss",
            _ => "win",
        };
        let commands = format!("newgame misere {columns}x{rows}; solve weak nodes 1000");
        assert_eq!(solve(&mut engine, &commands), expected, "{columns}x{rows}");
    }
    assert_eq!(
        answers("newgame five-in-a-row; query fen; query progress"),
        ["response O7X/X7O/O7X/X7O/O7X/X7O X", "response 0 42"]
    );
}

#[test]
fn a_proof_names_its_move_and_leaves_the_hard_ones_alone() {
    for (commands, proved) in [
        ("newgame misere 8x8; move 3", "move 3 yes"),
        ("newgame popout 11x10; move 4 4 5 5", "move 3 yes"),
        ("newgame steal 4x3 connect 3; move 1", "move steal yes"),
    ] {
        let lines = run(&format!("{commands}; prove win"));
        assert!(
            lines.iter().any(|line| line.starts_with(proved)),
            "{lines:?}"
        );
        assert!(lines.last().unwrap().starts_with("proof yes"));
    }
}

#[test]
fn full_strength_keeps_a_win_against_every_level() {
    for (game, winner) in [("popout 5x4 connect 3", "p1win"), ("misere", "p2win")] {
        let mut engine = Engine::playing(game);
        for level in [1, 3, 6] {
            engine.send("setoption name Seed value 1; newgame");
            while engine.query("gameover") == "false" {
                let is_winner = (engine.query("p1turn") == "true") == (winner == "p1win");
                let level = if is_winner { 10 } else { level };
                let go = format!("setoption name Level value {level}; go nodes 10000");
                let mv = engine.ask(&go, "bestmove");
                engine.send(&format!("move {mv}"));
            }
            assert_eq!(engine.query("result"), winner, "{game} at level {level}");
        }
    }
}

#[test]
fn names_and_moves_are_read_in_every_spelling() {
    for (commands, fen) in [
        ("newgame PopOut 3x2; move 01p0P1", "3/3 X"),
        ("newgame connect4 3x2  popout ; move a a pa", "3/O2 O"),
        (
            "newgame popout 3x2; setoption name Notation value one; move 1 3 p1",
            "3/2O O",
        ),
        ("newgame connect4 20x1 steal; move t STEAL", "19O X"),
        ("newgame steal 3x2; move 1steal0", "3/XO1 O"),
        ("newgame connect4 2x1 misère; move 0", "X1 O"),
    ] {
        assert_eq!(
            answers(&format!("{commands}; query fen")),
            [format!("response {fen}")]
        );
    }
    for (commands, cause) in [
        ("newgame popout; move 3 p3", "no disc at the bottom"),
        ("newgame popout; move draw", "not full"),
        ("newgame popout; move p7", "not a column"),
        ("newgame steal; move 3 steal steal", "only O"),
        ("newgame connect4; move 3 steal", "not a column"),
        ("newgame misere; move 3 3 p3", "not a column"),
        ("newgame popout 12x6", "at most 11 columns"),
        ("newgame connect4 popout misere", "not a size"),
        ("newgame five-in-a-row 7x6", "one size"),
    ] {
        let lines = run(commands);
        assert!(errors(&lines)[0].contains(cause), "{commands}: {lines:?}");
    }
}

#[test]
fn files_are_read_by_the_rules_of_the_variant() {
    for (game, text, fen) in [
        ("popout 3x2", "moves,value\n0 1 p0,7", Some("3/1O1 O")),
        ("steal 3x2", "1. b steal 2. a", Some("3/XO1 O")),
        (
            "five-in-a-row",
            "moves,to_move\n4,X",
            Some("O7X/X7O/O7X/X7O/O7X/X3O3O X"),
        ),
        ("popout 3x2", "...\nXO.", None),
        ("connect4 3x2", "game,moves\nmisere 3x2,0 1", None),
    ] {
        let mut engine = Engine::playing(game);
        let records = read(&mut engine, "one", text).ok();
        let records = records.filter(|records| records[0]["error"].is_null());
        let found = records.map(|records| fen_of(&mut engine, &records[0]));
        assert_eq!(found.as_deref(), fen, "{text}");
    }
}
