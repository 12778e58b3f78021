//! Work on whole tables: verifying them, counting their values, and finding zugzwangs.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;

use super::layer::{Batches, Layer, NOT_LOST, WON};
use super::layers::Layers;
use super::needs::Needs;
use super::pack::{CodedChunk, Solution, encode};
use super::scratch::Scratch;
use crate::board::Bitboard;
use crate::rules::{Position, Setup, Side, State};
use crate::simd::vectorized;
use crate::storage::FormatError;
use crate::tablebase::error::{TableFault, TablebaseError};
use crate::tablebase::format::TableFile;
use crate::tablebase::format::writer::Predictor;
use crate::tablebase::format::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE};
use crate::tablebase::mask::{MASK_BITS, MAX_MEN};
use crate::tablebase::probe::{LayerFiles, Tablebase};
use crate::tablebase::symmetry::binomial;
use crate::tablebase::value::Value;

/// Positions of each layer that are also checked one by one, through the game's own turn generator.
const SPOT_CHECKS: usize = 2000;
/// One group in so many is unpacked even if its bytes are right.
const UNPACKED_GROUPS: usize = 32;

/// What the files say of one number of men.
pub(crate) struct LayerSummary {
    pub men: u32,
    pub value_bytes: u64,
    pub distance_bytes: Option<u64>,
    /// The most turns that a win needs to remove a man, and a position that needs them.
    pub longest_win: Option<(u32, Position)>,
}

impl Tablebase {
    pub fn summaries(&self) -> impl Iterator<Item = Result<LayerSummary, TablebaseError>> {
        self.layers.iter().map(|files| self.summary(files))
    }

    fn summary(
        &self,
        LayerFiles { index, values, distances, .. }: &LayerFiles,
    ) -> Result<LayerSummary, TablebaseError> {
        let longest = values.longest()?;
        let position = self.position(longest.us, longest.them).filter(|_| longest.them.any());
        Ok(LayerSummary {
            men: index.men,
            value_bytes: values.size(),
            distance_bytes: distances.as_ref().map(TableFile::size),
            longest_win: position.map(|position| (longest.distance.into(), position)),
        })
    }

