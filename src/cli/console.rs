//! Standard output and standard error, either of which may be closed or full.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

/// Writes a line to standard error. A message that cannot be shown is no reason to stop working.
pub fn say(message: impl Display) {
    // One write, so that the lines of jobs that share a log do not mix.
    _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// The outcome of a command whose output is its whole job: piped into `head`, it ends early by design.
pub fn until_reader_leaves(outcome: anyhow::Result<()>) -> anyhow::Result<()> {
    match outcome {
        Err(error) if error.downcast_ref().is_some_and(has_reader_left) => Ok(()),
        outcome => outcome,
    }
}

/// Standard output for a command that also checks something or writes a file. It drops what a
/// closed pipe refuses, so that the work goes on and the exit code tells how it ended.
pub fn commentary() -> impl Write {
    Commentary(io::stdout())
}

struct Commentary(io::Stdout);

impl Write for Commentary {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_unread(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_unread(self.0.flush(), ())
    }
}

fn unless_unread<T>(outcome: io::Result<T>, success: T) -> io::Result<T> {
    outcome.or_else(|error| if has_reader_left(&error) { Ok(success) } else { Err(error) })
}

fn has_reader_left(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}
