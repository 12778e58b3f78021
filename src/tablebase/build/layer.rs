//! Two bits for every position with a given number of men, unpacked in memory or in a file.
//!
//! A layout's colourings lie together, and all the successors along one move lie in one layout. So a
//! layer on disk is read in long runs, and whatever memory the system has spare caches them.

use std::ops::Range;

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::scratch::{Scratch, ScratchFile};
use crate::simd::vectorized;
use crate::system::huge_pages;
use crate::tablebase::index::Index;
use crate::tablebase::mask::MASK_MEN;

/// What one sweep over a layer settles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seeking {
    Losses,
    Wins,
}

/// For 64 colourings, those that are won and those that are not lost. The better of two values is
/// their bitwise or.
pub(super) type Pair = [u64; 2];
pub(super) const WON: usize = 0;
pub(super) const NOT_LOST: usize = 1;

const CHECKPOINT: &str = "layer";

/// It is in memory, in a file, or both.
pub(super) struct Layer {
    pub index: Index,
    memory: Option<MmapMut>,
    file: Option<ScratchFile>,
    /// Whether nothing is written yet, so that every position counts as lost.
    is_blank: bool,
}

impl Layer {
    pub fn bytes(index: &Index) -> u64 {
        (size_of::<Pair>() * index.layout_words()) as u64 * index.layout_count() as u64
    }

    pub fn new(index: &Index, is_in_memory: bool, scratch: &Scratch) -> Result<Layer> {
        let memory = is_in_memory.then(|| allocate(index)).transpose()?;
        let file = (!is_in_memory).then(|| scratch.create(index, CHECKPOINT)).transpose()?;
        Ok(Layer { index: index.clone(), memory, file, is_blank: true })
    }

    /// The layer that an earlier build finished, if it is still there.
    pub fn restore(index: &Index, scratch: &Scratch) -> Option<Layer> {
        let (file, _) = scratch.reopen(index, CHECKPOINT)?;
        Some(Layer { index: index.clone(), memory: None, file: Some(file), is_blank: false })
    }

    pub fn bytes_in_memory(&self) -> u64 {
        self.memory.as_ref().map_or(0, |memory| memory.len() as u64)
    }

    /// All of it, if it is in memory.
    #[inline(always)]
    pub fn pairs(&self) -> Option<&[Pair]> {
        self.memory.as_deref().map(cast_slice)
    }

    /// Makes sure that a layer which will not change again is in a file.
    pub fn save(&mut self, scratch: &Scratch) -> Result<()> {
        if let (None, Some(memory)) = (&self.file, &self.memory) {
            let file = scratch.create(&self.index, CHECKPOINT)?;
            file.write(0, memory)?;
            self.file = Some(file);
        }
        self.file.iter().try_for_each(ScratchFile::seal)
    }

    pub fn move_to_disk(&mut self, scratch: &Scratch) -> Result<()> {
        self.save(scratch)?;
        self.memory = None;
        Ok(())
    }

    pub fn bring_into_memory(&mut self) -> Result<()> {
        if let (Some(file), None) = (&self.file, &self.memory) {
            let mut memory = allocate(&self.index)?;
            file.read(0, &mut memory)?;
            self.memory = Some(memory);
        }
        Ok(())
    }

    /// Prefetches the start of a layout, if it is in memory.
    #[inline(always)]
    pub fn prefetch(&self, number: usize) {
        let pairs = self.pairs().unwrap_or_default();
        prefetch_index::prefetch_index(pairs, number * self.index.layout_words());
    }

    /// The pairs of `count` layouts in a row. `buffer` holds them if they must be read.
    #[inline(always)]
    pub fn read<'a>(
        &'a self,
        first: usize,
        count: usize,
        buffer: &'a mut Vec<Pair>,
    ) -> Result<&'a [Pair]> {
        let [start, length] = [first, count].map(|layouts| layouts * self.index.layout_words());
        if let Some(pairs) = self.pairs() {
            return Ok(&pairs[start..][..length]);
        }
        buffer.resize(buffer.len().max(length), Pair::default());
        let (pairs, offset) = (&mut buffer[..length], (start * size_of::<Pair>()) as u64);
        self.file.iter().try_for_each(|file| file.read(offset, cast_slice_mut(pairs)))?;
        Ok(pairs)
    }

    /// Lets `change` rewrite each batch, given its first layout's number.
    pub fn update_batches(
        &mut self,
        change: &(dyn Fn(usize, &mut [Pair]) -> Result<()> + Sync),
    ) -> Result<()> {
        let (batches, is_blank) = (Batches::of(&self.index), std::mem::take(&mut self.is_blank));
        if let Some(memory) = &mut self.memory {
            let shares = cast_slice_mut(memory).par_chunks_mut(batches.words()).enumerate();
            return shares
                .try_for_each(|(batch, pairs)| change(batches.layouts_of(batch).start, pairs));
        }
        let file = self.file.as_ref().expect("a layer that is not in memory has a file");
        (0..batches.count()).into_par_iter().try_for_each_init(Vec::new, |pairs, batch| {
            let layouts = batches.layouts_of(batch);
            let offset = (batch * batches.words() * size_of::<Pair>()) as u64;
            pairs.clear();
            pairs.resize(layouts.len() * batches.layout_words, Pair::default());
            if !is_blank {
                file.read(offset, cast_slice_mut(pairs))?;
            }
            change(layouts.start, pairs)?;
            file.write(offset, cast_slice(pairs))
        })
    }

    /// The same for each layout, with a buffer for its own use. Mark `change` `#[inline(always)]`.
    pub fn update_layouts(
        &mut self,
        change: impl Fn(&mut Vec<u32>, usize, &mut [Pair]) + Sync,
    ) -> Result<()> {
        let layout_words = self.index.layout_words();
        self.update_batches(&|first, batch| {
            vectorized(
                #[inline(always)]
                || {
                    let mut buffer = Vec::new();
                    for (number, pairs) in (first..).zip(batch.chunks_mut(layout_words)) {
                        change(&mut buffer, number, pairs);
                    }
                    Ok(())
                },
            )
        })
    }
}

