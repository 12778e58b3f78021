//! What a solver hands over, to be packed into files or compared with them.

use std::ops::Range;

use anyhow::Result;
use fearless_simd::{prelude::*, u8x64};

use crate::rules::Rules;
use crate::simd::{vectorized, with_widest};
use crate::tablebase::chunk::Chunk;
use crate::tablebase::format::{
    BLOCK_CHUNKS, Content, LONGEST_STORED_DISTANCE, Longest, SHORTEST_STORED_DISTANCE, held,
};
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, Mask};

/// A position's symbols in both files at once. Below [`DRAW`] its value's symbol is 0, and the code
/// is its distance's.
pub(super) type Code = u8;
pub(super) const DRAW: Code = 254;
pub(super) const WIN: Code = 255;

pub(super) fn loss_code(distance: u32) -> Code {
    distance.min(LONGEST_STORED_DISTANCE).saturating_sub(SHORTEST_STORED_DISTANCE) as Code
}

pub(super) trait Solution: Sync {
    fn longest(&self) -> Longest;

    /// The chunks of `blocks`, which lie in one group.
    fn read(&self, blocks: Range<usize>) -> Result<Vec<CodedChunk>>;

    /// Makes it a checkpoint, if it can be one.
    fn save(&self) -> Result<()> {
        Ok(())
    }
}

pub(super) struct CodedChunk {
    pub chunk: Chunk,
    /// The positions that a file of values has.
    pub held: Mask,
    pub codes: [Code; MASK_BITS],
}

impl CodedChunk {
    /// Those of some blocks, with every code 0.
    pub fn blank(rules: Rules, index: &Index, blocks: Range<usize>) -> Vec<CodedChunk> {
        let numbers = blocks.start * BLOCK_CHUNKS..index.block_chunks(blocks.end - 1).end;
        let mut chunks = Vec::with_capacity(numbers.len());
        vectorized(
            #[inline(always)]
            || {
                for number in numbers {
                    let chunk = index.chunk(number);
                    let held = held(rules, index, &chunk);
                    chunks.push(CodedChunk { chunk, held, codes: [0; MASK_BITS] });
                }
            },
        );
        chunks
    }

    /// The positions that a file of this content has.
    #[inline(always)]
    pub fn coded(&self, content: Content) -> Mask {
        let mut coded = self.held;
        if content == Content::Distances {
            with_widest!(simd => {
                for (word, codes) in coded.0.iter_mut().zip(self.codes.as_chunks::<64>().0) {
                    *word &= u8x64::simd_from(simd, *codes).simd_lt(DRAW).to_bitmask();
                }
            });
        }
        coded
    }

    #[inline(always)]
    pub fn symbol(&self, content: Content, colouring: usize) -> u8 {
        let code = self.codes[colouring % MASK_BITS];
        if content == Content::Values { code.saturating_sub(DRAW - 1) } else { code }
    }
}
