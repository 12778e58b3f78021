//! Builds a folder of tables, keeping those that are already there and whole.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::needs::{Needs, most_men};
use super::pack::{CONTENTS, write_files};
use super::scratch::{CHECKPOINT_POSITIONS, Scratch, unmapped_folder};
use super::solution::Solution;
use super::stack::Stack;
use super::{BuildLock, OnProgress};
use crate::rules::RuleSet;
use crate::tablebase::format::{Content, Identity, TableFile};
use crate::tablebase::index::Index;
use crate::tablebase::{TablebaseError, supports};

/// The time to unpack a layer, and to pack it, as parts of the time to build it.
const UNPACKING_SHARE: f64 = 0.3;
const PACKING_SHARE: f64 = 0.25;

/// The layers up to a number of men, and which of them must be solved.
pub(crate) struct Plan {
    rule_set: RuleSet,
    folder: PathBuf,
    men: u32,
    pub(super) scratch: Scratch,
    /// From one man up to the last that lacks a file, each with the files that it lacks.
    layers: Vec<(Index, Vec<Content>)>,
    /// Files that are there but cannot be used, and will be replaced.
    pub damaged: Vec<TablebaseError>,
    pub needs: Needs,
}

impl Plan {
    /// For up to `men`, or [`most_men`] if that is less, in `memory` bytes or else half of what is
    /// free. It takes as many of the current pool's threads as fit.
    pub fn new(folder: &Path, rule_set: RuleSet, men: u32, memory: Option<u64>) -> Result<Plan> {
        supports(rule_set)?;
        let (rules, men, mut damaged) = (rule_set.rules(), men.min(most_men(rule_set)), Vec::new());
        let layer = |index: Index| {
            let mut lacking = Vec::new();
            for content in CONTENTS {
                let file = open(folder, rule_set, &index, content);
                if let Err(error) = file.and_then(|file| file.check_groups()) {
                    lacking.push(content);
                    damaged.extend((!error.is_missing_file()).then_some(error));
                }
            }
            (index, lacking)
        };
        let mut layers: Vec<_> = Index::up_to(rules.board, men).into_iter().map(layer).collect();
        if let Some(error) = damaged.iter().find(|error| error.is_of_other_rules()) {
            bail!("{error}: rename the rule set, use another folder, or delete those tables");
        }
        while layers.pop_if(|(_, lacking)| lacking.is_empty()).is_some() {}
        let tasks: Vec<_> =
            layers.iter().map(|(index, lacking)| (index, !lacking.is_empty())).collect();
        let mut needs = Needs::of(rules, &tasks, memory, CHECKPOINT_POSITIONS);
        let scratch = Scratch::new(folder, rule_set, CHECKPOINT_POSITIONS);
        needs.scratch = needs.scratch.saturating_sub(scratch.bytes());
        Ok(Plan { rule_set, folder: folder.to_owned(), men, scratch, layers, damaged, needs })
    }

    pub fn is_done(&self) -> bool {
        self.layers.is_empty()
    }

    /// `on_progress` gets the number of men in hand and the fraction of the whole work done.
    /// `goes_on` is asked before each number of men.
    pub fn build(
        &self,
        _lock: &BuildLock,
        on_progress: &(dyn Fn(u32, f64) + Sync),
        goes_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<()> {
        let work = |(index, lacking): &(Index, Vec<Content>)| {
            index.position_count() as f64 * if lacking.is_empty() { UNPACKING_SHARE } else { 1.0 }
        };
        let (total, mut done) = (self.layers.iter().map(work).sum::<f64>(), 0.0);
        self.needs.on_threads(|| {
            let mut stack = Stack::new(self.rule_set.rules(), &self.scratch, self.needs.memory);
            for layer @ (index, lacking) in &self.layers {
                if !goes_on() {
                    return Ok(());
                }
                let share = work(layer);
                let report =
                    move |fraction: f64| on_progress(index.men, (done + fraction * share) / total);
                report(0.0);
                self.add_layer(index, lacking, &mut stack, &report)?;
                done += share;
            }
            drop(stack);
            self.scratch.clear(self.men);
            Ok(())
        })
    }

    /// A file that is whole is left alone: an engine may have mapped it, and then Windows cannot
    /// replace it.
    fn add_layer(
        &self,
        index: &Index,
        lacking: &[Content],
        stack: &mut Stack<'_>,
        report: OnProgress<'_>,
    ) -> Result<()> {
        let Plan { rule_set, ref folder, ref scratch, .. } = *self;
        let is_needed = (index.men as usize) < self.layers.len();
        let solving = |fraction| report((1.0 - PACKING_SHARE) * fraction);
        let packing = |fraction| report(1.0 - PACKING_SHARE + PACKING_SHARE * fraction);
        let write = |solution: &dyn Solution| {
            write_files(folder, rule_set, index, lacking, solution, scratch, &packing)
        };
        let is_added = !lacking.is_empty() && stack.solve(index, is_needed, &solving, &write)?;
        if is_needed && !is_added {
            stack.load(index, &open(folder, rule_set, index, Content::Values)?)?;
        }
        Ok(())
    }
}

fn open(
    folder: &Path,
    rule_set: RuleSet,
    index: &Index,
    content: Content,
) -> Result<TableFile, TablebaseError> {
    TableFile::open(&unmapped_folder(folder), Identity { rule_set, men: index.men, content }, index)
}
