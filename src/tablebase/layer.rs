//! Two bits for every position with a given number of men, unpacked in memory.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::chunk::Chunk;
use super::index::Index;
use super::mask::MASK_WORDS;
use super::value::Values;
use crate::system::SharedArray;

pub(super) struct Layer {
    pub index: Index,
    /// By layout and colouring, a word of wins beside the same positions' word of losses.
    words: SharedArray<AtomicU64>,
}

impl Layer {
    pub fn new(men: u32) -> io::Result<Layer> {
        let index = Index::new(men);
        Ok(Layer { words: SharedArray::new(Layer::bytes(&index) as usize / 8)?, index })
    }

    pub fn bytes(index: &Index) -> u64 {
        16 * ((index.layout_count() as u64) << index.men.saturating_sub(6))
    }

    pub fn words(&self) -> &[AtomicU64] {
        &self.words
    }

    /// The pairs of words of one layout.
    #[inline(always)]
    pub fn pairs(&self, layout_number: usize) -> &[[AtomicU64; 2]] {
        let length = 1 << self.index.men.saturating_sub(6);
        &self.words.as_chunks().0[layout_number * length..][..length]
    }

    #[inline(always)]
    pub fn prefetch(&self, layout_number: usize) {
        const PAIRS_IN_CACHE_LINE: usize = 4;
        for pair in self.pairs(layout_number).iter().step_by(PAIRS_IN_CACHE_LINE).take(16) {
            prefetch_index::prefetch_index(pair, 0);
        }
    }

    #[inline(always)]
    fn chunk_pairs(&self, chunk: &Chunk) -> &[[AtomicU64; 2]] {
        let pairs = &self.pairs(chunk.layout_number)[chunk.first_colouring as usize / 64..];
        &pairs[..pairs.len().min(MASK_WORDS)]
    }

    #[inline(always)]
    pub fn get(&self, chunk: &Chunk) -> Values {
        let mut values = Values::default();
        for (word, [wins, losses]) in self.chunk_pairs(chunk).iter().enumerate() {
            (values.wins.0[word], values.losses.0[word]) =
                (wins.load(Relaxed), losses.load(Relaxed));
        }
        values
    }

    #[inline(always)]
    pub fn set(&self, chunk: &Chunk, values: &Values) {
        for (word, [wins, losses]) in self.chunk_pairs(chunk).iter().enumerate() {
            wins.store(values.wins.0[word], Relaxed);
            losses.store(values.losses.0[word], Relaxed);
        }
    }
}
