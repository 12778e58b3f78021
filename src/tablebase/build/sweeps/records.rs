//! The codes of a solved layer, in a scratch file until it is packed.
//!
//! Each run has a record: for each code but 0, the code and then the set of places that have it.
//! After the records comes where each lies, and the longest win.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::gaps::{Gaps, places, put_set, take_set};
use super::journal::{Entry, Journal};
use super::stripes::Stripes;
use crate::rules::Rules;
use crate::tablebase::build::scratch::{CODES, Scratch, ScratchFile};
use crate::tablebase::build::solution::{CodedChunk, DRAW, Solution, WIN, loss_code};
use crate::tablebase::format::{BLOCK_CHUNKS, Longest};
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, MASK_WORDS, bits};

/// A win's distance, then its chunk's number and colouring. The greatest is the first of the longest.
pub(super) type LongestWin = Option<(u32, Reverse<(usize, u32)>)>;

/// A record's offset and length.
type Extent = [u64; 2];
/// The room that the longest win takes.
const LONGEST_EXTENTS: usize = 2;

pub(crate) struct Records {
    rules: Rules,
    index: Index,
    file: ScratchFile,
    /// By stripe, then by run.
    extents: Vec<Extent>,
    longest: LongestWin,
}

impl Records {
    /// Takes the wins and draws from two planes, and the losses from the log. Completes `lost`.
    pub(super) fn collect(
        rules: Rules,
        index: &Index,
        [won, closed]: [&[u64]; 2],
        lost: &mut [u64],
        journal: &Journal,
        longest: LongestWin,
        scratch: &Scratch,
    ) -> Result<Records> {
        let (index, stripes) = (index.clone(), Stripes::of(index));
        let file = scratch.create(&index, CODES)?;
        let mut extents = vec![Extent::default(); stripes.count() * stripes.runs];
        let shares = lost.par_chunks_mut(stripes.words()).zip(extents.par_chunks_mut(stripes.runs));
        shares.enumerate().try_for_each_init(Vec::new, |bytes, (stripe, (lost, extents))| {
            let entries = journal.entries(stripe, 1)?;
            entries.iter().for_each(|entry| entry.add_to(stripes, lost));
            let own = [won, closed].map(|plane| &plane[stripe * stripes.words()..][..lost.len()]);
            write_stripe(stripes, own, &entries, bytes, extents);
            let offset = file.append(bytes)?;
            extents.iter_mut().for_each(|extent| extent[0] += offset);
            anyhow::Ok(())
        })?;
        let (distance, Reverse((chunk, colouring))) = longest.unwrap_or_default();
        let end: [Extent; LONGEST_EXTENTS] =
            [[distance.into(), 0], [chunk as u64, colouring.into()]];
        file.append(bytemuck::cast_slice(&extents))?;
        file.append(bytemuck::bytes_of(&end))?;
        Ok(Records { rules, index, file, extents, longest })
    }

    /// Those that an earlier build finished, if they are still there.
    pub fn restore(rules: Rules, index: &Index, scratch: &Scratch) -> Option<Records> {
        let ((file, length), stripes) = (scratch.reopen(index, CODES)?, Stripes::of(index));
        let count = stripes.count() * stripes.runs;
        let mut extents = vec![Extent::default(); count + LONGEST_EXTENTS];
        let tail: &mut [u8] = bytemuck::cast_slice_mut(&mut extents);
        file.read(length.checked_sub(tail.len() as u64)?, tail).ok()?;
        let [[distance, _], [chunk, colouring]] = extents.split_off(count).try_into().ok()?;
        let longest = (distance as u32, Reverse((chunk as usize, colouring as u32)));
        let longest = (distance > 0).then_some(longest);
        Some(Records { rules, index: index.clone(), file, extents, longest })
    }
}

/// A probe tries the captures anyway, so where one is among the best turns the code is 0.
fn write_stripe(
    stripes: Stripes,
    [won, closed]: [&[u64]; 2],
    entries: &[Entry],
    bytes: &mut Vec<u8>,
    extents: &mut [Extent],
) {
    let mut losses: Vec<_> =
        entries.iter().map(|entry| (loss_code(entry.distance), entry.sets())).collect();
    let (mut set, words) = (Gaps::default(), stripes.layout_words);
    bytes.clear();
    for (run, extent) in extents.iter_mut().enumerate() {
        let start = bytes.len();
        for (code, sets) in &mut losses {
            if let Some(set) = sets.next().filter(|set| !set.is_empty()) {
                bytes.push(*code);
                put_set(bytes, set);
            }
        }
        for (code, inversion) in [(WIN, 0), (DRAW, u64::MAX)] {
            for layout in 0..won.len() / words {
                for word in run * MASK_WORDS..words.min((run + 1) * MASK_WORDS) {
                    let (at, (_, first)) =
                        (layout * words + word, stripes.place(layout, 64 * word as u32));
                    bits((won[at] ^ inversion) & !closed[at])
                        .for_each(|bit| set.push(first + bit as u32));
                }
            }
            bytes.push(code);
            set.drain_into(bytes);
        }
        *extent = [start as u64, (bytes.len() - start) as u64];
    }
}

impl Solution for Records {
    fn longest(&self) -> Longest {
        self.longest.map_or_else(Longest::default, |(distance, Reverse((chunk, colouring)))| {
            let (us, them) = self.index.chunk(chunk).layout.sides(colouring);
            Longest { distance: distance.try_into().unwrap_or(u16::MAX), us, them }
        })
    }

    fn read(&self, blocks: Range<usize>) -> Result<Vec<CodedChunk>> {
        let (index, stripes) = (&self.index, Stripes::of(&self.index));
        let first = blocks.start * BLOCK_CHUNKS;
        let (mut chunks, mut record) = (CodedChunk::blank(self.rules, index, blocks), Vec::new());
        let mut done = 0;
        while done < chunks.len() {
            let (layout, first_colouring) = index.chunk_start(first + done);
            let (stripe, run) = (layout / stripes.layouts, first_colouring as usize / MASK_BITS);
            let count = (stripes.layouts_of(stripe).end - layout).min(chunks.len() - done);
            let [offset, length] = self.extents[stripe * stripes.runs + run];
            record.resize(length as usize, 0);
            self.file.read(offset, &mut record)?;
            let (own, mut rest) = (&mut chunks[done..][..count], &record[..]);
            let [start, end] =
                [0, count].map(|at| stripes.place(layout % stripes.layouts + at, 0).1);
            while let Some(&code) = rest.split_off_first() {
                let places = places(take_set(&mut rest)).skip_while(|&place| place < start);
                for place in places.take_while(|&place| place < end) {
                    let (at, colouring) = stripes.position(0, place - start);
                    own[at].codes[colouring as usize % MASK_BITS] = code;
                }
            }
            done += count;
        }
        Ok(chunks)
    }

    fn save(&self) -> Result<()> {
        self.file.seal()
    }
}
