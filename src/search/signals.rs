use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};
use std::time::Instant;

/// Lets other threads stop one search or start its clock, before or while it runs.
///
/// Clones share their state. Make a new one for each search, so that a late signal cannot reach
/// the next.
#[derive(Clone, Debug, Default)]
pub struct Signals(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stop: AtomicBool,
    ponder_hit: OnceLock<Instant>,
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
        self.0.stop.store(true, Ordering::Relaxed);
        self.wake();
    }

    /// Tells a pondering search that the opponent played the expected turn.
    pub fn ponder_hit(&self) {
        self.0.ponder_hit.get_or_init(Instant::now);
        self.wake();
    }

    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        &self.0.stop
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stop.load(Ordering::Relaxed)
    }

    pub(super) fn ponder_hit_at(&self) -> Option<Instant> {
        self.0.ponder_hit.get().copied()
    }

    /// Sleeps until a signal makes `condition` true.
    pub(super) fn wait_until(&self, condition: impl Fn() -> bool) {
        let guard = self.0.sleeping.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(guard, |()| !condition()));
    }

    fn wake(&self) {
        // Taking the lock orders this after a sleeper's check, so that no wake-up is missed.
        drop(self.0.sleeping.lock());
        self.0.changed.notify_all();
    }
}
