//! The crate as a library.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use plyline::Verdict::{Draw, Loss, Win};
use plyline::{Engine, ErrorKind, Goal, Limit, Limits, Outcome, Progress, Score, StopHandle};

fn engine(game: &str, moves: &str) -> Engine {
    let mut engine = Engine::new(game).unwrap();
    engine.set_option("Hash", "2").unwrap();
    engine.play(moves).unwrap();
    engine
}

const EVERY_MOVE: Goal = Goal {
    weak: false,
    every_move: true,
};
const WEAK: Goal = Goal {
    weak: true,
    every_move: false,
};

#[test]
fn the_first_releases_calls_still_work() {
    let mut engine: Engine = engine("connect4 7x6", "3 3 4 4");
    assert_eq!(engine.solve(None), Some(Win(3)));
    assert_eq!(engine.play("2 7").unwrap_err().kind(), ErrorKind::Range);
    assert_eq!(engine.fen(), "7/7/7/7/3OO2/3XX2 X");
    engine.play("2 1").unwrap();
    assert_eq!(engine.best_move(Limit::Depth(4)).unwrap(), "5");
    engine.play("5").unwrap();
    assert_eq!(
        (engine.result(), engine.legal_moves().len()),
        (Some(Loss(0)), 0)
    );
    assert_eq!(engine.best_move(Limit::Nodes(9)), None);
    engine.undo().unwrap();
    engine.set_position(None).unwrap();
    engine.set_option("Book", "false").unwrap();
    assert_eq!(engine.solve(Some(Limit::Time(Duration::ZERO))), None);
    thread::spawn(move || assert_eq!(engine.legal_moves().len(), 7))
        .join()
        .unwrap();
}

#[test]
fn a_search_reports_each_depth_and_returns_the_last() {
    let (mut engine, mut seen) = (engine("connect4", ""), Vec::new());
    engine.set_option("MultiPV", "2").unwrap();
    let on_progress = |progress: Progress| {
        if let Progress::Found { analysis, .. } = progress {
            seen.push(analysis.clone());
        }
    };
    let analysis = engine.search(Limit::Depth(5), on_progress).unwrap();
    seen.dedup_by_key(|seen| seen.depth);
    assert_eq!(
        Vec::from_iter(seen.iter().map(|seen| seen.depth)),
        [1, 2, 3, 4, 5]
    );
    assert_eq!((analysis.lines.len(), &analysis.lines), (2, &seen[4].lines));
    assert!(analysis.stats.nodes > seen[3].stats.nodes);
    engine.play(&analysis.lines[0].moves.join(" ")).unwrap();
}

#[test]
fn a_search_keeps_to_the_moves_and_the_clock_that_it_is_given() {
    let mut engine = engine("connect4", "3 3 4 4");
    let limits = |moves| Limits::from(Limit::Depth(4)).among(moves);
    let analysis = engine.search(limits("0 5"), |_| {}).unwrap();
    assert_eq!(
        (analysis.best_move(), analysis.lines[0].score),
        (Some("5"), Score::Proven(Win(3)))
    );
    assert_eq!(
        engine.search(limits("9"), |_| {}).unwrap_err().kind(),
        ErrorKind::Range
    );

    engine.new_game(Some("checkers 9")).unwrap();
    let (remaining, increment) = (Duration::ZERO, Duration::from_secs(9999));
    let analysis = engine.search(
        Limit::Clock {
            remaining,
            increment,
        },
        |_| {},
    );
    assert_eq!(analysis.unwrap().depth, 1);
}

#[test]
fn every_move_gets_its_published_verdict_and_its_classroom_score() {
    let mut engine = engine("connect4", "");
    let solved = engine.solve_for(EVERY_MOVE, Limits::default(), |_| {});
    let verdicts = solved
        .moves
        .iter()
        .map(|(_, solution)| solution.verdict().unwrap());
    assert_eq!(
        Vec::from_iter(verdicts),
        [Loss(40), Loss(42), Draw, Win(41), Draw, Loss(42), Loss(40)]
    );
    let weak = engine.solve_for(WEAK, Limits::default(), |_| {});
    assert_eq!(
        (weak.position.outcome(), weak.moves.len()),
        (Some(Outcome::Win), 0)
    );

    engine.play("0 0 0 0 0 0 3 3 4 4").unwrap();
    let scores = engine
        .scores(3, Limits::default(), |_| {})
        .unwrap()
        .unwrap();
    assert_eq!(
        Vec::from_iter(scores.iter().map(|entry| entry.1)),
        [-1, 50, 100, 50, 50, 100, 50]
    );
    assert_eq!(engine.scores(20, Limit::Nodes(5), |_| {}), Ok(None));
}

