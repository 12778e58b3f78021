use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::notation::pgn::Record;
use crate::system::write_whole;

/// Saves a game, and overwrites no file but the one that it saved last.
#[derive(Default)]
pub struct Saver {
    last: Option<PathBuf>,
}

impl Saver {
    /// With no name, saves where it did last, or else under a name that is free.
    pub fn save(&mut self, record: &Record, name: Option<String>) -> anyhow::Result<&Path> {
        let path = name.map(PathBuf::from).or(self.last.clone()).unwrap_or_else(free_name);
        let is_ours = self.last.as_ref() == Some(&path);
        ensure!(is_ours || !path.exists(), "{} exists: choose another name", path.display());
        write_whole(&path, |out| write!(out, "{record}"))
            .with_context(|| format!("cannot save {}", path.display()))?;
        Ok(self.last.insert(path))
    }
}

fn free_name() -> PathBuf {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("alquerque-{number}.pgn")));
    names.find(|name| !name.exists()).unwrap_or_default()
}
