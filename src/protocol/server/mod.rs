//! A [`Session`] on a pair of streams and two threads.
//!
//! The reader runs each command as it arrives, so that most cost no change of thread. It hands a
//! `go` to the searcher, which afterwards runs the commands that had to wait for it.

mod input;
mod rule_file;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar};
use std::{panic, thread};

use super::session::{HostFiles, Job, Output, Session};
use crate::engine::Engine;
use crate::storage::default_folder;
use crate::system::locked;

struct Shared {
    session: Session,
    /// Wakes a reader that found the queue full.
    queue_shrank: Condvar,
}

/// Speaks UGI and UCI until `quit`, the end of the input or a failed write.
pub(crate) fn serve(
    input: impl Read + Send + 'static,
    mut output: impl Write + Send + 'static,
) -> io::Result<()> {
    let output = Output::new(move |reply| {
        reply.lines().for_each(|line| tracing::trace!("> {line}"));
        output.write_all(reply.as_bytes())?;
        output.flush()
    });
    let (mut engine, folder) = (Engine::new(), default_folder());
    engine.set_table_path(folder.as_deref());
    let files = HostFiles { default_folder: folder, read_rule_set: Some(rule_file::read_rule_set) };
    let session = Session::with_output(engine, output, files);
    let shared = Arc::new(Shared { session, queue_shrank: Condvar::new() });
    let (sender, jobs) = mpsc::channel();
    // Not a scoped thread: after a failed write, nothing could wake it from its read.
    let reader = thread::Builder::new().name("reader".to_owned()).spawn({
        let shared = Arc::clone(&shared);
        move || {
            read_commands(input, &shared, &sender)
                .inspect_err(|_| locked(&shared.session.scheduler).quit())
        }
    })?;
    for job in jobs {
        let mut next = Some(job);
        while let Some(job) = next {
            next = shared.session.run(job, None)?;
            shared.queue_shrank.notify_one();
        }
    }
    reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn read_commands(input: impl Read, shared: &Shared, searcher: &Sender<Job>) -> io::Result<()> {
    let Shared { session, queue_shrank } = shared;
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    loop {
        let job = if input::read_line(&mut input, &mut line)? {
            session.receive(&line)?
        } else {
            locked(&session.scheduler).end_input()?
        };
        if job.is_some_and(|job| searcher.send(job).is_err()) || session.has_ended() {
            return Ok(());
        }
        drop(queue_shrank.wait_while(locked(&session.scheduler), |queue| queue.is_full()));
    }
}
