//! Pipes served by whichever thread uses them.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub fn connect(stdin: PipeWriter, stdout: PipeReader) -> io::Result<(Input, Output)> {
    rustix::io::ioctl_fionbio(&stdin, true)?;
    let input = Input { pipe: Arc::new(stdin), backlog: Arc::default() };
    Ok((input.clone(), Output { pipe: stdout, input, deadline: None }))
}

#[derive(Clone)]
pub struct Input {
    pipe: Arc<PipeWriter>,
    /// What the pipe had no room for. It goes out while output is awaited.
    backlog: Arc<Mutex<Vec<u8>>>,
}

impl Input {
    pub fn send(&self, text: String) {
        self.flush_with(text.as_bytes());
    }

    /// Returns whether a backlog remains.
    fn flush_with(&self, more: &[u8]) -> bool {
        let mut backlog = self.backlog.lock().unwrap_or_else(PoisonError::into_inner);
        backlog.extend_from_slice(more);
        if !backlog.is_empty() {
            match (&*self.pipe).write(&backlog) {
                Ok(written) => _ = backlog.drain(..written),
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(_) => backlog.clear(),
            }
        }
        !backlog.is_empty()
    }
}

pub struct Output {
    pipe: PipeReader,
    input: Input,
    pub deadline: Option<Instant>,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let watched = 1 + usize::from(self.input.flush_with(&[]));
            let mut pipes = [
                PollFd::new(&self.pipe, PollFlags::IN),
                PollFd::new(&self.input.pipe, PollFlags::OUT),
            ];
            let left =
                self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let left = left.and_then(|left| Timespec::try_from(left).ok());
            if poll(&mut pipes[..watched], left.as_ref())? == 0 {
                return Err(ErrorKind::TimedOut.into());
            }
            if !pipes[0].revents().is_empty() {
                return self.pipe.read(buffer);
            }
        }
    }
}
