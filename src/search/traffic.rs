//! Keeps threads that share a position from searching the same turn at once (ABDADA).

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::key::Key;

const SLOTS: usize = 4096;

/// The positions that some thread is searching. A lost or false mark only changes the order.
pub(super) struct Traffic(Box<[AtomicU32; SLOTS]>);

impl Traffic {
    /// Shallower subtrees are finished sooner than a mark travels between processors.
    pub const MIN_DEPTH: i32 = 4;

    pub fn new() -> Traffic {
        Traffic(Box::new([const { AtomicU32::new(0) }; SLOTS]))
    }

    fn slot(&self, key: Key) -> (&AtomicU32, u32) {
        (&self.0[key.0 as usize % SLOTS], (key.0 >> 32) as u32)
    }

    pub fn is_busy(&self, key: Key) -> bool {
        let (slot, mark) = self.slot(key);
        slot.load(Relaxed) == mark
    }

    pub fn enter(&self, key: Key) {
        let (slot, mark) = self.slot(key);
        slot.store(mark, Relaxed);
    }

    pub fn leave(&self, key: Key) {
        let (slot, mark) = self.slot(key);
        let _ = slot.compare_exchange(mark, 0, Relaxed, Relaxed);
    }
}
