//! A `go`, ready to be carried out while the session goes on receiving, and the output that they share.

use std::io;
use std::sync::{Arc, Mutex};

use crate::engine::{Engine, Tablebases};
use crate::protocol::reply::{Reply, Style};
use crate::rules::{Game, Position, TooManyCaptures};
use crate::search::{Limits, Poll, Signals, Stopwatch};
use crate::system::locked;

/// A count that must poll its host does so between subtrees of this depth.
const PERFT_DEPTH_BETWEEN_POLLS: u32 = 5;

pub(in crate::protocol) struct GoJob {
    pub(super) work: Work,
    pub(super) engine: Arc<Mutex<Engine>>,
    pub(super) game: Game,
    pub(super) signals: Signals,
    pub(super) end: End,
}

pub(super) enum Work {
    Search {
        limits: Limits,
        style: Style,
        with_ponder: bool,
    },
    Perft {
        depth: u32,
    },
    /// Any turn would be taken for the answer to another question.
    Refuse,
}

/// What ends a `go`, besides `stop`.
#[derive(Clone, Copy)]
pub(super) struct End {
    /// Whether it ends by itself, once it is not pondering.
    pub bounded: bool,
    pub infinite: bool,
    pub pondering: bool,
}

impl GoJob {
    /// Sends the `info` lines, and returns the reply that ends the `go`.
    pub(super) fn run(&self, output: &ReplySink, poll: Poll<'_>) -> Reply<'static> {
        let (mut engine, GoJob { game, signals, .. }) = (locked(&self.engine), self);
        match self.work {
            Work::Search { ref limits, style, with_ponder } => {
                let decision = engine.search_polling(game, limits, signals, poll, &mut |report| {
                    // Nobody is listening. The last reply will fail too, and end the session.
                    if output.send(&Reply::Info(style, report)).is_err() {
                        signals.stop();
                    }
                });
                // A failure here shows again with the last reply.
                let _ = output.send_notices(&engine.tablebases());
                let ponder = decision.ponder.filter(|_| with_ponder);
                Reply::BestMove { turn: decision.turn, ponder }
            }
            Work::Refuse => Reply::BestMove { turn: None, ponder: None },
            Work::Perft { depth } => {
                let stopwatch = poll.map(|poll| Stopwatch::start(engine.platform(), Some(poll)));
                self.divide(depth, stopwatch.as_ref())
            }
        }
    }

    fn divide(&self, depth: u32, stopwatch: Option<&Stopwatch<'_>>) -> Reply<'static> {
        let Some(rest) = depth.checked_sub(1) else { return Reply::Perft(Vec::new(), 1) };
        let position = self.game.position();
        let count = |turn| Ok((turn, self.perft(&position.after(turn), rest, stopwatch)?));
        let counts: Result<Vec<_>, TooManyCaptures> =
            position.turns().into_iter().map(count).collect();
        let Ok(counts) = counts else { return Reply::Error(&TooManyCaptures) };
        let total = counts.iter().map(|(_, count)| count).sum();
        if self.signals.is_stopped() { Reply::PerftStopped } else { Reply::Perft(counts, total) }
    }

    fn perft(
        &self,
        position: &Position,
        depth: u32,
        stopwatch: Option<&Stopwatch<'_>>,
    ) -> Result<u64, TooManyCaptures> {
        stopwatch.into_iter().for_each(Stopwatch::tick);
        if stopwatch.is_none() || depth <= PERFT_DEPTH_BETWEEN_POLLS || self.signals.is_stopped() {
            return position.perft_until(depth, self.signals.stop_flag());
        }
        let count = |turn| self.perft(&position.after(turn), depth - 1, stopwatch);
        position.turns().into_iter().map(count).sum()
    }
}

type Sink = dyn FnMut(&str) -> io::Result<()> + Send;

/// The way to the client, which every thread may send whole replies.
#[derive(Clone)]
pub(in crate::protocol) struct ReplySink(Arc<Mutex<Sink>>);

impl ReplySink {
    /// `sink` gets each reply in one piece, however many lines it has, with every line's ending.
    pub fn new(sink: impl FnMut(&str) -> io::Result<()> + Send + 'static) -> ReplySink {
        ReplySink(Arc::new(Mutex::new(sink)))
    }

    pub(super) fn send(&self, reply: &Reply) -> io::Result<()> {
        let text = format!("{reply}\n");
        locked(&self.0)(&text)
    }

    /// Says which tables have been found or set aside since it last did.
    pub(super) fn send_notices(&self, tablebases: &Tablebases) -> io::Result<()> {
        tablebases.take_notices().iter().try_for_each(|notice| self.send(&Reply::Tables(notice)))
    }
}
