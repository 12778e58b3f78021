use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::notation::pgn::Record;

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
        write_whole(&path, &record.to_string())
            .with_context(|| format!("cannot save {}", path.display()))?;
        Ok(self.last.insert(path))
    }
}

fn free_name() -> PathBuf {
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("alquerque-{number}.pgn")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

fn write_whole(path: &Path, text: &str) -> std::io::Result<()> {
    // An ordinary file rather than tempfile's own, which only its owner could read.
    let create = |draft: &Path| std::fs::File::create_new(draft);
    let mut draft = tempfile::Builder::new().make_in(path.parent().unwrap_or(path), create)?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.persist(path).map(drop)?)
}
