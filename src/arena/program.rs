//! Tells one build of an engine from another that has the same command.

use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::protocol::client::EngineCommand;

/// An argument may name gigabytes of tables.
const MAX_BYTES: u64 = 256 << 20;

/// The program, and the first of its arguments that is a file, as an interpreter's script is.
pub(super) struct ProgramFiles(Vec<(PathBuf, Option<SystemTime>)>);

impl ProgramFiles {
    /// Call it before the engine is first run.
    pub fn find(command: &EngineCommand) -> ProgramFiles {
        let script = command.arguments.iter().map(PathBuf::from).find(|path| path.is_file());
        let files = locate(&command.program).into_iter().chain(script);
        ProgramFiles(files.map(|path| (path.clone(), modified(&path))).collect())
    }

    /// Call it after the engine has run: a file that this changed is a log, and is left out.
    pub fn checksum(&self, id_name: &str) -> io::Result<String> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(id_name.as_bytes());
        for (path, _) in self.0.iter().filter(|(path, before)| modified(path) == *before) {
            let mut file = BufReader::new(File::open(path)?.take(MAX_BYTES));
            while let bytes @ [_, ..] = file.fill_buf()? {
                hasher.update(bytes);
                let length = bytes.len();
                file.consume(length);
            }
        }
        Ok(format!("{:08x}", hasher.finalize()))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn locate(program: &Path) -> Option<PathBuf> {
    let candidates: Vec<PathBuf> = match program.components().count() {
        1 => env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).collect(),
        _ => vec![program.to_owned()],
    };
    let spellings = |path: PathBuf| [path.clone(), path.with_extension(env::consts::EXE_EXTENSION)];
    candidates.into_iter().flat_map(spellings).find(|path| path.is_file())
}
