//! A running engine, seen as a client sees it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

pub const BINARY: &str = env!("CARGO_BIN_EXE_alquerque-engine");
pub const ERROR: &str = "info string error: ";
pub const START_FEN: &str = "bbbbb/bbbbb/bb1ww/wwwww/wwwww w - 0 1";
pub const FIRST_TURNS: [&str; 4] = ["b2c3", "c2c3", "d2c3", "d3c3"];
/// A bounded search that outlasts every test.
pub const LONG_SEARCH: &str = "go movetime 3600000";

/// Only a hang takes this long, however loaded the machine.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Engine {
    pub process: Child,
    input: Option<ChildStdin>,
    lines: Receiver<String>,
}

impl Engine {
    pub fn start() -> Engine {
        Engine::of(&mut without_tables())
    }

    /// As the `xboard` command starts it, with its games and pictures in `folder`.
    pub fn for_xboard(folder: &Path, variant: &str) -> Engine {
        let mut command = without_tables();
        command.args(["xboard", "--variant", variant, "--games"]).arg(folder);
        Engine::of(command.arg("--engine-for").arg(folder))
    }

    pub fn of(command: &mut Command) -> Engine {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Engine { input: process.stdin.take(), process, lines }
    }

    /// Sends lines separated by `;`, in one write.
    pub fn send(&mut self, script: &str) {
        self.send_bytes(format!("{}\n", script.replace(';', "\n")).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn next_line(&mut self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the engine hangs");
        line.ok().inspect(|line| assert!(!line.is_empty() && line == line.trim_end(), "{line:?}"))
    }

    pub fn line(&mut self) -> String {
        self.next_line().expect("the engine has exited")
    }

    /// The lines up to and including the first that begins with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = vec![self.line()];
        while !lines[lines.len() - 1].starts_with(prefix) {
            lines.push(self.line());
        }
        lines
    }

    /// Closes the input, and returns the rest of the output.
    pub fn finish(mut self) -> Vec<String> {
        self.input = None;
        self.wait_for_exit()
    }

    pub fn wait_for_exit(mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.next_line()).collect();
        assert!(exit_status(&mut self.process).success());
        lines
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The binary, with no tables, and kept from the user's own folders.
pub fn without_tables() -> Command {
    let nowhere = concat!(env!("CARGO_TARGET_TMPDIR"), "/no-home");
    let mut command = Command::new(BINARY);
    command.env("HOME", nowhere).env("XDG_CACHE_HOME", nowhere).env("XDG_DATA_HOME", nowhere);
    command
}

pub fn spawn() -> Child {
    without_tables().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

pub fn exit_status(process: &mut Child) -> ExitStatus {
    let started = Instant::now();
    while process.try_wait().unwrap().is_none() {
        if started.elapsed() > PATIENCE {
            process.kill().unwrap();
        }
        thread::sleep(Duration::from_millis(2));
    }
    process.wait().unwrap()
}

/// The whole output of a piped script.
pub fn run(script: &str) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send(script);
    engine.finish()
}

/// The lines that are no report of a search's progress.
pub fn without_info(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().filter(|line| !line.starts_with("info depth")).collect()
}

/// The first word of each line but the progress reports, as one text.
pub fn outline(lines: Vec<String>) -> String {
    let lines = without_info(lines);
    lines.iter().map(|line| line.split(' ').next().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The words after `name`.
pub fn field<'a>(line: &'a str, name: &str) -> Vec<&'a str> {
    line.split(' ').skip_while(|&word| word != name).skip(1).collect()
}

/// The turn of the closing `bestmove`, which must follow a scored `info` that leads with it.
pub fn best_move(lines: &[String]) -> &str {
    let [.., info, last] = lines else { panic!("no info and bestmove in {lines:?}") };
    for name in ["depth", "seldepth", "multipv", "score", "nodes", "nps", "time", "hashfull"] {
        assert!(!field(info, name).is_empty(), "no {name} in {info}");
    }
    let turn = field(last, "bestmove")[0];
    assert_eq!(field(info, "pv").first().unwrap_or(&"(none)"), &turn);
    turn
}
