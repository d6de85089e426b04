//! What `tests/fuzz/run` feeds with bytes. This file is compiled into the library under test, and
//! the unit tests replay every file in `inputs/`, where each finding is kept.

use std::ops::ControlFlow;

use crate::cli::batch::{Batch, Style};
use crate::engine::{Engine, Limit, Limits, StopHandle};
use crate::games::checkers::tables::{self, Class};
use crate::games::connect4::book::{Book, verify};
use crate::games::{self, FIRST_GAME};
use crate::play::{Game, Goal, Settings};
use crate::protocol::command::{self, Command, Work};
use crate::protocol::input::lines;
use crate::protocol::record;
use crate::reader::{Judge, Options, Reader};
use crate::rules::notated::Notation;

/// Panics if the engine mishandles the bytes.
pub type Target = fn(&[u8]);

/// Each target, by the name of its folder in `inputs/`.
pub const TARGETS: [(&str, Target); 7] = [
    ("commands", commands),
    ("positions", positions),
    ("moves", moves),
    ("batch", batch),
    ("reader", reader),
    ("table", table),
    ("book", book),
];

/// A dialogue. Work is stopped as it begins, which still gives a move.
fn commands(bytes: &[u8]) {
    let mut engine = Engine::new(FIRST_GAME).unwrap();
    for line in lines(bytes) {
        let command = match line.fault {
            None => command::parse(&line.text),
            Some(error) => Some(command::unreadable(&line.text, error)),
        };
        let result = match command {
            Some(Command::SetOption { name, .. }) if is_costly(&name) => Ok(()),
            Some(Command::SetOption { name, value }) => engine.set_option(&name, &value),
            Some(Command::NewGame(name)) => engine.new_game(name.as_deref()),
            Some(Command::Position { board, moves }) => engine.set_up(board.as_deref(), &moves),
            Some(Command::Move(moves)) => engine.play(&moves),
            Some(Command::Undo) => engine.undo(),
            Some(Command::Work(work)) => stopped_work(&mut engine, work),
            Some(Command::Refused(error, _)) => Err(error),
            _ => Ok(()),
        };
        if let Err(error) = result {
            let text = error.to_string();
            assert!(text.len() < 1000 && !text.contains(['\n', '\r', '\0']));
        }
    }
}

fn stopped_work(engine: &mut Engine, work: Work) -> Result<(), crate::Error> {
    let stop = StopHandle::default();
    stop.stop();
    let mut limits = Limits::default().until(&stop);
    match work {
        Work::Go(found) => {
            (limits.asked, limits.among) = (found.limits, found.among);
            engine.search(limits, |_| {})?;
            found.faults.into_iter().next().map_or(Ok(()), Err)
        }
        Work::Solve(found) => {
            engine.solve_for(found.goal, limits, |_| {});
            Ok(())
        }
        Work::Prove(aim, found) => {
            engine.prove(aim, &limits, |_| {});
            found.faults.into_iter().next().map_or(Ok(()), Err)
        }
        Work::Scores(plies) => engine.scores(plies, limits, |_| {}).map(drop),
        Work::Perft(plies) => engine.perft(plies, &limits, |_| {}).map(drop),
        Work::BestMove | Work::Bench => Ok(()),
    }
}

fn is_costly(option: &str) -> bool {
    ["hash", "threads", "tablepath"].contains(&&*option.to_lowercase())
}

/// The first line names a game, and its length picks a notation.
fn game_and_text(bytes: &[u8]) -> Option<(Box<dyn Game>, Settings, &str)> {
    let (name, text) = str::from_utf8(bytes).ok()?.split_once('\n')?;
    let settings = Settings {
        notation: [Notation::Zero, Notation::One, Notation::Letter][name.len() % 3],
        ..Settings::default()
    };
    Some((games::open(name).ok()?, settings, text))
}

/// A board that is accepted reads back as itself, and so do the boards after its moves.
fn positions(bytes: &[u8]) {
    let Some((mut game, settings, board)) = game_and_text(bytes) else {
        return;
    };
    let before = game.fen();
    if game.set_position(Some(board), "", &settings).is_err() {
        return assert_eq!(game.fen(), before);
    }
    assert_reads_back(&*game, &settings);
    for mv in game.legal_moves(&settings) {
        let spelling = game.write_move(mv, settings.notation);
        game.play(&spelling, &settings).unwrap();
        assert_reads_back(&*game, &settings);
        game.undo().unwrap();
    }
}

fn assert_reads_back(game: &dyn Game, settings: &Settings) {
    let (fen, mut copy) = (game.fen(), game.fork());
    copy.set_position(Some(&fen), "", settings).unwrap();
    assert_eq!((copy.fen(), copy.evaluate()), (fen, game.evaluate()));
}

/// Moves are played whole or not at all.
fn moves(bytes: &[u8]) {
    let Some((mut game, settings, moves)) = game_and_text(bytes) else {
        return;
    };
    let start = game.fen();
    if game.play(moves, &settings).is_ok() {
        assert_reads_back(&*game, &settings);
        while game.undo().is_ok() {}
    }
    assert_eq!(game.fen(), start);
}

