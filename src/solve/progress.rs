//! Carries a solver's work over from one run to the next.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::memo::Record;
use super::solver::Solver;
use crate::proof::Key;
use crate::rules::Position;
use crate::system::write_whole;

const MAGIC: &[u8; 8] = b"ALQPAUSE";
const VERSION: u16 = 1;
/// Records that are read or written at a time.
const BATCH: usize = 1 << 12;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProgressError {
    #[error(transparent)]
    Io(io::Error),
    #[error("not the saved work of this position")]
    Foreign,
    #[error("format version {0}, which this release cannot read")]
    Version(u16),
    #[error("the file is damaged")]
    Damaged,
    #[error("it rests on tables to {0} men")]
    MissingTables(u32),
    #[error("it does not fit in the memory allowed")]
    TooLarge,
}

impl From<io::Error> for ProgressError {
    fn from(error: io::Error) -> ProgressError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => ProgressError::Damaged,
            _ => ProgressError::Io(error),
        }
    }
}

/// What a file of saved work is about.
fn subject(position: &Position) -> String {
    format!("{}-{:019x}", position.rule_set(), Key::of(position.state()).0)
}

/// Work on all turns has a file of its own, which solving the position alone does not delete.
pub(super) fn progress_path(folder: &Path, position: &Position, all_turns: bool) -> PathBuf {
    folder.join(format!("{}{}.progress", subject(position), if all_turns { ".all" } else { "" }))
}

impl Solver<'_> {
    pub(super) fn save(&self, path: &Path, position: &Position) -> io::Result<()> {
        write_whole(path, |out| {
            let mut hasher = crc32fast::Hasher::new();
            let mut write = |bytes: &[u8]| {
                hasher.update(bytes);
                out.write_all(bytes)
            };
            write(&[MAGIC, &VERSION.to_le_bytes()[..], subject(position).as_bytes()].concat())?;
            write(&[self.tables.max_men() as u8])?;
            write(&self.effort.expansions.to_le_bytes())?;
            write(&(self.effort.notes as u64).to_le_bytes())?;
            let mut records = self.memo.records().peekable();
            while records.peek().is_some() {
                let words = records.by_ref().take(BATCH).flat_map(|record| record.0);
                write(words.map(u64::to_le_bytes).collect::<Vec<_>>().as_flattened())?;
            }
            out.write_all(&hasher.finalize().to_le_bytes())
        })
    }

    /// After an error the solver must not be used.
    pub(super) fn load(&mut self, file: File, position: &Position) -> Result<(), ProgressError> {
        let length = file.metadata()?.len();
        let mut input = Summed { input: BufReader::new(file), hasher: crc32fast::Hasher::new() };
        if input.array()? != *MAGIC {
            return Err(ProgressError::Foreign);
        }
        match u16::from_le_bytes(input.array()?) {
            VERSION => {}
            version => return Err(ProgressError::Version(version)),
        }
        let subject = subject(position);
        if input.bytes(subject.len())? != subject.as_bytes() {
            return Err(ProgressError::Foreign);
        }
        let [table_men] = input.array()?.map(u32::from);
        let [expansions, count] = [input.array()?, input.array()?].map(u64::from_le_bytes);
        if count > length / size_of::<Record>() as u64 {
            return Err(ProgressError::Damaged);
        } else if table_men > self.tables.max_men() {
            return Err(ProgressError::MissingTables(table_men));
        } else if !self.make_room(count as usize) {
            return Err(ProgressError::TooLarge);
        }
        for first in (0..count as usize).step_by(BATCH) {
            let bytes = input.bytes(BATCH.min(count as usize - first) * size_of::<Record>())?;
            for words in bytes.as_chunks().0.as_chunks::<2>().0 {
                let record = Record(words.map(u64::from_le_bytes));
                self.effort.notes += usize::from(self.memo.set(record.key(), record.note()));
            }
        }
        self.effort.expansions += expansions;
        let checksum = input.hasher.clone().finalize().to_le_bytes();
        if input.array()? != checksum || input.input.read(&mut [0])? > 0 {
            return Err(ProgressError::Damaged);
        }
        Ok(())
    }
}

/// Keeps the checksum of what it has read.
struct Summed {
    input: BufReader<File>,
    hasher: crc32fast::Hasher,
}

impl Summed {
    fn bytes(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.input.read_exact(&mut bytes)?;
        self.hasher.update(&bytes);
        Ok(bytes)
    }

    fn array<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        Ok(self.bytes(N)?.try_into().expect("the length is right"))
    }
}
