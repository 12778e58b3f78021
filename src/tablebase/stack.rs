//! Tables unpacked, from one man up, and what that takes under each rule set.

use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::error::TablebaseError;
use super::forced::{self, Spool};
use super::format::{Files, GROUP_BLOCKS, TableFile, pack};
use super::huffing::{self, Successors};
use super::index::Index;
use super::layer::Layer;
use crate::board::Bitboard;
use crate::rules::{Capturing, RuleSet, Variant};
use crate::system::available_memory;

/// The part of a layer's time that solving takes; packing takes the rest.
const SOLVING_SHARE: f64 = 0.75;
/// Memory for the program and its threads.
const OVERHEAD: u64 = 64 << 20;
/// The allocator holds on to up to one part in this many of what one layer's solving has freed.
const HELD_BACK: u64 = 12;

/// What some work on tables needs at most, in bytes. From measured builds, rounded up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub memory: u64,
    /// The part of it that layers and the work on them may take.
    budget: u64,
    /// For new files, and for layers that wait on disk until the work ends.
    pub disk: u64,
    pub scratch: u64,
}

impl Needs {
    /// `layers` go from one man up, each with whether it is to be solved or only unpacked.
    pub(super) fn of<'a>(
        variant: RuleSet,
        layers: impl Iterator<Item = (&'a Index, bool)>,
    ) -> Needs {
        let (mut needs, mut held, mut largest, mut ample) = (Needs::default(), 0, 0, 0);
        for (index, is_solved) in layers {
            let bytes = Layer::bytes(index);
            let (working, disk) = if is_solved { solving_bytes(variant, index) } else { (0, 0) };
            held += bytes;
            ample = ample.max(held + working);
            needs.memory = needs.memory.max(bytes + working.max(largest));
            needs.disk += disk;
            largest = largest.max(bytes);
        }
        // `forced` trades memory for time, and leaves half the machine alone if it can.
        let budget = match variant.rules().capturing {
            Capturing::Compulsory => (available_memory() / 9 * 4).max(needs.memory).min(ample),
            Capturing::Optional | Capturing::Huffed => ample,
        };
        needs.scratch = if budget < ample { held } else { 0 };
        Needs { budget, memory: budget + budget / HELD_BACK + OVERHEAD, ..needs }
    }
}

/// The memory that solving a layer takes besides the layer, and the size of its files.
fn solving_bytes(variant: RuleSet, index: &Index) -> (u64, u64) {
    const HEADERS: u64 = 1 << 17;
    match variant.rules().capturing {
        Capturing::Compulsory => {
            let slots = forced::estimate_slots(index);
            let working = 4 * slots + 128 * index.layout_count() as u64;
            (working, HEADERS + slots / 8 + index.chunk_count() as u64)
        }
        Capturing::Optional | Capturing::Huffed => {
            (4 * Layer::bytes(index), HEADERS + index.position_count() / 12)
        }
    }
}

pub(super) enum Stack {
    Forced(Spool),
    Huffing(Vec<Layer>),
}

impl Stack {
    /// Layers that do not fit in the memory of `needs` wait in `folder`.
    pub fn new(variant: RuleSet, folder: &Path, needs: Needs) -> Stack {
        match variant.rules().capturing {
            Capturing::Compulsory => Stack::Forced(Spool::new(folder.to_owned(), needs.budget)),
            Capturing::Optional | Capturing::Huffed => Stack::Huffing(Vec::new()),
        }
    }

    pub fn last(&self) -> &Layer {
        match self {
            Stack::Forced(spool) => spool.last(),
            Stack::Huffing(layers) => Successors { layers }.layer(),
        }
    }

    /// Adds the next layer from its file of values.
    pub fn load(&mut self, file: &TableFile) -> Result<(), TablebaseError> {
        let added = match self {
            Stack::Forced(spool) => spool.add_layer(0),
            Stack::Huffing(layers) => Layer::new(file.identity.men).map(|layer| layers.push(layer)),
        };
        added.map_err(|error| file.error(error))?;
        let layer @ Layer { index, .. } = self.last();
        (0..file.group_count).into_par_iter().try_for_each(|group| {
            for (block, mut reader) in (group * GROUP_BLOCKS..).zip(file.group(group)?.blocks()) {
                for chunk in index.block_chunks(block).map(|number| index.chunk(number)) {
                    let stored = reader.read_values(&chunk, &file.identity.held(index, &chunk));
                    let captures = match &*self {
                        Stack::Forced(_) => layer.get(&chunk),
                        Stack::Huffing(layers) => Successors { layers }.captures(&chunk),
                    };
                    layer.set(&chunk, &stored.max(captures));
                }
            }
            Ok(())
        })
    }

    /// Adds the next layer by solving it. `on_progress` gets a rising fraction.
    pub fn solve(
        &mut self,
        index: &Index,
        on_progress: &(dyn Fn(f64) + Sync),
    ) -> io::Result<Files> {
        let on_progress = &|fraction| on_progress(fraction * SOLVING_SHARE);
        Ok(match self {
            Stack::Forced(spool) => {
                spool.add_layer(solving_bytes(Variant::Forced.into(), index).0)?;
                pack(Variant::Forced.into(), index, &forced::solve(spool.last(), on_progress)?)
            }
            Stack::Huffing(layers) => {
                layers.push(Layer::new(index.men)?);
                pack(
                    Variant::Huffing.into(),
                    index,
                    &huffing::solve(Successors { layers }, on_progress)?,
                )
            }
        })
    }

    /// The two sides' men in a position of the last layer whose value is not that of its best turn.
    pub fn find_inconsistency(&self) -> Option<(Bitboard, Bitboard)> {
        match self {
            Stack::Forced(spool) => forced::find_inconsistency(spool.last()),
            Stack::Huffing(layers) => Successors { layers }.find_inconsistency(),
        }
    }
}
