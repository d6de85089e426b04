//! How the engine plays checkers, with tables and without, and how its sparring players do.

use std::collections::HashMap;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::naive::{Board, Game, Verdict, before, verdict_text};
use crate::process::{Engine, Info};
use crate::tables::samples;

fn board(fen: &str) -> Board {
    let (rows, side) = fen.split_once(' ').unwrap();
    let cells = |symbol: char| match symbol.to_digit(10) {
        Some(empty) => vec![None; empty as usize],
        None => vec![Some(usize::from(symbol == 'C'))],
    };
    let mut board = Board::checkers(3);
    board.cells = rows
        .split('/')
        .map(|row| row.chars().flat_map(cells).collect())
        .collect();
    board.side = usize::from(side == "C");
    board
}

/// What a proven line says, with its length taken from the moves shown.
fn claimed(info: &Info) -> Verdict {
    let result = info.proven.expect("a table's score is proven");
    let plies = if result == 0 { 0 } else { info.pv.len() as u32 };
    assert_eq!(info.mate.unwrap_or(0), result * plies.div_ceil(2) as i32);
    (result, plies)
}

#[test]
fn with_tables_every_line_has_its_true_value_and_the_best_is_played() {
    let mut engine = Engine::playing("4");
    for (index, (fen, verdict)) in samples(4, 8).enumerate().step_by(3) {
        let limit = ["nodes 0", "nodes 3000", "movetime 0", "depth 4 nodes 9999"][index % 4];
        let (traps, lines) = (index % 5 > 0, 1 + index % 7 / 4 * 20);
        engine.send(&format!(
            "setoption name Traps value {traps}; setoption name MultiPV value {lines}"
        ));
        let infos = engine.go(&format!("position fen {fen}; go {limit}"));
        let best = infos.iter().rfind(|info| info.multipv == 1).unwrap();
        assert_eq!(verdict_text(claimed(best)), verdict, "{fen}");

        engine.send("solve all");
        let solved = engine.until("solution");
        for info in &infos {
            let line = format!("move {} {}", info.pv[0], verdict_text(claimed(info)));
            assert!(solved.contains(&line), "{fen}: {line}");
        }
        assert_eq!(infos.last().unwrap().multipv, lines.min(solved.len() - 1));
        let over = engine.ask(
            &format!("move {}; query gameover", best.pv.join(" ")),
            "response",
        );
        assert_eq!(over == "true", verdict != "draw");
    }
}

/// Solves positions under both draw rules by trying everything, on the naive board.
#[derive(Default)]
struct Judge {
    numbers: HashMap<String, usize>,
    boards: Vec<Board>,
    /// Each position's successors, with whether the move makes progress.
    moves: HashMap<usize, Vec<(usize, bool)>>,
    /// By position, quiet plies and the number of the game whose repetitions still count.
    verdicts: HashMap<(usize, u32, Option<usize>), Verdict>,
}

impl Judge {
    fn number(&mut self, board: Board) -> usize {
        *self.numbers.entry(board.fen()).or_insert_with(|| {
            self.boards.push(board);
            self.boards.len() - 1
        })
    }

    fn best(&mut self, position: usize, quiet: u32, game: Option<(usize, &[usize])>) -> Verdict {
        let key = (position, quiet, game.map(|game| game.0));
        if let Some(&verdict) = self.verdicts.get(&key) {
            return verdict;
        }
        let options = self
            .successors(position)
            .into_iter()
            .map(|(next, progress)| {
                let (quiet, game) = if progress {
                    (0, None)
                } else {
                    (quiet + 1, game)
                };
                before(if self.successors(next).is_empty() {
                    self.boards[next].final_verdict(self.boards[next].end().unwrap())
                } else if quiet >= 100 || game.is_some_and(|(_, twice)| twice.contains(&next)) {
                    (0, 0)
                } else {
                    self.best(next, quiet, game)
                })
            });
        let verdict = options
            .max_by_key(|&(result, plies)| (result, -result * plies as i32))
            .unwrap();
        self.verdicts.insert(key, verdict);
        verdict
    }

