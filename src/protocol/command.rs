//! From a line of text to a [`Command`].

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{char, satisfy};
use nom::combinator::{not, opt, recognize, rest, verify};
use nom::multi::{many0, many0_count};
use nom::sequence::preceded;

use super::arguments::Arguments;
use super::read::{self, Read};
use super::refusals::Change;
use crate::engine::options;
use crate::error::{Error, Result, quote};
use crate::play::Walk;
use crate::play::findings::Aim;
use crate::text::{Parsed, blanks, choice, integer_within, keyword, whole, word, words_until};

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Handshake(Dialect),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame(Option<String>),
    Position {
        board: Option<String>,
        moves: String,
    },
    Move(String),
    Undo,
    Work(Work),
    Query(Query),
    Read(Box<Read>),
    Display,
    Eval,
    Help,
    Debug(bool),
    Stop,
    PonderHit,
    Quit,
    /// A line that could not be read, with what follows from refusing it.
    Refused(Error, Intent),
}

/// The commands that take time.
#[derive(Debug, PartialEq)]
pub(crate) enum Work {
    Go(Box<Arguments>),
    /// The answer of the last search of this position, or else a bare `go`.
    BestMove,
    Solve(Box<Arguments>),
    Prove(Aim, Box<Arguments>),
    Scores(u32),
    Perft(u32),
    Bench,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Ugi,
    Uci,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    P1Turn,
    GameOver,
    Result,
    Reason,
    Moves,
    Fen,
    Game,
    Line,
    Threats,
    Progress,
    Removed(String),
    Walk(Walk),
    Games,
    Description,
    View,
    Actions,
}

/// What a line was meant to be, as far as a refusal must take it into account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Change(Change),
    Search,
    Solve,
    Prove,
    Scores,
    Count,
    Query,
    Read,
    ReadPart,
    Other,
}

impl Command {
    pub(crate) fn intent(&self) -> Intent {
        match *self {
            Self::Work(Work::Go(_) | Work::BestMove) => Intent::Search,
            Self::Work(Work::Solve(_)) => Intent::Solve,
            Self::Work(Work::Prove(..)) => Intent::Prove,
            Self::Work(Work::Scores(_)) => Intent::Scores,
            Self::Work(Work::Perft(_) | Work::Bench) => Intent::Count,
            Self::Query(_) => Intent::Query,
            Self::Read(_) => Intent::Read,
            Self::Refused(_, intent) => intent,
            _ => Intent::Other,
        }
    }
}

type Grammar = fn(&str) -> Result<Command>;

const COMMANDS: &[(&str, Grammar)] = &[
    ("ugi", |rest| bare(rest, Command::Handshake(Dialect::Ugi))),
    ("uci", |rest| bare(rest, Command::Handshake(Dialect::Uci))),
    ("isready", |rest| bare(rest, Command::IsReady)),
    ("setoption", set_option),
    ("newgame", |rest| Ok(Command::NewGame(some_text(rest)))),
    ("uginewgame", |rest| bare(rest, Command::NewGame(None))),
    ("ucinewgame", |rest| bare(rest, Command::NewGame(None))),
    ("position", position),
    ("move", |rest| {
        needs_text("move", "one or more moves", rest).map(Command::Move)
    }),
    ("undo", |rest| bare(rest, Command::Undo)),
    ("go", go),
    ("bestmove", |rest| bare(rest, Command::Work(Work::BestMove))),
    ("solve", solve),
    ("prove", prove),
    ("scores", |rest| {
        plies("scores", rest).map(Work::Scores).map(Command::Work)
    }),
    ("bench", |rest| bare(rest, Command::Work(Work::Bench))),
    ("query", query),
    ("read", |rest| {
        read::parse(rest).map(Box::new).map(Command::Read)
    }),
    ("d", |rest| bare(rest, Command::Display)),
    ("eval", |rest| bare(rest, Command::Eval)),
    ("help", |_| Ok(Command::Help)),
    ("debug", |rest| {
        choice("debug", rest.trim(), &[("on", true), ("off", false)]).map(Command::Debug)
    }),
    ("stop", |rest| bare(rest, Command::Stop)),
    ("ponderhit", |rest| bare(rest, Command::PonderHit)),
    ("quit", |rest| bare(rest, Command::Quit)),
];

