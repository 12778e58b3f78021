use std::io;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// A large array that threads read and write at random. It begins as zeros, takes memory only as
/// it is touched, and sits on huge pages where the system has them.
pub(crate) struct SharedWords(MmapRaw);

impl SharedWords {
    pub fn new(length: usize) -> io::Result<SharedWords> {
        let memory = MmapMut::map_anon(length.saturating_mul(size_of::<AtomicU64>()))?;
        // Only a hint: where huge pages are refused the array is slower, and still right.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(SharedWords(memory.into()))
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        let length = self.0.len() / size_of::<AtomicU64>();
        // SAFETY: the mapping is private to `self`, page-aligned, zero-filled and `length` words
        // long, and it is only ever reached through these atomics. A `Vec` would need no `unsafe`
        // but cannot ask for huge pages; docs/performance.md has what they gain.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), length) }
    }
}

/// Bytes that the machine, or the container if it has a limit, can still give.
pub(crate) fn available_memory() -> u64 {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(memory);
    let container =
        system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    system.available_memory().min(container.unwrap_or(u64::MAX))
}
