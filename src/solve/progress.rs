//! Carries a solver's work over from one run to the next.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::proof_table::GoalRecord;
use super::solver::Solver;
use crate::proof::Packing;
use crate::rules::Position;
use crate::storage::{Format, FormatError, Header};
use crate::system::write_whole;

const FORMAT: Format = Format { magic: b"ALQPAUSE", noun: "saved work", latest_version: 2 };
/// Records that are read or written at a time.
const BATCH: usize = 1 << 12;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProgressError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it is the work on another position, or under other rules of the same name")]
    OtherSubject,
    #[error("it rests on tables to {0} men")]
    MissingTables(u32),
    #[error("it does not fit in the memory allowed")]
    TooLarge,
}

impl From<io::Error> for ProgressError {
    fn from(error: io::Error) -> ProgressError {
        ProgressError::Format(error.into())
    }
}

/// What a file of saved work is about.
fn subject(position: &Position) -> String {
    let digest = Packing::of(position.rules().board).digest(position.state());
    format!("{}-{digest:019x}", position.rule_set())
}

/// In version 1 the name in the subject is all that says which rules are meant.
fn header(position: &Position) -> Vec<u8> {
    let rule_set = position.rule_set();
    let start = if Header::of(rule_set).version == 1 {
        FORMAT.signature(1)
    } else {
        FORMAT.header(Header::of(rule_set))
    };
    [start, subject(position).into_bytes()].concat()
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
            write(&header(position))?;
            write(&[self.tables.max_men() as u8])?;
            write(&self.effort.expansions.to_le_bytes())?;
            write(&(self.effort.goals as u64).to_le_bytes())?;
            let mut records = self.proof_table.records().peekable();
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
        let expected = header(position);
        let found = input.bytes(expected.len())?;
        FORMAT.read_version(&mut &found[..])?;
        if found != expected {
            return Err(ProgressError::OtherSubject);
        }
        let [table_men] = input.array()?.map(u32::from);
        let [expansions, count] = [input.array()?, input.array()?].map(u64::from_le_bytes);
        if count > length / size_of::<GoalRecord>() as u64 {
            return Err(FormatError::Truncated.into());
        } else if table_men > self.tables.max_men() {
            return Err(ProgressError::MissingTables(table_men));
        } else if !self.make_room(count as usize) {
            return Err(ProgressError::TooLarge);
        }
        for first in (0..count as usize).step_by(BATCH) {
            let bytes = input.bytes(BATCH.min(count as usize - first) * size_of::<GoalRecord>())?;
            for words in bytes.as_chunks().0.as_chunks::<2>().0 {
                let record = GoalRecord(words.map(u64::from_le_bytes));
                self.effort.goals += usize::from(self.proof_table.set(record.key(), record.info()));
            }
        }
        self.effort.expansions += expansions;
        let checksum = input.hasher.clone().finalize().to_le_bytes();
        if input.array()? != checksum || input.input.read(&mut [0])? > 0 {
            return Err(FormatError::Checksum.into());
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
