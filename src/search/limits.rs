//! What ends a search: its limits, and signals from other threads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::rules::Turn;
use crate::system::locked;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// The time added after each turn.
    pub increment: Duration,
    /// The side's own turns until the clock is refilled; `None` if it never is.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that must last the game.
    pub fn new(remaining: Duration, increment: Duration) -> Clock {
        Clock { remaining, increment, moves_to_go: None }
    }
}

/// When a search ends: at the first limit reached. A limit of zero gives a legal turn at once.
///
/// ```
/// let mut limits = alquerque_engine::Limits::default();
/// limits.depth = Some(8);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration, in turns.
    pub depth: Option<u32>,
    /// Positions visited.
    pub nodes: Option<u64>,
    /// Time for this turn.
    pub move_time: Option<Duration>,
    /// Looks for a win within this many turns, counting both sides'.
    pub win_in: Option<u32>,
    /// A clock to budget from.
    pub clock: Option<Clock>,
    /// Ignores time, and returns only after [`Signals::stop`].
    pub infinite: bool,
    /// Like `infinite` until [`Signals::ponder_hit`] starts the clock.
    pub ponder: bool,
    /// The only turns to choose from. If none of them is legal, all legal turns are searched.
    pub turns: Vec<Turn>,
}

/// Lets other threads stop one search or start its clock, before or while it runs.
///
/// Clones share their state. Make a new one for each search, so that a late signal cannot reach
/// the next.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stop: AtomicBool,
    ponder_hit: AtomicBool,
    sleeping: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    /// Signals with none given yet.
    pub fn new() -> Signals {
        Signals::default()
    }

    /// Ends the search, which returns its best turn so far.
    pub fn stop(&self) {
        self.raise(&self.0.stop);
    }

    /// Tells a pondering search that the opponent played the expected turn.
    pub fn ponder_hit(&self) {
        self.raise(&self.0.ponder_hit);
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.0.stop
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stop.load(Relaxed)
    }

    pub(super) fn is_ponder_hit(&self) -> bool {
        self.0.ponder_hit.load(Relaxed)
    }

    /// An infinite or pondering search that runs out of work may not answer before it is told to.
    pub(crate) fn wait_until_answer_is_due(&self, limits: &Limits) {
        // With one thread in all, no signal could come.
        if cfg!(all(target_family = "wasm", not(target_feature = "atomics"))) {
            return;
        }
        let is_open_ended = || limits.infinite || (limits.ponder && !self.is_ponder_hit());
        let guard = locked(&self.0.sleeping);
        drop(self.0.changed.wait_while(guard, |()| is_open_ended() && !self.is_stopped()));
    }

    fn raise(&self, flag: &AtomicBool) {
        flag.store(true, Relaxed);
        // Taking the lock orders this after a sleeper's check, so that no wake-up is missed.
        drop(self.0.sleeping.lock());
        self.0.changed.notify_all();
    }
}
