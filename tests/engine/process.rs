//! Drives the binary, and reads its `info` lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

/// Only a hang reaches it, however loaded the machine is.
const HANG: Duration = Duration::from_secs(120);

/// The binary, cut off from any tables that the user has built. If it is for another processor,
/// `PLYLINE_TEST_EMULATOR` names the program that runs it.
pub fn plyline() -> Command {
    let emulator = std::env::var_os("PLYLINE_TEST_EMULATOR");
    let mut words = (emulator.into_iter()).chain([env!("CARGO_BIN_EXE_plyline").into()]);
    let mut command = Command::new(words.next().unwrap());
    command.args(words);
    let no_tables = concat!(env!("CARGO_TARGET_TMPDIR"), "/no-tables");
    command
        .env("PLYLINE_TABLES", no_tables)
        .env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

pub struct Engine {
    pub child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Engine {
    pub fn start() -> Self {
        Self::from(plyline())
    }

    /// An engine with a small table, which is quick to clear, set to `game`.
    pub fn playing(game: &str) -> Self {
        let mut engine = Self::start();
        engine.send(&format!("setoption name Hash value 2; newgame {game}"));
        engine
    }

    /// Sends commands, with `;` between them.
    pub fn send(&mut self, commands: &str) {
        self.send_bytes(format!("{}\n", commands.replace(';', "\n")).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// `None` when the output has ended.
    pub fn line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(HANG) {
            Ok(line) => {
                assert!(
                    !line.is_empty() && !line.ends_with(' '),
                    "untidy line {line:?}"
                );
                Some(line)
            }
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
        }
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            let line = self.line();
            lines.push(line.unwrap_or_else(|| panic!("no {prefix:?} after {lines:#?}")));
        }
        lines
    }

    /// Sends `commands`, which must be accepted, and returns what follows `prefix` in the reply.
    pub fn ask(&mut self, commands: &str, prefix: &str) -> String {
        self.send(commands);
        let lines = self.until(prefix);
        assert_eq!(errors(&lines), [""; 0], "{commands}");
        lines.last().unwrap()[prefix.len()..].trim().to_owned()
    }

    pub fn query(&mut self, query: &str) -> String {
        self.ask(&format!("query {query}"), "response")
    }

    /// Sends commands that end in a search. Returns its scored lines, after checking that the
    /// move played heads the last best line.
    pub fn go(&mut self, commands: &str) -> Vec<Info> {
        self.send(commands);
        let lines = self.until("bestmove");
        assert_eq!(errors(&lines), [""; 0], "{commands}");
        let infos = infos(&lines);
        let best = infos
            .iter()
            .rfind(|info| info.multipv == 1)
            .expect(commands);
        assert_eq!(lines.last().unwrap().split(' ').nth(1), Some(&*best.pv[0]));
        infos
    }

    /// The last best line of a search.
    pub fn best(&mut self, commands: &str) -> Info {
        self.go(commands)
            .into_iter()
            .rfind(|info| info.multipv == 1)
            .unwrap()
    }

    /// Closes the input, and returns the rest of the output of a clean exit.
    pub fn finish(mut self) -> Vec<String> {
        self.stdin = None;
        let lines = std::iter::from_fn(|| self.line()).collect();
        assert_eq!(
            self.child.wait().unwrap().code(),
            Some(0),
            "after {lines:#?}"
        );
        lines
    }

    /// A field of the process's status, in kilobytes.
    #[cfg(target_os = "linux")]
    pub fn kilobytes(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }
}

impl From<Command> for Engine {
    fn from(mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        let stdin = child.stdin.take();
        Self {
            child,
            stdin,
            lines,
        }
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Waits for a process to end of its own accord.
pub fn exit_of(child: &mut Child) -> ExitStatus {
    let pause = Duration::from_millis(10);
    for _ in 0..HANG.as_millis() / pause.as_millis() {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        thread::sleep(pause);
    }
    child.kill().unwrap();
    panic!("the engine does not exit");
}

/// All output for `commands` and then the end of input.
pub fn run(commands: &str) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send(commands);
    engine.finish()
}

/// Like [`run`], without progress reports, and with errors cut to their code.
pub fn answers(commands: &str) -> Vec<String> {
    summarise(run(commands))
}

pub fn summarise(lines: Vec<String>) -> Vec<String> {
    let summary = |line: String| match line.strip_prefix("info string ") {
        Some(error) if error.starts_with("error") => Some(error.split(':').next()?.to_owned()),
        _ if line.starts_with("info") => None,
        _ => Some(line.split(" nodes ").next()?.to_owned()),
    };
    lines.into_iter().filter_map(summary).collect()
}

pub fn errors(lines: &[String]) -> Vec<&str> {
    lines
        .iter()
        .filter_map(|line| line.strip_prefix("info string error "))
        .collect()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    pub depth: u32,
    pub multipv: usize,
    pub cp: Option<i32>,
    pub mate: Option<i32>,
    /// 1, 0 or -1 if the result is said to be proven.
    pub proven: Option<i32>,
    pub nodes: u64,
    pub pv: Vec<String>,
}

pub fn infos(lines: &[String]) -> Vec<Info> {
    let read = |line: &String| {
        let (head, pv) = line.strip_prefix("info depth")?.split_once(" pv ")?;
        let words: Vec<&str> = head.split_whitespace().collect();
        let after = |name, skip: usize| {
            let at = words.iter().position(|&word| word == name)?;
            Some(words[at + 1 + skip].parse::<i64>().unwrap())
        };
        let info = Info {
            depth: words[0].parse().unwrap(),
            multipv: after("multipv", 0).unwrap() as usize,
            cp: after("cp", 0).map(|cp| cp as i32),
            mate: after("mate", 0).map(|mate| mate as i32),
            proven: after("wdl", 0)
                .zip(after("wdl", 2))
                .map(|(win, loss)| (win - loss) as i32 / 1000),
            nodes: after("nodes", 0).unwrap() as u64,
            pv: pv.split(' ').map(str::to_owned).collect(),
        };
        assert_eq!(
            info.mate.map_or(0, i32::signum),
            info.proven.unwrap_or(0),
            "{line}"
        );
        Some(info)
    };
    lines.iter().filter_map(read).collect()
}
