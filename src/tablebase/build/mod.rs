//! Builds a folder of tables by retrograde analysis, one number of men (a *layer*) after another.
//!
//! | Step | Module |
//! |---|---|
//! | Find what is missing, and the memory, threads and disk that it takes | here, `needs` |
//! | Keep the smaller layers, in memory or on disk | `layers`, `layer`, `scratch` |
//! | Value each position's best capture from them | `moves`, by `permute` or `gather` |
//! | Settle the steps in order of distance | `sweeps`, or `quiet` where it suits the rules |
//! | Do those three for a hunt | `hunt` |
//! | Write the two files, or compare them | `pack`, `audit` |

mod audit;
mod gather;
mod hunt;
mod layer;
mod layers;
mod moves;
mod needs;
mod pack;
mod permute;
mod quiet;
mod scratch;
mod sweeps;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::error::TablebaseError;
use super::layer_index::{LayerIndex, supports};
use super::name::Content;
use crate::rules::RuleSet;
use crate::system::lock;
pub(crate) use audit::{Counts, LayerSummary, Zugzwangs};
use hunt::HuntLayers;
use layers::LayerStack;
pub(crate) use needs::{Needs, most_men, most_men_within};
use pack::{OnProgress, SolvedLayer, write_files};
pub(crate) use scratch::unmapped_folder;
use scratch::{CHECKPOINT_POSITIONS, Scratch};

/// The time to unpack a layer, and to pack it, as parts of the time to build it.
const UNPACKING_SHARE: f64 = 0.3;
const PACKING_SHARE: f64 = 0.25;

/// The layers up to a number of men, and which of them must be solved.
pub(crate) struct BuildPlan {
    rule_set: RuleSet,
    folder: PathBuf,
    men: u32,
    scratch: Scratch,
    /// From the fewest men up to the last that lacks a file, each with the files that it lacks.
    layers: Vec<(LayerIndex, Vec<Content>)>,
    /// Files that are there but cannot be used, and will be replaced.
    pub damaged: Vec<TablebaseError>,
    pub needs: Needs,
}

impl BuildPlan {
    /// For up to `men`, or [`most_men`] if that is less, in `memory` bytes or else half of what is
    /// free. It takes as many of the current pool's threads as fit.
    pub fn new(
        folder: &Path,
        rule_set: RuleSet,
        men: u32,
        memory: Option<u64>,
    ) -> Result<BuildPlan> {
        supports(rule_set)?;
        let (rules, men, mut damaged) = (rule_set.rules(), men.min(most_men(rule_set)), Vec::new());
        let layer = |index: LayerIndex| {
            let mut lacking = Vec::new();
            for content in Content::BOTH {
                let file = index.open(&unmapped_folder(folder), rule_set, content);
                if let Err(error) = file.and_then(|file| file.check_groups()) {
                    lacking.push(content);
                    damaged.extend((!error.is_missing_file()).then_some(error));
                }
            }
            (index, lacking)
        };
        let mut layers: Vec<_> = LayerIndex::up_to(rule_set, men).into_iter().map(layer).collect();
        if let Some(error) = damaged.iter().find(|error| error.is_of_other_rules()) {
            bail!("{error}: rename the rule set, use another folder, or delete those tables");
        }
        while layers.pop_if(|(_, lacking)| lacking.is_empty()).is_some() {}
        let tasks: Vec<_> =
            layers.iter().map(|(index, lacking)| (index, !lacking.is_empty())).collect();
        let mut needs = Needs::of(rules, &tasks, memory, CHECKPOINT_POSITIONS);
        let scratch = Scratch::new(folder, rule_set, CHECKPOINT_POSITIONS);
        needs.scratch = needs.scratch.saturating_sub(scratch.bytes());
        Ok(BuildPlan { rule_set, folder: folder.to_owned(), men, scratch, layers, damaged, needs })
    }

    pub fn is_done(&self) -> bool {
        self.layers.is_empty()
    }

    /// `on_progress` gets the current number of men and the fraction of the whole work done.
    /// `goes_on` is asked before each number of men.
    pub fn build(
        &self,
        _lock: &BuildLock,
        on_progress: &(dyn Fn(u32, f64) + Sync),
        goes_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let work = |(index, lacking): &(LayerIndex, Vec<Content>)| {
            index.position_count() as f64 * if lacking.is_empty() { UNPACKING_SHARE } else { 1.0 }
        };
        let (total, mut done) = (self.layers.iter().map(work).sum::<f64>(), 0.0);
        self.needs.on_threads(|| {
            let mut layers =
                LayerStack::new(self.rule_set.rules(), &self.scratch, self.needs.memory);
            let mut hunt = HuntLayers::new(self.rule_set.rules(), &self.scratch);
            for layer @ (index, lacking) in &self.layers {
                if !goes_on() {
                    return Ok(());
                }
                let share = work(layer);
                let report = move |fraction: f64| {
                    on_progress(index.men(), (done + fraction * share) / total)
                };
                report(0.0);
                self.add_layer(index, lacking, (&mut layers, &mut hunt), &report)?;
                done += share;
            }
            drop(layers);
            self.scratch.clear(self.men);
            Ok(())
        })
    }

    /// A file that is whole is left alone: an engine may have mapped it, and then Windows cannot
    /// replace it.
    fn add_layer(
        &self,
        index: &LayerIndex,
        lacking: &[Content],
        (layers, hunt): (&mut LayerStack<'_>, &mut HuntLayers<'_>),
        report: OnProgress<'_>,
    ) -> Result<()> {
        let BuildPlan { rule_set, ref folder, ref scratch, .. } = *self;
        let is_needed = self.layers.last().is_some_and(|(last, _)| index.men() < last.men());
        let solving = |fraction| report((1.0 - PACKING_SHARE) * fraction);
        let packing = |fraction| report(1.0 - PACKING_SHARE + PACKING_SHARE * fraction);
        let values = || index.open(&unmapped_folder(folder), rule_set, Content::Values);
        match index {
            LayerIndex::Layouts(index) => {
                let write = |solution: &dyn SolvedLayer| {
                    write_files(folder, rule_set, index, lacking, solution, scratch, &packing)
                };
                let is_added =
                    !lacking.is_empty() && layers.solve(index, is_needed, &solving, &write)?;
                if is_needed && !is_added { layers.load(index, &values()?) } else { Ok(()) }
            }
            LayerIndex::Materials(index) if lacking.is_empty() => hunt.load(index, &values()?),
            LayerIndex::Materials(index) => {
                let solution = hunt.solve(index, &solving)?;
                (0..).zip(lacking).try_for_each(|(done, &content)| {
                    let report =
                        |fraction| packing((f64::from(done) + fraction) / lacking.len() as f64);
                    solution.write_file(folder, (rule_set, content), scratch, &report)
                })
            }
        }
    }
}

/// Held while building, so that a second build in the folder waits and then finds the work done.
pub(crate) struct BuildLock(#[expect(dead_code, reason = "held for its lock")] File);

impl BuildLock {
    pub fn acquire(folder: &Path, rule_set: RuleSet, on_wait: impl FnOnce()) -> Result<BuildLock> {
        let acquire = || -> io::Result<BuildLock> {
            fs::create_dir_all(folder)?;
            let path = folder.join(format!("{rule_set}.lock"));
            let file = File::options().create(true).truncate(false).write(true).open(path)?;
            lock(&file, on_wait)?;
            Ok(BuildLock(file))
        };
        acquire().with_context(|| folder.display().to_string())
    }
}
