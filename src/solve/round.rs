//! What the threads share while they work on one goal, for a set number of expansions.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, Ordering::Relaxed};

use super::goal::GoalKey;
use super::memo::Memo;
use crate::tablebase::Tablebase;

const CROWD_SLOTS: usize = 1 << 14;

pub(super) type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

pub(super) struct Round<'a> {
    pub tables: &'a Tablebase,
    pub memo: &'a Memo,
    must_stop: MustStop<'a>,
    allowance: AtomicI64,
    is_over: AtomicBool,
    /// By hash, the threads that are at work below a goal. A false count only changes the order.
    crowds: Vec<AtomicU8>,
}

impl<'a> Round<'a> {
    pub fn new(
        tables: &'a Tablebase,
        memo: &'a Memo,
        expansions: u64,
        must_stop: MustStop<'a>,
    ) -> Self {
        let crowds = (0..CROWD_SLOTS).map(|_| AtomicU8::new(0)).collect();
        let (allowance, is_over) = (AtomicI64::new(expansions as i64), AtomicBool::new(false));
        Round { tables, memo, must_stop, allowance, is_over, crowds }
    }

    #[inline(always)]
    pub fn crowd(&self, key: GoalKey) -> &AtomicU8 {
        &self.crowds[key.hash() as usize % CROWD_SLOTS]
    }

    pub fn spend(&self, expansions: u64) {
        let expansions = expansions as i64;
        if self.allowance.fetch_sub(expansions, Relaxed) <= expansions || (self.must_stop)() {
            self.end();
        }
    }

    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}
