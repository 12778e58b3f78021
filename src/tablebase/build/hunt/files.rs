//! A hunt's values as bit planes, and their way into the files and out of them.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use crate::rules::{RuleSet, State};
use crate::simd::vectorized;
use crate::tablebase::build::layer::Plane;
use crate::tablebase::build::pack::{
    OnProgress, SAMPLE_BLOCKS, for_each_in_order, sample, write_groups,
};
use crate::tablebase::build::scratch::{Scratch, ScratchFile, places};
use crate::tablebase::error::TablebaseError;
use crate::tablebase::format::hunt::{
    BlockDistances, BlockValues, MOST_BLOCK_WORDS, walk_distances, walk_values,
};
use crate::tablebase::format::writer::{Encoder, HeaderWriter, SymbolTrainer, append_block};
use crate::tablebase::format::{LongestWin, SHORTEST_STORED_DISTANCE, TableFile, TableId};
use crate::tablebase::hunt_index::{BLOCK_WORDS, HuntIndex, MaterialIndex, group_words};
use crate::tablebase::mask::bits;
use crate::tablebase::name::Content;

/// A model is fitted to so many groups, or rather to some blocks of each.
const SAMPLE_GROUPS: usize = 500;

/// The values of a material. Bits that are no position are 0.
pub(super) struct Values {
    pub index: MaterialIndex,
    pub lost: Plane,
    pub not_won: Plane,
}

impl Values {
    pub fn new(index: &MaterialIndex) -> Result<Values> {
        let (lost, not_won) = (Plane::new(index.words)?, Plane::new(index.words)?);
        Ok(Values { index: index.clone(), lost, not_won })
    }

    pub fn unpack(index: &MaterialIndex, file: &TableFile) -> Result<Values> {
        let mut values = Values::new(index)?;
        let unpack = |group| Ok(unpack_group(index, file, group)?);
        for_each_in_order(index.group_count(), &unpack, &mut |group, [lost, not_won]| {
            values.write(index.span(group_words(group)), [&lost, &not_won]);
            Ok(())
        })?;
        Ok(values)
    }

    pub fn write(&mut self, words: Range<usize>, [lost, not_won]: [&[u64]; 2]) {
        self.lost.words_mut()[words.clone()].copy_from_slice(lost);
        self.not_won.words_mut()[words].copy_from_slice(not_won);
    }

    fn block(&self, words: Range<usize>) -> BlockValues {
        [&self.lost, &self.not_won].map(|plane| {
            let mut block = [0; MOST_BLOCK_WORDS];
            block[..words.len()].copy_from_slice(&plane.words()[words.clone()]);
            block
        })
    }
}

/// For each block of a material's group, the words in which its chunks begin.
fn blocks(index: &MaterialIndex, group: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let words = group_words(group);
    (words.start..words.end.min(index.words)).step_by(BLOCK_WORDS).map(|it| it..it + BLOCK_WORDS)
}

/// The positions of a material's group that are lost, and those that are not won.
fn unpack_group(
    index: &MaterialIndex,
    file: &TableFile,
    group: usize,
) -> Result<[Vec<u64>; 2], TablebaseError> {
    let (coded, mut planes) = (file.group(index.first_group + group)?, [Vec::new(), Vec::new()]);
    for words in blocks(index, group) {
        let (length, values) = (index.span(words.clone()).len(), coded.hunt_values(index, words)?);
        planes.iter_mut().zip(values).for_each(|(plane, block)| plane.extend(&block[..length]));
    }
    Ok(planes)
}

/// Where the log has the losses of one distance in one group.
#[derive(Clone, Copy)]
pub(super) struct LossExtent {
    pub offset: u64,
    pub length: u32,
    pub distance: u32,
}

pub(crate) struct HuntSolution<'a> {
    pub(super) layer: &'a HuntIndex,
    /// By material.
    pub(super) values: Vec<&'a Values>,
    /// By material and group. Losses that the log lacks have the shortest distance.
    pub(super) losses: Vec<Vec<Vec<LossExtent>>>,
    pub(super) log: ScratchFile,
    pub longest: LongestWin,
}

/// All that a group of a file holds.
struct SolvedGroup<'a> {
    values: &'a Values,
    number: usize,
    first_word: usize,
    /// By bit. None in a file of values.
    distances: Option<Vec<u32>>,
}

impl SolvedGroup<'_> {
    fn block_distances(&self, span: &Range<usize>) -> Option<BlockDistances> {
        let own = &self.distances.as_ref()?[64 * (span.start - self.first_word)..];
        let mut block = [0; 64 * MOST_BLOCK_WORDS];
        block[..64 * span.len()].copy_from_slice(&own[..64 * span.len()]);
        Some(block)
    }

    #[inline(always)]
    fn walk(&self, words: Range<usize>, mut visit: impl FnMut(&[u16], u8)) {
        let index = &self.values.index;
        let (span, runs) = (index.span(words.clone()), index.runs(words));
        let mut values = self.values.block(span.clone());
        let code = {
            #[inline(always)]
            |features: &[u16], symbol| {
                visit(features, symbol);
                symbol
            }
        };
        vectorized(
            #[inline(always)]
            || match self.block_distances(&span) {
                Some(mut distances) => {
                    walk_distances(index, runs, &values[0], &mut distances, code)
                }
                None => walk_values(index, runs, &mut values, code),
            },
        );
    }
}

