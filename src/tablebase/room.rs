use std::path::Path;

use anyhow::{Context, ensure};
use indicatif::HumanBytes;

use super::Needs;
use crate::system::available_memory;

impl Needs {
    /// Refuses work that the memory, or the disk under `folder`, cannot hold.
    pub fn check_room(self, folder: &Path) -> anyhow::Result<Needs> {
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
