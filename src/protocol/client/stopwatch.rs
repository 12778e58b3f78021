use std::time::{Duration, Instant};

/// Measures time, less any in which this process was stopped: by Ctrl-Z, a scheduler or a sleeping
/// machine. No signal announces all of those, so a pause is known by the gap between two readings.
#[derive(Clone, Copy)]
pub(super) struct Stopwatch {
    last_reading: Instant,
    elapsed: Duration,
    /// Processes are not continued at the same instant, so some time after a pause is free too.
    grace: Duration,
}

impl Stopwatch {
    /// It must be read this often.
    pub const TICK: Duration = Duration::from_millis(10);
    const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
    const MAX_GRACE: Duration = Duration::from_secs(1);

    pub fn start() -> Stopwatch {
        Stopwatch { last_reading: Instant::now(), elapsed: Duration::ZERO, grace: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        self.read_at(Instant::now())
    }

    fn read_at(&mut self, now: Instant) -> Duration {
        let gap = now - std::mem::replace(&mut self.last_reading, now);
        if gap >= Stopwatch::SHORTEST_PAUSE {
            self.grace = (gap / 2).clamp(self.grace, Stopwatch::MAX_GRACE);
        } else {
            self.elapsed += gap.saturating_sub(self.grace);
            self.grace = self.grace.saturating_sub(gap);
        }
        self.elapsed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_and_its_grace_are_not_counted() {
        let mut watch = Stopwatch::start();
        let start = watch.last_reading;
        let readings = [10, 25, 125, 165, 205, 215]
            .map(|ms| watch.read_at(start + Duration::from_millis(ms)).as_millis());
        assert_eq!(readings, [10, 25, 25, 25, 55, 65]);
    }
}
