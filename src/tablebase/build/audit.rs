//! Work on whole tables: verifying them, counting their values, and finding zugzwangs.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rayon::prelude::*;

use super::hunt::{self, HuntLayers};
use super::layer::{Batches, Layer, NOT_LOST, WON};
use super::layers::LayerStack;
use super::needs::Needs;
use super::pack::{CodedChunk, SolvedLayer, encode};
use super::scratch::Scratch;
use crate::board::Bitboard;
use crate::rules::{Position, Rules, Setup, Side, State};
use crate::simd::vectorized;
use crate::storage::FormatError;
use crate::tablebase::error::{TableFault, TablebaseError};
use crate::tablebase::format::writer::Predictor;
use crate::tablebase::format::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE};
use crate::tablebase::format::{LongestWin, TableFile};
use crate::tablebase::hunt_index::{HuntIndex, Material};
use crate::tablebase::index::Index;
use crate::tablebase::layer_index::LayerIndex;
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
        let position = self.position(&longest.state).filter(|_| longest.distance > 0);
        Ok(LayerSummary {
            men: index.men(),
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
        let mut layers = LayerStack::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            let mut hunt = HuntLayers::new(self.rules(), &scratch);
            for files in &self.layers {
                let report = |fraction| on_progress(files.index.men(), fraction);
                match &files.index {
                    LayerIndex::Layouts(index) => {
                        let compare =
                            |solution: &dyn SolvedLayer| self.compare(files, index, solution);
                        layers.solve(index, index.men < self.max_men(), &report, &compare)?;
                    }
                    LayerIndex::Materials(index) => {
                        let solution = hunt.solve(index, &report)?;
                        for file in files.both() {
                            if let Some(state) = solution.find_difference(file)? {
                                return Err(self.inconsistency(file, &state).into());
                            }
                        }
                        self.compare_longest(files, solution.longest)?;
                    }
                }
                self.check_spots(files)?;
                on_checked(self.summary(files)?)?;
            }
            Ok(())
        })
    }

    /// Bytes that are the solution's own, packed by the file's model, need no unpacking. Some are
    /// unpacked all the same, since that is another way through the format.
    fn compare(&self, files: &LayerFiles, index: &Index, solution: &dyn SolvedLayer) -> Result<()> {
        let predictor = |file: &TableFile| {
            anyhow::Ok((file.identity.content, Predictor::new(file.model()?.clone())))
        };
        let predictors: Vec<_> = files.both().map(predictor).collect::<Result<_>>()?;
        (0..index.group_count()).into_par_iter().try_for_each(|number| {
            let chunks = solution.read(index.group_blocks(number))?;
            let packed = (number % UNPACKED_GROUPS != 0).then(|| encode(&predictors, &chunks));
            for (place, file) in files.both().enumerate() {
                let group = file.group(number)?;
                if packed.as_ref().is_none_or(|packed| packed[place] != group.bytes()) {
                    self.compare_unpacked(file, number, &chunks)?;
                }
            }
            anyhow::Ok(())
        })?;
        self.compare_longest(files, solution.longest())
    }

    fn compare_longest(&self, files: &LayerFiles, longest: LongestWin) -> Result<()> {
        for file in files.both() {
            let stored = file.longest()?;
            if stored.distance != longest.distance
                || stored.outlasts_losses && !longest.outlasts_losses
            {
                return Err(self.inconsistency(file, &longest.state).into());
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
                    return Err(self.inconsistency(file, &coded.chunk.layout.state(colouring)));
                }
            }
        }
        Ok(())
    }

    fn check_spots(&self, files: &LayerFiles) -> Result<(), TablebaseError> {
        let state = |spot: usize| match &files.index {
            LayerIndex::Layouts(index) => {
                let chunk = index.chunk(spot * index.chunk_count() / SPOT_CHECKS);
                let low = spot * 389 % MASK_BITS.min(1 << index.men);
                chunk.layout.state(chunk.first_colouring | low as u32)
            }
            LayerIndex::Materials(HuntIndex { materials, .. }) => {
                let index = &materials[spot % materials.len()];
                index.state(spot * index.words / SPOT_CHECKS, spot * 389 % 64)
            }
        };
        (0..SPOT_CHECKS)
            .into_par_iter()
            .try_for_each(|spot| self.check_position(files, state(spot)))
    }

    /// Checks that a position's value, and a loss's distance, are those of its best turn.
    pub(super) fn check_position(
        &self,
        files: &LayerFiles,
        state: State,
    ) -> Result<(), TablebaseError> {
        let moves = self.moves(&state);
        let mut best = Value::at_end(self.rules(), &state).unwrap_or(Value::Loss);
        for &mv in &moves {
            best = best.max(self.turn_value(&state, mv)?.unwrap_or(Value::Loss));
        }
        if best != self.value(&state)? {
            return Err(self.inconsistency(&files.values, &state));
        }
        if let (Value::Loss, Some(file)) = (best, &files.distances) {
            let capped =
                |distance: Option<u32>| distance.unwrap_or(u32::MAX).min(LONGEST_STORED_DISTANCE);
            let mut slowest = 1;
            for &mv in &moves {
                slowest = slowest.max(capped(self.turn_distance(&state, mv, Value::Loss)?));
            }
            if slowest != capped(self.loss_distance(&state)?) {
                return Err(self.inconsistency(file, &state));
            }
        }
        Ok(())
    }

    fn inconsistency(&self, file: &TableFile, state: &State) -> TablebaseError {
        let position = self.position(state).map(|position| position.to_string());
        file.error(TableFault::Inconsistent(position.unwrap_or_default()))
    }

    fn position(&self, state: &State) -> Option<Position> {
        Setup::of(self.rules().board, state).validate(self.rule_set).ok()
    }
}

