//! Unpacked chunks, shared by all threads. Each has one slot that it can go in.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::value::Values;

/// A chunk's number among those of all layers, and its stored values.
type Contents = Option<(usize, Box<Values>)>;

pub(super) struct Cache(Vec<Mutex<Contents>>);

/// One chunk's slot, locked.
pub(super) struct Slot<'a> {
    chunk: usize,
    contents: MutexGuard<'a, Contents>,
}

impl Cache {
    /// What a chunk takes, with the allocator's share.
    pub const CHUNK_BYTES: u64 = (size_of::<Mutex<Contents>>() + size_of::<Values>() + 16) as u64;

    pub fn new(slots: usize) -> Cache {
        Cache((0..slots.max(1)).map(|_| Mutex::default()).collect())
    }

    pub fn slot(&self, chunk: usize) -> Slot<'_> {
        let contents = self.0[chunk % self.0.len()].lock().unwrap_or_else(PoisonError::into_inner);
        Slot { chunk, contents }
    }
}

impl Slot<'_> {
    pub fn get(&self) -> Option<&Values> {
        self.contents
            .as_ref()
            .filter(|(chunk, _)| *chunk == self.chunk)
            .map(|(_, values)| &**values)
    }

    pub fn set(&mut self, values: Values) {
        *self.contents = Some((self.chunk, Box::new(values)));
    }
}
