//! Folders of small tables, and the commands that use them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use alquerque_engine::{Engine, Game, Value, Variant};
use tempfile::TempDir;

use super::client::without_tables;

pub const VARIANTS: [Variant; 2] = [Variant::Forced, Variant::Huffing];
pub const MOST_MEN: usize = 5;

/// Built once a run. Each test gets a copy of its own.
static BUILT: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let folder = Folder::empty();
    for variant in VARIANTS {
        folder.succeed(&["build", "--men", &MOST_MEN.to_string(), "--variant", variant.name()]);
    }
    folder.files()
});

pub struct Folder(TempDir);

impl Folder {
    pub fn empty() -> Folder {
        Folder(TempDir::with_prefix_in("end games ", env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    /// With the files of a folder in `tests/data`.
    pub fn copy_of(name: &str) -> Folder {
        let folder = Folder::empty();
        for entry in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name))
                .unwrap()
        {
            let entry = entry.unwrap();
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    /// Both rule sets' tables.
    pub fn up_to(men: usize) -> Folder {
        let folder = Folder::empty();
        for (name, bytes) in BUILT.iter() {
            if (1..=men).any(|men| name.contains(&format!("-{men:02}."))) {
                fs::write(folder.file(name), bytes).unwrap();
            }
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// Everything but the locks.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        fs::read_dir(self.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| !name.ends_with(".lock"))
            .map(|name| (name.clone(), fs::read(self.file(&name)).unwrap()))
            .collect()
    }

    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.file(name)).unwrap();
        change(&mut bytes);
        fs::write(self.file(name), bytes).unwrap();
    }

    pub fn engine(&self) -> Engine {
        let mut engine = crate::searching::engine();
        engine.set_table_path(Some(self.path()));
        engine
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = without_tables();
        let is_of_tables = !matches!(arguments[0], "solve" | "check" | "suite" | "puzzles");
        command
            .args(is_of_tables.then_some("tables"))
            .args(arguments)
            .arg("--dir")
            .arg(self.path());
        command
    }

    /// Returns the standard output.
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command whose standard output and standard error nobody reads. Says whether it succeeded.
    pub fn succeeds_unread(&self, arguments: &[&str]) -> bool {
        let (_, pipe) = std::io::pipe().unwrap();
        let status = self
            .command(arguments)
            .stdout(pipe.try_clone().unwrap())
            .stderr(pipe)
            .status()
            .unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{status}");
        status.success()
    }

    /// Returns the last line of the standard error.
    pub fn fail(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{output:?}");
        String::from_utf8(output.stderr).unwrap().lines().last().unwrap().to_owned()
    }
}

/// The value of a position that the engine's tables cover, going by its turns.
pub fn value(engine: &Engine, game: &Game) -> Value {
    let values = engine.turn_values(game).into_iter().map(|(_, value)| value.unwrap());
    values.max().unwrap_or(Value::Loss)
}
