//! Pipes served by a thread each, for systems that cannot poll them.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

pub fn connect(mut stdin: PipeWriter, mut stdout: PipeReader) -> io::Result<(Input, Output)> {
    let (input, texts) = mpsc::channel::<String>();
    thread::Builder::new()
        .spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
    // Bounded, so that an engine nobody listens to waits on its pipe.
    let (output, chunks) = mpsc::sync_channel(16);
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = stdout.read(&mut buffer)
            && output.send(buffer[..length].to_vec()).is_ok()
        {}
    })?;
    Ok((Input(input), Output { chunks, unread: VecDeque::new(), deadline: None }))
}

#[derive(Clone)]
pub struct Input(Sender<String>);

impl Input {
    pub fn send(&self, text: String) {
        _ = self.0.send(text);
    }
}

pub struct Output {
    chunks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
    pub deadline: Option<Instant>,
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
            match self.chunks.recv_timeout(self.deadline.map_or(Duration::MAX, left)) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.unread.read(buffer)
    }
}
