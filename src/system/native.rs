//! The time, threads and memory of a machine with an operating system.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::{Duration, Instant};
use std::{io, process, thread};

use memmap2::{Mmap, MmapMut, MmapRaw};

#[cfg(target_os = "linux")]
pub(crate) use super::cgroup::available_memory;
use super::platform::{Platform, ThreadPool};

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
        let processors = thread::available_parallelism().map_or(1, usize::from);
        if count > processors * THREADS_PER_PROCESSOR {
            let cause = format!("that is far past this machine's {processors} processors");
            return Err(io::Error::other(cause));
        }
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count - 1);
        let pool = builder.thread_name(|index| format!("search-{index}")).build();
        Ok(Box::new(Helpers { pool: pool.map_err(io::Error::other)?, process: process::id() }))
    }
}

/// The threads besides the caller's.
struct Helpers {
    pool: rayon::ThreadPool,
    /// The one that has the pool's threads. A process that was forked from it has none of them.
    process: u32,
}

impl ThreadPool for Helpers {
    fn run(&self, work: &(dyn Fn(usize) + Sync)) {
        let helpers = 1..=self.pool.current_num_threads();
        if process::id() == self.process {
            self.pool.in_place_scope(|scope| {
                helpers.for_each(|index| scope.spawn(move |_| work(index)));
                work(0);
            });
        } else {
            thread::scope(|scope| {
                helpers.for_each(|index| _ = scope.spawn(move || work(index)));
                work(0);
            });
        }
    }
}

/// Zeros that take memory only as they are touched, on huge pages where the system has them.
pub(crate) fn huge_pages(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only a hint: where huge pages are refused the memory is slower, and still right.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// The atomic integers, for which zero bytes are a value.
pub(crate) trait Atomic: Sync {}
impl Atomic for AtomicU8 {}
impl Atomic for AtomicU64 {}

/// A large array on [`huge_pages`] that threads read and write at random.
pub(crate) struct SharedArray<A>(MmapRaw, PhantomData<A>);

impl<A: Atomic> SharedArray<A> {
    pub fn new(length: usize) -> io::Result<SharedArray<A>> {
        let memory = huge_pages(length.saturating_mul(size_of::<A>()))?;
        Ok(SharedArray(memory.into(), PhantomData))
    }
}

impl<A: Atomic> Deref for SharedArray<A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        let length = self.0.len() / size_of::<A>();
        // SAFETY: the mapping is private to `self`, page-aligned, zero-filled and `length` items
        // long, and it is only ever reached through these atomics. A `Vec` would need no `unsafe`
        // but cannot ask for huge pages, which make `bench --variant forward` 1.08 times as fast.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), length) }
    }
}

/// A file's bytes, which engines share and read only as they look them up.
pub(crate) fn map(file: &File) -> io::Result<impl Deref<Target = [u8]> + Send + Sync + use<>> {
    // SAFETY: sound while nobody rewrites the file in place, and this program only ever renames a
    // new file over it.
    unsafe { Mmap::map(file) }
}

/// Bytes that the machine can still give.
#[cfg(not(target_os = "linux"))]
pub(crate) fn available_memory() -> u64 {
    use sysinfo::{MemoryRefreshKind, RefreshKind, System};

    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    if cfg!(target_vendor = "apple") {
        // There "available" includes the pages that programs are using. "Used" is those, with the
        // wired and compressed ones and without cached files.
        system.total_memory().saturating_sub(system.used_memory())
    } else {
        system.available_memory()
    }
}
