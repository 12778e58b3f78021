use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crate::arena::Tally;

/// How often a log gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The running score on standard error: one line redrawn on a terminal, else a line now and then.
pub struct Progress {
    total: u64,
    on_terminal: bool,
    shown_games: u64,
    shown_at: Option<Instant>,
}

impl Progress {
    pub fn new(total: u64) -> Progress {
        Progress { total, on_terminal: io::stderr().is_terminal(), shown_games: 0, shown_at: None }
    }

    pub fn show(&mut self, tally: &Tally) {
        let is_due =
            self.on_terminal || self.shown_at.is_none_or(|at| at.elapsed() >= LOG_INTERVAL);
        if is_due && tally.games() > self.shown_games {
            (self.shown_games, self.shown_at) = (tally.games(), Some(Instant::now()));
            let (start, end) = if self.on_terminal { ("\r", "\x1b[K") } else { ("", "\n") };
            let (games, total) = (tally.games(), self.total);
            // A match goes on when nobody is watching any more.
            _ = write!(io::stderr(), "{start}Game {games} of {total}: {}{end}", tally.headline());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.on_terminal {
            _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
