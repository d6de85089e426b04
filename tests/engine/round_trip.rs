//! Random games of the naive judge, written in every format, read back as the same positions.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::naive::{Board, Game, Kind};
use crate::process::Engine;
use crate::reader::read;

/// A file's beginning, and its row for a game and a score.
type Format = (&'static str, fn(&Game, i32) -> String);

const OF_ANY_GAME: &[Format] = &[
    ("", |game, _| spaced(game)),
    ("", |game, _| game.position()),
    ("", |game, _| game.board.fen().to_lowercase()),
    ("", |game, _| format!("{} 1-0", spaced(game))),
    ("", |game, score| {
        format!("{}\twin {}", spaced(game), score.abs())
    }),
    ("", |game, score| {
        format!("fen {}; {score}", game.board.fen())
    }),
    ("", |game, _| json!(game.moves).to_string()),
    ("", |game, score| {
        json!({"id": score, "moves": game.moves}).to_string()
    }),
    ("", |game, _| {
        format!(
            "{:#}",
            json!({"board": numbers(&game.board), "mark": game.board.side + 1})
        )
    }),
    ("", |game, _| {
        let settings = json!({"game": game.board.game()});
        json!({"format": "plyline-label", "version": 1, "settings": settings, "position": spaced(game)}).to_string()
    }),
    ("", |game, _| {
        json!({"format": "plyline-match", "version": 1, "game": game.board.game(), "start": "startpos", "moves": game.moves}).to_string()
    }),
    ("My games\nid,Moves,score\n", |game, score| {
        format!("7,\"{}\",{score}", game.moves.join(","))
    }),
    ("score\tfen\n", |game, score| {
        format!("{score}\t{}", game.board.fen())
    }),
];

const OF_CONNECT_FOUR: &[Format] = &[
    ("", |game, _| squares(game).concat()),
    ("", |game, _| {
        numbered(
            squares(game)
                .chunks(2)
                .map(|pair| format!(" {}", pair.join(" "))),
        )
    }),
    ("", |game, _| {
        numbered(columns(game).map(|column| (column + 1).to_string()))
    }),
    ("", |game, _| {
        format!("{:?}", columns(game).collect::<Vec<_>>())
    }),
    ("", |game, score| format!("{} {score}", spaced(game))),
    ("", |game, score| format!("{} {score}", game.board.fen())),
    ("", |game, _| format!("{:?}", numbers(&game.board).concat())),
    ("", |game, _| {
        let rows = numbers(&game.board);
        let upwards = |column: usize| {
            rows.iter()
                .rev()
                .map(move |row| ["b,", "x,", "o,"][row[column]])
        };
        (0..rows[0].len())
            .flat_map(upwards)
            .chain(["draw"])
            .collect()
    }),
];

const OF_NARROW_BOARDS: &[Format] = &[
    ("", |game, _| game.moves.concat()),
    ("", |game, score| format!("{} {score}", game.moves.concat())),
    ("", |game, score| format!("{},{score}", game.moves.concat())),
    ("n;moves\n", |game, score| {
        format!("{score};{}", game.moves.concat())
    }),
    ("", |game, _| {
        columns(game).fold("http://a.b/?pos=".to_owned(), |address, column| {
            format!("{address}{}", column + 1)
        })
    }),
];

fn spaced(game: &Game) -> String {
    game.moves.join(" ")
}

fn columns(game: &Game) -> impl Iterator<Item = usize> {
    game.moves.iter().map(|column| column.parse().unwrap())
}

fn squares(game: &Game) -> Vec<String> {
    let mut heights = [0; 20];
    let land = |column: usize| {
        heights[column] += 1;
        format!("{}{}", char::from(b'a' + column as u8), heights[column])
    };
    columns(game).map(land).collect()
}

fn numbered(moves: impl Iterator<Item = String>) -> String {
    (1..)
        .zip(moves)
        .map(|(number, text)| format!("{number}.{text} "))
        .collect()
}

fn numbers(board: &Board) -> Vec<Vec<usize>> {
    let row = |row: &Vec<Option<usize>>| {
        row.iter()
            .map(|cell| cell.map_or(0, |side| side + 1))
            .collect()
    };
    board.cells.iter().map(row).collect()
}

fn fen_of(engine: &mut Engine, record: &Value) -> String {
    let [Some(start), Some(moves)] = ["start", "moves"].map(|field| record[field].as_str()) else {
        panic!("{record}");
    };
    engine.ask(
        &format!("position fen {start} moves {moves}; query fen"),
        "response",
    )
}

#[test]
fn every_format_reads_back() {
    let mut rng = StdRng::seed_from_u64(14);
    for start in [
        Board::connect(7, 6, 4),
        Board::connect(5, 4, 4),
        Board::connect(9, 7, 5),
        Board::connect(12, 11, 4),
        Board::connect(20, 20, 4),
        Board::checkers(4),
        Board::checkers(11),
    ] {
        let mut engine = Engine::playing(&start.game());
        let mut formats = OF_ANY_GAME.to_vec();
        if start.kind != Kind::Checkers {
            formats.extend(OF_CONNECT_FOUR);
            formats.extend(
                OF_NARROW_BOARDS
                    .iter()
                    .filter(|_| start.cells[0].len() < 10),
            );
        }
        let mut random_game = || {
            (
                Game::random(&start, rng.random_range(1..18), &mut rng),
                rng.random_range(-9..10),
            )
        };
        let games: Vec<(Game, i32)> = (0..20).map(|_| random_game()).collect();
        for (heading, write) in formats {
            let rows: Vec<String> = games
                .iter()
                .map(|(game, score)| write(game, *score))
                .collect();
            let records =
                read(&mut engine, "", &format!("{heading}{}", rows.join("\n"))).expect(&rows[0]);
            assert_eq!(records.len(), games.len(), "{}", rows[0]);
            for (((game, _), record), row) in games.iter().zip(&records).zip(&rows) {
                assert_eq!(fen_of(&mut engine, record), game.board.fen(), "{row}");
                let alone = record["position"].as_str().unwrap();
                let again = read(&mut engine, "one format moves", alone).expect(alone);
                assert_eq!(fen_of(&mut engine, &again[0]), game.board.fen(), "{alone}");
            }
        }
        for (game, _) in &games {
            engine.send(&format!("{}; d", game.position()));
            let drawing = engine.until("Fen:").join("\n");
            let records = read(&mut engine, "one", &drawing).expect(&drawing);
            assert_eq!(records[0]["start"], game.board.fen(), "{drawing}");
        }
    }
}
