use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};

use super::Limits;
use crate::system::locked;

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
