use std::io;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::{AtomicU8, AtomicU64};

use memmap2::{MmapMut, MmapRaw};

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

/// Bytes that the machine can still give.
#[cfg(not(target_os = "linux"))]
pub(crate) fn available_memory() -> u64 {
    use sysinfo::{MemoryRefreshKind, RefreshKind, System};

    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    System::new_with_specifics(memory).available_memory()
}
