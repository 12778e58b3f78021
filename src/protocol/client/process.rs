//! A child process that is talked to in lines, and can neither block, swamp nor outlive its parent.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::command::EngineCommand;
use super::pipes::{self, EngineInput, EngineOutput};
use crate::notation::Excerpt;
use crate::rules::RuleSet;
use crate::system::locked;

const MAX_LINE_BYTES: usize = 1 << 20;
/// For a reply that needs no search. An engine may be loading or clearing gigabytes.
pub(super) const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long an engine has to act on `quit`.
const GRACE: Duration = Duration::from_millis(500);

/// One reply may take this much output, and a quarter as much for each second that it lasts.
const FLOOD_BYTES: f64 = (16 << 20) as f64;
/// What a line counts for beyond its bytes, so that a flood of empty ones is seen as soon.
const LINE_COST: usize = 100;

/// The time and output that one reply may take.
pub(super) struct ReplyBudget {
    pub timer: TurnTimer,
    timeout: Duration,
    bytes: usize,
}

impl ReplyBudget {
    pub fn new(timeout: Duration) -> ReplyBudget {
        ReplyBudget { timer: TurnTimer::start(), timeout, bytes: 0 }
    }
}

fn kill(running: &Mutex<ProcessTree>) -> Option<ExitStatus> {
    locked(running).kill()
}

/// Reaches an engine from another thread. It never keeps the engine alive.
#[derive(Clone)]
pub(crate) struct EngineHandle {
    input: EngineInput,
    running: Weak<Mutex<ProcessTree>>,
}

impl EngineHandle {
    /// Asks for the `bestmove` of a search that has been started.
    pub fn stop(&self) {
        self.input.send("stop\n".to_owned());
    }

    /// Kills the engine, so that whoever waits for it gets [`ClientError::Exited`].
    pub fn kill(&self) {
        if let Some(running) = self.running.upgrade() {
            kill(&running);
        }
    }
}

pub(super) struct Process {
    id: u32,
    running: Arc<Mutex<ProcessTree>>,
    input: EngineInput,
    output: BufReader<EngineOutput>,
    /// The last line of standard error, once that has closed.
    last_error_line: Receiver<Excerpt>,
}

impl Process {
    pub fn spawn(command: &EngineCommand) -> Result<Process, ClientError> {
        let program = &command.program;
        let is_in_this_folder = || program.components().count() == 1 && program.is_file();
        Process::connect(command).map_err(|error| match error.kind() {
            ErrorKind::NotFound if is_in_this_folder() => ClientError::NotOnPath(program.clone()),
            _ => ClientError::Spawn(error),
        })
    }

    fn connect(command: &EngineCommand) -> io::Result<Process> {
        let (stdin_end, stdin) = io::pipe()?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut engine = Command::new(&command.program);
        engine.args(&command.arguments);
        engine.stdin(stdin_end).stdout(stdout_end).stderr(stderr_end);
        let (input, output) = pipes::connect(stdin, stdout)?;
        let tree = ProcessTree::spawn(engine)?;

        let (id, output) = (tree.id(), BufReader::new(output));
        let (sender, last_error_line) = mpsc::channel();
        let running = Arc::new(Mutex::new(tree));
        let process = Process { id, running, input, output, last_error_line };
        thread::Builder::new().spawn(move || last_line(id, stderr).map(|l| sender.send(l)))?;
        Ok(process)
    }

    pub fn handle(&self) -> EngineHandle {
        EngineHandle { input: self.input.clone(), running: Arc::downgrade(&self.running) }
    }

    pub fn has(&self, handle: &EngineHandle) -> bool {
        handle.running.ptr_eq(&Arc::downgrade(&self.running))
    }

    /// Sends lines in one write. If the engine is gone, the next read says so.
    pub fn send(&self, lines: &[&str]) {
        let mut text = String::with_capacity(lines.iter().map(|line| line.len() + 1).sum());
        for line in lines {
            tracing::trace!("engine {} < {line}", self.id);
            text.extend([line, "\n"]);
        }
        self.input.send(text);
    }