    fn successors(&mut self, position: usize) -> Vec<(usize, bool)> {
        if !self.moves.contains_key(&position) {
            let all = self.boards[position].successors().into_iter();
            let numbered = all
                .map(|next| (self.number(next.board), next.progress))
                .collect();
            self.moves.insert(position, numbered);
        }
        self.moves[&position].clone()
    }
}

#[test]
fn with_tables_repetitions_and_quiet_plies_are_heeded() {
    let rng = &mut StdRng::seed_from_u64(7);
    let (mut engine, mut judge) = (Engine::playing("4"), Judge::default());
    let (mut spoiled, mut late) = (0, 0);
    let decided: Vec<_> = samples(4, 4).filter(|sample| sample.1 != "draw").collect();
    for game in 0..150 {
        let fen = decided[game % decided.len()].0;
        let mut stood = vec![judge.number(board(fen))];
        let mut moves = Vec::new();
        let times =
            |stood: &[usize], position| stood.iter().filter(|&&other| other == position).count();
        for _ in 0..[rng.random_range(0..40), rng.random_range(85..100)][game % 2] {
            let mut options = judge.boards[stood[moves.len()]].successors();
            options.retain(|next| {
                !next.progress
                    && next.board.end().is_none()
                    && times(&stood, judge.number(next.board.clone())) < 2
            });
            let Some(next) = options.choose(rng) else {
                break;
            };
            stood.push(judge.number(next.board.clone()));
            moves.push(next.name.clone());
        }
        let twice: Vec<usize> = stood
            .iter()
            .copied()
            .filter(|&position| times(&stood, position) == 2)
            .collect();
        let now = stood[moves.len()];
        let expected = judge.best(now, moves.len() as u32, Some((game, &twice)));
        let setup = format!("position fen {fen} moves {}", moves.join(" "));
        let info = engine.best(&format!("{setup}; go depth 2 nodes 99999999"));
        assert_eq!(claimed(&info), expected, "{setup}");

        let bare = judge.best(now, 0, None);
        spoiled += u32::from(expected.0 != bare.0);
        late += u32::from(expected != bare && moves.len() > 85);
        let without_rules = "setoption name DrawRules value false; go nodes 99; setoption name DrawRules value true";
        assert_eq!(claimed(&engine.best(without_rules)), bare, "{setup}");
    }
    assert!(spoiled > 0 && late > 0, "{spoiled} {late}");
}

/// Wins and losses of an engine with `options` against two plies of counting pieces.
fn spar(size: usize, options: &str, nodes: u32, games: usize) -> (usize, usize) {
    let mut players = [(); 2].map(|()| Engine::playing(&size.to_string()));
    players[0].send(options);
    players[1].send("setoption name Player value material; setoption name Lookahead value 2");
    players[1].send("setoption name Tiebreak value random; setoption name Seed value 1");
    let (mut wins, mut losses) = (0, 0);
    for game in 0..games {
        let mut setup = "position moves".to_owned();
        for ply in game.. {
            let player = &mut players[ply % 2];
            match &*player.ask(&format!("{setup}; query result"), "response") {
                "none" => {
                    setup = format!(
                        "{setup} {}",
                        player.ask(&format!("go nodes {nodes}"), "bestmove")
                    )
                }
                result => {
                    wins += usize::from(result == ["p1win", "p2win"][game % 2]);
                    losses += usize::from(result == ["p2win", "p1win"][game % 2]);
                    break;
                }
            }
        }
    }
    (wins, losses)
}

#[test]
fn traps_win_drawn_games_that_perfect_play_alone_does_not() {
    let with = spar(4, "setoption name Traps value true", 3000, 30);
    let without = spar(4, "setoption name Traps value false", 3000, 30);
    assert_eq!((with.1, without.1), (0, 0));
    assert!(with.0 >= 24 && with.0 > without.0, "{with:?} {without:?}");
}

#[test]
fn without_tables_it_beats_a_shallow_player() {
    for size in [5, 6] {
        let (wins, losses) = spar(size, "", 4000, 12);
        assert!(
            wins >= 8 && losses == 0,
            "size {size}: {wins} wins, {losses} losses"
        );
    }
}

