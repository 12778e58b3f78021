//! An engine's input and output, such that sending never blocks and reading has a time limit.
//!
//! Both kinds have `connect`, an `Input` to clone and `send` to, and an `Output` to read until its
//! `deadline`. Polling spares two changes of thread a turn, which shows in fast games.

#[cfg(unix)]
mod polled;
#[cfg(any(not(unix), test))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::{Input, Output, connect};
#[cfg(not(unix))]
pub(super) use threaded::{Input, Output, connect};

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
