use std::sync::Mutex;

use super::value::Values;
use crate::system::locked;

/// A chunk's number among those of all layers, and its stored values.
type CacheSlot = Mutex<Option<(usize, Box<Values>)>>;

/// Unpacked chunks, shared by all threads. Each has one slot that it can go in.
pub(super) struct Cache(Vec<CacheSlot>);

impl Cache {
    /// What a chunk takes, with the allocator's share.
    pub const CHUNK_BYTES: u64 = (size_of::<CacheSlot>() + size_of::<Values>() + 16) as u64;

    pub fn new(slots: usize) -> Cache {
        Cache((0..slots.max(1)).map(|_| Mutex::default()).collect())
    }

    pub fn read<T>(&self, chunk: usize, read: impl FnOnce(&Values) -> T) -> Option<T> {
        let slot = locked(&self.0[chunk % self.0.len()]);
        slot.as_ref().filter(|(number, _)| *number == chunk).map(|(_, values)| read(values))
    }

    pub fn insert(&self, chunk: usize, values: Values) {
        *locked(&self.0[chunk % self.0.len()]) = Some((chunk, Box::new(values)));
    }
}
