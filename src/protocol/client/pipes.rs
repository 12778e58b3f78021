//! An engine's input and output, such that sending never blocks and reading has a time limit.
//!
//! Both kinds have `connect`, an `EngineInput` to clone and `send` to, and an `EngineOutput` to read until its
//! `deadline`. Polling spares two changes of thread a turn, which shows in fast games.

#[cfg(unix)]
pub(super) use polled::{EngineInput, EngineOutput, connect};
#[cfg(not(unix))]
pub(super) use threaded::{EngineInput, EngineOutput, connect};

/// Pipes served by whichever thread uses them.
#[cfg(unix)]
mod polled {
    use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
    use std::sync::{Arc, Mutex, PoisonError};
    use std::time::Instant;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    pub fn connect(
        stdin: PipeWriter,
        stdout: PipeReader,
    ) -> io::Result<(EngineInput, EngineOutput)> {
        rustix::io::ioctl_fionbio(&stdin, true)?;
        let input = EngineInput { pipe: Arc::new(stdin), backlog: Arc::default() };
        Ok((input.clone(), EngineOutput { pipe: stdout, input, deadline: None }))
    }

    #[derive(Clone)]
    pub struct EngineInput {
        pipe: Arc<PipeWriter>,
        /// What the pipe had no room for. It goes out while output is awaited.
        backlog: Arc<Mutex<Vec<u8>>>,
    }

    impl EngineInput {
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
                        if matches!(
                            error.kind(),
                            ErrorKind::WouldBlock | ErrorKind::Interrupted
                        ) => {}
                    Err(_) => backlog.clear(),
                }
            }
            !backlog.is_empty()
        }
    }

    pub struct EngineOutput {
        pipe: PipeReader,
        input: EngineInput,
        pub deadline: Option<Instant>,
    }

    impl Read for EngineOutput {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                let watched = 1 + usize::from(self.input.flush_with(&[]));
                let mut pipes = [
                    PollFd::new(&self.pipe, PollFlags::IN),
                    PollFd::new(&self.input.pipe, PollFlags::OUT),
                ];
                let left = self
                    .deadline
                    .map(|deadline| deadline.saturating_duration_since(Instant::now()));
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
}

/// Pipes served by a thread each, for systems that cannot poll them.
#[cfg(any(not(unix), test))]
mod threaded {
    use std::collections::VecDeque;
    use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
    use std::thread;
    use std::time::{Duration, Instant};

    pub fn connect(
        mut stdin: PipeWriter,
        mut stdout: PipeReader,
    ) -> io::Result<(EngineInput, EngineOutput)> {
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
        Ok((EngineInput(input), EngineOutput { chunks, unread: VecDeque::new(), deadline: None }))
    }

    #[derive(Clone)]
    pub struct EngineInput(Sender<String>);

    impl EngineInput {
        pub fn send(&self, text: String) {
            _ = self.0.send(text);
        }
    }

    pub struct EngineOutput {
        chunks: Receiver<Vec<u8>>,
        unread: VecDeque<u8>,
        pub deadline: Option<Instant>,
    }

    impl Read for EngineOutput {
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
}

#[cfg(test)]
mod tests {
    use std::io::{self, ErrorKind, Read, Write};
    use std::time::Instant;

    macro_rules! serve_an_engine_that_reads_late {
        ($kind:ident) => {
            #[test]
            fn $kind() {
                let ((mut heard, stdin), (stdout, mut said)) =
                    (io::pipe().unwrap(), io::pipe().unwrap());
                let (input, mut output) = super::$kind::connect(stdin, stdout).unwrap();
                let more_than_a_pipe_holds = "x".repeat(1 << 21);
                input.send(more_than_a_pipe_holds.clone());
                output.deadline = Some(Instant::now());
                assert_eq!(output.read(&mut [0]).unwrap_err().kind(), ErrorKind::TimedOut);

                let engine = std::thread::spawn(move || {
                    let mut text = vec![0; 1 << 21];
                    heard.read_exact(&mut text).unwrap();
                    said.write_all(&text).unwrap();
                });
                output.deadline = None;
                assert!(io::read_to_string(output).unwrap() == more_than_a_pipe_holds);
                engine.join().unwrap();
            }
        };
    }

    #[cfg(unix)]
    serve_an_engine_that_reads_late!(polled);
    serve_an_engine_that_reads_late!(threaded);
}
