//! The user's games and rule sets, as PGN and TOML files in one folder.
//!
//! Any number of processes may share the folder. Each says which text it means to replace, so none
//! writes over what it has not seen.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use crate::notation::read_text;
use crate::system::{lock, write_whole};

/// Held while a file is compared and then changed.
const LOCK_FILE: &str = ".lock";

pub(crate) struct GameFolder {
    path: PathBuf,
    max_file_bytes: usize,
}

/// Where the program keeps what is the user's, unlike the cache, which can be built again.
pub(crate) fn data_folder() -> anyhow::Result<PathBuf> {
    let folders = directories::BaseDirs::new().context("there is no home folder")?;
    Ok(folders.data_local_dir().join("alquerque-engine"))
}

/// Makes a folder that only its owner can enter, unless it is there.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

impl GameFolder {
    /// By default, `games` in the [`data_folder`]. Fails at once if nothing could be saved there.
    pub fn open(path: Option<&Path>, max_file_bytes: usize) -> anyhow::Result<GameFolder> {
        let path = match path {
            Some(path) => std::path::absolute(path)?,
            None => data_folder()?.join("games"),
        };
        let folder = GameFolder { path, max_file_bytes };
        folder.lock()?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The names that end in `.extension`, each with when its file was changed, the latest first.
    pub fn list(&self, extension: &str) -> anyhow::Result<Vec<(String, SystemTime)>> {
        let entries = match fs::read_dir(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot list {}", self.path.display()))?,
        };
        let dated = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok();
            let name = name.filter(|name| is_name(name, extension))?;
            let file = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
            Some((name, file.modified().ok()?))
        };
        let mut files: Vec<_> = entries.flatten().filter_map(dated).collect();
        files.sort_unstable_by(|a, b| (b.1, &b.0).cmp(&(a.1, &a.0)));
        Ok(files)
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &str) -> anyhow::Result<Option<String>> {
        let path = self.path_of(name)?;
        match File::open(&path).and_then(|file| read_text(file, self.max_file_bytes)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            text => text.map(Some).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// Writes a file whole, dated `time`, and returns true. If it holds another text that the caller
    /// does not know, it is left alone: the caller should choose another name.
    pub fn write(
        &self,
        name: &str,
        text: &str,
        time: SystemTime,
        is_known: impl FnOnce(&str) -> bool,
    ) -> anyhow::Result<bool> {
        let fits = text.len() <= self.max_file_bytes;
        ensure!(fits, "a saved file may have {} bytes at most", self.max_file_bytes);
        let (path, _lock) = (self.path_of(name)?, self.lock()?);
        match self.read(name) {
            Ok(None) => {}
            Ok(Some(old)) if old == text => return Ok(true),
            Ok(Some(old)) if is_known(&old) => {}
            _ => return Ok(false),
        }
        write_whole(&path, |out| out.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
        // The game is safe even on a file system that keeps its own dates.
        _ = File::options().write(true).open(&path).and_then(|file| file.set_modified(time));
        Ok(true)
    }

    /// Deletes a file and returns true, unless it holds a text that the caller does not know.
    pub fn remove(&self, name: &str, is_known: impl FnOnce(&str) -> bool) -> anyhow::Result<bool> {
        let (path, _lock) = (self.path_of(name)?, self.lock()?);
        let Some(old) = self.read(name)? else { return Ok(true) };
        if !is_known(&old) {
            return Ok(false);
        }
        fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
        Ok(true)
    }

    fn path_of(&self, name: &str) -> anyhow::Result<PathBuf> {
        let is_ours = is_name(name, "pgn") || is_name(name, "toml");
        ensure!(is_ours, "{name:?} is not the name of a game or a rule set");
        Ok(self.path.join(name))
    }

    /// Makes the folder too, since the user may have moved it away meanwhile.
    fn lock(&self) -> anyhow::Result<File> {
        let locked = || {
            create_private_folder(&self.path)?;
            let file = File::create(self.path.join(LOCK_FILE))?;
            lock(&file, || ()).map(|()| file)
        };
        locked().with_context(|| format!("cannot keep games in {}", self.path.display()))
    }
}

/// Whether it names a file of the folder itself that is not hidden.
fn is_name(name: &str, extension: &str) -> bool {
    let path = Path::new(name);
    path.file_name() == Some(name.as_ref())
        && !name.starts_with('.')
        && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

#[cfg(test)]
mod tests {
    use std::thread;
    use std::time::Duration;

    use super::*;

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    #[test]
    fn a_text_is_replaced_or_deleted_only_by_one_who_knows_it() {
        let home = tempfile::tempdir().unwrap();
        let folder = GameFolder::open(Some(&home.path().join("new")), 9).unwrap();
        assert!(folder.write("a.pgn", "one", at(20), |_| false).unwrap());
        assert!(folder.write("b.PGN", "other", at(10), |_| false).unwrap());
        assert!(!folder.write("a.pgn", "two", at(30), |old| old == "none").unwrap());
        assert!(folder.write("a.pgn", "one", at(30), |_| false).unwrap());
        let listed = [("a.pgn".to_owned(), at(20)), ("b.PGN".to_owned(), at(10))];
        assert_eq!(folder.list("pgn").unwrap(), listed);

        assert!(folder.write("a.pgn", "two", at(30), |old| old == "one").unwrap());
        assert!(folder.write("a.pgn", "far too long", at(40), |_| true).is_err());
        assert!(!folder.remove("a.pgn", |old| old == "one").unwrap());
        assert!(folder.remove("a.pgn", |old| old == "two").unwrap());
        assert_eq!(folder.read("a.pgn").unwrap(), None);
    }

    #[test]
    fn no_name_leads_out_of_the_folder() {
        let home = tempfile::tempdir().unwrap();
        let folder = GameFolder::open(Some(&home.path().join("games")), 9).unwrap();
        let outside = home.path().join("a.pgn");
        for name in ["../a.pgn", outside.to_str().unwrap(), "a.pgn/", ".lock", "a.sh", ""] {
            assert!(folder.write(name, "text", at(0), |_| true).is_err(), "{name}");
        }
    }

    #[test]
    fn of_writers_who_know_the_same_text_one_replaces_it() {
        let home = tempfile::tempdir().unwrap();
        let write = |text: &str| {
            let folder = GameFolder::open(Some(home.path()), 9).unwrap();
            folder.write("a.pgn", text, at(0), |old| old == "first").unwrap()
        };
        write("first");
        let winners = thread::scope(|scope| {
            let writers = ["a", "b", "c", "d"].map(|text| scope.spawn(move || write(text)));
            writers.into_iter().filter_map(|writer| writer.join().unwrap().then_some(())).count()
        });
        assert_eq!(winners, 1);
    }
}
