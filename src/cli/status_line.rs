//! Shows a long piece of work on standard error: in place on a terminal, else a line now and then.

use std::fmt::Display;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console::say;
use crate::system::locked;

const TICK: Duration = Duration::from_millis(250);
/// Work that is over by the first line needs none.
const FIRST_LINE: Duration = Duration::from_secs(2);
const LINE_INTERVAL: Duration = Duration::from_secs(10);
const BAR_STEPS: u64 = 10_000;

pub struct StatusLine {
    bar: ProgressBar,
    due: Mutex<Instant>,
}

impl StatusLine {
    /// For work whose end is not known: see [`StatusLine::show`].
    pub fn new() -> anyhow::Result<StatusLine> {
        StatusLine::styled("[{elapsed_precise}] {wide_msg}")
    }

    /// For work that knows how far it has come: see [`StatusLine::advance`].
    pub fn with_bar() -> anyhow::Result<StatusLine> {
        StatusLine::styled("{msg} {wide_bar} {percent}%, about {eta} left")
    }

    fn styled(template: &str) -> anyhow::Result<StatusLine> {
        let bar = ProgressBar::new(BAR_STEPS).with_style(ProgressStyle::with_template(template)?);
        bar.enable_steady_tick(TICK);
        let delay = if bar.is_hidden() { FIRST_LINE } else { Duration::ZERO };
        Ok(StatusLine { bar, due: Mutex::new(Instant::now() + delay) })
    }

    /// `stage` is formatted only when it is due to be shown.
    pub fn show(&self, stage: impl Display) {
        let mut due = locked(&self.due);
        let interval = if self.bar.is_hidden() { LINE_INTERVAL } else { TICK };
        if Instant::now() >= *due {
            *due = Instant::now() + interval;
            match self.bar.is_hidden() {
                true => say(stage),
                false => self.bar.set_message(stage.to_string()),
            }
        }
    }

    /// `fraction` of the work is done.
    pub fn advance(&self, stage: impl Display, fraction: f64) {
        if self.bar.is_hidden() {
            return self.show(format_args!("{stage}, {:.0}%", 100.0 * fraction));
        }
        self.bar.set_position((fraction * BAR_STEPS as f64) as u64);
        self.show(stage);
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
