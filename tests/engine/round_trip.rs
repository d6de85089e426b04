//! Random games of the naive judge, written in every format, read back as the same positions.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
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

pub fn fen_of(engine: &mut Engine, record: &Value) -> String {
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

/// One way to write boards, drawn by lot.
#[derive(Debug)]
struct Layout {
    symbols: [&'static str; 3],
    order: usize,
    /// A table, a table without its header, flat JSON, nested JSON, or a drawing.
    container: usize,
    has_index: bool,
    has_class: bool,
    /// The field that states the turn, and its values.
    turn: Option<(&'static str, [&'static str; 2])>,
}

impl Layout {
    fn random(rng: &mut StdRng) -> Self {
        let symbols = *[
            ["0", "1", "2"],
            ["0", "1", "-1"],
            ["b", "x", "o"],
            [".", "R", "Y"],
            ["0.0", "1.0", "-1.0"],
        ]
        .choose(rng)
        .unwrap();
        let name = *[
            "side",
            "mark",
            "player",
            "current_player",
            "turn",
            "nextPlayer",
        ]
        .choose(rng)
        .unwrap();
        let container = rng.random_range(0..5);
        Self {
            symbols,
            // Kaggle's `mark` and a drawing say that the top row comes first.
            order: rng.random_range(0..4) * usize::from(container < 4 && name != "mark"),
            container,
            has_index: rng.random(),
            has_class: rng.random(),
            turn: (container != 1 && rng.random_bool(0.7))
                .then_some((name, [symbols[1], symbols[2]])),
        }
    }

    fn lists(&self, board: &Board) -> Vec<Vec<&str>> {
        let mut rows = numbers(board);
        if matches!(self.order, 1 | 2) {
            rows.reverse();
        }
        if self.order >= 2 {
            rows = (0..rows[0].len())
                .map(|at| rows.iter().map(|row| row[at]).collect())
                .collect();
        }
        let symbols = |list: &Vec<usize>| list.iter().map(|&cell| self.symbols[cell]).collect();
        rows.iter().map(symbols).collect()
    }

    fn write(&self, boards: &[Board], rng: &mut StdRng) -> String {
        let mut lines = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            let (lists, class) = (self.lists(board), rng.random_range(-1..3).to_string());
            let turn = self
                .turn
                .map(|(name, values)| (name.to_owned(), values[board.side].to_owned()));
            let cells = lists.concat().into_iter().enumerate();
            let mut fields =
                Vec::from_iter(self.has_index.then(|| (String::new(), index.to_string())));
            fields.extend(cells.map(|(at, cell)| (format!("c{at}"), cell.to_owned())));
            fields.extend(turn.clone());
            fields.extend(self.has_class.then(|| ("move".to_owned(), class.clone())));
            let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
            lines.extend((self.container == 0 && index == 0).then(|| names.join(",")));
            let mut object = json!({"board": lists, "id": index, "value": class});
            if self.container == 2 {
                object["board"] = json!(lists.concat());
            }
            if let Some((name, value)) = &turn {
                object[name] = json!(value);
            }
            lines.push(match self.container {
                0 | 1 => values.join(","),
                2 | 3 => object.to_string(),
                _ => {
                    let caption = turn.map(|_| format!("Player {}'s turn", board.side + 1));
                    let rows = lists.iter().map(|row| row.join(" "));
                    rows.chain(caption).collect::<Vec<_>>().join("\n")
                }
            });
        }
        lines.join("\n")
    }
}

#[test]
fn boards_in_any_layout_are_read_rightly_or_refused() {
    let mut rng = StdRng::seed_from_u64(28);
    let (mut engine, mut refused) = (Engine::playing("connect4"), 0);
    for _ in 0..400 {
        let layout = Layout::random(&mut rng);
        let count = if layout.container == 4 {
            1
        } else {
            *[1, 2, 12].choose(&mut rng).unwrap()
        };
        let mut boards = Vec::new();
        while boards.len() < count {
            let mut start = Board::connect(7, 6, 4);
            start.side = rng.random_range(0..2);
            let board = Game::random(&start, rng.random_range(1..30), &mut rng).board;
            // With no stated turn and equal counts, nothing in a board says that the second began.
            let discs = board.cells.iter().flatten().flatten().count();
            if layout.turn.is_some() || start.side == 0 || discs % 2 == 1 {
                boards.push(board);
            }
        }
        let text = layout.write(&boards, &mut rng);
        let mut records = read(&mut engine, "", &text).unwrap();
        let is_right = |records: &[Value]| {
            let starts = records.iter().map(|record| record["start"].as_str());
            starts
                .map(|start| start.map(str::to_owned))
                .eq(boards.iter().map(|it| Some(it.fen())))
        };
        if records[0]["line"].is_null() {
            refused += 1;
            let readings = records[0]["readings"].as_array().expect(&text).clone();
            let mut options = readings.iter().map(|it| it["option"].as_str().unwrap());
            let settles = |option: &&str| is_right(&read(&mut engine, option, &text).unwrap());
            let option = options
                .find(settles)
                .unwrap_or_else(|| panic!("{text}\n{}", records[0]));
            records = read(&mut engine, option, &text).unwrap();
        }
        assert!(is_right(&records), "{layout:?}\n{text}\n{records:?}");
    }
    assert!((1..100).contains(&refused), "{refused}");
}
