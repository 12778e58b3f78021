//! Reads whole tables back, to check them.

use rayon::prelude::*;

use super::error::Cause;
use super::format::TableFile;
use super::mask::MASK_BITS;
use super::probe::LayerFiles;
use super::stack::{Needs, Stack};
use super::{Tablebase, TablebaseError, Value};
use crate::board::Bitboard;
use crate::rules::{Position, Setup, Side, State};

/// Positions of each layer that are also checked one by one, through the game's own turn generator.
const SPOT_CHECKS: usize = 2000;

/// What the files say of one number of men.
pub(crate) struct Summary {
    pub men: u32,
    pub value_bytes: u64,
    pub distance_bytes: u64,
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
            distance_bytes: distances.as_ref().map_or(0, TableFile::size),
            longest_win: position.map(|position| (longest.distance.into(), position)),
        })
    }

    /// What counting or verifying needs.
    pub fn unpacking_needs(&self) -> Needs {
        Needs::of(self.variant, self.layers.iter().map(|files| (&files.index, false)))
    }

    /// Checks every checksum and every value, and calls `on_checked` after each number of men.
    pub fn verify<E: From<TablebaseError>>(
        &self,
        folder: &std::path::Path,
        needs: Needs,
        mut on_checked: impl FnMut(Summary) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut stack = Stack::new(self.variant, folder, needs);
        for files in &self.layers {
            files.distances.iter().try_for_each(TableFile::check_checksums)?;
            stack.load(&files.values)?;
            if let Some((us, them)) = stack.find_inconsistency() {
                return Err(self.inconsistency(&files.values, us, them).into());
            }
            self.check_spots(files)?;
            on_checked(self.summary(files)?)?;
        }
        Ok(())
    }

    fn check_spots(&self, files: &LayerFiles) -> Result<(), TablebaseError> {
        (0..SPOT_CHECKS).into_par_iter().try_for_each(|spot| {
            let chunk = files.index.chunk(spot * files.index.chunk_count() / SPOT_CHECKS);
            let us = chunk.movers(spot * 389 % MASK_BITS);
            let state = State::unmarked(us, chunk.occupied ^ us, Side::White);
            let turns = self.turns(&state);
            let (mut best, mut slowest) =
                (if state.them.is_empty() { Value::Win } else { Value::Loss }, Some(1));
            for &turn in &turns {
                best = best.max(self.turn_value(&state, turn)?.unwrap_or(Value::Loss));
            }
            if best != self.value(&state)? {
                return Err(self.inconsistency(&files.values, state.us, state.them));
            }
            if let (Value::Loss, Some(file)) = (best, &files.distances) {
                for &turn in &turns {
                    slowest = slowest.max(self.turn_distance(&state, turn, Value::Loss)?);
                }
                if slowest != self.loss_distance(&state)? {
                    return Err(self.inconsistency(file, state.us, state.them));
                }
            }
            Ok(())
        })
    }

    fn inconsistency(&self, file: &TableFile, us: Bitboard, them: Bitboard) -> TablebaseError {
        file.error(Cause::Inconsistent(
            self.position(us, them).map(|position| position.to_string()).unwrap_or_default(),
        ))
    }

    pub(super) fn position(&self, white: Bitboard, black: Bitboard) -> Option<Position> {
        Setup::of(self.variant.rules().board, &State::unmarked(white, black, Side::White))
            .validate(self.variant)
            .ok()
    }
}
