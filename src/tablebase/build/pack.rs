//! What a solver hands over, and how it is packed into a layer's two files.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;
use rayon::prelude::*;

use super::scratch::Scratch;
use crate::rules::{RuleSet, Rules};
use crate::simd::{vectorized, with_widest};
use crate::system::write_whole;
use crate::tablebase::format::writer::{GroupEncoder, HeaderWriter, Predictor, SymbolTrainer};
use crate::tablebase::format::{
    BLOCK_CHUNKS, BlockWalk, FeatureExtractor, LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE,
    held,
};
use crate::tablebase::format::{LongestWin, TableId};
use crate::tablebase::index::{Chunk, Index};
use crate::tablebase::mask::{MASK_BITS, Mask};
use crate::tablebase::name::Content;

/// Gets a rising fraction of some work, from any thread.
pub(super) type OnProgress<'a> = &'a (dyn Fn(f64) + Sync);

/// A position's symbols in both files at once. Below [`DRAW`] its value's symbol is 0, and the code
/// is its distance's.
pub(super) type Code = u8;
pub(super) const DRAW: Code = 254;
pub(super) const WIN: Code = 255;

pub(super) fn loss_code(distance: u32) -> Code {
    distance.min(LONGEST_STORED_DISTANCE).saturating_sub(SHORTEST_STORED_DISTANCE) as Code
}

pub(super) trait SolvedLayer: Sync {
    fn longest(&self) -> LongestWin;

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

/// Blocks that a model is fitted to.
pub(super) const SAMPLE_BLOCKS: usize = 4000;
const SAMPLE_WAVE: usize = 125;
/// A prime above any number of blocks, so that its multiples visit them all, well shuffled.
const SAMPLE_STRIDE: u64 = 2_654_435_761;

/// One of `count` things to fit a model to.
pub(super) fn sample(number: usize, count: usize) -> usize {
    (number as u64 * SAMPLE_STRIDE % count as u64) as usize
}

pub(super) fn write_files(
    folder: &Path,
    rule_set: RuleSet,
    index: &Index,
    contents: &[Content],
    solution: &dyn SolvedLayer,
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let predictors = fit(index, contents, solution)?;
    tracing::debug!(men = index.men, "fitted");
    let header = |&(content, Predictor { ref model, .. })| {
        let identity = TableId { rule_set, men: index.men, content };
        (identity, HeaderWriter::new(identity, solution.longest(), model))
    };
    let encode = |group| Ok(encode(&predictors, &solution.read(index.group_blocks(group))?));
    let headers = predictors.iter().map(header).collect();
    write_groups(folder, headers, index.group_count(), &encode, scratch, on_progress)
}

/// `encode` gives a group's bytes in each file. They wait on disk, since a header comes first and
/// says where they end.
pub(super) fn write_groups(
    folder: &Path,
    mut headers: Vec<(TableId, HeaderWriter)>,
    count: usize,
    encode: &(dyn Fn(usize) -> Result<Vec<Vec<u8>>> + Sync),
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let files = headers.iter().map(|_| scratch.temporary()).collect::<Result<Vec<_>>>()?;
    for_each_in_order(count, encode, &mut |group, coded| {
        on_progress(group as f64 / count as f64);
        headers.iter_mut().zip(&files).zip(coded).try_for_each(|(((_, header), groups), bytes)| {
            groups.write(header.group_bytes(), &bytes)?;
            header.add_group(&bytes);
            Ok(())
        })
    })?;
    headers.into_iter().zip(files).try_for_each(|((identity, header), groups)| {
        let (path, length) = (folder.join(identity.file_name()), header.group_bytes());
        let written = write_whole(&path, |out| {
            out.write_all(&header.finish())?;
            let copied = groups.for_each_piece(length, |piece| Ok(out.write_all(piece)?));
            copied.map_err(std::io::Error::other)
        });
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}

/// Makes the items up to `count` on all threads, a few at a time, and hands them over in order.
pub(super) fn for_each_in_order<T: Send>(
    count: usize,
    make: &(dyn Fn(usize) -> Result<T> + Sync),
    take: &mut dyn FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let wave = 16 * rayon::current_num_threads();
    (0..count).step_by(wave).try_for_each(|first| {
        let items = (first..count.min(first + wave)).into_par_iter().map(make);
        let items: Vec<T> = items.collect::<Result<_>>()?;
        (first..).zip(items).try_for_each(|(number, item)| take(number, item))
    })
}

fn fit(
    index: &Index,
    contents: &[Content],
    solution: &dyn SolvedLayer,
) -> Result<Vec<(Content, Predictor)>> {
    let mut trainers: Vec<_> = contents
        .iter()
        .map(|&content| (content, SymbolTrainer::new(content.last_symbol())))
        .collect();
    let blocks = index.block_count();
    let read = |samples: &[usize]| {
        let block = |&number| sample(number, blocks);
        let blocks = samples.par_iter().map(block).map(|block| solution.read(block..block + 1));
        blocks.collect::<Result<Vec<_>>>()
    };
    let (samples, mut wave) = (Vec::from_iter(0..blocks.min(SAMPLE_BLOCKS)), Vec::new());
    // Each trainer must see the samples in order, so spare threads read the next ones.
    for next in samples.chunks(SAMPLE_WAVE).chain([&[][..]]) {
        let train =
            |(content, trainer): &mut (Content, SymbolTrainer)| train(trainer, *content, &wave);
        wave = rayon::join(|| trainers.par_iter_mut().for_each(train), || read(next)).1?;
    }
    Ok(trainers
        .into_iter()
        .map(|(content, trainer)| (content, Predictor::new(trainer.finish())))
        .collect())
}

fn train(trainer: &mut SymbolTrainer, content: Content, blocks: &[Vec<CodedChunk>]) {
    let mut extractor = FeatureExtractor::new();
    for block in blocks {
        let mut walk = BlockWalk::new();
        for chunk in block {
            vectorized(
                #[inline(always)]
                || {
                    walk.chunk(
                        &mut extractor,
                        &chunk.chunk,
                        &chunk.coded(content),
                        #[inline(always)]
                        |features, colouring| {
                            let symbol = chunk.symbol(content, colouring);
                            trainer.learn(features, symbol);
                            symbol
                        },
                    );
                },
            );
        }
    }
}

/// The bytes of a group's chunks in each of some files.
pub(super) fn encode(files: &[(Content, Predictor)], chunks: &[CodedChunk]) -> Vec<Vec<u8>> {
    let (men, blocks) =
        (chunks[0].chunk.layout.occupied.len(), chunks.len().div_ceil(BLOCK_CHUNKS));
    let mut encoders: Vec<_> =
        files.iter().map(|(_, predictor)| GroupEncoder::new(predictor, men, blocks)).collect();
    let mut extractor = FeatureExtractor::new();
    for place in 0..BLOCK_CHUNKS {
        for (block, chunk) in chunks.iter().skip(place).step_by(BLOCK_CHUNKS).enumerate() {
            for (encoder, &(content, _)) in encoders.iter_mut().zip(files) {
                encoder.begin_chunk(
                    block,
                    &mut extractor,
                    (&chunk.chunk, &chunk.coded(content)),
                    #[inline(always)]
                    |symbols| {
                        for (colouring, symbol) in symbols.iter_mut().enumerate() {
                            *symbol = chunk.symbol(content, colouring);
                        }
                    },
                );
            }
        }
        encoders.iter_mut().for_each(GroupEncoder::end_chunks);
    }
    encoders.into_iter().map(GroupEncoder::finish).collect()
}