#[test]
fn it_breaks_down_an_opponent_that_only_steps_sideways() {
    let rng = &mut StdRng::seed_from_u64(1);
    let (mut engine, mut results) = (Engine::playing("6"), Vec::new());
    for ours in [0, 1, 0, 1, 0, 1] {
        let mut game = Game::new(Board::checkers(6));
        while game.end().is_none() {
            let mut moves = game.successors();
            if moves.iter().any(|it| !it.progress) {
                moves.retain(|it| !it.progress);
            }
            let name = match game.board.side == ours {
                true => engine.ask(&format!("{}; go nodes 2000", game.position()), "bestmove"),
                false => moves.choose(rng).unwrap().name.clone(),
            };
            game.play(&name);
        }
        results.extend(game.end().unwrap().0.map(|winner| winner == ours));
    }
    assert!(
        results.len() >= 4 && !results.contains(&false),
        "{results:?}"
    );
}

#[test]
fn dead_draws_are_proven_on_any_board() {
    for (size, fen) in [
        (6, "2C3/6/HH1C2/6/3H2/6 H"),
        (12, "C11/12/12/12/HHHH8/12/12/12/12/12/12/12 C"),
    ] {
        let mut engine = Engine::playing(&size.to_string());
        assert_eq!(
            engine
                .best(&format!("position fen {fen}; go nodes 1000"))
                .proven,
            Some(0)
        );
        assert!(engine.ask("solve nodes 10", "solution").starts_with("draw"));
    }
}

#[test]
fn pieces_are_worth_having_on_any_board() {
    for size in [4, 6, 8, 11, 16] {
        let (mut engine, mut board) = (Engine::playing(&size.to_string()), Board::checkers(size));
        board.cells[size - 1].fill(None);
        let mut scores = Vec::new();
        for column in 0..size {
            board.cells[size - 1][column] = Some(1);
            let score = engine.ask(&format!("position fen {}; eval", board.fen()), "eval cp");
            scores.push(score.parse::<i32>().unwrap());
        }
        let (alone, half, all) = (scores[0], scores[size / 2], scores[size - 1]);
        assert!(alone > 200 && alone > half && half > all, "{scores:?}");
        assert!(all.abs() < 5, "{scores:?}");
    }
}

/// Unpruned minimax on the count of pieces, for the side to move.
fn count_pieces(board: &Board, plies: i32) -> i32 {
    let pieces = |side| {
        board
            .cells
            .iter()
            .flatten()
            .filter(|&&cell| cell == Some(side))
            .count() as i32
    };
    match board.end() {
        Some(end) => board.final_verdict(end).0 * (1000 + plies),
        None if plies == 0 => pieces(board.side) - pieces(1 - board.side),
        None => board
            .successors()
            .iter()
            .map(|next| -count_pieces(&next.board, plies - 1))
            .max()
            .unwrap(),
    }
}

#[test]
fn the_material_player_is_plain_minimax() {
    let mut engine = Engine::playing("5");
    engine.send("setoption name Player value material");
    for (index, (fen, _)) in samples(5, 10).enumerate().step_by(25) {
        let plies = 1 + index as i32 % 3;
        let mut best = board(fen).successors();
        best.retain(|next| {
            -count_pieces(&next.board, plies - 1) == count_pieces(&board(fen), plies)
        });
        engine.send(&format!(
            "setoption name Lookahead value {plies}; position fen {fen}"
        ));
        for (tiebreak, expected) in [("left", best.first()), ("right", best.last())] {
            let played = engine.ask(
                &format!("setoption name Tiebreak value {tiebreak}; go"),
                "bestmove",
            );
            assert_eq!(played, expected.unwrap().name, "{fen} at {plies}");
        }
    }
}

#[test]
fn every_sparring_player_takes_a_win_and_obeys_its_limit() {
    for player in ["material", "mobility", "montecarlo"] {
        let mut engine = Engine::playing("3");
        engine.send(&format!("setoption name Player value {player}"));
        assert_eq!(
            engine.best("position fen H2/1CH/3 H; go").pv,
            ["0,0-0,1"],
            "{player}"
        );
        assert_eq!(
            engine.best("newgame connect4; move 0 1 0 1 0 1; go").pv,
            ["0"],
            "{player}"
        );
        let info = engine.best("newgame 8; setoption name Lookahead value 240; go nodes 3000");
        assert!(info.nodes < 10_000, "{player}");
    }
}
