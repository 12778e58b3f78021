//! What is known of each goal that has been worked on. Threads share it without locks.
//!
//! Keys are whole, and nothing is overwritten by another goal: a proof must still be there when the
//! certificate is written. A slot is two words, each claimed once, so no reader sees half a key.

use std::io;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::goal::GoalKey;
use crate::system::SharedArray;

/// An estimate of the work that a proof still needs. Infinite once the goal is refuted.
pub(super) type Cost = f32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Status {
    Open(Cost),
    /// For a win, with the most turns until a man leaves the board.
    Proved {
        rank: u16,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct NodeInfo {
    pub status: Status,
    /// Expansions spent on the goal, as far as this counts.
    pub work: u16,
}

// The second word: the rest of the key, two flags, the work, and the status.
const KEY_SHIFT: u32 = 64 - (GoalKey::BITS - 64);
const TAKEN: u64 = 1 << 48;
const MARKED: u64 = 1 << 47;
const MAX_WORK: u16 = u16::MAX >> 1;
/// A cost's sign bit, which no cost uses.
const PROVED: u32 = 1 << 31;

impl NodeInfo {
    #[inline(always)]
    fn to_bits(self) -> u64 {
        let status = match self.status {
            Status::Open(cost) => cost.to_bits(),
            Status::Proved { rank } => PROVED | u32::from(rank),
        };
        u64::from(self.work.min(MAX_WORK)) << 32 | u64::from(status)
    }

    #[inline(always)]
    fn from_bits(bits: u64) -> NodeInfo {
        let status = match bits as u32 {
            cost @ ..PROVED => Status::Open(Cost::from_bits(cost)),
            _ => Status::Proved { rank: bits as u16 },
        };
        NodeInfo { status, work: (bits >> 32) as u16 & MAX_WORK }
    }

    pub fn is_proved(self) -> bool {
        matches!(self.status, Status::Proved { .. })
    }
}

/// A goal and what is known of it, in the two words of a slot.
#[derive(Clone, Copy)]
pub(super) struct GoalRecord(pub [u64; 2]);

impl GoalRecord {
    #[inline(always)]
    fn new(key: GoalKey, info: u64) -> GoalRecord {
        // The first word is never zero, since it has a bit for each man.
        GoalRecord([key.0 as u64, ((key.0 >> 64) as u64) << KEY_SHIFT | TAKEN | info])
    }

    pub fn key(self) -> GoalKey {
        GoalKey(u128::from(self.0[1] >> KEY_SHIFT) << 64 | u128::from(self.0[0]))
    }

    pub fn info(self) -> NodeInfo {
        NodeInfo::from_bits(self.0[1])
    }
}

type Slot = [AtomicU64; 2];

/// Its owner sees to it that it never fills.
pub(super) struct ProofTable(SharedArray<AtomicU64>);

impl ProofTable {
    pub const SLOT_BYTES: usize = size_of::<Slot>();

    pub fn new(slots: usize) -> io::Result<ProofTable> {
        SharedArray::new(2 * slots).map(ProofTable)
    }

    #[inline(always)]
    fn slots(&self) -> &[Slot] {
        self.0.as_chunks().0
    }

    pub fn slot_count(&self) -> usize {
        self.slots().len()
    }

    #[inline(always)]
    fn home(&self, key: GoalKey) -> usize {
        ((u128::from(key.hash()) * self.slot_count() as u128) >> 64) as usize
    }

    /// The slots in which a goal may be, in the order that they are tried.
    #[inline(always)]
    fn candidates(&self, key: GoalKey) -> impl Iterator<Item = &Slot> {
        let (before, after) = self.slots().split_at(self.home(key));
        after.iter().chain(before)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: GoalKey) {
        prefetch_index::prefetch_index(self.slots(), self.home(key));
    }

    /// The second word of the goal's slot.
    #[inline(always)]
    fn find(&self, key: GoalKey) -> Option<&AtomicU64> {
        let GoalRecord([first, second]) = GoalRecord::new(key, 0);
        for slot in self.candidates(key) {
            match slot[0].load(Relaxed) {
                0 => break,
                word if word == first && is_same_goal(slot[1].load(Relaxed), second) => {
                    return Some(&slot[1]);
                }
                _ => {}
            }
        }
        None
    }

    #[inline(always)]
    pub fn get(&self, key: GoalKey) -> Option<NodeInfo> {
        self.find(key).map(|word| NodeInfo::from_bits(word.load(Relaxed)))
    }

    /// Says whether the goal is new. A proof stays as it is, since other ranks rest on its own.
    pub fn set(&self, key: GoalKey, info: NodeInfo) -> bool {
        let GoalRecord([first, second]) = GoalRecord::new(key, info.to_bits());
        for slot in self.candidates(key) {
            if replace_if(&slot[0], first, |word| word == 0).is_err_and(|word| word != first) {
                continue;
            }
            let is_open =
                |word| is_same_goal(word, second) && !NodeInfo::from_bits(word).is_proved();
            match replace_if(&slot[1], second, |word| word == 0 || is_open(word)) {
                Ok(word) => return word == 0,
                Err(word) if is_same_goal(word, second) => return false,
                Err(_) => {}
            }
        }
        unreachable!("the solver keeps room for all that a round can add")
    }

    /// Marks a goal that is there, and says whether it had no mark.
    pub fn mark(&self, key: GoalKey) -> bool {
        self.find(key).is_some_and(|word| word.fetch_or(MARKED, Relaxed) & MARKED == 0)
    }

    pub fn is_marked(&self, key: GoalKey) -> bool {
        self.find(key).is_some_and(|word| word.load(Relaxed) & MARKED != 0)
    }

    pub fn records(&self) -> impl Iterator<Item = GoalRecord> {
        self.slots().iter().filter_map(record)
    }

    pub fn resized(&self, slots: usize) -> io::Result<ProofTable> {
        let proof_table = ProofTable::new(slots)?;
        self.slots().par_iter().filter_map(record).for_each(|record| {
            proof_table.set(record.key(), record.info());
        });
        Ok(proof_table)
    }

    /// Forgets the goals that `keep` refuses, and counts the rest.
    pub fn retain(&mut self, keep: impl Fn(NodeInfo) -> bool) -> usize {
        // From a gap on, a goal that is put back lands no later than it was.
        let gap = self.slots().iter().position(|slot| record(slot).is_none()).unwrap_or(0);
        let (before, after) = self.slots().split_at(gap);
        let mut kept = 0;
        for slot in after.iter().chain(before) {
            if let Some(record) = record(slot) {
                slot.iter().for_each(|word| word.store(0, Relaxed));
                kept += usize::from(keep(record.info()) && self.set(record.key(), record.info()));
            }
        }
        kept
    }
}

/// Either way, it returns the word that was there.
fn replace_if(word: &AtomicU64, new: u64, gives_way: impl Fn(u64) -> bool) -> Result<u64, u64> {
    let mut old = word.load(Relaxed);
    while gives_way(old) {
        match word.compare_exchange_weak(old, new, Relaxed, Relaxed) {
            Ok(_) => return Ok(old),
            Err(other) => old = other,
        }
    }
    Err(old)
}

#[inline(always)]
fn is_same_goal(word: u64, other: u64) -> bool {
    (word ^ other) < TAKEN
}

fn record(slot: &Slot) -> Option<GoalRecord> {
    let [first, second] = slot.each_ref().map(|word| word.load(Relaxed));
    (first != 0).then_some(GoalRecord([first, second & !MARKED]))
}
