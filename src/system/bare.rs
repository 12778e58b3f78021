//! What stands in for an operating system where there is none.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;

use super::platform::Platform;

struct Bare;

impl Platform for Bare {}

pub(crate) fn default_platform() -> impl Platform {
    Bare
}

/// No memory is promised here that is not given, so an allocation that succeeds is safe to use.
pub(crate) fn available_memory() -> u64 {
    u64::MAX
}

/// A large array of zeros, read and written at random.
pub(crate) struct SharedArray<A>(Vec<A>);

impl<A: Default> SharedArray<A> {
    pub fn new(length: usize) -> io::Result<SharedArray<A>> {
        let mut items = Vec::new();
        items.try_reserve_exact(length)?;
        items.resize_with(length, A::default);
        Ok(SharedArray(items))
    }
}

impl<A> Deref for SharedArray<A> {
    type Target = [A];

    #[inline(always)]
    fn deref(&self) -> &[A] {
        &self.0
    }
}

/// There are no memory maps, and files only under WASI.
pub(crate) fn map(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
