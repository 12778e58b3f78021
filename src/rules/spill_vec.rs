use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;

/// Holds the steps of any position met in play. Set-ups reach 131,987 turns, and spill.
const INLINE_CAPACITY: usize = 96;

/// A list that lives on the stack until it outgrows it.
pub(crate) struct SpillVec<T> {
    inline: ArrayVec<T, INLINE_CAPACITY>,
    /// Every item, once `inline` is full and another came.
    spilled: Vec<T>,
}

impl<T: Copy> SpillVec<T> {
    #[inline(always)]
    pub fn new() -> SpillVec<T> {
        SpillVec { inline: ArrayVec::new(), spilled: Vec::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.inline.try_push(item).is_err() {
            // Handed to a cold function, the item would always go by way of the stack.
            self.spill();
            self.spilled.push(item);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.inline.clear();
        self.spilled.clear();
    }

    #[inline(always)]
    pub fn has_spilled(&self) -> bool {
        !self.spilled.is_empty()
    }

    #[cold]
    #[inline(never)]
    fn spill(&mut self) {
        if !self.has_spilled() {
            self.spilled.extend_from_slice(&self.inline);
        }
    }
}

impl<T: Copy> Deref for SpillVec<T> {
    type Target = [T];
    #[inline(always)]
    fn deref(&self) -> &[T] {
        if self.has_spilled() { &self.spilled } else { &self.inline }
    }
}

impl<T: Copy> DerefMut for SpillVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        if self.has_spilled() { &mut self.spilled } else { &mut self.inline }
    }
}
