//! What building asks of layouts and indexes, beyond what a probe does.

use std::ops::Range;

use crate::board::{Bitboard, Site};
use crate::tablebase::chunk::Layout;
use crate::tablebase::format::{BLOCK_CHUNKS, GROUP_BLOCKS};
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, Mask, bits};
use crate::tablebase::seating::{Seating, Seats};

impl Layout {
    /// The men with an empty neighbour.
    #[inline(always)]
    pub fn mobile_men(&self) -> Bitboard {
        self.occupied & self.board.neighbours(self.empty())
    }

    #[inline(always)]
    pub fn step_targets(&self, man: Site) -> Bitboard {
        self.board.neighbours_of(man) & self.empty()
    }

    /// The colourings of a chunk in which the mover has a step.
    #[inline(always)]
    pub fn with_step(&self, first_colouring: u32) -> Mask {
        let mut mask = Mask::EMPTY;
        for man in self.mobile_men() {
            mask |= self.ours(man, first_colouring);
        }
        mask
    }

    /// The mover's men in a colouring, and the others.
    pub fn sides(&self, colouring: u32) -> (Bitboard, Bitboard) {
        let us: Bitboard = bits(colouring.into()).map(|place| self.men()[place]).collect();
        (us, self.occupied ^ us)
    }
}

impl Seating {
    /// The indexes of all the symmetries that turn `seats` into a set that is kept.
    #[inline(always)]
    pub fn symmetries(&self, seats: Seats) -> impl Iterator<Item = usize> + use<> {
        bits(self.least_rim(seats).1.into()).map(|index| index % 8)
    }
}

impl Index {
    pub fn position_count(&self) -> u64 {
        (self.layout_count() as u64) << self.men
    }

    /// The words that a layout takes, at a bit for each colouring.
    #[inline(always)]
    pub fn layout_words(&self) -> usize {
        1 << self.men.saturating_sub(6)
    }

    /// The seats of the next layout, unless it has another rim.
    #[inline(always)]
    pub fn next_seats(&self, seats: Seats) -> Option<Seats> {
        let inner_seats = (1 << self.seating.inner.items) - 1;
        let inner = std::num::NonZero::new(seats & inner_seats)?;
        // Gosper's way to the next number with as many bits.
        let carried = inner.get() + (1 << inner.trailing_zeros());
        let next = carried | (carried ^ inner.get()) >> 2 >> inner.trailing_zeros();
        (next <= inner_seats).then_some(seats & !inner_seats | next)
    }

    /// The first colouring of each chunk of a layout.
    pub fn first_colourings(&self) -> impl Iterator<Item = u32> + use<> {
        (0..1 << self.men).step_by(MASK_BITS)
    }

    pub fn block_chunks(&self, block: usize) -> Range<usize> {
        block * BLOCK_CHUNKS..self.chunk_count().min((block + 1) * BLOCK_CHUNKS)
    }

    pub fn group_blocks(&self, group: usize) -> Range<usize> {
        group * GROUP_BLOCKS..self.block_count().min((group + 1) * GROUP_BLOCKS)
    }
}
