//! Writes a solved layer's two files.

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::OnProgress;
use super::scratch::{Scratch, ScratchFile};
use super::solution::{CodedChunk, Solution};
use crate::rules::RuleSet;
use crate::simd::vectorized;
use crate::system::write_whole;
use crate::tablebase::format::{
    BLOCK_CHUNKS, BlockWalk, Content, Extractor, GroupEncoder, HeaderWriter, Identity, Predictor,
    Trainer,
};
use crate::tablebase::index::Index;

/// Blocks that a model is fitted to.
const SAMPLE_BLOCKS: usize = 4000;
const SAMPLE_WAVE: usize = 125;
/// A prime above any number of blocks, so that its multiples visit them all, well shuffled.
const SAMPLE_STRIDE: u64 = 2_654_435_761;
/// Values come last: they are what makes an engine use a layer.
pub(super) const CONTENTS: [Content; 2] = [Content::Distances, Content::Values];

/// A file whose groups wait on disk, since its header comes first and says where they end.
struct Draft {
    identity: Identity,
    header: HeaderWriter,
    groups: ScratchFile,
}

pub(super) fn write_files(
    folder: &Path,
    rule_set: RuleSet,
    index: &Index,
    contents: &[Content],
    solution: &dyn Solution,
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let (predictors, mut drafts) = (fit(index, contents, solution)?, Vec::new());
    for &(content, Predictor { ref model, .. }) in &predictors {
        let identity = Identity { rule_set, men: index.men, content };
        let header = HeaderWriter::new(identity, solution.longest(), model);
        drafts.push(Draft { identity, header, groups: scratch.temporary()? });
    }
    tracing::debug!(men = index.men, "fitted");
    for_each_in_order(
        index.group_count(),
        &|group| Ok(encode(&predictors, &solution.read(index.group_blocks(group))?)),
        &mut |group, coded| {
            on_progress(group as f64 / index.group_count() as f64);
            drafts.iter_mut().zip(coded).try_for_each(|(draft, bytes)| {
                draft.groups.write(draft.header.group_bytes(), &bytes)?;
                draft.header.add_group(&bytes);
                Ok(())
            })
        },
    )?;
    drafts.into_iter().try_for_each(|Draft { identity, header, groups }| {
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
fn for_each_in_order<T: Send>(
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
    solution: &dyn Solution,
) -> Result<Vec<(Content, Predictor)>> {
    let mut trainers: Vec<_> =
        contents.iter().map(|&content| (content, Trainer::new(content.last_symbol()))).collect();
    let blocks = index.block_count();
    let read = |samples: &[usize]| {
        let block = |&sample| (sample as u64 * SAMPLE_STRIDE % blocks as u64) as usize;
        let blocks = samples.par_iter().map(block).map(|block| solution.read(block..block + 1));
        blocks.collect::<Result<Vec<_>>>()
    };
    let (samples, mut wave) = (Vec::from_iter(0..blocks.min(SAMPLE_BLOCKS)), Vec::new());
    // Each trainer must see the samples in order, so spare threads read the next ones.
    for next in samples.chunks(SAMPLE_WAVE).chain([&[][..]]) {
        let train = |(content, trainer): &mut (Content, Trainer)| train(trainer, *content, &wave);
        wave = rayon::join(|| trainers.par_iter_mut().for_each(train), || read(next)).1?;
    }
    Ok(trainers
        .into_iter()
        .map(|(content, trainer)| (content, Predictor::new(trainer.finish())))
        .collect())
}

fn train(trainer: &mut Trainer, content: Content, blocks: &[Vec<CodedChunk>]) {
    let mut extractor = Extractor::new();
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
    let mut extractor = Extractor::new();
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
