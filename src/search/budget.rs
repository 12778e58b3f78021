//! How much of the clock one turn may take.

use std::time::{Duration, Instant};

use super::{Clock, Limits, Signals};
use crate::rules::{Game, Stepping};

/// The most turns that a clock is spread over.
const HORIZON: u32 = 22;
/// The same where men never step back, so that games are short and decided early.
const FORWARD_HORIZON: u32 = 12;
/// How far past its share a turn may run to finish an iteration.
const STRETCH: u32 = 4;

pub(super) struct Budget<'a> {
    signals: &'a Signals,
    started: Instant,
    infinite: bool,
    ponder: bool,
    /// What a turn should take on average, when there is a clock to save for later.
    share: Option<Duration>,
    /// What a turn must not exceed.
    cap: Option<Duration>,
}

impl<'a> Budget<'a> {
    pub fn new(
        game: &Game,
        limits: &Limits,
        signals: &'a Signals,
        overhead: Duration,
    ) -> Budget<'a> {
        let allowance = limits.clock.map(|clock| allow(clock, overhead, horizon(game)));
        Budget {
            signals,
            started: Instant::now(),
            infinite: limits.infinite,
            ponder: limits.ponder,
            share: allowance.map(|(share, _)| share),
            cap: allowance.map(|(_, cap)| cap).into_iter().chain(limits.move_time).min(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether the search must end now.
    pub fn is_spent(&self) -> bool {
        let overdue = |(start, cap): (Instant, Duration)| start.elapsed() >= cap;
        self.signals.is_stopped() || self.clock_start().zip(self.cap).is_some_and(overdue)
    }

    /// Whether `fraction` of the turn's share is used. Time spent pondering counts: it did the work.
    pub fn has_used(&self, fraction: f64) -> bool {
        let used = |share: Duration| self.elapsed().as_secs_f64() >= share.as_secs_f64() * fraction;
        self.clock_start().is_some() && self.share.is_some_and(used)
    }

    pub fn is_timed(&self) -> bool {
        self.cap.is_some()
    }

    /// An infinite or pondering search that runs out of work may not answer before it is told to.
    pub fn wait_for_leave(&self) {
        self.signals.wait_until(|| self.signals.is_stopped() || self.clock_start().is_some());
    }

    fn clock_start(&self) -> Option<Instant> {
        match (self.infinite, self.ponder) {
            (true, _) => None,
            (false, true) => self.signals.ponder_hit_at(),
            (false, false) => Some(self.started),
        }
    }
}

/// How many of its own turns the side to move saves time for.
fn horizon(game: &Game) -> u32 {
    let most = match game.position().variant().rules().stepping {
        Stepping::Forward => FORWARD_HORIZON,
        Stepping::Free | Stepping::NoReturn => HORIZON,
    };
    game.turns_until_move_limit().map_or(most, |turns| turns.div_ceil(2).min(most))
}

/// The share and the cap of one turn.
fn allow(clock: Clock, overhead: Duration, horizon: u32) -> (Duration, Duration) {
    let turns = clock.moves_to_go.map_or(horizon, |turns| turns.min(horizon)).max(1);
    // A reserve of several overheads absorbs the stalls of a busy machine.
    let usable = clock.remaining.saturating_sub(overhead.saturating_mul(turns.min(5)));
    let share = (usable / turns).saturating_add(clock.increment / 4 * 3);
    let cap = share.saturating_mul(STRETCH).min(usable / if turns == 1 { 4 } else { 6 } * 3);
    (share.min(cap), cap)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rules::{Position, Variant};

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
            let (share, cap) = allow(Clock { remaining, increment, moves_to_go }, overhead, horizon);
            prop_assert!(share <= cap && cap <= remaining.saturating_sub(overhead));
        }
    }

    #[test]
    fn fewer_turns_to_go_get_more_time_each() {
        let clock = Clock::new(Duration::from_secs(60), Duration::ZERO);
        let share = |clock, horizon| allow(clock, Duration::ZERO, horizon).0;
        let refilled = Clock { moves_to_go: Some(10), ..clock };
        assert_eq!(share(refilled, HORIZON), Duration::from_secs(6));
        assert_eq!(share(refilled, 4), Duration::from_secs(15));
        assert!(share(clock, HORIZON) < Duration::from_secs(3));
    }

    #[test]
    fn a_game_that_ends_sooner_saves_for_fewer_turns() {
        let at_start = |variant| horizon(&Game::new(Position::start(variant)));
        assert!(at_start(Variant::Forward) < at_start(Variant::Forced));
        assert_eq!(at_start(Variant::CodeCup), HORIZON);
    }
}
