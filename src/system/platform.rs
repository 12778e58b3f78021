//! What the engine asks of the machine that it runs on.

use std::io;
use std::time::Duration;

/// The clock, randomness and threads that an [`Engine`](crate::Engine) uses.
///
/// [`Engine::new`](crate::Engine::new) takes them from the operating system. Where there is none,
/// as in a browser, give [`Engine::on`](crate::Engine::on) those that the host has. Each method
/// that is left out does without.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// use alquerque_engine::{Engine, Platform};
///
/// struct ClockOnly(Instant);
///
/// impl Platform for ClockOnly {
///     fn now(&self) -> Option<Duration> {
///         Some(self.0.elapsed())
///     }
/// }
///
/// let mut engine = Engine::on(ClockOnly(Instant::now()));
/// assert!(engine.set_threads(2).is_err());
/// ```
pub trait Platform: Send + Sync {
    /// The time since any fixed moment. A search asks some ten thousand times a second.
    ///
    /// Without a clock the search estimates time from its work, at five million positions a second.
    fn now(&self) -> Option<Duration> {
        None
    }

    /// Seeds the chance in the play of the weaker levels. An engine asks once.
    fn random_seed(&self) -> u64 {
        0
    }

    /// Makes a pool of `count` threads, at least two, of which the one that searches is the first.
    fn thread_pool(&self, count: usize) -> io::Result<Box<dyn ThreadPool>> {
        _ = count;
        Err(io::Error::new(io::ErrorKind::Unsupported, "this platform has one thread"))
    }
}

/// The threads that a [`Platform`] lends to a search.
///
/// ```
/// use alquerque_engine::ThreadPool;
///
/// struct FreshThreads(usize);
///
/// impl ThreadPool for FreshThreads {
///     fn run(&self, work: &(dyn Fn(usize) + Sync)) {
///         std::thread::scope(|scope| {
///             for index in 1..self.0 {
///                 scope.spawn(move || work(index));
///             }
///             work(0);
///         });
///     }
/// }
///
/// FreshThreads(3).run(&|index| assert!(index < 3));
/// ```
pub trait ThreadPool: Send + Sync {
    /// Calls `work` on every thread at once with that thread's index, 0 being the calling thread's,
    /// and returns when all have finished.
    fn run(&self, work: &(dyn Fn(usize) + Sync));
}