/// `None` for a blank line or a comment.
pub(crate) fn parse(line: &str) -> Option<Command> {
    let line = without_comment(line);
    let (arguments, name) = word(line).ok()?;
    let unknown = |_| {
        Error::syntax(format!(
            "{} is not a command; 'help' lists them",
            quote(name)
        ))
    };
    let command = choice("a command", name, COMMANDS)
        .map_err(unknown)
        .and_then(|grammar| grammar(arguments));
    Some(command.unwrap_or_else(|error| unreadable(line, error)))
}

/// The refusal of a line that begins with `line`.
pub(crate) fn unreadable(line: &str, error: Error) -> Command {
    let game_option = (
        keyword("setoption"),
        opt(keyword("name")),
        keyword(options::GAME),
    );
    let mut intent = alt((
        keyword("move").map(|_| Intent::Change(Change::Move)),
        keyword("position").map(|_| Intent::Change(Change::Position)),
        alt((
            keyword("newgame"),
            keyword("uginewgame"),
            keyword("ucinewgame"),
            recognize(game_option),
        ))
        .map(|_| Intent::Change(Change::Game)),
        alt((preceded(keyword("go"), keyword("perft")), keyword("bench"))).map(|_| Intent::Count),
        alt((keyword("go"), keyword("bestmove"))).map(|_| Intent::Search),
        keyword("solve").map(|_| Intent::Solve),
        keyword("prove").map(|_| Intent::Prove),
        keyword("scores").map(|_| Intent::Scores),
        keyword("query").map(|_| Intent::Query),
        (keyword("read"), keyword("part")).map(|_| Intent::ReadPart),
        keyword("read").map(|_| Intent::Read),
    ));
    Command::Refused(
        error,
        intent
            .parse(line)
            .map_or(Intent::Other, |(_, intent)| intent),
    )
}

fn without_comment(line: &str) -> &str {
    // Its string may hold a `#`, so it finds its comment itself.
    if keyword("read").parse(line).is_ok() {
        return line;
    }
    // An option's value may be a path, in which `#` is an ordinary character.
    let kept: Parsed<&str> = if keyword("setoption").parse(line).is_ok() {
        let comment = (satisfy(char::is_whitespace), char('#'));
        recognize(many0_count(preceded(not(comment), satisfy(|_| true)))).parse(line)
    } else {
        nom::bytes::complete::take_till(|c| c == '#')(line)
    };
    kept.map_or(line, |(_, kept)| kept)
}

