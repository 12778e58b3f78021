//! A child process that is talked to in lines, and can neither block nor swamp its parent.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::pipes::{self, Input, Output};
use super::process_tree::ProcessTree;
use super::stopwatch::Stopwatch;
use super::{ClientError, EngineCommand};
use crate::notation::Excerpt;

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
    pub stopwatch: Stopwatch,
    timeout: Duration,
    bytes: usize,
}

impl ReplyBudget {
    pub fn new(timeout: Duration) -> ReplyBudget {
        ReplyBudget { stopwatch: Stopwatch::start(), timeout, bytes: 0 }
    }
}

fn kill(running: &Mutex<ProcessTree>) -> Option<ExitStatus> {
    running.lock().unwrap_or_else(PoisonError::into_inner).kill()
}

/// Reaches an engine from another thread. It never keeps the engine alive.
#[derive(Clone)]
pub(crate) struct EngineHandle {
    input: Input,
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
    input: Input,
    output: BufReader<Output>,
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
        let (mut bytes, mut elapsed) = (Vec::new(), budget.stopwatch.read());
        let read = loop {
            let wait = budget.timeout.saturating_sub(elapsed).min(Stopwatch::TICK);
            self.output.get_mut().deadline = Some(Instant::now() + wait);
            let read = read_bounded(&mut self.output, &mut bytes);
            elapsed = budget.stopwatch.read();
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