impl HuntSolution<'_> {
    fn group(&self, content: Content, group: usize) -> Result<SolvedGroup<'_>> {
        let (index, number) = self.layer.group(group);
        let (span, mut distances, mut set) = (index.span(group_words(number)), None, Vec::new());
        if content == Content::Distances {
            let distances = distances.insert(vec![SHORTEST_STORED_DISTANCE; 64 * span.len()]);
            for &LossExtent { offset, length, distance } in &self.losses[index.number][number] {
                set.resize(length as usize, 0);
                self.log.read(offset, &mut set)?;
                places(&set).for_each(|place| distances[place as usize] = distance);
            }
        }
        Ok(SolvedGroup {
            values: self.values[index.number],
            number,
            first_word: span.start,
            distances,
        })
    }

    pub fn write_file(
        &self,
        folder: &Path,
        (rule_set, content): (RuleSet, Content),
        scratch: &Scratch,
        on_progress: OnProgress<'_>,
    ) -> Result<()> {
        let (count, mut trainer) =
            (self.layer.group_count(content), SymbolTrainer::new(content.last_symbol()));
        let samples = count.min(SAMPLE_GROUPS);
        let read = |number| self.group(content, sample(number, count));
        for number in 0..samples {
            let group = read(number)?;
            let blocks = blocks(&group.values.index, group.number).take(SAMPLE_BLOCKS / samples);
            blocks.for_each(|words| group.walk(words, |features, it| trainer.learn(features, it)));
        }
        let (identity, model) =
            (TableId { rule_set, men: self.layer.men, content }, trainer.finish());
        let encode = |group| {
            let (group, mut bytes) = (self.group(content, group)?, Vec::new());
            for words in blocks(&group.values.index, group.number) {
                let mut encoder = Encoder::new();
                group.walk(
                    words,
                    #[inline(always)]
                    |features, symbol| model.encode(&mut encoder, features, symbol),
                );
                append_block(&mut bytes, &encoder.finish());
            }
            Ok(vec![bytes])
        };
        let header = HeaderWriter::new(identity, self.longest, &model);
        write_groups(folder, vec![(identity, header)], count, &encode, scratch, on_progress)
    }

    /// A position for which a file holds something else.
    pub fn find_difference(&self, file: &TableFile) -> Result<Option<State>> {
        let content = file.identity.content;
        let difference = |number| {
            let (group, coded) = (self.group(content, number)?, file.group(number)?);
            let index = &group.values.index;
            for words in blocks(index, group.number) {
                let span = index.span(words.clone());
                let values = group.values.block(span.clone());
                let mut differing = [0; MOST_BLOCK_WORDS];
                if let Some(distances) = group.block_distances(&span) {
                    let stored = coded.hunt_distances(index, words, &values[0])?;
                    for (word, differing) in differing.iter_mut().enumerate() {
                        let differs =
                            |bit: &usize| stored[64 * word + bit] != distances[64 * word + bit];
                        *differing = bits(values[0][word]).find(differs).map_or(0, |bit| 1 << bit);
                    }
                } else {
                    let [lost, not_won] = coded.hunt_values(index, words)?;
                    differing = std::array::from_fn(|at| {
                        lost[at] ^ values[0][at] | not_won[at] ^ values[1][at]
                    });
                }
                if let Some(at) = differing.iter().position(|&word| word != 0) {
                    return Ok(Some(
                        index.state(span.start + at, differing[at].trailing_zeros() as usize),
                    ));
                }
            }
            anyhow::Ok(None)
        };
        let groups = (0..self.layer.group_count(content)).into_par_iter();
        groups.find_map_any(|number| difference(number).transpose()).transpose()
    }
}

/// The placements of a material that are won, drawn and lost.
pub(crate) fn count(index: &MaterialIndex, file: &TableFile) -> Result<[u64; 3], TablebaseError> {
    let count_group = |group| {
        let ([lost, not_won], mut counts) = (unpack_group(index, file, group)?, [0; 3]);
        let mut words = lost.into_iter().zip(not_won);
        for run in index.runs(group_words(group)) {
            let weight = index.weight(&run);
            for (all, (lost, not_won)) in run.positions().zip(&mut words) {
                for (count, set) in counts.iter_mut().zip([all ^ not_won, not_won ^ lost, lost]) {
                    *count += weight * u64::from(set.count_ones());
                }
            }
        }
        Ok(counts)
    };
    let groups = (0..index.group_count()).into_par_iter().map(count_group);
    groups.try_reduce(|| [0; 3], |a, b| Ok([a[0] + b[0], a[1] + b[1], a[2] + b[2]]))
}

/// Calls `visit` with each position of a group that is lost in both of two materials, which differ
/// only in the mover, and with the placements that it stands for.
pub(crate) fn for_each_mutual_loss(
    [index, turned]: [&MaterialIndex; 2],
    file: &TableFile,
    group: usize,
    mut visit: impl FnMut(State, u64),
) -> Result<(), TablebaseError> {
    let ([ours, _], [theirs, _]) =
        (unpack_group(index, file, group)?, unpack_group(turned, file, group)?);
    let mut losses = ours.into_iter().zip(theirs).map(|(ours, theirs)| ours & theirs);
    for run in index.runs(group_words(group)) {
        let weight = index.weight(&run);
        for (word, lost) in run.words().zip(&mut losses) {
            bits(lost).for_each(|bit| visit(index.state(word, bit), weight));
        }
    }
    Ok(())
}
