//! From answers and events to lines on stdout.

use std::fmt::Display;

use super::command::{Dialect, Intent};
use crate::engine::options::{self, Kind};
use crate::engine::{Analysis, Engine, Progress, Solved};
use crate::error::Error;
use crate::platform::host;
use crate::play::findings::{Findings, Prospect};
use crate::rules::{Solution, Verdict};
use crate::search::{Score, Stats};

pub(super) const HELP: &str = "\
ugi | uci                     name the engine and its options
isready                       answer readyok
setoption name N value V      set an option
newgame [GAME]                start afresh; GAME is like 'checkers 5' or 'connect4 7x6 connect 4',
                              which popout, steal or misere may follow; or 'five-in-a-row'
uginewgame | ucinewgame       start the same game afresh
position [startpos | fen BOARD SIDE] [moves M...]   set the position
move M...                     play on from the current position
undo                          take one ply back
go [LIMITS]                   choose a move; depth, nodes, movetime, p1time, p2time, p1inc, p2inc,
                              movestogo, mate, searchmoves, infinite, ponder
go perft N                    count the lines of N plies
bestmove                      repeat the last choice for this position, or make one
stop                          end the work asked for so far
ponderhit                     the expected move was played
solve [weak] [all] [movetime T] [nodes N]   find the result of best play
prove win|draw [movetime T] [nodes N]   tell whether the side to move is sure of that much
scores N                      score each move 100, 50 or 0 by looking N plies ahead
query Q                       p1turn, gameover, result, reason, moves, fen, game, line, removed M,
                              threats, progress, walk N [careless] DICE;
                              in JSON: games, description, view, actions
read text STRING              tell which positions a JSON string holds, in any format
d                             draw the board
eval                          give the static evaluation
bench                         run a fixed search and count its nodes
debug on|off                  name the game and position before each piece of work
help                          print this list
quit                          finish the work asked for, then leave";

/// Writes whole lines at once. With nobody left to read them, the process has nothing to do.
pub(super) fn say(lines: impl Display) {
    let text = format!("{lines}\n");
    log::debug!("> {}", text.trim_end());
    if host::print(&text).is_err() {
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
        Intent::Prove => "proof error",
        Intent::Scores => "scores",
        Intent::Count => "Nodes searched: 0",
        Intent::Query => "response none",
        Intent::Read => "readok",
        Intent::Change(_) | Intent::ReadPart | Intent::Other => return,
    });
}

