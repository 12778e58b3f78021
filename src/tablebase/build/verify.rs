//! Checks whole tables.
//!
//! Each layer is solved again, and every stored value and distance compared. Checking values only
//! against their successors would pass wins that merely lead to each other.

use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;

use super::needs::Needs;
use super::pack::encode;
use super::scratch::Scratch;
use super::solution::{CodedChunk, Solution};
use super::stack::Stack;
use crate::board::Bitboard;
use crate::rules::{Position, Setup, Side, State};
use crate::storage::FormatError;
use crate::tablebase::error::Cause;
use crate::tablebase::format::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE, Predictor, TableFile};
use crate::tablebase::mask::MASK_BITS;
use crate::tablebase::probe::LayerFiles;
use crate::tablebase::{Tablebase, TablebaseError, Value};

/// Positions of each layer that are also checked one by one, through the game's own turn generator.
const SPOT_CHECKS: usize = 2000;
/// One group in so many is unpacked even if its bytes are right.
const UNPACKED_GROUPS: usize = 32;

/// What the files say of one number of men.
pub(crate) struct Summary {
    pub men: u32,
    pub value_bytes: u64,
    pub distance_bytes: Option<u64>,
    /// The most turns that a win needs to remove a man, and a position that needs them.
    pub longest_win: Option<(u32, Position)>,
}

impl Tablebase {
    pub fn summaries(&self) -> impl Iterator<Item = Result<Summary, TablebaseError>> {
        self.layers.iter().map(|files| self.summary(files))
    }

    fn summary(
        &self,
        LayerFiles { index, values, distances, .. }: &LayerFiles,
    ) -> Result<Summary, TablebaseError> {
        let longest = values.longest()?;
        let position = self.position(longest.us, longest.them).filter(|_| longest.them.any());
        Ok(Summary {
            men: index.men,
            value_bytes: values.size(),
            distance_bytes: distances.as_ref().map(TableFile::size),
            longest_win: position.map(|position| (longest.distance.into(), position)),
        })
    }

    /// Checks every checksum, value and distance. What does not fit in `memory` waits in `folder`.
    /// `on_progress` gets the number of men in hand and the fraction of it that is done.
    pub fn verify(
        &self,
        folder: &Path,
        memory: Option<u64>,
        on_progress: &(dyn Fn(u32, f64) + Sync),
        on_checked: &mut (dyn FnMut(Summary) -> Result<()> + Send),
    ) -> Result<()> {
        let tasks: Vec<_> = self.layers.iter().map(|files| (&files.index, true)).collect();
        let mut needs = Needs::of(self.rules(), &tasks, memory, u64::MAX);
        needs.disk = 0;
        let needs = needs.check_room(folder)?;
        // Damage shows at once, not after hours.
        self.layers.iter().flat_map(LayerFiles::both).try_for_each(TableFile::check_groups)?;
        let scratch = Scratch::new(folder, self.rule_set, u64::MAX);
        let mut stack = Stack::new(self.rules(), &scratch, needs.memory);
        needs.on_threads(|| {
            for files @ LayerFiles { index, .. } in &self.layers {
                let report = |fraction| on_progress(index.men, fraction);
                let is_kept = index.men < self.max_men();
                stack.solve(index, is_kept, &report, &|solution| self.compare(files, solution))?;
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
        file.error(Cause::Inconsistent(position.unwrap_or_default()))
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
