//! What a solver hands over, to be packed into files or compared with them.

use std::ops::Range;

use anyhow::Result;

use crate::rules::Rules;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::format::{Content, Longest, held};
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, Mask, bits};

/// A position's symbols in both files at once. Below [`DRAW`] its value's symbol is 0, and the code
/// is its distance's.
pub(super) type Code = u8;
pub(super) const DRAW: Code = 254;
pub(super) const WIN: Code = 255;

pub(super) trait Solution: Sync {
    fn longest(&self) -> Longest;

    /// Calls `visit` with the chunks of each of `blocks`, which lie in one group.
    fn read(&self, blocks: Range<usize>, visit: &mut dyn FnMut(&[CodedChunk])) -> Result<()>;
}

#[derive(Clone)]
pub(super) struct CodedChunk {
    pub chunk: Chunk,
    /// The positions that a file of values has.
    pub held: Mask,
    pub codes: [Code; MASK_BITS],
}

impl CodedChunk {
    /// With every code 0.
    #[inline(always)]
    pub fn new(rules: Rules, index: &Index, number: usize) -> CodedChunk {
        let chunk = index.chunk(number);
        CodedChunk { held: held(rules, index, &chunk), chunk, codes: [0; MASK_BITS] }
    }

    /// The positions that a file of this content has.
    #[inline(always)]
    pub fn coded(&self, content: Content) -> Mask {
        let mut coded = self.held;
        if content == Content::Distances {
            for (word, codes) in coded.0.iter_mut().zip(self.codes.as_chunks::<64>().0) {
                for bit in bits(*word) {
                    *word ^= u64::from(codes[bit] >= DRAW) << bit;
                }
            }
        }
        coded
    }

    #[inline(always)]
    pub fn symbol(&self, content: Content, colouring: usize) -> u8 {
        let code = self.codes[colouring % MASK_BITS];
        if content == Content::Values { code.saturating_sub(DRAW - 1) } else { code }
    }
}