/// Lines for `plyline solve`, in each style. An answer is one line.
fn batch(bytes: &[u8]) {
    let Some((game, settings, text)) = game_and_text(bytes) else {
        return;
    };
    let mut engine = Engine::new(&game.name()).unwrap();
    let notation = format!("{:?}", settings.notation);
    for (name, value) in [("Hash", "1"), ("Book", "false"), ("Notation", &notation)] {
        engine.set_option(name, value).unwrap();
    }
    let (weak, every_move) = (text.len() & 1 == 1, text.len() & 2 == 2);
    let goal = Goal { weak, every_move };
    for style in [Style::Verdicts, Style::Pons, Style::Json] {
        let (batch, options) = (
            Batch {
                style,
                goal,
                boards: weak,
            },
            Options::default(),
        );
        let judge = Judge::new(engine.game(), engine.settings(), &options);
        let Ok(reader) = Reader::new(judge, text.as_bytes(), None) else {
            return;
        };
        engine.solve_each(
            reader.flatten().take(4),
            goal,
            &Limit::Nodes(20).into(),
            &|_| {},
            |record, solve| batch.answer(&record, solve).output,
            |answer| {
                assert!(style == Style::Json || answer.matches('\n').count() == 1);
                ControlFlow::Continue(())
            },
        );
    }
}

/// Any bytes as a file, in each format. A position's text reads back as that position, and a
/// record is one line of JSON.
fn reader(bytes: &[u8]) {
    let (name, file) = bytes.split_at(
        bytes
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1),
    );
    let Some((game, settings, _)) = game_and_text(name) else {
        return;
    };
    for format in ["auto", "moves", "scored", "grid", "pons", "protocol"] {
        let mut options = Options::default();
        options.set("format", format).unwrap();
        options.any_game = file.len() % 5 == 0;
        if let Some(column) = ["2", "x"].get(file.len() % 4) {
            options.set("column", column).unwrap();
        }
        let (beginning, rest) = file.split_at(file.len() * 2 / 3);
        let judge = Judge::new(&*game, &settings, &options);
        let reader = Reader::new(judge, beginning, Some(Box::new(rest)));
        for record in reader.into_iter().flatten() {
            let json = record::write(&record, settings.notation, true).to_string();
            assert!(!json.contains(['\n', '\r']));
            serde_json::from_str::<&serde_json::value::RawValue>(&json).unwrap();
            match record.and_then(|record| Ok((record.text, record.position?))) {
                Err(refusal) => assert!(refusal.to_string().len() < 1000),
                Ok((_, found)) if format == "pons" && found.form == "moves" => {}
                Ok((text, found)) => {
                    let again = Judge::new(&*found.game, &settings, &Options::default());
                    assert_eq!(
                        again.read(&text, None).unwrap().game.fen(),
                        found.game.fen()
                    );
                }
            }
        }
    }
}

/// The table of one piece against one on 5x5, as it is and then with its checksums made right.
fn table(bytes: &[u8]) {
    let class = Class {
        size: 5,
        mover: 1,
        other: 1,
    };
    let folder = std::env::temp_dir().join(format!("plyline-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    for file in [Some(bytes.to_vec()), sealed_table(bytes)].iter().flatten() {
        std::fs::write(folder.join(class.file_name()), file).unwrap();
        let is_sound = tables::verify(&folder, &[class], 1, &|_| {}) == 0;
        let mut engine = crate::Engine::new("checkers 5").unwrap();
        let path = folder.to_string_lossy();
        engine.set_option("TablePath", &path).unwrap();
        engine.set_position(Some("H4/5/5/5/4C H")).unwrap();
        let verdict = engine.solve(Some(crate::Limit::Nodes(1)));
        assert!(!is_sound || verdict == Some(crate::Verdict::Draw));
        assert!(engine.best_move(crate::Limit::Nodes(1)).is_some());
    }
    std::fs::remove_dir_all(folder).unwrap();
}

/// For a table of one block.
fn sealed_table(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut file = bytes.to_vec();
    let mut block = crc32fast::Hasher::new_with_initial(5 << 28 | 1 << 24 | 1 << 20);
    block.update(file.get(76..)?);
    file[72..76].copy_from_slice(&block.finalize().to_le_bytes());
    for length_at in [16, 64] {
        file[length_at..][..8].copy_from_slice(&(bytes.len() as u64).to_le_bytes());
    }
    let header = crc32fast::hash(&file[..52]);
    file[52..56].copy_from_slice(&header.to_le_bytes());
    Some(file)
}

/// A book, as it is and then with its checksum made right.
fn book(bytes: &[u8]) {
    let mut sealed = bytes.to_vec();
    if let Some(rest) = bytes.get(16..) {
        let mut hasher = crc32fast::Hasher::new_with_initial(bytes[8].wrapping_sub(1).into());
        hasher.update(rest);
        sealed[12..16].copy_from_slice(&hasher.finalize().to_le_bytes());
    }
    let files = [bytes.to_vec(), sealed].into_iter();
    for book in files.flat_map(|file| Book::read(file.into())) {
        let checked = book.size().run_on(verify::Check {
            book: &book,
            sample: 0,
            rng: &mut rand::SeedableRng::seed_from_u64(0),
            examiner: verify::Examiner {
                pool: &crate::platform::threads::ALONE,
                table: &[],
                progress: &|_, _| {},
            },
        });
        assert!(checked.map_or(0, |checked| checked.backed_up) <= book.positions());
    }
}

#[test]
fn kept_inputs_are_handled() {
    for (name, target) in TARGETS {
        let folder = std::path::Path::new("tests/fuzz/inputs").join(name);
        for entry in std::fs::read_dir(folder).unwrap() {
            target(&std::fs::read(entry.unwrap().path()).unwrap());
        }
    }
}
