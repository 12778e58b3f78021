//! The conversations on `/rules` and `/engine`, each of which has a thread of its own.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use serde_json::Value;

use super::channel::Channel;
use super::child::{ChildDriver, Launcher};
use super::halt::Halt;
use crate::gui::{jobs, questions};

/// An engine that has not obeyed `stop` by then is replaced.
const STOP_GRACE: Duration = Duration::from_millis(400);

pub fn answer_questions(Channel { mut inbox, mut outbox }: Channel, about: &Value) {
    while let Some((id, question)) = inbox.receive() {
        outbox.answer(id, question.and_then(|question| questions::answer(question, about)));
    }
}

/// Each job ends the one before, and the engine's process ends with the socket.
pub fn run_jobs(Channel { mut inbox, mut outbox }: Channel, launcher: &Launcher) {
    let (mut next, mut running) = (inbox.receive(), None);
    while let Some((id, job)) = next.take() {
        let halt = Halt::default();
        let (working, finished) = mpsc::channel::<()>();
        let killed = thread::scope(|scope| {
            scope.spawn(|| {
                let driver = &mut ChildDriver { launcher, running: &mut running, halt: &halt };
                let report = &mut |progress| outbox.report(id, progress);
                let answer = job.and_then(|job| jobs::run(job, driver, report));
                outbox.answer(id, answer);
                drop(working);
            });
            next = inbox.receive();
            halt.stop();
            finished.recv_timeout(STOP_GRACE) == Err(RecvTimeoutError::Timeout) && halt.kill()
        });
        if killed {
            running = None;
        }
    }
}