fn allocate(index: &Index) -> Result<MmapMut> {
    huge_pages(Layer::bytes(index) as usize).context("out of memory")
}

/// A bit for each position.
pub(super) struct Plane(MmapMut);

impl Plane {
    pub fn new(words: usize) -> Result<Plane> {
        // Not every system maps no bytes.
        huge_pages(size_of::<u64>() * words.max(1)).map(Plane).context("out of memory")
    }

    pub fn words(&self) -> &[u64] {
        cast_slice(&self.0)
    }

    pub fn words_mut(&mut self) -> &mut [u64] {
        cast_slice_mut(&mut self.0)
    }

    pub fn by_batch(&mut self, batches: Batches) -> rayon::slice::ChunksMut<'_, u64> {
        self.words_mut().par_chunks_mut(batches.words())
    }
}

/// Whether a colouring is won, and whether it is not lost: each 0 or 1.
#[inline(always)]
pub(super) fn bits_of(pairs: &[Pair], colouring: u32) -> [u64; 2] {
    let [won, not_lost] = pairs[colouring as usize / 64];
    [won >> (colouring % 64) & 1, not_lost >> (colouring % 64) & 1]
}

const RUN_POSITIONS: usize = 1 << 17;
const BATCH_POSITIONS: usize = 1 << 24;

/// Divides a layer into *batches*, the layouts that a thread takes at a time. The chunks of a batch
/// that begin at the same colouring are a *run*: they lie in a row in the files.
#[derive(Clone, Copy)]
pub(super) struct Batches {
    layout_count: usize,
    /// The layouts in each but the last.
    pub layouts: usize,
    /// The words of a plane that a layout takes.
    pub layout_words: usize,
    pub runs: usize,
    /// The men whose colours vary within a chunk.
    pub chunk_men: u32,
}

impl Batches {
    pub fn of(index: &Index) -> Batches {
        let chunk_men = index.men.min(MASK_MEN);
        Batches {
            layout_count: index.layout_count(),
            layouts: (RUN_POSITIONS >> chunk_men).min(BATCH_POSITIONS >> index.men),
            layout_words: index.layout_words(),
            runs: 1 << (index.men - chunk_men),
            chunk_men,
        }
    }

    pub fn count(&self) -> usize {
        self.layout_count.div_ceil(self.layouts)
    }

    /// The words of a plane that a batch takes.
    pub fn words(&self) -> usize {
        self.layouts * self.layout_words
    }

    pub fn layouts_of(&self, batch: usize) -> Range<usize> {
        batch * self.layouts..self.layout_count.min((batch + 1) * self.layouts)
    }

    /// Memory for the batches that threads are working on, and for where each run is kept.
    pub fn bytes(&self, threads: u64) -> u64 {
        let positions = (self.layouts.min(self.layout_count) * self.runs) << self.chunk_men;
        3 * threads.min(self.count() as u64) * positions as u64
            + 48 * (self.count() * self.runs) as u64
    }

    /// The word of a position in the batch's share of a plane.
    #[inline(always)]
    pub fn word(&self, layout: usize, colouring: u32) -> usize {
        layout * self.layout_words + colouring as usize / 64
    }

    /// The run of a position, and its place there, given its layout's place in the batch.
    #[inline(always)]
    pub fn place(&self, layout: usize, colouring: u32) -> (usize, u32) {
        let low = colouring & ((1 << self.chunk_men) - 1);
        ((colouring >> self.chunk_men) as usize, (layout as u32) << self.chunk_men | low)
    }

    /// The reverse of [`Batches::place`].
    #[inline(always)]
    pub fn position(&self, run: usize, place: u32) -> (usize, u32) {
        let low = place & ((1 << self.chunk_men) - 1);
        ((place >> self.chunk_men) as usize, (run as u32) << self.chunk_men | low)
    }
}