fn some_text(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn needs_text(name: &str, what: &str, text: &str) -> Result<String> {
    some_text(text).ok_or_else(|| Error::syntax(format!("{name} needs {what}")))
}

fn bare<T>(arguments: &str, meaning: T) -> Result<T> {
    match word(arguments) {
        Ok((_, extra)) => Err(Error::syntax(format!(
            "{} is one word too many; the command ends before it",
            quote(extra)
        ))),
        Err(_) => Ok(meaning),
    }
}

fn set_option(arguments: &str) -> Result<Command> {
    let name = verify(
        words_until(|word| word.eq_ignore_ascii_case("value")),
        |name: &str| !name.is_empty(),
    );
    let value = opt(preceded(keyword("value"), rest));
    let (name, value) =
        whole((preceded(keyword("name"), name), value), arguments).ok_or_else(|| {
            Error::syntax(format!(
                "cannot read {}; write 'setoption name NAME value VALUE'",
                quote(arguments.trim())
            ))
        })?;
    let Some(value) = value else {
        return Err(Error::syntax(format!(
            "{} has no value; write 'setoption name NAME value VALUE'",
            quote(name)
        )));
    };
    let (name, value) = (name.to_owned(), value.trim().to_owned());
    Ok(Command::SetOption { name, value })
}

fn position(arguments: &str) -> Result<Command> {
    let is_moves = |word: &str| word.eq_ignore_ascii_case("moves");
    let start = (opt(keyword("fen")), keyword("startpos")).map(|_| None);
    let board = preceded(keyword("fen"), words_until(is_moves)).map(Some);
    let lists = nom::multi::many0(preceded(keyword("moves"), words_until(is_moves)));
    let Ok((unread, (board, lists))) = (opt(alt((start, board))), lists).parse(arguments) else {
        return Err(Error::syntax("cannot read the position"));
    };
    if let Ok((_, extra)) = word(unread) {
        let extra = quote(extra);
        return Err(Error::syntax(format!(
            "{extra} is out of place; write 'position [startpos | fen BOARD SIDE] [moves M...]'"
        )));
    }
    Ok(Command::Position {
        board: board.flatten().map(str::to_owned),
        moves: lists.join(" "),
    })
}

fn plies(name: &str, arguments: &str) -> Result<u32> {
    let (unread, token) =
        word(arguments).map_err(|_| Error::syntax(format!("{name} needs a number of plies")))?;
    bare(unread, integer_within(name, token, 0..=1000)?)
}

fn go(text: &str) -> Result<Command> {
    if let Ok((unread, _)) = keyword("perft").parse(text) {
        return plies("perft", unread).map(Work::Perft).map(Command::Work);
    }
    Ok(Command::Work(Work::Go(Box::new(Arguments::of_go(text)))))
}

fn solve(text: &str) -> Result<Command> {
    Ok(Command::Work(Work::Solve(Box::new(Arguments::of_solve(
        text,
    )))))
}

fn prove(text: &str) -> Result<Command> {
    let (unread, aim) = word(text).unwrap_or_default();
    let aim = choice("the aim", aim, &[("win", Aim::Win), ("draw", Aim::Draw)])?;
    let limits = Box::new(Arguments::of_prove(unread));
    Ok(Command::Work(Work::Prove(aim, limits)))
}

fn walk(text: &str) -> Result<Walk> {
    let die = take_while_m_n(2, 2, |digit: char| digit.is_ascii_hexdigit())
        .map_res(|digits| u8::from_str_radix(digits, 16));
    let dice = preceded(blanks, many0(die));
    let (plies, careless, dice) = whole((word, opt(keyword("careless")), dice), text)
        .ok_or_else(|| Error::syntax("walk takes plies, perhaps 'careless', and bytes in hex"))?;
    Ok(Walk {
        plies: integer_within("walk", plies, 0..=Walk::MOST_PLIES)? as usize,
        careless: careless.is_some(),
        dice,
    })
}

fn query(text: &str) -> Result<Command> {
    type Question = fn(&str) -> Result<Query>;
    const QUERIES: &[(&str, Question)] = &[
        ("p1turn", |rest| bare(rest, Query::P1Turn)),
        ("gameover", |rest| bare(rest, Query::GameOver)),
        ("result", |rest| bare(rest, Query::Result)),
        ("reason", |rest| bare(rest, Query::Reason)),
        ("moves", |rest| bare(rest, Query::Moves)),
        ("fen", |rest| bare(rest, Query::Fen)),
        ("game", |rest| bare(rest, Query::Game)),
        ("line", |rest| bare(rest, Query::Line)),
        ("threats", |rest| bare(rest, Query::Threats)),
        ("progress", |rest| bare(rest, Query::Progress)),
        ("removed", |rest| {
            needs_text("removed", "a move", rest).map(Query::Removed)
        }),
        ("walk", |rest| walk(rest).map(Query::Walk)),
        ("games", |rest| bare(rest, Query::Games)),
        ("description", |rest| bare(rest, Query::Description)),
        ("view", |rest| bare(rest, Query::View)),
        ("actions", |rest| bare(rest, Query::Actions)),
    ];
    let (unread, name) = word(text).unwrap_or_default();
    choice("a query", name, QUERIES)?(unread).map(Command::Query)
}
