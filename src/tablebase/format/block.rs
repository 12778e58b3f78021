//! The order and context in which a block's symbols are coded. Fitting and reading take this walk,
//! and writing takes it for the positions without a capture.

use super::features::{
    Echoes, Extractor, SET_FEATURES, SMALL, echo, has_line_features, lead, tense,
};
use crate::rules::Rules;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::{Index, MAX_MEN};
use crate::tablebase::mask::{MASK_BITS, Mask};

/// Chunks in a block. More would pack tighter, and make a probe unpack more.
pub(in crate::tablebase) const BLOCK_CHUNKS: usize = 4;
/// The distance that symbol 0 stands for. A loser that has a step lasts at least this long.
pub(in crate::tablebase) const SHORTEST_STORED_DISTANCE: u32 = 2;
/// The distance from which a symbol says only that a loser lasts at least so long.
pub(crate) const LONGEST_STORED_DISTANCE: u32 = 236;

/// The positions of a chunk that a file of values holds.
#[inline(always)]
pub(in crate::tablebase) fn held(rules: Rules, index: &Index, chunk: &Chunk) -> Mask {
    if rules.must_capture() { index.colourings() & !chunk.with_capture } else { index.colourings() }
}

pub(in crate::tablebase) struct BlockWalk {
    /// By colouring, the echo of the last symbol coded for it.
    pub(super) across: [u8; MASK_BITS],
}

impl BlockWalk {
    pub fn new() -> BlockWalk {
        BlockWalk { across: [0; MASK_BITS] }
    }

    /// Calls `code` with the features and colouring of each position in `coded`, quiet ones first.
    /// It returns that position's symbol.
    #[inline(always)]
    pub fn chunk(
        &mut self,
        extractor: &mut Extractor,
        chunk: &Chunk,
        coded: &Mask,
        mut code: impl FnMut(&[u16], usize) -> u8,
    ) {
        let (across, quiet) = (&mut self.across, *coded & !chunk.with_capture);
        if quiet.any() {
            extractor.turn_to(chunk);
        }
        if has_line_features(chunk.layout.board) {
            BlockWalk::positions(
                across,
                chunk,
                &quiet,
                #[inline(always)]
                |colouring, lead, echoes| {
                    code(&extractor.quiet(SMALL, colouring, lead, echoes), colouring)
                },
            );
        } else {
            BlockWalk::positions(
                across,
                chunk,
                &quiet,
                #[inline(always)]
                |colouring, lead, echoes| {
                    code(
                        &extractor.quiet(chunk.layout.board, colouring, lead, echoes)
                            [..SET_FEATURES],
                        colouring,
                    )
                },
            );
        }
        BlockWalk::positions(
            across,
            chunk,
            &(*coded & chunk.with_capture),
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
        let (men, mut recent) = (chunk.layout.occupied.len(), [[0; 2]; MAX_MEN as usize + 1]);
        coded.for_each(
            #[inline(always)]
            |colouring| {
                let movers = (chunk.first_colouring | colouring as u32).count_ones();
                let (across, recent) = (&mut across[colouring], &mut recent[movers as usize]);
                let echoes = [*across, recent[0], recent[1]];
                *across = echo(code(colouring, lead(movers, men), echoes));
                *recent = [*across, recent[0]];
            },
        );
    }
}
