//! Time management: the stopwatch, and the soft and the hard limit of one turn.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::{Clock, Limits, Signals, Tuning};
use crate::rules::Game;
use crate::system::Platform;

/// What a tick is taken to last without a clock. The search ticks every 256 nodes.
const MICROSECONDS_PER_TICK: u64 = 50;
const MICROSECONDS_BETWEEN_POLLS: u64 = 1000;

/// Lets a host with one thread read its input, and so give signals, while work goes on.
pub(crate) type Poll<'a> = Option<&'a (dyn Fn() + Sync)>;

/// The time since some work began, by the platform's clock or for want of one by the work done.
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

/// How many times its soft limit a turn may take to finish an iteration.
const HARD_PER_SOFT: u32 = 4;

/// How long past the hard limit the tables may still be read at the root. An exact turn is worth that,
/// but a busy disk must not lose the game on time.
const GRACE_FOR_TABLES: Duration = Duration::from_millis(100);

pub(crate) struct Budget<'a> {
    signals: &'a Signals,
    stopwatch: Stopwatch<'a>,
    infinite: bool,
    /// When the side's own clock began to run: at once, or when a ponder hit was seen.
    clock_start: OnceLock<Duration>,
    /// What a turn should take on average, when there is a clock to save for later.
    soft_limit: Option<Duration>,
    /// What a turn must not exceed.
    hard_limit: Option<Duration>,
}

impl<'a> Budget<'a> {
    pub fn new(
        game: &Game,
        limits: &Limits,
        signals: &'a Signals,
        stopwatch: Stopwatch<'a>,
        overhead: Duration,
    ) -> Budget<'a> {
        let (soft, hard) = limits.clock.map(|clock| allot(clock, overhead, horizon(game))).unzip();
        Budget {
            signals,
            stopwatch,
            infinite: limits.infinite,
            clock_start: if limits.ponder { OnceLock::new() } else { Duration::ZERO.into() },
            soft_limit: soft,
            hard_limit: hard.into_iter().chain(limits.move_time).min(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.stopwatch.elapsed()
    }

    /// Whether the search must end now. To be asked after every few tens of microseconds of work.
    pub fn is_spent(&self) -> bool {
        self.stopwatch.tick();
        self.signals.is_stopped() || self.has_passed(self.hard_limit)
    }

    /// Whether not even the tables may be read any more.
    pub fn is_overdue(&self) -> bool {
        self.has_passed(self.hard_limit.map(|limit| limit.saturating_add(GRACE_FOR_TABLES)))
    }

    /// Whether `fraction` of the soft limit is used. Time spent pondering counts: it did the work.
    pub fn has_used(&self, fraction: f64) -> bool {
        let used = |limit: Duration| self.elapsed().as_secs_f64() >= limit.as_secs_f64() * fraction;
        self.clock_start().is_some() && self.soft_limit.is_some_and(used)
    }

    /// Whether half of the soft limit is used, or failing that of the hard one.
    pub fn is_half_gone(&self) -> bool {
        self.has_passed(self.soft_limit.or(self.hard_limit).map(|limit| limit / 2))
    }

    pub fn is_timed(&self) -> bool {
        self.hard_limit.is_some()
    }

    fn has_passed(&self, limit: Option<Duration>) -> bool {
        let is_past = |(start, limit)| self.elapsed().saturating_sub(start) >= limit;
        self.clock_start().zip(limit).is_some_and(is_past)
    }

    fn clock_start(&self) -> Option<Duration> {
        if self.signals.is_ponder_hit() {
            self.clock_start.get_or_init(|| self.elapsed());
        }
        self.clock_start.get().copied().filter(|_| !self.infinite)
    }
}

/// How many of its own turns the side to move saves time for.
fn horizon(game: &Game) -> u32 {
    let most = Tuning::of(game.position().rule_set()).time_horizon;
    game.position().turns_until_move_limit().map_or(most, |turns| turns.div_ceil(2).min(most))
}

/// The soft and the hard limit of one turn.
fn allot(clock: Clock, overhead: Duration, horizon: u32) -> (Duration, Duration) {
    let turns = clock.moves_to_go.map_or(horizon, |turns| turns.min(horizon)).max(1);
    // A reserve of several overheads absorbs the stalls of a busy machine.
    let usable = clock.remaining.saturating_sub(overhead.saturating_mul(turns.min(5)));
    let soft = (usable / turns).saturating_add(clock.increment / 4 * 3);
    let hard = soft.saturating_mul(HARD_PER_SOFT).min(usable / if turns == 1 { 4 } else { 6 } * 3);
    (soft.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::{Position, Variant};

    const HORIZON: u32 = Tuning::DEFAULT.time_horizon;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_clock_is_overdrawn(
            remaining in prop_oneof![0..200_u64, any::<u64>()],
            increment in prop_oneof![0..200_u64, any::<u64>()],
            moves_to_go in prop::option::of(0..50_u32),
            overhead in 0..50_u64,
            horizon in 0..=HORIZON,
        ) {
            let [remaining, increment, overhead] = [remaining, increment, overhead].map(Duration::from_millis);
            let (soft, hard) = allot(Clock { remaining, increment, moves_to_go }, overhead, horizon);
            prop_assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
        }
    }

    #[test]
    fn fewer_turns_to_go_get_more_time_each() {
        let clock = Clock::new(Duration::from_secs(60), Duration::ZERO);
        let soft = |clock, horizon| allot(clock, Duration::ZERO, horizon).0;
        let refilled = Clock { moves_to_go: Some(10), ..clock };
        assert_eq!(soft(refilled, HORIZON), Duration::from_secs(6));
        assert_eq!(soft(refilled, 4), Duration::from_secs(15));
        assert!(soft(clock, HORIZON) < Duration::from_secs(3));
    }

    #[test]
    fn a_game_that_ends_sooner_saves_for_fewer_turns() {
        let at_start = |variant| horizon(&Game::new(Position::start(variant)));
        assert!(at_start(Variant::Forward) < at_start(Variant::Forced));
        assert_eq!(at_start(Variant::CodeCup), HORIZON);
    }
}
