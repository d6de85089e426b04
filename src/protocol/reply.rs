//! From answers and events to lines on stdout.

use std::fmt::{self, Display};
use std::io::Write;

use super::command::{Dialect, Intent};
use crate::engine::Answer;
use crate::engine::options::{self, Kind};
use crate::error::Error;
use crate::play::{Game, Settings, Solution};
use crate::rules::{Move, Outcome, Verdict};
use crate::search::{Progress, Score, Stats};

pub(super) const HELP: &str = "\
ugi | uci                     name the engine and its options
isready                       answer readyok
setoption name N value V      set an option
newgame [GAME]                start afresh; GAME is like 'checkers 5' or 'connect4 7x6 connect 4'
uginewgame | ucinewgame       start the same game afresh
position [startpos | fen BOARD SIDE] [moves M...]   set the position
move M...                     play on from the current position
undo                          take one ply back
go [LIMITS]                   choose a move; depth, nodes, movetime, p1time, p2time, p1inc, p2inc,
                              movestogo, searchmoves, infinite, ponder
go perft N                    count the lines of N plies
bestmove                      repeat the last choice for this position, or make one
stop                          end the work asked for so far
ponderhit                     the expected move was played
solve [weak] [all] [movetime T] [nodes N]   find the result of best play
scores N                      score each move 100, 50 or 0 by looking N plies ahead
query Q                       p1turn, gameover, result, reason, moves, fen, game, line, removed M
d                             draw the board
eval                          give the static evaluation
bench                         run a fixed search and count its nodes
help                          print this list
quit                          finish the work asked for, then leave";

/// Writes whole lines at once. With nobody left to read them, the process has nothing to do.
pub(super) fn say(lines: impl Display) {
    let text = format!("{lines}\n");
    log::debug!("> {}", text.trim_end());
    let mut stdout = std::io::stdout().lock();
    if stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
        .is_err()
    {
        std::process::exit(0);
    }
}

pub(super) fn error(error: &Error) {
    say(format_args!("info string error {}: {error}", error.kind()));
}

/// The closing line of a request that was refused or stopped, if it has one.
pub(super) fn close_empty(intent: Intent) {
    say(match intent {
        Intent::Search => "bestmove (none)",
        Intent::Solve => "solution error",
        Intent::Scores => "scores",
        Intent::Count => "Nodes searched: 0",
        Intent::Query => "response none",
        Intent::Change(_) | Intent::Other => return,
    });
}

pub(super) fn handshake(dialect: Dialect) {
    say(concat!(
        "id name plyline ",
        env!("CARGO_PKG_VERSION"),
        "\nid author the plyline developers"
    ));
    for option in options::all() {
        let kind = match option.kind {
            Kind::Check(default) => format!("check default {default}"),
            Kind::Spin(default, range) => format!(
                "spin default {default} min {} max {}",
                range.start(),
                range.end()
            ),
            Kind::Combo(default, choices) => {
                format!("combo default {default} var {}", choices.join(" var "))
            }
            Kind::Text("") => "string default <empty>".to_owned(),
            Kind::Text(default) => format!("string default {default}"),
        };
        say(format_args!("option name {} type {kind}", option.name));
    }
    say(match dialect {
        Dialect::Ugi => "ugiok",
        Dialect::Uci => "uciok",
    });
}

/// Items between blanks, or `none`.
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() {
        "none".to_owned()
    } else {
        items.join(" ")
    }
}

pub(super) fn progress(progress: Progress, hashfull: u32, game: &dyn Game, settings: &Settings) {
    let effort = |stats: Stats| {
        let (nodes, nps, time) = (stats.nodes, nodes_per_second(stats), stats.time.as_millis());
        format!("nodes {nodes} nps {nps} hashfull {hashfull} time {time}")
    };
    match progress {
        Progress::Lines(report, stats) => {
            let (depth, seldepth, effort) = (
                report.depth,
                report.seldepth.max(report.depth),
                effort(stats),
            );
            for (rank, line) in (1..).zip(&report.lines) {
                let pv = list(
                    line.pv
                        .iter()
                        .map(|&mv| game.write_move(mv, settings.notation)),
                );
                let score = line.score;
                say(format_args!(
                    "info depth {depth} seldepth {seldepth} multipv {rank} score {score} {effort} pv {pv}"
                ));
            }
        }
        Progress::Pulse(stats) => say(format_args!("info {}", effort(stats))),
        Progress::Note(text) => say(format_args!("info string {text}")),
        Progress::Warning(warning) => error(warning),
    }
}

pub(super) fn answer(answer: Answer, game: &dyn Game, settings: &Settings) {
    let name = |mv: Move| game.write_move(mv, settings.notation);
    let verdict = |solution: Option<Solution>| {
        solution.map_or("unknown".to_owned(), |solution| solution.to_string())
    };
    match answer {
        Answer::Line(line) => match line[..] {
            [] => close_empty(Intent::Search),
            [best, reply, ..] if settings.ponder => say(format_args!(
                "bestmove {} ponder {}",
                name(best),
                name(reply)
            )),
            [best, ..] => say(format_args!("bestmove {}", name(best))),
        },
        Answer::Solved(solved, stats) => {
            for (mv, solution) in solved.moves {
                say(format_args!("move {} {}", name(mv), verdict(solution)));
            }
            let (nodes, time) = (stats.nodes, stats.time.as_millis());
            say(format_args!(
                "solution {} nodes {nodes} time {time}",
                verdict(solved.position)
            ));
        }
        Answer::Scores(scores) => {
            let entry = |(mv, outcome): (Move, Option<Outcome>)| {
                let score = outcome.map_or(-1, |outcome| 50 * outcome as i32);
                format!(" {}={score}", name(mv))
            };
            say(format_args!(
                "scores{}",
                scores.into_iter().flatten().map(entry).collect::<String>()
            ));
        }
        Answer::Perft(Some((counts, total))) => {
            for (mv, count) in counts {
                say(format_args!("{}: {count}", name(mv)));
            }
            say(format_args!("Nodes searched: {total}"));
        }
        Answer::Bench(Some(stats)) => {
            let (time, nps, nodes) = (stats.time.as_millis(), nodes_per_second(stats), stats.nodes);
            say(format_args!(
                "Time (ms): {time}\nNodes/second: {nps}\nNodes searched: {nodes}"
            ));
        }
        Answer::Perft(None) | Answer::Bench(None) => close_empty(Intent::Count),
    }
}

fn nodes_per_second(stats: Stats) -> u128 {
    u128::from(stats.nodes) * 1_000_000 / stats.time.as_micros().max(1)
}

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Estimate(value) => write!(f, "cp {value}"),
            Self::Proven(Verdict::Win(plies)) => {
                write!(f, "mate {} wdl 1000 0 0", plies.div_ceil(2))
            }
            Self::Proven(Verdict::Draw) => write!(f, "cp 0 wdl 0 1000 0"),
            Self::Proven(Verdict::Loss(plies)) => {
                write!(f, "mate -{} wdl 0 0 1000", plies.div_ceil(2))
            }
        }
    }
}

impl Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.outcome() {
            Outcome::Win => "win",
            Outcome::Draw => "draw",
            Outcome::Loss => "loss",
        })?;
        match self {
            Self::Exact(Verdict::Win(plies) | Verdict::Loss(plies)) => write!(f, " {plies}"),
            _ => Ok(()),
        }
    }
}
