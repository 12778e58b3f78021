//! What the threads share while they work on one goal, for a set number of expansions.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, Ordering::Relaxed};

use super::goal::GoalKey;
use super::proof_table::ProofTable;
use crate::tablebase::Tablebase;

const WORKER_SLOTS: usize = 1 << 14;

pub(super) type MustStop<'a> = &'a (dyn Fn() -> bool + Sync);

pub(super) struct Round<'a> {
    pub tables: &'a Tablebase,
    pub proof_table: &'a ProofTable,
    must_stop: MustStop<'a>,
    allowance: AtomicI64,
    is_over: AtomicBool,
    /// By hash, the threads that are at work below a goal. A false count only changes the order.
    workers: Vec<AtomicU8>,
}

impl<'a> Round<'a> {
    pub fn new(
        tables: &'a Tablebase,
        proof_table: &'a ProofTable,
        expansions: u64,
        must_stop: MustStop<'a>,
    ) -> Self {
        let workers = (0..WORKER_SLOTS).map(|_| AtomicU8::new(0)).collect();
        let (allowance, is_over) = (AtomicI64::new(expansions as i64), AtomicBool::new(false));
        Round { tables, proof_table, must_stop, allowance, is_over, workers }
    }

    #[inline(always)]
    pub fn workers(&self, key: GoalKey) -> &AtomicU8 {
        &self.workers[key.hash() as usize % WORKER_SLOTS]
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