    /// Checks every checksum, value and distance. Each layer is solved again, since comparing values
    /// only with their successors' would pass wins that merely lead to each other.
    ///
    /// What does not fit in `memory` waits in `folder`.
    /// `on_progress` gets the current number of men and the fraction of it that is done.
    pub fn verify(
        &self,
        folder: &Path,
        memory: Option<u64>,
        on_progress: &(dyn Fn(u32, f64) + Sync),
        on_checked: &mut (dyn FnMut(LayerSummary) -> Result<()> + Send),
    ) -> Result<()> {
        let tasks: Vec<_> = self.layers.iter().map(|files| (&files.index, true)).collect();
        let mut needs = Needs::of(self.rules(), &tasks, memory, u64::MAX);
        needs.disk = 0;
        let needs = needs.check_room(folder)?;
        // Damage shows at once, not after hours.
        self.layers.iter().flat_map(LayerFiles::both).try_for_each(TableFile::check_groups)?;
        let scratch = Scratch::new(folder, self.rule_set, u64::MAX);
        let mut layers = Layers::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            for files @ LayerFiles { index, .. } in &self.layers {
                let report = |fraction| on_progress(index.men, fraction);
                let is_kept = index.men < self.max_men();
                layers.solve(index, is_kept, &report, &|solution| self.compare(files, solution))?;
                self.check_spots(files)?;
                on_checked(self.summary(files)?)?;
            }
            Ok(())
        })
    }

    /// Bytes that are the solution's own, packed by the file's model, need no unpacking. Some are
    /// unpacked all the same, since that is another way through the format.
    fn compare(&self, files: &LayerFiles, solution: &dyn Solution) -> Result<()> {
        let predictor = |file: &TableFile| {
            anyhow::Ok((file.identity.content, Predictor::new(file.model()?.clone())))
        };
        let predictors: Vec<_> = files.both().map(predictor).collect::<Result<_>>()?;
        (0..files.index.group_count()).into_par_iter().try_for_each(|number| {
            let chunks = solution.read(files.index.group_blocks(number))?;
            let packed = (number % UNPACKED_GROUPS != 0).then(|| encode(&predictors, &chunks));
            for (place, file) in files.both().enumerate() {
                let group = file.group(number)?;
                if packed.as_ref().is_none_or(|packed| packed[place] != group.bytes()) {
                    self.compare_unpacked(file, number, &chunks)?;
                }
            }
            anyhow::Ok(())
        })?;
        let longest = solution.longest();
        for file in files.both() {
            if file.longest()?.distance != longest.distance {
                return Err(self.inconsistency(file, (longest.us, longest.them)).into());
            }
        }
        Ok(())
    }

    fn compare_unpacked(
        &self,
        file: &TableFile,
        group: usize,
        chunks: &[CodedChunk],
    ) -> Result<(), TablebaseError> {
        let (content, group) = (file.identity.content, file.group(group)?);
        let mut readers = group.blocks();
        for block in chunks.chunks(BLOCK_CHUNKS) {
            let mut reader = readers.next().ok_or_else(|| file.error(FormatError::Truncated))?;
            for coded in block {
                let mut differing = None;
                reader.read(&coded.chunk, &coded.coded(content), |colouring, symbol| {
                    if symbol != coded.symbol(content, colouring) {
                        differing.get_or_insert(coded.chunk.first_colouring | colouring as u32);
                    }
                });
                if let Some(colouring) = differing {
                    return Err(self.inconsistency(file, coded.chunk.layout.sides(colouring)));
                }
            }
        }
        Ok(())
    }

    fn check_spots(
        &self,
        files @ LayerFiles { index, .. }: &LayerFiles,
    ) -> Result<(), TablebaseError> {
        (0..SPOT_CHECKS).into_par_iter().try_for_each(|spot| {
            let chunk = index.chunk(spot * index.chunk_count() / SPOT_CHECKS);
            let low = spot * 389 % MASK_BITS.min(1 << index.men);
            self.check_position(files, chunk.layout.sides(chunk.first_colouring | low as u32))
        })
    }

    /// Checks that a position's value, and a loss's distance, are those of its best turn.
    pub(super) fn check_position(
        &self,
        files: &LayerFiles,
        (us, them): (Bitboard, Bitboard),
    ) -> Result<(), TablebaseError> {
        let state = State::unmarked(us, them, Side::White);
        let moves = self.moves(&state);
        let mut best =
            if state.is_opponent_beaten(self.rules()) { Value::Win } else { Value::Loss };
        for &mv in &moves {
            best = best.max(self.turn_value(&state, mv)?.unwrap_or(Value::Loss));
        }
        if best != self.value(&state)? {
            return Err(self.inconsistency(&files.values, (us, them)));
        }
        if let (Value::Loss, Some(file)) = (best, &files.distances) {
            let capped =
                |distance: Option<u32>| distance.unwrap_or(u32::MAX).min(LONGEST_STORED_DISTANCE);
            let mut slowest = 1;
            for &mv in &moves {
                slowest = slowest.max(capped(self.turn_distance(&state, mv, Value::Loss)?));
            }
            if slowest != capped(self.loss_distance(&state)?) {
                return Err(self.inconsistency(file, (us, them)));
            }
        }
        Ok(())
    }

    fn inconsistency(&self, file: &TableFile, (us, them): (Bitboard, Bitboard)) -> TablebaseError {
        let position = self.position(us, them).map(|position| position.to_string());
        file.error(TableFault::Inconsistent(position.unwrap_or_default()))
    }

    pub(super) fn position(&self, white: Bitboard, black: Bitboard) -> Option<Position> {
        let state = State::unmarked(white, black, Side::White);
        Setup::of(self.rules().board, &state).validate(self.rule_set).ok()
    }
}

impl LayerFiles {
    fn both(&self) -> impl Iterator<Item = &TableFile> {
        [&self.values].into_iter().chain(&self.distances)
    }
}

/// The placements of one balance of men, without marks and with symmetry not merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tablebase {
    /// Calls `visit` for each number of men, with a count_values for each number of the mover's. What does
    /// not fit in `memory` waits in `folder`.
    pub fn count(
        &self,
        folder: &Path,
        memory: Option<u64>,
        visit: &mut (dyn FnMut(&[Counts]) -> Result<()> + Send),
    ) -> Result<()> {
        let tasks: Vec<_> = self.layers.iter().map(|files| (&files.index, false)).collect();
        let needs = Needs::of(self.rules(), &tasks, memory, u64::MAX).check_room(folder)?;
        let scratch = Scratch::new(folder, self.rule_set, u64::MAX);
        let mut layers = Layers::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            self.layers.iter().try_for_each(|files| {
                layers.load(&files.index, &files.values)?;
                visit(&count_values(layers.last())?)
            })
        })
    }
}

