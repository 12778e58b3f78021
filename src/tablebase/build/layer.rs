//! Two bits for every position with a given number of men, unpacked in memory or in a file.
//!
//! A layout's colourings lie together, and all the successors along one move lie in one layout. So a
//! layer on disk is read in long runs, and whatever memory the system has spare caches them.

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::scratch::{Scratch, ScratchFile};
use crate::simd::vectorized;
use crate::system::huge_pages;
use crate::tablebase::format::BLOCK_CHUNKS;
use crate::tablebase::index::Index;

/// For 64 colourings, those that are won and those that are not lost. The better of two values is
/// their bitwise or.
pub(super) type Pair = [u64; 2];
pub(super) const WON: usize = 0;
pub(super) const NOT_LOST: usize = 1;

/// A thread takes a *band* of layouts at a time, of about this size.
const BAND_BYTES: usize = 1 << 20;
const MAX_BAND_LAYOUTS: usize = 1 << 10;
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
        (size_of::<Pair>() * Layer::layout_pairs(index)) as u64 * index.layout_count() as u64
    }

    #[inline(always)]
    pub fn layout_pairs(index: &Index) -> usize {
        1 << index.men.saturating_sub(6)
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

    /// Sends for the start of a layout, if it is in memory.
    #[inline(always)]
    pub fn prefetch(&self, number: usize) {
        let pairs = self.pairs().unwrap_or_default();
        prefetch_index::prefetch_index(pairs, number * Layer::layout_pairs(&self.index));
    }

    /// The pairs of `count` layouts in a row. `buffer` holds them if they must be read.
    #[inline(always)]
    pub fn read<'a>(
        &'a self,
        first: usize,
        count: usize,
        buffer: &'a mut Vec<Pair>,
    ) -> Result<&'a [Pair]> {
        let [start, length] =
            [first, count].map(|layouts| layouts * Layer::layout_pairs(&self.index));
        if let Some(pairs) = self.pairs() {
            return Ok(&pairs[start..][..length]);
        }
        buffer.resize(buffer.len().max(length), Pair::default());
        let (pairs, offset) = (&mut buffer[..length], (start * size_of::<Pair>()) as u64);
        self.file.iter().try_for_each(|file| file.read(offset, cast_slice_mut(pairs)))?;
        Ok(pairs)
    }

    fn band_layouts(&self) -> usize {
        let layout_bytes = size_of::<Pair>() * Layer::layout_pairs(&self.index);
        (BAND_BYTES / layout_bytes).clamp(BLOCK_CHUNKS, MAX_BAND_LAYOUTS)
    }

    /// The first layout of each band, and the number of layouts in it.
    fn bands(&self) -> impl IndexedParallelIterator<Item = (usize, usize)> + use<> {
        let (all, band) = (self.index.layout_count(), self.band_layouts());
        (0..all).into_par_iter().step_by(band).map(move |first| (first, band.min(all - first)))
    }

    /// Calls `visit` with the number and pairs of each layout, and with room for its own use.
    pub fn for_each_layout<Room: Default>(
        &self,
        visit: impl Fn(&mut Room, usize, &[Pair]) -> Result<()> + Sync,
    ) -> Result<()> {
        self.bands().try_for_each_init(
            <(Vec<Pair>, Room)>::default,
            |(buffer, room), (first, count)| {
                let layouts =
                    self.read(first, count, buffer)?.chunks(Layer::layout_pairs(&self.index));
                (first..).zip(layouts).try_for_each(|(number, pairs)| visit(room, number, pairs))
            },
        )
    }

    /// Lets `change` rewrite each band, given its first layout's number.
    pub fn update_bands(
        &mut self,
        change: &(dyn Fn(usize, &mut [Pair]) -> Result<()> + Sync),
    ) -> Result<()> {
        let (bands, layout_pairs) = (self.bands(), Layer::layout_pairs(&self.index));
        let (band_pairs, is_blank) =
            (self.band_layouts() * layout_pairs, std::mem::take(&mut self.is_blank));
        if let Some(memory) = &mut self.memory {
            let pairs = cast_slice_mut(memory).par_chunks_mut(band_pairs);
            return bands.zip(pairs).try_for_each(|((first, _), pairs)| change(first, pairs));
        }
        let file = self.file.as_ref().expect("a layer that is not in memory has a file");
        bands.try_for_each_init(Vec::new, |pairs, (first, count)| {
            let offset = (first * layout_pairs * size_of::<Pair>()) as u64;
            pairs.clear();
            pairs.resize(count * layout_pairs, Pair::default());
            if !is_blank {
                file.read(offset, cast_slice_mut(pairs))?;
            }
            change(first, pairs)?;
            file.write(offset, cast_slice(pairs))
        })
    }

    /// The same for each layout, with room for its own use. Mark `change` `#[inline(always)]`.
    pub fn update_layouts<Room: Default>(
        &mut self,
        change: impl Fn(&mut Room, usize, &mut [Pair]) + Sync,
    ) -> Result<()> {
        let layout_pairs = Layer::layout_pairs(&self.index);
        self.update_bands(&|first, band| {
            vectorized(
                #[inline(always)]
                || {
                    let mut room = Room::default();
                    for (number, pairs) in (first..).zip(band.chunks_mut(layout_pairs)) {
                        change(&mut room, number, pairs);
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

/// Whether a colouring is won, and whether it is not lost: each 0 or 1.
#[inline(always)]
pub(super) fn bits_of(pairs: &[Pair], colouring: u32) -> [u64; 2] {
    let [won, not_lost] = pairs[colouring as usize / 64];
    [won >> (colouring % 64) & 1, not_lost >> (colouring % 64) & 1]
}
