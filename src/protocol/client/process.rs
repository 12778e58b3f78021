//! A child process that is talked to in lines, and can neither block nor swamp its parent.

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use super::guard::Guard;
use super::pipes::{self, Input, Output};
use super::{ClientError, EngineCommand};
use crate::notation::Excerpt;

const MAX_LINE_BYTES: usize = 1 << 20;
/// How long an engine has to act on `quit`.
const GRACE: Duration = Duration::from_millis(500);

/// One reply may take this much output, and a quarter as much for each second that it lasts.
const FLOOD_BYTES: f64 = (16 << 20) as f64;
/// What a line counts for beyond its bytes, so that a flood of empty ones is seen as soon.
const LINE_COST: usize = 100;

/// The time and output that one reply may take.
pub(super) struct Allowance {
    since: Instant,
    timeout: Duration,
    bytes: usize,
}

impl Allowance {
    pub fn new(since: Instant, timeout: Duration) -> Allowance {
        Allowance { since, timeout, bytes: 0 }
    }
}

struct Running {
    child: Child,
    guard: Guard,
}

fn kill(running: &Mutex<Running>) -> Option<ExitStatus> {
    let mut running = running.lock().unwrap_or_else(PoisonError::into_inner);
    running.guard.fire();
    _ = running.child.kill();
    running.child.wait().ok()
}

/// Reaches an engine from another thread. It never keeps the engine alive.
#[derive(Clone)]
pub(crate) struct Remote {
    input: Input,
    running: Weak<Mutex<Running>>,
}

impl Remote {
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
    running: Arc<Mutex<Running>>,
    input: Input,
    output: BufReader<Output>,
    /// The last line of standard error, once that has closed.
    last_words: Receiver<Excerpt>,
}

impl Process {
    pub fn spawn(command: &EngineCommand) -> io::Result<Process> {
        let (stdin_end, stdin) = io::pipe()?;
        let (stdout, stdout_end) = io::pipe()?;
        let (stderr, stderr_end) = io::pipe()?;
        let mut engine = Command::new(&command.program);
        engine.args(&command.arguments);
        engine.stdin(stdin_end).stdout(stdout_end).stderr(stderr_end);
        let (input, output) = pipes::connect(stdin, stdout)?;
        let (child, guard) = Guard::spawn(&mut engine)?;

        let (id, output) = (child.id(), BufReader::new(output));
        let (complaint, last_words) = mpsc::channel();
        let running = Arc::new(Mutex::new(Running { child, guard }));
        let process = Process { id, running, input, output, last_words };
        thread::Builder::new().spawn(move || last_line(id, stderr).map(|l| complaint.send(l)))?;
        Ok(process)
    }

    pub fn remote(&self) -> Remote {
        Remote { input: self.input.clone(), running: Arc::downgrade(&self.running) }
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
    pub fn read(&mut self, allowance: &mut Allowance) -> Result<String, ClientError> {
        self.output.get_mut().deadline = allowance.since.checked_add(allowance.timeout);
        let mut bytes = Vec::new();
        let read = read_bounded(&mut self.output, &mut bytes);
        let elapsed = allowance.since.elapsed();
        allowance.bytes += bytes.len() + LINE_COST;
        let flood = FLOOD_BYTES * (1.0 + elapsed.as_secs_f64() / 4.0);
        let error = match read {
            _ if bytes.len() > MAX_LINE_BYTES || allowance.bytes as f64 > flood => {
                ClientError::Flood
            }
            _ if elapsed >= allowance.timeout => ClientError::Silent(allowance.timeout),
            Ok(1..) => {
                let line = String::from_utf8_lossy(bytes.trim_ascii()).into_owned();
                tracing::trace!("engine {} > {line}", self.id);
                return Ok(line);
            }
            Ok(0) | Err(_) => {
                let status = kill(&self.running);
                ClientError::Exited { status, last_words: self.last_words.recv_timeout(GRACE).ok() }
            }
        };
        kill(&self.running);
        Err(error)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send(&["quit"]);
        let mut allowance = Allowance::new(Instant::now(), GRACE);
        while self.read(&mut allowance).is_ok() {}
    }
}

/// Reads a line, or the first part of one that is too long.
fn read_bounded(stream: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    stream.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)
}

fn last_line(id: u32, stderr: impl Read) -> Option<Excerpt> {
    let (mut stderr, mut bytes, mut last) = (BufReader::new(stderr), Vec::new(), None);
    while let Ok(1..) = read_bounded(&mut stderr, &mut bytes) {
        let text = String::from_utf8_lossy(bytes.trim_ascii());
        if !text.is_empty() {
            tracing::debug!("engine {id} ! {text}");
            last = Some(Excerpt::of(&text));
        }
    }
    last
}
