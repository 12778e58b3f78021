use std::fs::{self, File};
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use crate::rules::RuleSet;
use crate::system::lock;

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