    /// The next line. On an error the engine has been killed.
    pub fn read(&mut self, budget: &mut ReplyBudget) -> Result<String, ClientError> {
        let (mut bytes, mut elapsed) = (Vec::new(), budget.timer.read());
        let read = loop {
            let wait = budget.timeout.saturating_sub(elapsed).min(TurnTimer::TICK);
            self.output.get_mut().deadline = Some(Instant::now() + wait);
            let read = read_bounded(&mut self.output, &mut bytes);
            elapsed = budget.timer.read();
            let is_tick = read.as_ref().is_err_and(|error| error.kind() == ErrorKind::TimedOut);
            if !is_tick || elapsed >= budget.timeout {
                break read.map(|_| bytes.len());
            }
        };
        budget.bytes += bytes.len() + LINE_COST;
        let flood = FLOOD_BYTES * (1.0 + elapsed.as_secs_f64() / 4.0);
        let error = match read {
            _ if bytes.len() > MAX_LINE_BYTES || budget.bytes as f64 > flood => ClientError::Flood,
            _ if elapsed >= budget.timeout => ClientError::Silent(budget.timeout),
            Ok(1..) => {
                let line = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
                tracing::trace!("engine {} > {line}", self.id);
                return Ok(line);
            }
            Ok(0) | Err(_) => {
                let status = kill(&self.running);
                ClientError::Exited {
                    status,
                    last_error_line: self.last_error_line.recv_timeout(GRACE).ok(),
                }
            }
        };
        kill(&self.running);
        Err(error)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send(&["quit"]);
        let mut budget = ReplyBudget::new(GRACE);
        while self.read(&mut budget).is_ok() {}
    }
}

/// Reads on to the end of a line, or until it is too long.
fn read_bounded(stream: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    stream.take((MAX_LINE_BYTES + 1).saturating_sub(line.len()) as u64).read_until(b'\n', line)
}

fn last_line(id: u32, stderr: impl Read) -> Option<Excerpt> {
    let (mut stderr, mut bytes, mut last) = (BufReader::new(stderr), Vec::new(), None);
    while let Ok(1..) = read_bounded(&mut stderr, &mut bytes) {
        let text = String::from_utf8_lossy(bytes.trim_ascii());
        if !text.is_empty() {
            tracing::debug!("engine {id} ! {text}");
            last = Some(Excerpt::of(&text));
        }
        bytes.clear();
    }
    last
}

/// What went wrong with an engine. `{}` continues a sentence that begins with the engine's name.
///
/// After `Exited`, `Silent` or `Flood` the process is gone, and the client is of no more use.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ClientError {
    #[error("cannot be started: {0}")]
    Spawn(io::Error),
    #[error(
        "is not on the PATH: for the file in this folder, write .{}{}",
        std::path::MAIN_SEPARATOR,
        .0.display()
    )]
    NotOnPath(PathBuf),
    #[error(
        "answered neither ugi nor uci in {} s: see that it flushes its output after every line",
        .0.as_secs()
    )]
    NoGreeting(Duration),
    #[error("exited{}", describe_exit(.status, .last_error_line))]
    Exited { status: Option<ExitStatus>, last_error_line: Option<Excerpt> },
    #[error("did not answer within {:.3} s", .0.as_secs_f64())]
    Silent(Duration),
    #[error("flooded its output")]
    Flood,
    #[error(
        "does not offer the rule set {0}{advice}",
        advice = if .0.variant().is_none() { ", nor the option VariantPath to load it" } else { "" }
    )]
    NoVariant(RuleSet),
    #[error("cannot be given the rules in a temporary file: {0}")]
    RulesFile(io::Error),
    #[error("has no option {name}; it offers {offered}")]
    NoOption { name: Excerpt, offered: String },
    #[error("takes {expected} for the option {name}, not {value}")]
    BadValue { name: Excerpt, value: Excerpt, expected: String },
    #[error("refused an option: {0}")]
    Refused(String),
}

impl ClientError {
    /// Whether the engine died of a signal that is sent on purpose, as opposed to crashing.
    pub fn is_termination(&self) -> bool {
        let ClientError::Exited { status: Some(status), .. } = self else { return false };
        // A shell reports its child's signal as 128 more.
        let signal = status.code().map(|code| code.wrapping_sub(128));
        #[cfg(unix)]
        let signal = signal.or(std::os::unix::process::ExitStatusExt::signal(status));
        // HUP, INT, KILL and TERM.
        matches!(signal, Some(1 | 2 | 9 | 15))
    }
}

