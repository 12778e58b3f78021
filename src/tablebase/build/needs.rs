//! The memory and disk that work on tables takes. The figures are from measured builds, rounded up.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;

use super::layer::{Batches, Layer, Pair};
use super::{hunt, quiet, sweeps};
use crate::rules::{RuleSet, Rules};
use crate::system::available_memory;
use crate::tablebase::hunt_index::HuntIndex;
use crate::tablebase::index::Index;
use crate::tablebase::layer_index::{LayerIndex, table_men};

const PROGRAM_BYTES: u64 = 20 << 20;
const THREAD_BYTES: u64 = 4 << 20;
const HEADER_BYTES: u64 = 1 << 17;

/// The most men that a rule set's tables can have.
pub(crate) fn most_men(rule_set: RuleSet) -> u32 {
    *table_men(rule_set).end()
}

/// The most men whose tables, with the smaller ones, hold no more than so many positions.
pub(crate) fn most_men_within(rule_set: RuleSet, positions: u64) -> u32 {
    let mut total = 0;
    let fits = |index: &LayerIndex| {
        total += index.position_count();
        total <= positions
    };
    let indexes = LayerIndex::up_to(rule_set, most_men(rule_set));
    indexes.into_iter().take_while(fits).last().map_or(0, |index| index.men())
}

/// What one layer takes, in bytes.
#[derive(Clone, Copy, Default)]
pub(super) struct Footprint {
    /// Memory for the program, its threads and their buffers.
    pub overhead: u64,
    /// The memory that the solver cannot do without, and that beyond which more is of no use.
    pub least: u64,
    pub ample: u64,
    /// Memory for the layer that a huff leads to.
    pub after_huff: u64,
    /// The layer's own values, where they may be in memory or on disk.
    layer: u64,
    /// Disk for the two files, and for codes until they are written.
    files: u64,
    codes: u64,
}

impl Footprint {
    /// Of a layer that is only unpacked.
    pub fn of_loading(index: &Index, threads: usize) -> Footprint {
        let threads = threads as u64;
        let batches = Batches::of(index);
        let thread_buffers = (16 << index.men).max((batches.words() * size_of::<Pair>()) as u64);
        let lists = threads.min(index.layout_count() as u64) * thread_buffers;
        let offsets = index.group_count() as u64 * 16 * u64::from(index.men + 3);
        Footprint {
            overhead: PROGRAM_BYTES + threads * THREAD_BYTES + lists + offsets,
            layer: Layer::bytes(index),
            ..Footprint::default()
        }
    }

    /// A hunt's planes are all in memory. The log of its losses takes about a byte for each.
    fn of_hunt(
        rules: Rules,
        (index, is_solved): (&HuntIndex, bool),
        smaller: &[&HuntIndex],
        threads: usize,
    ) -> Footprint {
        let least = hunt::working_bytes(rules, index, smaller);
        let swept = index.materials.iter().filter(|index| is_solved && index.material.can_repeat());
        let swept: u64 = swept.map(|index| 64 * index.words as u64).sum();
        Footprint {
            overhead: PROGRAM_BYTES + threads as u64 * hunt::THREAD_BYTES,
            least,
            ample: least,
            files: (HEADER_BYTES + 3 * index.words() + swept / 5) * u64::from(is_solved),
            codes: swept / 2,
            ..Footprint::default()
        }
    }

    fn least_memory(&self) -> u64 {
        self.overhead + self.least + self.after_huff
    }

    /// Once the solver has taken what it needs.
    pub fn in_use(self) -> Footprint {
        Footprint { overhead: self.overhead + self.least, least: 0, ..self }
    }

    pub fn of_solving(
        rules: Rules,
        index: &Index,
        smaller: Option<&Index>,
        threads: usize,
    ) -> Footprint {
        let (loading, positions) = (Footprint::of_loading(index, threads), index.position_count());
        if quiet::suits(rules) {
            let slots = quiet::estimate_slots(index);
            let (least, ample) = quiet::working_bytes(index, slots);
            let files = HEADER_BYTES + slots / 8 + index.chunk_count() as u64;
            return Footprint { least, ample, files, ..loading };
        }
        let least = sweeps::working_bytes(index, threads as u64);
        let files = positions / if rules.is_capture_optional() { 12 } else { 16 };
        Footprint {
            least,
            ample: least,
            after_huff: smaller.filter(|_| rules.has_huffs()).map_or(0, Layer::bytes),
            files: HEADER_BYTES + files,
            codes: positions / 2,
            ..loading
        }
    }
}

