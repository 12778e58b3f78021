//! Shows a long piece of work on the standard error: in place on a terminal, else a line now and then.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const TICK: Duration = Duration::from_millis(250);
/// Work that is over by the first line needs none.
const FIRST_LINE: Duration = Duration::from_secs(2);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct StatusLine {
    bar: ProgressBar,
    due: Mutex<Instant>,
}

impl StatusLine {
    pub fn new() -> anyhow::Result<StatusLine> {
        let bar = ProgressBar::no_length()
            .with_style(ProgressStyle::with_template("[{elapsed_precise}] {wide_msg}")?);
        bar.enable_steady_tick(TICK);
        let delay = if bar.is_hidden() { FIRST_LINE } else { Duration::ZERO };
        Ok(StatusLine { bar, due: Mutex::new(Instant::now() + delay) })
    }

    pub fn show(&self, stage: impl Display) {
        let mut due = self.due.lock().unwrap_or_else(PoisonError::into_inner);
        let interval = if self.bar.is_hidden() { LINE_INTERVAL } else { TICK };
        if Instant::now() >= *due {
            *due = Instant::now() + interval;
            match self.bar.is_hidden() {
                true => drop(writeln!(io::stderr(), "{stage}")),
                false => self.bar.set_message(stage.to_string()),
            }
        }
    }

    /// Runs `print` with the line out of its way.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
