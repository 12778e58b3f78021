//! A `go`, ready to be carried out while the session goes on receiving, and the output that they share.

use std::sync::{Arc, Mutex};
use std::{fmt, io};

use crate::engine::{Engine, Notice, Tablebases};
use crate::knowledge::Score;
use crate::protocol::reply::{Reply, Style};
use crate::protocol::xboard::XboardReply;
use crate::rules::{Game, Position, TooManyCaptures, Turn};
use crate::search::{Decision, Limits, Poll, Signals, Stopwatch};
use crate::system::locked;

/// A count that must poll its host does so between subtrees of this depth.
const PERFT_DEPTH_BETWEEN_POLLS: u32 = 5;

pub(in crate::protocol) struct GoJob {
    pub(super) work: Work,
    pub(super) engine: Arc<Mutex<Engine>>,
    pub(super) game: Game,
    pub(super) signals: Signals,
    pub(super) end: End,
    pub(super) output: ReplySink,
}

pub(super) enum Work {
    Search {
        limits: Limits,
        reporting: Reporting,
    },
    Perft {
        depth: u32,
    },
    /// Any turn would be taken for the answer to another question.
    Refuse,
}

/// How a search tells of its progress.
#[derive(Clone, Copy)]
pub(super) enum Reporting {
    Info(Style),
    /// XBoard's way. A search that ponders begins after the `expected` turn.
    Thinking {
        expected: Option<Turn>,
    },
    Silent,
}

/// What a `go` has come to.
pub(in crate::protocol) struct Findings {
    pub(super) last_reply: Reply<'static>,
    /// That of the best line.
    pub(super) score: Option<Score>,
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
    /// Sends every line but the last.
    pub(super) fn run(&self, poll: Poll<'_>) -> Findings {
        let (mut engine, GoJob { game, signals, output, .. }) = (locked(&self.engine), self);
        let mut score = None;
        let last_reply = match self.work {
            Work::Search { ref limits, reporting } => {
                let decision = engine.search_polling(game, limits, signals, poll, &mut |report| {
                    if report.rank == 1 {
                        score = Some(report.score);
                    }
                    let sent = match reporting {
                        Reporting::Info(style) => output.send(&Reply::Info(style, report)),
                        Reporting::Thinking { expected } => {
                            output.write(&XboardReply::Thinking { expected, report })
                        }
                        Reporting::Silent => Ok(()),
                    };
                    // Nobody is listening. The last reply will fail too, and end the session.
                    if sent.is_err() {
                        signals.stop();
                    }
                });
                // A failure here shows again with the last reply.
                let _ = output.send_notices(&engine.tablebases());
                Reply::BestMove(decision)
            }
            Work::Refuse => Reply::BestMove(Decision::from_line(&[])),
            Work::Perft { depth } => {
                let stopwatch = poll.map(|poll| Stopwatch::start(engine.platform(), Some(poll)));
                self.divide(depth, stopwatch.as_ref())
            }
        };
        Findings { last_reply, score }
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
pub(in crate::protocol) struct ReplySink {
    sink: Arc<Mutex<Sink>>,
    pub(super) speaks_xboard: bool,
}

impl ReplySink {
    /// `sink` gets each reply in one piece, however many lines it has, with every line's ending.
    pub fn new(sink: impl FnMut(&str) -> io::Result<()> + Send + 'static) -> ReplySink {
        ReplySink { sink: Arc::new(Mutex::new(sink)), speaks_xboard: false }
    }

    pub(super) fn send(&self, reply: &Reply) -> io::Result<()> {
        match reply {
            _ if !self.speaks_xboard => self.write(reply),
            Reply::Error(cause) => self.write(&XboardReply::Error(cause)),
            Reply::Tables(fault @ Notice::Unusable(_)) => self.write(&XboardReply::Error(fault)),
            // XBoard has no place for news but a window, and searches other lines for keywords.
            Reply::Tables(_) => Ok(()),
            _ => self.write(reply),
        }
    }

    pub(super) fn write(&self, reply: &dyn fmt::Display) -> io::Result<()> {
        let text = format!("{reply}\n");
        locked(&self.sink)(&text)
    }

    /// Says which tables have been found or set aside since it last did.
    pub(super) fn send_notices(&self, tablebases: &Tablebases) -> io::Result<()> {
        tablebases.take_notices().iter().try_for_each(|notice| self.send(&Reply::Tables(notice)))
    }
}
