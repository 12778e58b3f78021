//! The order and context in which a block's symbols are coded. Fitting, writing and reading all
//! take this one walk, so they cannot disagree.

use super::features::{Echoes, Survey, echo, lead, tense};
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::MAX_MEN;
use crate::tablebase::mask::{MASK_BITS, Mask};

/// Chunks in a block. More would pack tighter, and make a probe unpack more.
pub(in crate::tablebase) const BLOCK_CHUNKS: usize = 4;
/// The distance that symbol 0 stands for. A loser that has a step lasts at least this long.
pub(in crate::tablebase) const SHORTEST_STORED_DISTANCE: u32 = 2;

pub(super) struct BlockWalk {
    /// By colouring, the echo of the last symbol coded for it.
    across: [u8; MASK_BITS],
    survey: Survey,
}

impl BlockWalk {
    pub fn new() -> BlockWalk {
        BlockWalk { across: [0; MASK_BITS], survey: Survey::new() }
    }

    /// Calls `code` with the features and colouring of each position in `coded`, quiet ones first.
    /// It returns that position's symbol.
    #[inline(always)]
    pub fn chunk(
        &mut self,
        chunk: &Chunk,
        coded: &Mask,
        mut code: impl FnMut(&[u16], usize) -> u8,
    ) {
        if !coded.any() {
            return;
        }
        let (BlockWalk { across, survey }, with_capture) = (self, chunk.with_capture());
        survey.turn_to(chunk);
        BlockWalk::positions(
            across,
            chunk,
            &(*coded & !with_capture),
            #[inline(always)]
            |colouring, lead, echoes| code(&survey.quiet(colouring, lead, echoes), colouring),
        );
        BlockWalk::positions(
            across,
            chunk,
            &(*coded & with_capture),
            #[inline(always)]
            |colouring, lead, echoes| code(&tense(lead, echoes), colouring),
        );
    }

    #[inline(always)]
    fn positions(
        across: &mut [u8; MASK_BITS],
        chunk: &Chunk,
        coded: &Mask,
        mut code: impl FnMut(usize, u16, Echoes) -> u8,
    ) {
        let mut recent = [[0; 2]; MAX_MEN as usize + 1];
        coded.for_each(
            #[inline(always)]
            |colouring| {
                let movers = (chunk.first_colouring | colouring as u32).count_ones();
                let (across, recent) = (&mut across[colouring], &mut recent[movers as usize]);
                let echoes = [*across, recent[0], recent[1]];
                *across = echo(code(colouring, lead(movers, chunk.man_count as u32), echoes));
                *recent = [*across, recent[0]];
            },
        );
    }
}