impl LayerFiles {
    fn both(&self) -> impl Iterator<Item = &TableFile> {
        [&self.values].into_iter().chain(&self.distances)
    }
}

/// The placements of one material, without marks and with symmetry not merged. Where the sides are
/// alike, White is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counts {
    pub material: Material,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tablebase {
    /// Calls `visit` with the materials of each number of men. What does not fit in `memory` waits
    /// in `folder`.
    pub fn count(
        &self,
        folder: &Path,
        memory: Option<u64>,
        visit: &mut (dyn FnMut(Vec<Counts>) -> Result<()> + Send),
    ) -> Result<()> {
        // A hunt's values are counted as they are unpacked, and take no room.
        let kept = self.layers.iter().filter(|files| matches!(files.index, LayerIndex::Layouts(_)));
        let tasks: Vec<_> = kept.map(|files| (&files.index, false)).collect();
        let needs = Needs::of(self.rules(), &tasks, memory, u64::MAX).check_room(folder)?;
        let scratch = Scratch::new(folder, self.rule_set, u64::MAX);
        let mut layers = LayerStack::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            self.layers.iter().try_for_each(|files| match &files.index {
                LayerIndex::Layouts(index) => {
                    layers.load(index, &files.values)?;
                    visit(count_values(layers.last())?)
                }
                LayerIndex::Materials(index) => index.materials.iter().try_for_each(|index| {
                    let [wins, draws, losses] = hunt::count(index, &files.values)?;
                    visit(vec![Counts { material: index.material, wins, draws, losses }])
                }),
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
    let counts = |(movers, sums): (u32, [AtomicU64; 2])| {
        let [wins, not_lost] = sums.map(AtomicU64::into_inner);
        let on_board = [movers, index.men - movers];
        Counts {
            material: Material { on_board, in_hand: [0; 2], mover: Side::White },
            wins,
            draws: not_lost - wins,
            losses: layouts * binomial(index.men, movers) - not_lost,
        }
    };
    Ok((0..).zip(sums).map(counts).collect())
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

#[derive(Default)]
struct Finds {
    count: u64,
    example: Option<Example>,
}

impl Finds {
    /// `state` has White to move, and stands for so many `placements`.
    fn add(&mut self, rules: Rules, state: State, placements: u64) {
        let [one, other] = [state, state.passed()].map(|state| state.count_steps(rules));
        let example = (one.min(other), one.max(other), Reverse((state.us.0, state.them.0)));
        (self.count, self.example) = (self.count + placements, self.example.max(Some(example)));
    }

    fn and(self, other: Finds) -> Result<Finds, TablebaseError> {
        Ok(Finds { count: self.count + other.count, example: self.example.max(other.example) })
    }
}

impl Tablebase {
    /// The positions that whoever is to move loses, though both have steps and neither a capture.
    pub fn zugzwangs(&self) -> impl Iterator<Item = Result<Zugzwangs, TablebaseError>> {
        self.layers.iter().filter(|layer| layer.index.men() > 1).map(|layer| {
            let Finds { count, example } = match &layer.index {
                LayerIndex::Layouts(index) => {
                    let numbers = (0..index.chunk_count()).into_par_iter().step_by(SHARE);
                    let finds = numbers.map(|first| self.zugzwangs_from((layer, index), first));
                    finds.try_reduce(Finds::default, Finds::and)?
                }
                LayerIndex::Materials(index) => self.hunt_zugzwangs(layer, index)?,
            };
            let freest = example.and_then(|(steps, _, Reverse((us, them)))| {
                Some((
                    steps,
                    self.position(&State::unmarked(Bitboard(us), Bitboard(them), Side::White))?,
                ))
            });
            Ok(Zugzwangs { men: layer.index.men(), count, freest })
        })
    }

    /// Both sides have steps only with nothing in hand.
    fn hunt_zugzwangs(
        &self,
        layer: &LayerFiles,
        index: &HuntIndex,
    ) -> Result<Finds, TablebaseError> {
        let rules = self.rules();
        let is_calm = |state: State| state.can_step(rules) && state.jumpers(rules).is_empty();
        let whites = index
            .materials
            .par_iter()
            .filter(|it| it.material.can_repeat() && it.material.mover == Side::White);
        let pairs =
            whites.filter_map(|white| Some([white, index.find(white.material.after_step())?]));
        let groups = pairs
            .flat_map(|pair| (0..pair[0].group_count()).into_par_iter().map(move |it| (pair, it)));
        let finds = groups.map(|(pair, group)| {
            let mut finds = Finds::default();
            hunt::for_each_mutual_loss(pair, &layer.values, group, |state, placements| {
                if is_calm(state) && is_calm(state.passed()) {
                    finds.add(rules, state, placements);
                }
            })?;
            Ok(finds)
        });
        finds.try_reduce(Finds::default, Finds::and)
    }

    fn zugzwangs_from(
        &self,
        layer: (&LayerFiles, &Index),
        first: usize,
    ) -> Result<Finds, TablebaseError> {
        let (index, rules, mut finds) = (layer.1, self.rules(), Finds::default());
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
                    let state = chunk.layout.state(first_colouring | colouring as u32);
                    let placements = u64::from(index.key(layout_number).1);
                    finds.add(rules, state, placements * if turned == number { 1 } else { 2 });
                }
            });
        }
        Ok(finds)
    }
}
