//! Turns a solved layer into the bytes of its files.

use rayon::prelude::*;

use super::block::BlockWalk;
use super::coder::Encoder;
use super::file::{Content, GROUP_BLOCKS, Identity, Longest, assemble, assemble_group};
use super::model::{Model, Trainer};
use crate::rules::RuleSet;
use crate::simd::vectorized;
use crate::tablebase::chunk::Chunk;
use crate::tablebase::index::Index;
use crate::tablebase::mask::{MASK_BITS, Mask};

/// Blocks that a model is fitted to.
const SAMPLE_BLOCKS: usize = 4000;
/// A prime above any number of blocks, so that its multiples visit them all, well shuffled.
const SAMPLE_STRIDE: u64 = 2_654_435_761;

/// A symbol for each colouring of a chunk.
pub(in crate::tablebase) type Symbols = [u8; MASK_BITS];

/// A solved layer, as its files need it.
pub(in crate::tablebase) trait Solved: Sync {
    fn longest(&self) -> Longest;

    /// Returns those of the `held` positions that a file of this content has, and sets their symbols.
    fn symbols(&self, content: Content, chunk: &Chunk, held: Mask, symbols: &mut Symbols) -> Mask;
}

/// A layer's two files, each in pieces to be written one after another.
pub(in crate::tablebase) struct Files {
    pub values: Vec<Vec<u8>>,
    pub distances: Vec<Vec<u8>>,
}

pub(in crate::tablebase) fn pack(variant: RuleSet, index: &Index, solution: &impl Solved) -> Files {
    tracing::debug!(men = index.men, longest = solution.longest().distance, "solved");
    let pack = |content| {
        Packer { identity: Identity { variant, men: index.men, content }, index, solution }.pack()
    };
    let (distances, values) = rayon::join(|| pack(Content::Distances), || pack(Content::Values));
    Files { values, distances }
}

struct Packer<'a, S> {
    identity: Identity,
    index: &'a Index,
    solution: &'a S,
}

impl<S: Solved> Packer<'_, S> {
    fn pack(&self) -> Vec<Vec<u8>> {
        let blocks = self.index.block_count();
        let model = self.fit(blocks);
        let group = |group: usize| {
            let numbers = group * GROUP_BLOCKS..blocks.min((group + 1) * GROUP_BLOCKS);
            let blocks: Vec<_> = numbers.map(|block| self.encode(&model, block)).collect();
            assemble_group(group, &blocks)
        };
        let groups = (0..blocks.div_ceil(GROUP_BLOCKS)).into_par_iter().map(group).collect();
        assemble(self.identity, self.solution.longest(), &model, groups)
    }

    fn fit(&self, blocks: usize) -> Model {
        let mut trainer = Trainer::new(self.identity.content.last_symbol());
        for sample in 0..blocks.min(SAMPLE_BLOCKS) as u64 {
            let block = (sample * SAMPLE_STRIDE % blocks as u64) as usize;
            self.walk(
                block,
                #[inline(always)]
                |features, symbol| trainer.learn(features, symbol),
            );
        }
        trainer.finish()
    }

    fn encode(&self, model: &Model, block: usize) -> Vec<u8> {
        let mut encoder = Encoder::new();
        self.walk(
            block,
            #[inline(always)]
            |features, symbol| model.encode(&mut encoder, features, symbol),
        );
        encoder.finish()
    }

    fn walk(&self, block: usize, mut visit: impl FnMut(&[u16], u8)) {
        vectorized(
            #[inline(always)]
            || {
                let (mut walk, mut symbols) = (BlockWalk::new(), [0; MASK_BITS]);
                for number in self.index.block_chunks(block) {
                    let chunk = self.index.chunk(number);
                    let held = self.identity.held(self.index, &chunk);
                    if !held.any() {
                        continue;
                    }
                    let coded =
                        self.solution.symbols(self.identity.content, &chunk, held, &mut symbols);
                    walk.chunk(
                        &chunk,
                        &coded,
                        #[inline(always)]
                        |features, colouring| {
                            visit(features, symbols[colouring]);
                            symbols[colouring]
                        },
                    );
                }
            },
        );
    }
}
