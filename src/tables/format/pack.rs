//! Turns a solved layer into the bytes of its files.

use rayon::prelude::*;

use super::block::{BlockWalk, SHORTEST_STORED_DISTANCE};
use super::coder::Encoder;
use super::file::{Content, GROUP_BLOCKS, Identity, assemble, assemble_group};
use super::model::{Model, Trainer};
use crate::system::vectorized;
use crate::tables::chunk::Chunk;
use crate::tables::mask::{MASK_BITS, Mask};
use crate::tables::solve::{Layer, Solution};
use crate::tables::value::Values;

/// Blocks that a model is fitted to.
const SAMPLE_BLOCKS: usize = 4000;
/// A prime above any number of blocks, so that its multiples visit them all, well shuffled.
const SAMPLE_STRIDE: u64 = 2_654_435_761;

pub(in crate::tables) struct Packer<'a> {
    pub identity: Identity,
    pub layer: &'a Layer,
    pub solution: &'a Solution,
}

impl Packer<'_> {
    /// The file, in pieces to be written one after another.
    pub fn pack(&self) -> Vec<Vec<u8>> {
        let blocks = self.layer.index.block_count();
        let model = self.fit(blocks);
        let group = |group: usize| {
            let numbers = group * GROUP_BLOCKS..blocks.min((group + 1) * GROUP_BLOCKS);
            let blocks: Vec<_> = numbers.map(|block| self.encode(&model, block)).collect();
            assemble_group(group, &blocks)
        };
        let groups = (0..blocks.div_ceil(GROUP_BLOCKS)).into_par_iter().map(group).collect();
        assemble(self.identity, self.solution.longest, &model, groups)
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
                let mut walk = BlockWalk::new();
                for number in self.layer.index.block_chunks(block) {
                    let chunk = self.layer.index.chunk(number);
                    let (coded, symbols) = self.symbols(number, &chunk);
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

    /// The positions of a chunk that the file holds, and their symbols.
    #[inline(always)]
    fn symbols(&self, number: usize, chunk: &Chunk) -> (Mask, [u8; MASK_BITS]) {
        let (values, captures) = (self.layer.get(chunk), self.solution.captures.get(chunk));
        // A probe tries the captures anyway, so where one is best any value up to it will do.
        let by_capture = captures.wins | !(captures.losses | values.wins);
        let stored = Values { wins: values.wins & !by_capture, losses: values.losses | by_capture };
        let held = self.identity.held(&self.layer.index, chunk);
        let mut symbols = [0; MASK_BITS];
        match self.identity.content {
            Content::Values => {
                (held & !stored.losses)
                    .for_each(|colouring| symbols[colouring] = stored.get(colouring) as u8);
                (held, symbols)
            }
            Content::Distances => {
                for &(colouring, distance) in &self.solution.distances[number] {
                    let symbol = u32::from(distance) - SHORTEST_STORED_DISTANCE;
                    symbols[usize::from(colouring)] = symbol.try_into().unwrap_or(u8::MAX);
                }
                (held & stored.losses, symbols)
            }
        }
    }
}