fn count_values(layer: &Layer) -> Result<Vec<Counts>> {
    let index = &layer.index;
    // For each number of the mover's men among the first six, the colourings of a word with so many.
    let mut by_movers = [0_u64; 7];
    (0..64_u32).for_each(|bit| by_movers[bit.count_ones() as usize] |= 1 << bit);
    let sums: Vec<[AtomicU64; 2]> = (0..=index.men).map(|_| Default::default()).collect();
    let batches = Batches::of(index);
    (0..batches.count()).into_par_iter().try_for_each_init(Vec::new, |buffer, batch| {
        let numbers = batches.layouts_of(batch);
        let layouts =
            layer.read(numbers.start, numbers.len(), buffer)?.chunks(batches.layout_words);
        let mut counts = [[0; 2]; MAX_MEN as usize + 1];
        vectorized(
            #[inline(always)]
            || {
                for (number, pairs) in numbers.zip(layouts) {
                    let weight = u64::from(index.key(number).1);
                    for (word, pair) in pairs.iter().enumerate() {
                        let counts = &mut counts[word.count_ones() as usize..];
                        for (count, balance) in counts.iter_mut().zip(by_movers) {
                            for half in [WON, NOT_LOST] {
                                count[half] +=
                                    weight * u64::from((pair[half] & balance).count_ones());
                            }
                        }
                    }
                }
            },
        );
        for (sum, &count) in sums.as_flattened().iter().zip(counts.as_flattened()) {
            sum.fetch_add(count, Relaxed);
        }
        anyhow::Ok(())
    })?;
    let layouts = binomial(index.symmetries.board.sites().len(), index.men);
    let count_values = |(movers, sums): (u32, [AtomicU64; 2])| {
        let [wins, not_lost] = sums.map(AtomicU64::into_inner);
        Counts {
            wins,
            draws: not_lost - wins,
            losses: layouts * binomial(index.men, movers) - not_lost,
        }
    };
    Ok((0..).zip(sums).map(count_values).collect())
}

/// Chunks that one thread takes at a time.
const SHARE: usize = 64 * BLOCK_CHUNKS;

/// The zugzwangs with one number of men.
pub(crate) struct Zugzwangs {
    pub men: u32,
    /// Placements, with symmetry not merged.
    pub count: u64,
    /// One in which the side with fewer steps has as many as can be, and how many that is.
    pub freest: Option<(u32, Position)>,
}

/// The fewer and the more of the two sides' steps, then the men, so that ties fall one way.
type Example = (u32, u32, Reverse<(u64, u64)>);
type Finds = (u64, Option<Example>);

impl Tablebase {
    /// The positions that whoever is to move loses, though both have steps and neither a capture.
    pub fn zugzwangs(&self) -> impl Iterator<Item = Result<Zugzwangs, TablebaseError>> {
        self.layers.iter().skip(1).map(|layer| {
            let numbers = (0..layer.index.chunk_count()).into_par_iter().step_by(SHARE);
            let (count, example) = numbers
                .map(|first| self.zugzwangs_from(layer, first))
                .try_reduce(Finds::default, |a, b| Ok((a.0 + b.0, a.1.max(b.1))))?;
            let freest = example.and_then(|(steps, _, Reverse((us, them)))| {
                Some((steps, self.position(Bitboard(us), Bitboard(them))?))
            });
            Ok(Zugzwangs { men: layer.index.men, count, freest })
        })
    }

    fn zugzwangs_from(&self, layer: &LayerFiles, first: usize) -> Result<Finds, TablebaseError> {
        let (index, rules, mut finds) = (&layer.index, self.rules(), Finds::default());
        let all_men = (1 << index.men) - 1;
        // Backwards, since unpacking a chunk unpacks those before it in its block.
        for number in (first..index.chunk_count().min(first + SHARE)).rev() {
            let chunk = index.chunk(number);
            let (layout_number, first_colouring) = index.chunk_start(number);
            let turned = index.chunk_number(layout_number, first_colouring ^ all_men);
            // A pair of chunks holds each zugzwang twice, so one of the two can be left out.
            if turned > number {
                continue;
            }
            let [ours, theirs] = [number, turned].map(|number| {
                let chunk = index.chunk(number);
                let with_step = chunk.layout.with_step(chunk.first_colouring);
                let calm = index.colourings() & with_step & !chunk.with_capture;
                self.stored(layer, number, |values| values.losses & calm)
            });
            let (ours, theirs) = (ours?, theirs?);
            ours.for_each(|colouring| {
                if theirs.contains((colouring ^ all_men as usize) % MASK_BITS) {
                    let (us, them) = chunk.layout.sides(first_colouring | colouring as u32);
                    let steps =
                        |us, them| State::unmarked(us, them, Side::White).count_steps(rules);
                    let (one, other) = (steps(us, them), steps(them, us));
                    finds.0 += u64::from(index.key(layout_number).1)
                        * if turned == number { 1 } else { 2 };
                    finds.1 = finds.1.max(Some((
                        one.min(other),
                        one.max(other),
                        Reverse((us.0, them.0)),
                    )));
                }
            });
        }
        Ok(finds)
    }
}