/// What some work on tables needs at most, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    /// What it will keep within, and the least that it could.
    pub memory: u64,
    least_memory: u64,
    allowed_memory: Option<u64>,
    /// Those of the current pool, or as many of them as the memory holds.
    pub threads: usize,
    /// For new files, and for scratch files until the work ends.
    pub disk: u64,
    pub scratch: u64,
}

impl Needs {
    /// `layers` go from the fewest men up, each with whether it is solved or only unpacked. Those of
    /// `checkpoint_positions` are written to disk, whether or not they fit in memory.
    pub(super) fn of(
        rules: Rules,
        layers: &[(&LayerIndex, bool)],
        allowed_memory: Option<u64>,
        checkpoint_positions: u64,
    ) -> Needs {
        let footprints = |threads| {
            let (mut smaller, mut hunts) = (None, Vec::new());
            layers.iter().map(move |&(index, is_solved)| match index {
                LayerIndex::Layouts(index) => match smaller.replace(index) {
                    smaller if is_solved => Footprint::of_solving(rules, index, smaller, threads),
                    _ => Footprint::of_loading(index, threads),
                },
                LayerIndex::Materials(index) => {
                    let footprint = Footprint::of_hunt(rules, (index, is_solved), &hunts, threads);
                    hunts.push(index);
                    footprint
                }
            })
        };
        let available = available_memory();
        let most = allowed_memory.unwrap_or(u64::MAX).min(available / 8 * 7);
        let fits = |&threads: &usize| footprints(threads).all(|layer| layer.least_memory() <= most);
        let threads = Vec::from_iter(2..=rayon::current_num_threads()).partition_point(fits) + 1;

        let mut needs = Needs { allowed_memory, threads, ..Needs::default() };
        let (mut all_layers, mut checkpoints, mut ample) = (0, 0, 0);
        // The most disk in use at once, if only checkpoints go there, and if all layers do.
        let mut peaks = [0; 2];
        for (&(index, _), layer) in layers.iter().zip(footprints(threads)) {
            all_layers += layer.layer;
            checkpoints += layer.layer * u64::from(index.position_count() >= checkpoint_positions);
            needs.least_memory = needs.least_memory.max(layer.least_memory());
            ample = ample.max(layer.overhead + layer.ample + all_layers);
            needs.disk += layer.files;
            for (peak, on_disk) in peaks.iter_mut().zip([checkpoints, all_layers]) {
                *peak = (needs.disk + layer.files + layer.codes + on_disk).max(*peak);
            }
        }
        // What is left alone is not wasted: the system caches the scratch files in it.
        let wanted = if allowed_memory.is_some() { most } else { available / 2 };
        needs.memory = wanted.min(ample).max(needs.least_memory);
        needs.scratch = peaks[usize::from(needs.memory < ample)] - needs.disk;
        needs
    }

    /// Runs `work` on no more threads than fit.
    pub(super) fn on_threads(self, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        if self.threads == rayon::current_num_threads() {
            return work();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        pool.context("cannot start the threads")?.install(work)
    }

    /// Refuses work that the memory, or the disk under `folder`, cannot hold.
    pub fn check_room(self, folder: &Path) -> Result<Needs> {
        let [least, allowed] =
            [self.least_memory.div_ceil(1 << 20), self.allowed_memory.unwrap_or(u64::MAX) >> 20];
        ensure!(
            least <= allowed,
            "at least {least} MiB of memory are needed, and {allowed} are allowed"
        );
        let (memory, available) = (HumanBytes(self.memory), HumanBytes(available_memory()));
        ensure!(
            memory.0 <= available.0,
            "{memory} of memory are needed, and {available} are available"
        );
        let free = fs4::available_space(folder).with_context(|| folder.display().to_string())?;
        let (disk, free) = (HumanBytes(self.disk + self.scratch), HumanBytes(free));
        ensure!(disk.0 <= free.0, "{disk} of disk are needed, and {} has {free}", folder.display());
        Ok(self)
    }
}
