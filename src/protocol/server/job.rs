//! A `go`, ready to be carried out away from the thread that reads.

use std::sync::{Arc, Mutex};

use super::lock;
use super::output::Output;
use crate::engine::Engine;
use crate::protocol::reply::{Reply, Style};
use crate::rules::{Game, divide};
use crate::search::{Limits, Signals};

pub(super) struct Job {
    pub work: Work,
    pub game: Game,
    pub signals: Signals,
    /// Whether it ends by itself, once it is not pondering.
    pub bounded: bool,
    pub pondering: bool,
}

pub(super) enum Work {
    Search { engine: Arc<Mutex<Engine>>, limits: Limits, style: Style, with_ponder: bool },
    Perft { depth: u32 },
}

impl Job {
    /// Sends the `info` lines, and returns the reply that ends the `go`.
    pub fn run(&self, output: &Output) -> Reply<'static> {
        match self.work {
            Work::Search { ref engine, ref limits, style, with_ponder } => {
                let mut engine = lock(engine);
                let shelf = engine.shelf();
                let decision = engine.search(&self.game, limits, &self.signals, |report| {
                    // Nobody is listening. The last reply will fail too, and end the server.
                    if output.send(&Reply::Info(style, report)).is_err() {
                        self.signals.stop();
                    }
                });
                // A failure here shows again with the last reply.
                let _ = output.send_news(&shelf);
                let ponder = decision.ponder.filter(|_| with_ponder);
                Reply::BestMove { turn: decision.turn, ponder }
            }
            Work::Perft { depth } => self.perft(depth),
        }
    }

    fn perft(&self, depth: u32) -> Reply<'static> {
        let count = || divide(self.game.position(), depth, self.signals.stop_flag());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        match pool.map(|pool| pool.install(count)) {
            Ok(Some(counts)) => {
                let total = if depth == 0 { 1 } else { counts.iter().map(|(_, n)| n).sum() };
                Reply::Perft(counts, total)
            }
            Ok(None) => Reply::PerftStopped,
            Err(_) => Reply::Error(&"cannot start a thread for perft"),
        }
    }
}
