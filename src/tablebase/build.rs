//! Builds a folder of tables, keeping those that are already there and whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::error::TablebaseError;
use super::format::{Content, Files, Identity, TableFile};
use super::index::Index;
use super::layer::Layer;
use super::stack::{Needs, Stack};
use crate::rules::RuleSet;
use crate::storage::Folder;
use crate::system::{self, write_whole};

/// The time to unpack a layer, as a part of the time to build it.
const UNPACKING_SHARE: f64 = 0.4;

/// The layers up to `men`, and which of them must be solved.
pub(crate) struct Plan {
    variant: RuleSet,
    folder: PathBuf,
    /// From one man up: the index, and its values if both its files are whole.
    layers: Vec<(Index, Option<TableFile>)>,
    /// Files that are there but cannot be used, and will be replaced.
    pub damaged: Vec<TablebaseError>,
    pub needs: Needs,
}

/// Held while building, so that a second build in the folder waits and then finds the work done.
pub(crate) struct BuildLock(#[expect(dead_code, reason = "held for its lock")] File);

impl BuildLock {
    pub fn acquire(
        folder: &Path,
        variant: RuleSet,
        on_wait: impl FnOnce(),
    ) -> Result<BuildLock, TablebaseError> {
        let lock = || -> io::Result<File> {
            fs::create_dir_all(folder)?;
            let file = File::options()
                .create(true)
                .truncate(false)
                .write(true)
                .open(folder.join(format!("{variant}.lock")))?;
            system::lock(&file, on_wait)?;
            Ok(file)
        };
        lock().map(BuildLock).map_err(|error| TablebaseError::new(folder.display(), error))
    }
}

impl Plan {
    pub fn new(folder: &Path, variant: RuleSet, men: u32) -> Plan {
        let mut damaged = Vec::new();
        let mut open = |index: &Index, content| {
            let file = TableFile::open(
                &Folder::new(folder),
                Identity { variant, men: index.men, content },
                index,
            );
            let whole = file.and_then(|file| file.check_checksums().map(|()| file));
            whole.map_err(|error| damaged.extend((!error.is_missing_file()).then_some(error))).ok()
        };
        let layer = |index: Index| {
            let files = open(&index, Content::Values).zip(open(&index, Content::Distances));
            (index, files.map(|(values, _)| values))
        };
        let mut layers: Vec<_> = (1..=men).map(Index::new).map(layer).collect();
        while layers.pop_if(|(_, whole)| whole.is_some()).is_some() {}
        let needs =
            Needs::of(variant, layers.iter().map(|(index, whole)| (index, whole.is_none())));
        Plan { variant, folder: folder.to_owned(), layers, damaged, needs }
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
    ) -> Result<(), TablebaseError> {
        let work = |(index, whole): &(Index, Option<TableFile>)| {
            Layer::bytes(index) as f64 * if whole.is_some() { UNPACKING_SHARE } else { 1.0 }
        };
        let (total, mut done) = (self.layers.iter().map(work).sum::<f64>(), 0.0);
        let mut stack = Stack::new(self.variant, &self.folder, self.needs);
        for layer @ (index, whole) in self.layers.iter().take_while(|_| goes_on()) {
            let share = work(layer);
            let report =
                move |fraction: f64| on_progress(index.men, (done + fraction * share) / total);
            report(0.0);
            match whole {
                Some(file) => stack.load(file)?,
                None => self.build_layer(index, &mut stack, &report)?,
            }
            done += share;
        }
        Ok(())
    }

    fn build_layer(
        &self,
        index: &Index,
        stack: &mut Stack,
        report: &(dyn Fn(f64) + Sync),
    ) -> Result<(), TablebaseError> {
        let men = index.men;
        let path = |content| {
            self.folder.join(Identity { variant: self.variant, men, content }.file_name())
        };
        let failure = |content| move |error| TablebaseError::new(path(content).display(), error);
        let Files { values, distances } =
            stack.solve(index, report).map_err(failure(Content::Values))?;
        // Values come last: they are what makes an engine use a layer.
        for (content, pieces) in [(Content::Distances, distances), (Content::Values, values)] {
            write_whole(&path(content), |out| {
                pieces.iter().try_for_each(|piece| out.write_all(piece))
            })
            .map_err(failure(content))?;
        }
        tracing::debug!(men, "written");
        Ok(())
    }
}
