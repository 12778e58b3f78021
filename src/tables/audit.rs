//! Reads whole tables back, to count them and to check them.

use rayon::prelude::*;

use super::error::Fault;
use super::format::TableFile;
use super::mask::{MASK_BITS, MASK_MEN, Mask};
use super::probe::LayerFiles;
use super::solve::{Layer, Successors};
use super::unpack::unpack;
use super::{TableError, Tables, Value};
use crate::board::Bitboard;
use crate::rules::{Position, Setup, Side, State};

/// Positions of each layer that are also checked one by one, through the game's own turn generator.
const SPOT_CHECKS: usize = 2000;

/// The placements of one balance of men, without marks and with symmetry not merged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

/// What the files say of one number of men.
pub(crate) struct Summary {
    pub men: u32,
    pub value_bytes: u64,
    pub distance_bytes: u64,
    /// The most turns that a win needs to remove a man, and a position that needs them.
    pub longest_win: Option<(u32, Position)>,
}

impl Tables {
    pub fn summaries(&self) -> impl Iterator<Item = Summary> {
        self.layers.iter().map(|files| self.summary(files))
    }

    fn summary(&self, LayerFiles { index, values, distances }: &LayerFiles) -> Summary {
        let longest = values.longest;
        let position = self.position(longest.us, longest.them).filter(|_| longest.them.any());
        Summary {
            men: index.men,
            value_bytes: values.byte_length(),
            distance_bytes: distances.as_ref().map_or(0, TableFile::byte_length),
            longest_win: position.map(|position| (longest.distance.into(), position)),
        }
    }

    /// The memory that counting or verifying needs, in bytes.
    pub fn unpacked_bytes(&self) -> u64 {
        self.layers.iter().map(|files| Layer::bytes(&files.index)).sum()
    }

    /// Calls `visit` for each number of men, with a tally for each number of the mover's.
    pub fn count<E: From<TableError>>(
        &self,
        mut visit: impl FnMut(&[Tally]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut layers = Vec::new();
        for files in &self.layers {
            unpack(&files.values, &mut layers)?;
            visit(&tally(&layers[layers.len() - 1]))?;
        }
        Ok(())
    }

    /// Checks every checksum and every value, and calls `on_checked` after each number of men.
    pub fn verify<E: From<TableError>>(
        &self,
        mut on_checked: impl FnMut(Summary) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut layers = Vec::new();
        for files in &self.layers {
            files.distances.iter().try_for_each(TableFile::check_checksums)?;
            unpack(&files.values, &mut layers)?;
            self.check_layer(
                files,
                Successors { capturing: self.variant.rules().capturing, layers: &layers },
            )?;
            self.check_spots(files)?;
            on_checked(self.summary(files))?;
        }
        Ok(())
    }

    fn check_layer(
        &self,
        files: &LayerFiles,
        successors: Successors<'_>,
    ) -> Result<(), TableError> {
        (0..files.index.chunk_count()).into_par_iter().try_for_each(|number| {
            let chunk = files.index.chunk(number);
            let (held, judged) = (successors.layer().get(&chunk), successors.judge(&chunk));
            let differs = |&colouring: &usize| held.get(colouring) != judged.get(colouring);
            match (held != judged)
                .then(|| (0..MASK_BITS).find(differs))
                .flatten()
                .map(|colouring| chunk.movers(colouring))
            {
                Some(us) => Err(self.inconsistency(&files.values, us, chunk.occupied ^ us)),
                None => Ok(()),
            }
        })
    }

    fn check_spots(&self, files: &LayerFiles) -> Result<(), TableError> {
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

    fn inconsistency(&self, file: &TableFile, us: Bitboard, them: Bitboard) -> TableError {
        file.error(Fault::Inconsistent(
            self.position(us, them).map(|position| position.to_string()).unwrap_or_default(),
        ))
    }

    fn position(&self, white: Bitboard, black: Bitboard) -> Option<Position> {
        let (variant, side_to_move) = (self.variant, Side::White);
        Setup {
            variant,
            white,
            black,
            side_to_move,
            marks: Vec::new(),
            quiet_turns: 0,
            move_number: 1,
        }
        .validate()
        .ok()
    }
}

fn tally(layer: &Layer) -> Vec<Tally> {
    let index = &layer.index;
    let mut by_movers = vec![Mask::EMPTY; index.men.min(MASK_MEN) as usize + 1];
    index.colourings().for_each(|colouring| {
        by_movers[colouring.count_ones() as usize].insert_if(colouring, true)
    });
    let mut tallies = vec![Tally::default(); index.men as usize + 1];
    for chunk in (0..index.chunk_count()).map(|number| index.chunk(number)) {
        let values = layer.get(&chunk);
        for (tally, &colourings) in
            tallies[chunk.first_colouring.count_ones() as usize..].iter_mut().zip(&by_movers)
        {
            let placements = |mask: Mask| (mask & colourings).count() * u64::from(chunk.weight);
            tally.wins += placements(values.wins);
            tally.draws += placements(!(values.wins | values.losses));
            tally.losses += placements(values.losses);
        }
    }
    tallies
}
