//! The time since a piece of work began, by the platform's clock or for want of one by the work done.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::system::Platform;

/// What a tick is taken to last without a clock. The search ticks every 256 nodes.
const MICROSECONDS_PER_TICK: u64 = 50;
const MICROSECONDS_BETWEEN_POLLS: u64 = 1000;

/// Lets a host with one thread read its input, and so give signals, while work goes on.
pub(crate) type Poll<'a> = Option<&'a (dyn Fn() + Sync)>;

pub(crate) struct Stopwatch<'a> {
    platform: &'a dyn Platform,
    started: Option<Duration>,
    /// Counted only without a clock.
    ticks: AtomicU64,
    poll: Poll<'a>,
    /// In microseconds since the start.
    next_poll: AtomicU64,
}

impl<'a> Stopwatch<'a> {
    pub fn start(platform: &'a dyn Platform, poll: Poll<'a>) -> Stopwatch<'a> {
        let (ticks, next_poll) = (AtomicU64::new(0), AtomicU64::new(0));
        Stopwatch { platform, started: platform.now(), ticks, poll, next_poll }
    }

    pub fn elapsed(&self) -> Duration {
        match self.started.zip(self.platform.now()) {
            Some((started, now)) => now.saturating_sub(started),
            None => Duration::from_micros(self.ticks.load(Relaxed) * MICROSECONDS_PER_TICK),
        }
    }

    /// Marks some tens of microseconds of work, and polls the host if that is due.
    pub fn tick(&self) {
        if self.started.is_none() {
            self.ticks.fetch_add(1, Relaxed);
        }
        let microseconds = || self.elapsed().as_micros() as u64;
        if let Some(poll) = self.poll.filter(|_| microseconds() >= self.next_poll.load(Relaxed)) {
            poll();
            // Counted from its return, so that a slow host still leaves time to search.
            self.next_poll.store(microseconds() + MICROSECONDS_BETWEEN_POLLS, Relaxed);
        }
    }
}