#[test]
fn an_unfinished_solve_says_what_it_has_proved() {
    for (game, moves, truth) in [("connect4 6x4", "", Loss(24)), ("connect4 5x5", "", Draw)] {
        let mut ranges = Vec::new();
        for nodes in (0..).map(|step| 1.2_f64.powi(step) as u64) {
            let found = engine(game, moves).solve_for(Goal::default(), Limit::Nodes(nodes), |_| {});
            ranges.push(found.position.at_least()..=found.position.at_most());
            if found.position.verdict().is_some() {
                break;
            }
        }
        ranges.dedup();
        assert!(
            ranges.len() > 2 && ranges.iter().all(|range| range.contains(&truth)),
            "{ranges:?}"
        );
    }
}

#[test]
fn another_thread_stops_hopeless_work() {
    let mut engine = engine("connect4 12x12", "");
    engine.set_option("Threads", "2").unwrap();
    for is_search in [true, false] {
        let (stop, (started, hears)) = (StopHandle::default(), channel());
        let limits = Limits::default().until(&stop);
        thread::spawn(move || hears.recv().map(|()| stop.stop()));
        let on_progress = |_: Progress| _ = started.send(());
        if is_search {
            assert!(
                engine
                    .search(limits, on_progress)
                    .unwrap()
                    .best_move()
                    .is_some()
            );
        } else {
            assert_eq!(
                engine
                    .solve_for(WEAK, limits, on_progress)
                    .position
                    .outcome(),
                None
            );
        }
    }
    assert_eq!(engine.search(Limit::Depth(3), |_| {}).unwrap().depth, 3);
}

#[test]
fn many_positions_come_back_in_order_with_any_threads() {
    let cases = [
        ("startpos", Ok(Loss(24))),
        ("0 1 0 1 0 1", Ok(Win(1))),
        ("6", Err(ErrorKind::Range)),
        ("6/6/6/1XX3 X 3", Ok(Loss(2))),
    ];
    for threads in ["1", "2", "8"] {
        let (mut engine, mut answers) = (engine("connect4 6x4", "2"), Vec::new());
        engine.set_option("Threads", threads).unwrap();
        let endless = cases.iter().map(|case| case.0).cycle();
        engine.solve_many(
            endless,
            Goal::default(),
            Limits::default(),
            |text, solved| {
                let verdict = solved.map(|solved| solved.position.verdict().unwrap());
                answers.push((text, verdict.map_err(|error| error.kind())));
                if answers.len() < 40 {
                    Continue(())
                } else {
                    Break(())
                }
            },
        );
        assert_eq!(answers, cases.repeat(10));
        assert_eq!(engine.fen(), "6/6/6/2X3 O");
    }
}

#[test]
fn a_stop_ends_many_positions_and_leaves_the_engine_sound() {
    let (mut engine, stop) = (
        engine("connect4 12x12", "0 1 0 1 0 1"),
        StopHandle::default(),
    );
    engine.set_option("Threads", "2").unwrap();
    let (positions, mut verdicts) = (
        ["0 1 0 1 0 1"]
            .into_iter()
            .chain(std::iter::repeat("startpos")),
        Vec::new(),
    );
    engine.solve_many(
        positions,
        WEAK,
        Limits::default().until(&stop),
        |_, solved| {
            stop.stop();
            verdicts.push(solved.unwrap().position.outcome());
            Continue(())
        },
    );
    assert!(verdicts[0] == Some(Outcome::Win) && verdicts[1..].iter().all(Option::is_none));
    assert_eq!(engine.solve(None), Some(Win(1)));
}

#[test]
fn the_deepest_work_needs_little_of_the_callers_stack() {
    let work = || {
        let mut engine = engine("connect4 20x20 connect 7", "");
        assert_eq!(engine.solve(Some(Limit::Nodes(20_000))), None);
        engine.solve_many(["startpos"], WEAK, Limit::Nodes(20_000), |_, solved| {
            assert_eq!(solved.unwrap().position.outcome(), None);
            Continue(())
        });
    };
    thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}
