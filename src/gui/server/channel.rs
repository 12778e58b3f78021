//! Requests and their replies over a WebSocket, for a thread that may block.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::time::timeout;

use super::child::{ChildDriver, Halt, Launcher};
use crate::gui::records::MAX_PGN_BYTES;
use crate::gui::{jobs, questions, wire};

/// Room for a PGN in which JSON must escape every other letter.
const MAX_MESSAGE_BYTES: usize = 2 * MAX_PGN_BYTES;
/// For a reply to be taken.
const PATIENCE: Duration = Duration::from_secs(60);
/// An engine that has not obeyed `stop` by then is replaced.
const STOP_GRACE: Duration = Duration::from_millis(400);

/// The two directions are apart so that a request can interrupt the answer to the one before.
pub struct Channel {
    pub inbox: Inbox,
    pub outbox: Outbox,
}

impl Channel {
    /// Accepts a WebSocket, and gives its channel to a new thread.
    pub fn accept(
        upgrade: WebSocketUpgrade,
        converse: impl FnOnce(Channel) + Send + 'static,
    ) -> Response {
        let bounded = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
        bounded.on_upgrade(async |socket| {
            let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), channel(16));
            let channel = Channel { inbox: Inbox(inbox), outbox: Outbox(outbox) };
            if thread::Builder::new().spawn(|| converse(channel)).is_ok() {
                relay(socket, requests, replies).await;
            }
        })
    }

    /// The conversation on `/rules`.
    pub fn answer_questions(mut self, about: &Value) {
        while let Some((id, question)) = self.inbox.receive() {
            self.outbox.answer(id, question.and_then(|asked| questions::answer(asked, about)));
        }
    }

    /// The conversation on `/engine`. Each job ends the one before, and the engine's process ends
    /// with the socket.
    pub fn run_jobs(self, launcher: &Launcher) {
        let Channel { mut inbox, mut outbox } = self;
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
}

/// Carries messages between a socket and its thread, until either has gone.
async fn relay(
    mut socket: WebSocket,
    requests: mpsc::Sender<Utf8Bytes>,
    mut replies: Receiver<String>,
) -> Option<()> {
    loop {
        tokio::select! {
            request = socket.recv() => {
                if let Message::Text(text) = request?.ok()? {
                    requests.send(text).ok()?;
                }
            }
            reply = replies.recv() => {
                timeout(PATIENCE, socket.send(Message::text(reply?))).await.ok()?.ok()?;
            }
        }
    }
}

pub struct Inbox(mpsc::Receiver<Utf8Bytes>);

impl Inbox {
    /// The next request and its number; `None` once the page has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<(u64, anyhow::Result<T>)> {
        self.0.recv().ok().map(|text| wire::request(&text))
    }
}

/// Drops what a page that has gone cannot take. The inbox tells of that.
pub struct Outbox(Sender<String>);

impl Outbox {
    pub fn report(&mut self, id: u64, progress: Value) {
        _ = self.0.blocking_send(wire::progress(id, progress));
    }

    pub fn answer(&mut self, id: u64, answer: anyhow::Result<Value>) {
        _ = self.0.blocking_send(wire::answer(id, answer));
    }
}
