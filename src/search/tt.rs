//! The tables that all threads share. An entry is one atomic word, so none is ever torn and no
//! lock is needed.

use std::hint::select_unpredictable;
use std::io;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::board::Site;
use crate::rules::{Move, Rules, State, mix, widening_mul};
use crate::system::SharedArray;

/// A hash of a position, and of whatever else its score depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key(pub u64);

impl Key {
    #[inline(always)]
    pub fn of(rules: Rules, state: &State) -> Key {
        Key(state.key(rules))
    }

    #[inline(always)]
    pub fn mixed_with(self, word: u64) -> Key {
        Key(mix(self.0, word))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// Enough of a move to pick it out among the legal ones: its ends, and whether it captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtMove(u16);

impl TtMove {
    /// No step or placement is like it.
    pub const NONE: TtMove = TtMove(0x3FFF);

    #[inline(always)]
    pub const fn of(mv: Move) -> TtMove {
        // Of the captures between two points, the two bits set most apart.
        let kind = if mv.captured.any() { 1 + mv.captured.0 % 7 % 3 } else { 0 };
        TtMove((kind as u16) << 12 | (mv.from.index() << 6 | mv.to.index()) as u16)
    }

    #[inline(always)]
    pub fn as_step(self) -> Option<Move> {
        let site = |bits: u16| Site::from_index(u32::from(bits & 63));
        (self.0 < 1 << 12).then(|| Move::step(site(self.0 >> 6), site(self.0)))
    }
}

/// From the lowest bit: score 16, move 14, depth 7, bound 2, age 3, key check 22. Zero is empty.
#[derive(Clone, Copy)]
pub(super) struct TtEntry(u64);

/// The greatest depth that an entry holds, which no search reaches: that of an exact value.
pub(super) const UNLIMITED_DEPTH: i32 = 0x7F;
const CHECK_SHIFT: u32 = 42;
const AGES: u8 = 8;

impl TtEntry {
    #[inline(always)]
    pub fn score(self) -> i32 {
        i32::from(self.0 as i16)
    }

    #[inline(always)]
    pub fn tt_move(self) -> TtMove {
        TtMove((self.0 >> 16) as u16 & 0x3FFF)
    }

    #[inline(always)]
    pub fn depth(self) -> i32 {
        (self.0 >> 30) as i32 & UNLIMITED_DEPTH
    }

    /// Whether the true score is at least, or at most, the stored one.
    #[inline(always)]
    pub fn is_bound(self, bound: Bound) -> bool {
        (self.0 >> 37) & bound as u64 != 0
    }

    #[inline(always)]
    fn age(self) -> u8 {
        (self.0 >> 39) as u8 % AGES
    }

    #[inline(always)]
    fn has_check_of(self, key: Key) -> bool {
        self.0 ^ key.0 << CHECK_SHIFT < 1 << CHECK_SHIFT
    }
}

type Bucket = [AtomicU64; 4];

pub(super) struct TranspositionTable {
    words: SharedArray<AtomicU64>,
    age: u8,
    is_touched: bool,
}

impl TranspositionTable {
    /// The memory is reserved but untouched, so this takes no time; [`Self::claim`] touches it.
    pub fn new(mib: usize) -> io::Result<TranspositionTable> {
        Ok(TranspositionTable {
            words: SharedArray::new(mib.max(1).saturating_mul(1 << 17))?,
            age: 0,
            is_touched: false,
        })
    }

    /// Has the system hand over every page now, and not one by one during a search.
    pub fn claim(&mut self) {
        if !self.is_touched {
            self.clear();
        }
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        let buckets = self.words.as_chunks().0;
        &buckets[widening_mul(key.0, buckets.len() as u64).1 as usize]
    }

    pub fn clear(&mut self) {
        self.words.iter().for_each(|slot| slot.store(0, Relaxed));
        (self.age, self.is_touched) = (0, true);
    }

    /// Lets the entries of earlier searches give way to new ones.
    pub fn begin_search(&mut self) {
        (self.age, self.is_touched) = ((self.age + 1) % AGES, true);
    }

    /// Starts fetching the key's bucket, so that a later probe need not wait for memory.
    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        // WebAssembly cannot, and is spared working out the key.
        if !cfg!(target_family = "wasm") {
            prefetch_index::prefetch_index(self.bucket(key), 0);
        }
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Option<TtEntry> {
        let mut found = TtEntry(0);
        // An empty slot may seem to fit, but those come last.
        for slot in self.bucket(key).iter().rev() {
            let entry = TtEntry(slot.load(Relaxed));
            found = select_unpredictable(entry.has_check_of(key), entry, found);
        }
        (found.0 != 0).then_some(found)
    }

    #[inline(always)]
    pub fn store(&self, key: Key, depth: i32, bound: Bound, score: i32, tt_move: TtMove) {
        debug_assert!((1..=UNLIMITED_DEPTH).contains(&depth) && i16::try_from(score).is_ok());
        let bucket = self.bucket(key);
        // The position's own entry gives way first, then the oldest and shallowest.
        let mut cheapest = i32::MAX;
        for (index, slot) in bucket.iter().enumerate() {
            let entry = TtEntry(slot.load(Relaxed));
            let staleness = i32::from(self.age.wrapping_sub(entry.age()) % AGES);
            let worth = if entry.0 == 0 { -100 } else { entry.depth() - 4 * staleness };
            let worth = select_unpredictable(entry.has_check_of(key), -200, worth);
            cheapest = cheapest.min(worth << 2 | index as i32);
        }
        let slot = &bucket[cheapest as usize % 4];
        let old = TtEntry(slot.load(Relaxed));
        if old.has_check_of(key) && old.depth() > depth + 3 && old.age() == self.age {
            return;
        }
        let word = u64::from(score as u16)
            | u64::from(tt_move.0) << 16
            | (depth as u64) << 30
            | (bound as u64) << 37
            | u64::from(self.age) << 39
            | key.0 << CHECK_SHIFT;
        slot.store(word, Relaxed);
    }

    /// Thousandths of the table that the current search has written, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.words.iter().take(1000);
        let entries = sample.map(|slot| TtEntry(slot.load(Relaxed)));
        entries.filter(|entry| entry.0 != 0 && entry.age() == self.age).count() as u32
    }
}

const TRAFFIC_SLOTS: usize = 4096;

/// The positions that some thread is searching, which the others put off (ABDADA). A lost or false
/// mark only changes the order.
pub(super) struct Traffic(Box<[AtomicU32; TRAFFIC_SLOTS]>);

impl Traffic {
    /// Shallower subtrees are finished sooner than a mark travels between processors.
    pub const MIN_DEPTH: i32 = 4;

    pub fn new() -> Traffic {
        Traffic(Box::new([const { AtomicU32::new(0) }; TRAFFIC_SLOTS]))
    }

    fn slot(&self, key: Key) -> (&AtomicU32, u32) {
        (&self.0[key.0 as usize % TRAFFIC_SLOTS], (key.0 >> 32) as u32)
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
