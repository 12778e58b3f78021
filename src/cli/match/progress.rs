use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::arena::Tally;

/// How often a log gets a line.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// The running score on standard error: one line redrawn on a terminal, else a line now and then.
pub struct Progress {
    line: ProgressBar,
    total: u64,
    logged_at: Option<Instant>,
}

impl Progress {
    pub fn new(total: u64) -> anyhow::Result<Progress> {
        let line = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("{elapsed_precise} {wide_msg}")?);
        Ok(Progress { line: line.with_finish(ProgressFinish::AndClear), total, logged_at: None })
    }

    pub fn show(&mut self, tally: &Tally) {
        let text = || format!("{} of {} games  {}", tally.games(), self.total, tally.headline());
        if !self.line.is_hidden() {
            self.line.set_message(text());
        } else if tally.games() > 0 && self.logged_at.is_none_or(|at| at.elapsed() >= LOG_INTERVAL)
        {
            // A match goes on when nobody is watching any more.
            _ = writeln!(io::stderr(), "{}", text());
            self.logged_at = Some(Instant::now());
        }
    }
}
