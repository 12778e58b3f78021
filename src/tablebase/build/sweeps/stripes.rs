//! A *stripe* is the layouts that a thread takes at a time. Its chunks that begin at the same
//! colouring are a *run*: they lie in a row in the files.

use std::ops::Range;

use crate::tablebase::index::Index;
use crate::tablebase::mask::MASK_MEN;

const RUN_POSITIONS: usize = 1 << 17;
const STRIPE_POSITIONS: usize = 1 << 24;

#[derive(Clone, Copy)]
pub(crate) struct Stripes {
    layout_count: usize,
    /// The layouts in each but the last.
    pub layouts: usize,
    /// The words of a plane that a layout takes.
    pub layout_words: usize,
    pub runs: usize,
    /// The men whose colours vary within a chunk.
    pub chunk_men: u32,
}

impl Stripes {
    pub fn of(index: &Index) -> Stripes {
        let chunk_men = index.men.min(MASK_MEN);
        Stripes {
            layout_count: index.layout_count(),
            layouts: (RUN_POSITIONS >> chunk_men).min(STRIPE_POSITIONS >> index.men),
            layout_words: index.layout_words(),
            runs: 1 << (index.men - chunk_men),
            chunk_men,
        }
    }

    pub fn count(&self) -> usize {
        self.layout_count.div_ceil(self.layouts)
    }

    /// The words of a plane that a stripe takes.
    pub fn words(&self) -> usize {
        self.layouts * self.layout_words
    }

    pub fn layouts_of(&self, stripe: usize) -> Range<usize> {
        stripe * self.layouts..self.layout_count.min((stripe + 1) * self.layouts)
    }

    /// Memory for the stripes that threads have in hand, and for where each run is kept.
    pub fn bytes(&self, threads: u64) -> u64 {
        let positions = (self.layouts.min(self.layout_count) * self.runs) << self.chunk_men;
        3 * threads.min(self.count() as u64) * positions as u64
            + 48 * (self.count() * self.runs) as u64
    }

    /// The word of a position in the stripe's share of a plane.
    #[inline(always)]
    pub fn word(&self, layout: usize, colouring: u32) -> usize {
        layout * self.layout_words + colouring as usize / 64
    }

    /// The run of a position, and its place there, given its layout's place in the stripe.
    #[inline(always)]
    pub fn place(&self, layout: usize, colouring: u32) -> (usize, u32) {
        let low = colouring & ((1 << self.chunk_men) - 1);
        ((colouring >> self.chunk_men) as usize, (layout as u32) << self.chunk_men | low)
    }

    /// The reverse of [`Stripes::place`].
    #[inline(always)]
    pub fn position(&self, run: usize, place: u32) -> (usize, u32) {
        let low = place & ((1 << self.chunk_men) - 1);
        ((place >> self.chunk_men) as usize, (run as u32) << self.chunk_men | low)
    }
}