fn describe_exit(status: &Option<ExitStatus>, last_error_line: &Option<Excerpt>) -> String {
    let status = status.map(|status| format!(" ({status})"));
    let last_error_line = last_error_line.as_ref().map(|words| format!(" after saying {words}"));
    status.into_iter().chain(last_error_line).collect()
}

/// An engine and all that it starts, none of which outlives this process however that ends.
///
/// The engine is also put in a process group of its own. That spares it the terminal's Ctrl-C, which
/// would look like a crash.
#[cfg(not(windows))]
struct ProcessTree {
    engine: std::process::Child,
    /// A shell that waits for its input to close and then kills the engine's process group.
    ///
    /// The system closes that pipe even after `kill -9`. Linux's parent-death signal would not do:
    /// it misses the engine behind a wrapper script, and fires when a thread ends.
    watchdog: std::process::Child,
}

#[cfg(not(windows))]
impl ProcessTree {
    fn spawn(mut engine: Command) -> io::Result<ProcessTree> {
        use std::io::Write;
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        const SCRIPT: &str =
            r#"trap '' HUP INT TERM; read -r group || exit; read -r _; kill -s KILL -- "-$group""#;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT]).stdout(Stdio::null()).stderr(Stdio::null());
        let mut watchdog = shell.stdin(Stdio::piped()).process_group(0).spawn()?;
        let engine = engine.process_group(0).spawn().inspect_err(|_| _ = watchdog.wait())?;
        let tree = ProcessTree { engine, watchdog };
        if let Some(mut pipe) = tree.watchdog.stdin.as_ref() {
            pipe.write_all(format!("{}\n", tree.id()).as_bytes())?;
        }
        Ok(tree)
    }

    /// Returns how the engine ended, which may have been earlier.
    fn kill(&mut self) -> Option<ExitStatus> {
        // Waiting closes the pipe. The engine is reaped after that, while its number is its own.
        _ = self.watchdog.wait();
        _ = self.engine.kill();
        self.engine.wait().ok()
    }
}

/// A job object, whose processes the system ends when its last handle closes.
#[cfg(windows)]
struct ProcessTree {
    engine: Box<dyn process_wrap::std::ChildWrapper>,
}

#[cfg(windows)]
impl ProcessTree {
    fn spawn(engine: Command) -> io::Result<ProcessTree> {
        use process_wrap::std::{CommandWrap, CreationFlags, JobObject, KillOnDrop};

        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        let mut engine = CommandWrap::from(engine);
        engine.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
        Ok(ProcessTree { engine: engine.spawn()? })
    }

    /// Returns how the engine ended, which may have been earlier.
    fn kill(&mut self) -> Option<ExitStatus> {
        _ = self.engine.start_kill();
        self.engine.wait().ok()
    }
}

impl ProcessTree {
    fn id(&self) -> u32 {
        self.engine.id()
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Measures time, less any in which this process was stopped: by Ctrl-Z, a scheduler or a sleeping
/// machine. No signal announces all of those, so a pause is known by the gap between two readings.
#[derive(Clone, Copy)]
pub(super) struct TurnTimer {
    last_reading: Instant,
    elapsed: Duration,
    /// Processes are not continued at the same instant, so some time after a pause is free too.
    grace: Duration,
}

impl TurnTimer {
    /// It must be read this often.
    pub const TICK: Duration = Duration::from_millis(10);
    const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
    const MAX_GRACE: Duration = Duration::from_secs(1);

    pub fn start() -> TurnTimer {
        TurnTimer { last_reading: Instant::now(), elapsed: Duration::ZERO, grace: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        self.read_at(Instant::now())
    }

    fn read_at(&mut self, now: Instant) -> Duration {
        let gap = now - std::mem::replace(&mut self.last_reading, now);
        if gap >= TurnTimer::SHORTEST_PAUSE {
            self.grace = (gap / 2).clamp(self.grace, TurnTimer::MAX_GRACE);
        } else {
            self.elapsed += gap.saturating_sub(self.grace);
            self.grace = self.grace.saturating_sub(gap);
        }
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_and_its_grace_are_not_counted() {
        let mut watch = TurnTimer::start();
        let start = watch.last_reading;
        let readings = [10, 25, 125, 165, 205, 215]
            .map(|ms| watch.read_at(start + Duration::from_millis(ms)).as_millis());
        assert_eq!(readings, [10, 25, 25, 25, 55, 65]);
    }
}
