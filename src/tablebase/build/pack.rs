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
    BlockWalk, Content, Encoder, Extractor, HeaderWriter, Identity, Model, Trainer, append_block,
};
use crate::tablebase::index::Index;

/// Blocks that a model is fitted to.
const SAMPLE_BLOCKS: usize = 4000;
/// A prime above any number of blocks, so that its multiples visit them all, well shuffled.
const SAMPLE_STRIDE: u64 = 2_654_435_761;
/// Values come last: they are what makes an engine use a layer.
const CONTENTS: [Content; 2] = [Content::Distances, Content::Values];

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
    solution: &dyn Solution,
    scratch: &Scratch,
    on_progress: OnProgress<'_>,
) -> Result<()> {
    let fitted =
        rayon::join(|| fit(CONTENTS[0], index, solution), || fit(CONTENTS[1], index, solution));
    let (models, mut drafts) = ([fitted.0?, fitted.1?], Vec::new());
    for (content, model) in CONTENTS.into_iter().zip(&models) {
        let identity = Identity { rule_set, men: index.men, content };
        let header = HeaderWriter::new(identity, solution.longest(), model);
        drafts.push(Draft { identity, header, groups: scratch.temporary()? });
    }
    tracing::debug!(men = index.men, "fitted");
    for_each_in_order(
        index.group_count(),
        &|group| encode(&models, index, solution, group),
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
        // The first release left its drafts under this name when it was killed.
        let _ = std::fs::remove_file(path.with_extension("partial"));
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

fn fit(content: Content, index: &Index, solution: &dyn Solution) -> Result<Model> {
    let (mut trainer, mut extractor) = (Trainer::new(content.last_symbol()), Extractor::new());
    let blocks = index.block_count();
    for sample in 0..blocks.min(SAMPLE_BLOCKS) as u64 {
        let block = (sample * SAMPLE_STRIDE % blocks as u64) as usize;
        solution.read(block..block + 1, &mut |chunks| {
            let mut walk = BlockWalk::new();
            for chunk in chunks {
                visit_symbols(
                    &mut walk,
                    &mut extractor,
                    chunk,
                    content,
                    #[inline(always)]
                    |features, symbol| trainer.learn(features, symbol),
                );
            }
        })?;
    }
    Ok(trainer.finish())
}

/// A group's bytes in each file.
fn encode(
    models: &[Model; 2],
    index: &Index,
    solution: &dyn Solution,
    group: usize,
) -> Result<[Vec<u8>; 2]> {
    let (mut groups, mut extractor) = ([Vec::new(), Vec::new()], Extractor::new());
    solution.read(index.group_blocks(group), &mut |chunks| {
        let mut coders = CONTENTS.map(|_| (BlockWalk::new(), Encoder::new()));
        for chunk in chunks {
            for ((content, model), (walk, encoder)) in
                CONTENTS.into_iter().zip(models).zip(&mut coders)
            {
                visit_symbols(
                    walk,
                    &mut extractor,
                    chunk,
                    content,
                    #[inline(always)]
                    |features, symbol| model.encode(encoder, features, symbol),
                );
            }
        }
        for (group, (_, encoder)) in groups.iter_mut().zip(coders) {
            append_block(group, &encoder.finish());
        }
    })?;
    Ok(groups)
}

#[inline(always)]
fn visit_symbols(
    walk: &mut BlockWalk,
    extractor: &mut Extractor,
    chunk: &CodedChunk,
    content: Content,
    mut visit: impl FnMut(&[u16], u8),
) {
    vectorized(
        #[inline(always)]
        || {
            walk.chunk(
                extractor,
                &chunk.chunk,
                &chunk.coded(content),
                #[inline(always)]
                |features, colouring| {
                    let symbol = chunk.symbol(content, colouring);
                    visit(features, symbol);
                    symbol
                },
            );
        },
    );
}