pub(super) fn handshake(dialect: Dialect, engine: &Engine) {
    say(concat!(
        "id name plyline ",
        env!("CARGO_PKG_VERSION"),
        "\nid author the plyline developers"
    ));
    for option in options::all(engine) {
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

pub(super) fn progress(progress: Progress) {
    let effort = |stats: Stats, hashfull| {
        let (nodes, nps, time) = (stats.nodes, nodes_per_second(stats), stats.time.as_millis());
        format!("nodes {nodes} nps {nps} hashfull {hashfull} time {time}")
    };
    match progress {
        Progress::Started => {}
        Progress::Found { analysis, hashfull } => {
            let (depth, seldepth) = (analysis.depth, analysis.seldepth);
            let effort = effort(analysis.stats, hashfull);
            for (rank, line) in (1..).zip(&analysis.lines) {
                let (score, pv) = (score(line.score), list(&line.moves));
                say(format_args!(
                    "info depth {depth} seldepth {seldepth} multipv {rank} score {score} {effort} pv {pv}"
                ));
            }
        }
        Progress::Pulse { stats, hashfull } => {
            say(format_args!("info {}", effort(stats, hashfull)))
        }
        Progress::Note(text) => say(format_args!("info string {text}")),
        Progress::Warning(warning) => error(warning),
    }
}

pub(super) fn best_move(analysis: &Analysis, ponder: bool) {
    match analysis.lines.first().map_or(&[][..], |line| &line.moves) {
        [] => close_empty(Intent::Search),
        [best, reply, ..] if ponder => say(format_args!("bestmove {best} ponder {reply}")),
        [best, ..] => say(format_args!("bestmove {best}")),
    }
}

const UNKNOWN: &str = "unknown";

/// `win 3`, `draw` or `unknown`; with `weak`, never a distance.
pub(crate) fn verdict(solution: Solution, weak: bool) -> String {
    let text = match weak {
        true => solution.outcome().map(|outcome| outcome.to_string()),
        false => solution.verdict().map(|verdict| verdict.to_string()),
    };
    text.unwrap_or_else(|| UNKNOWN.to_owned())
}

pub(super) fn solved(solved: &Solved, weak: bool) {
    let line = |(mv, solution): &(_, Solution)| format!("move {mv} {}\n", verdict(*solution, weak));
    let mut lines: String = solved.moves.iter().map(line).collect();
    let verdict = verdict(solved.position, weak);
    if verdict == UNKNOWN {
        let (least, most) = (solved.position.at_least(), solved.position.at_most());
        lines += &format!("info atleast {least} atmost {most}\n");
    }
    let (nodes, time) = (solved.stats.nodes, solved.stats.time.as_millis());
    say(format_args!(
        "{lines}solution {verdict} nodes {nodes} time {time}"
    ));
}

pub(super) fn proved(found: &Findings, stats: Stats, engine: &Engine) {
    let word = |answer| if answer { "yes" } else { "no" };
    let (game, notation) = (engine.game(), engine.settings().notation);
    let line = |&(mv, prospect): &(_, Prospect)| {
        let prospect = match prospect {
            Prospect::Settled(answer, cost) => format!("{} cost {cost:.0}", word(answer)),
            Prospect::Open { yes, no } => format!("{UNKNOWN} cost {yes:.0} {no:.0}"),
        };
        let (name, fen) = (game.write_move(mv, notation), game.fen_after(mv));
        format!("move {name} {prospect} fen {fen}\n")
    };
    let moves: String = found.moves.iter().map(line).collect();
    let (nodes, time) = (stats.nodes, stats.time.as_millis());
    let answer = found.answer.map_or(UNKNOWN, word);
    say(format_args!(
        "{moves}proof {answer} nodes {nodes} time {time}"
    ));
}

/// `None`, here and below, stands for work that was stopped.
pub(super) fn scores(scores: Option<Vec<(String, i32)>>) {
    let entries = scores
        .iter()
        .flatten()
        .map(|(mv, score)| format!(" {mv}={score}"));
    say(format_args!("scores{}", entries.collect::<String>()));
}

pub(super) fn perft(plies: u32, counts: Option<Vec<(String, u64)>>) {
    let Some(counts) = counts else {
        return close_empty(Intent::Count);
    };
    let mut total = u64::from(plies == 0);
    for (mv, count) in counts {
        say(format_args!("{mv}: {count}"));
        total += count;
    }
    say(format_args!("Nodes searched: {total}"));
}

pub(super) fn bench(stats: Option<Stats>) {
    let Some(stats) = stats else {
        return close_empty(Intent::Count);
    };
    let (time, nps, nodes) = (stats.time.as_millis(), nodes_per_second(stats), stats.nodes);
    say(format_args!(
        "Time (ms): {time}\nNodes/second: {nps}\nNodes searched: {nodes}"
    ));
}

fn nodes_per_second(stats: Stats) -> u128 {
    u128::from(stats.nodes) * 1_000_000 / stats.time.as_micros().max(1)
}

fn score(score: Score) -> String {
    match score {
        Score::Estimate(value) => format!("cp {value}"),
        Score::Proven(Verdict::Win(plies)) => format!("mate {} wdl 1000 0 0", plies.div_ceil(2)),
        Score::Proven(Verdict::Draw) => "cp 0 wdl 0 1000 0".to_owned(),
        Score::Proven(Verdict::Loss(plies)) => format!("mate -{} wdl 0 0 1000", plies.div_ceil(2)),
    }
}
