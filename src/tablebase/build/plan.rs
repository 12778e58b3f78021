//! Builds a folder of tables, keeping those that are already there and whole.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::BuildLock;
use super::needs::{Needs, most_men};
use super::pack::write_files;
use super::scratch::{CHECKPOINT_POSITIONS, Scratch, unmapped_folder};
use super::stack::Stack;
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
    /// From one man up to the last that is missing: the index, and its values if both its files are whole.
    layers: Vec<(Index, Option<TableFile>)>,
    /// Files that are there but cannot be used, and will be replaced.
    pub damaged: Vec<TablebaseError>,
    pub needs: Needs,
}

impl Plan {
    /// For up to `men`, or [`most_men`] if that is less, in `memory` bytes or else half of what is
    /// free. It counts on the threads of the current pool.
    pub fn new(folder: &Path, rule_set: RuleSet, men: u32, memory: Option<u64>) -> Result<Plan> {
        supports(rule_set)?;
        let (rules, men, mut damaged) = (rule_set.rules(), men.min(most_men(rule_set)), Vec::new());
        let mut open = |index: &Index, content| {
            let whole = open(folder, rule_set, index, content).and_then(|file| {
                (0..index.group_count()).try_for_each(|group| file.group(group).map(drop))?;
                Ok(file)
            });
            whole.map_err(|error| damaged.extend((!error.is_missing_file()).then_some(error))).ok()
        };
        let layer = |index: Index| {
            let files = open(&index, Content::Values).zip(open(&index, Content::Distances));
            (index, files.map(|(values, _)| values))
        };
        let mut layers: Vec<_> = Index::up_to(rules.board, men).into_iter().map(layer).collect();
        if let Some(error) = damaged.iter().find(|error| error.is_of_other_rules()) {
            bail!("{error}: rename the rule set, use another folder, or delete those tables");
        }
        while layers.pop_if(|(_, whole)| whole.is_some()).is_some() {}
        let tasks: Vec<_> = layers.iter().map(|(index, whole)| (index, whole.is_none())).collect();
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
        goes_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let work = |(index, whole): &(Index, Option<TableFile>)| {
            index.position_count() as f64 * if whole.is_some() { UNPACKING_SHARE } else { 1.0 }
        };
        let (total, mut done) = (self.layers.iter().map(work).sum::<f64>(), 0.0);
        let mut stack = Stack::new(self.rule_set.rules(), &self.scratch, self.needs.memory);
        for layer @ (index, whole) in &self.layers {
            if !goes_on() {
                return Ok(());
            }
            let share = work(layer);
            let report =
                move |fraction: f64| on_progress(index.men, (done + fraction * share) / total);
            report(0.0);
            match whole {
                Some(file) => stack.load(index, file)?,
                None => self.build_layer(index, &mut stack, &report)?,
            }
            done += share;
        }
        drop(stack);
        self.scratch.clear(self.men);
        Ok(())
    }

    fn build_layer(
        &self,
        index: &Index,
        stack: &mut Stack<'_>,
        report: super::OnProgress<'_>,
    ) -> Result<()> {
        let Plan { rule_set, ref folder, ref scratch, .. } = *self;
        let is_needed = (index.men as usize) < self.layers.len();
        let solving = |fraction| report((1.0 - PACKING_SHARE) * fraction);
        let packing = |fraction| report(1.0 - PACKING_SHARE + PACKING_SHARE * fraction);
        let is_added = stack.solve(index, is_needed, &solving, &|solution| {
            write_files(folder, rule_set, index, solution, scratch, &packing)
        })?;
        tracing::debug!(men = index.men, "written");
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
