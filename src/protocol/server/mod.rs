//! The serving side, on two threads.
//!
//! The reader runs each command as it arrives, so that most cost no change of thread. It hands a
//! `go` to the searcher, which afterwards runs the commands that had to wait for it.

mod input;
mod job;
mod options;
mod output;
mod query;
mod scheduler;
mod session;

use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::command::Command;
use job::Job;
use output::Output;
use scheduler::Scheduler;

struct Shared {
    scheduler: Mutex<Scheduler>,
    /// Wakes a reader that found the queue full.
    queue_shrank: Condvar,
}

/// Speaks UGI and UCI until `quit`, the end of the input or a failed write.
pub(crate) fn serve(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<()> {
    let output = Output::new(output);
    let scheduler = Mutex::new(Scheduler::new(output.clone()));
    let shared = Arc::new(Shared { scheduler, queue_shrank: Condvar::new() });
    let (sender, jobs) = mpsc::channel();
    // Not a scoped thread: after a failed write, nothing could wake it from its read.
    let reader = thread::Builder::new().name("reader".to_owned()).spawn({
        let shared = Arc::clone(&shared);
        move || {
            read_commands(input, &shared, &sender).inspect_err(|_| lock(&shared.scheduler).quit())
        }
    })?;
    for job in jobs {
        let mut next = Some(job);
        while let Some(job) = next {
            let last_reply = job.run(&output);
            next = lock(&shared.scheduler).finish_search(&last_reply)?;
            shared.queue_shrank.notify_one();
        }
    }
    reader.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

fn read_commands(input: impl Read, shared: &Shared, searcher: &Sender<Job>) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let mut line = Vec::new();
    loop {
        let command = input::read_line(&mut input, &mut line)?.then(|| Command::read(&line));
        let mut scheduler = lock(&shared.scheduler);
        match command {
            Some(Some(command)) => scheduler.receive(command, line.len()),
            Some(None) => continue,
            None => scheduler.end_input(),
        }
        let searcher_left = scheduler.advance()?.is_some_and(|job| searcher.send(job).is_err());
        if searcher_left || scheduler.input_has_ended() {
            return Ok(());
        }
        drop(shared.queue_shrank.wait_while(scheduler, |scheduler| scheduler.is_full()));
    }
}

/// A panic on either thread ends the server, so poison has nothing to add.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
