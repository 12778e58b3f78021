//! The platform of a machine with an operating system.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::time::{Duration, Instant};

use super::{Platform, ThreadPool};

/// More threads than this for each processor only slow each other down and overrun the clock.
const THREADS_PER_PROCESSOR: usize = 8;

struct Native {
    epoch: Instant,
}

pub(crate) fn default_platform() -> impl Platform {
    Native { epoch: Instant::now() }
}

impl Platform for Native {
    fn now(&self) -> Option<Duration> {
        Some(self.epoch.elapsed())
    }

    fn random_seed(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn thread_pool(&self, count: usize) -> io::Result<Box<dyn ThreadPool>> {
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        if count > processors * THREADS_PER_PROCESSOR {
            let cause = format!("that is far past this machine's {processors} processors");
            return Err(io::Error::other(cause));
        }
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count - 1);
        let pool = builder.thread_name(|index| format!("search-{index}")).build();
        Ok(Box::new(Helpers(pool.map_err(io::Error::other)?)))
    }
}

/// The threads besides the caller's.
struct Helpers(rayon::ThreadPool);

impl ThreadPool for Helpers {
    fn run(&self, work: &(dyn Fn(usize) + Sync)) {
        self.0.in_place_scope(|scope| {
            for index in 1..=self.0.current_num_threads() {
                scope.spawn(move |_| work(index));
            }
            work(0);
        });
    }
}
