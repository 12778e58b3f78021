//! Two bits for every position with a given number of men, unpacked in memory.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::mapping::{Mapping, Rearranged};
use crate::system::SharedWords;
use crate::tables::chunk::Chunk;
use crate::tables::index::Index;
use crate::tables::mask::{MASK_WORDS, Mask, bits};
use crate::tables::value::Values;

pub(in crate::tables) struct Layer {
    pub index: Index,
    /// By layout and colouring, a word of wins beside the same positions' word of losses.
    words: SharedWords,
}

impl Layer {
    pub fn new(men: u32) -> io::Result<Layer> {
        let index = Index::new(men);
        Ok(Layer { words: SharedWords::new(Layer::bytes(&index) as usize / 8)?, index })
    }

    pub fn bytes(index: &Index) -> u64 {
        16 * ((index.layout_count() as u64) << index.men.saturating_sub(6))
    }

    /// The pairs of words of one layout.
    #[inline(always)]
    pub(super) fn pairs(&self, layout_number: usize) -> &[[AtomicU64; 2]] {
        let length = 1 << self.index.men.saturating_sub(6);
        &self.words.as_chunks().0[layout_number * length..][..length]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, layout_number: usize) {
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

    /// For the `wanted` positions of a chunk, the opponent's value once the men stand as `after`.
    #[inline(always)]
    pub(super) fn replies(&self, chunk: &Chunk, after: &Rearranged, wanted: &Mask) -> Values {
        let symmetry = self.index.seating.first_symmetry(after.seats);
        let mapping = Mapping::new(&self.index, chunk, after, symmetry);
        let pairs = self.pairs(mapping.layout_number);
        let mut values = Values::default();
        for word in wanted.occupied_words() {
            let (mut won, mut lost) = (0, 0);
            for bit in bits(wanted.0[word]) {
                let colouring = mapping.colouring(word, bit);
                let [wins, losses] = &pairs[colouring as usize / 64];
                won |= (wins.load(Relaxed) >> (colouring % 64) & 1) << bit;
                lost |= (losses.load(Relaxed) >> (colouring % 64) & 1) << bit;
            }
            (values.wins.0[word], values.losses.0[word]) = (won, lost);
        }
        values
    }
}
