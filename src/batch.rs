//! What matches and self-play share: they are seeded, split into shards, and resumed from their files.

use std::fmt;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fnv::FnvHasher;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// Random numbers that a seed fixes for good. `rand` promises that of this generator's raw output,
/// but not of its ranges and shuffles.
#[derive(Clone)]
pub(crate) struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    pub fn new(seed: u64) -> SeededRng {
        SeededRng(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.next_u64() % bound as u64) as usize
    }
}

/// A hash of text that is the same on every machine and in every version: 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn new() -> Fingerprint {
        Fingerprint(FnvHasher::default().finish())
    }

    /// Takes in one more field.
    #[must_use]
    pub fn and(self, field: impl fmt::Display) -> Fingerprint {
        let mut hasher = FnvHasher::with_key(self.0);
        hasher.write(format!("{field}\n").as_bytes());
        Fingerprint(hasher.finish())
    }
}

const MAX_SHARDS: u64 = 10_000;

/// One of several equal shares of a job: every `count`th item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 1.
    pub number: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };

    /// The shard, of `count`, that has the job's item at `index`.
    pub fn of(index: u64, count: u64) -> Shard {
        Shard { number: index % count + 1, count }
    }

    /// How many of the job's first `items` it has.
    pub fn share(self, items: u64) -> u64 {
        (items + self.count - self.number) / self.count
    }

    /// The index in the whole job of its own item at `index`.
    pub fn item(self, index: u64) -> u64 {
        index * self.count + self.number - 1
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Shard> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some(Shard { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS)
            .with_context(|| format!("write I/N, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// Every entry is handed to the system at once, which is enough if this process dies. Waiting for
/// the device as well can take longer than a fast game, so that is done at most this often.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A file that a job only appends to, and that is all the state which resuming the job needs.
pub(crate) struct ResumableLog {
    /// Opened to write and not to append, since Windows cannot truncate such a file.
    file: File,
    path: PathBuf,
    length: u64,
    synced: Instant,
}

impl ResumableLog {
    /// Opens the file for this process alone. One that holds anything is refused but to `resume`.
    /// `job` is what messages call its writer.
    pub fn open(path: &Path, resume: bool, job: &str) -> Result<ResumableLog> {
        let name = path.display();
        let mut options = File::options();
        options.read(resume).write(true).create(true);
        let file = match open_exclusively(options, path) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                bail!("another {job} is writing to {name}")
            }
            opened => opened.with_context(|| format!("cannot open {name}"))?,
        };
        let metadata = file.metadata();
        let length = metadata.ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
        ensure!(
            resume || length == 0,
            "{name} exists: add --resume to go on with it, or choose another file"
        );
        Ok(ResumableLog { file, path: path.to_owned(), length, synced: Instant::now() })
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Reads what it holds from the start. [`ResumableLog::truncate`] must come before more is appended.
    pub fn contents(&self) -> io::Result<BufReader<&File>> {
        (&self.file).rewind()?;
        Ok(BufReader::new(&self.file))
    }

    /// Cuts off all but the first `length` bytes, and goes on from there.
    pub fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.length = self.file.seek(SeekFrom::Start(length))?;
        Ok(())
    }

    /// Writes all of `entry` or none.
    pub fn append(&mut self, entry: &[u8]) -> Result<()> {
        let written = self.file.write_all(entry).inspect_err(|_| _ = self.truncate(self.length));
        written.with_context(|| self.cannot_write())?;
        self.length += entry.len() as u64;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    /// A job has not succeeded before this has: a network file system reports a full quota only here.
    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        match self.file.sync_data() {
            // A pipe or a terminal has no device to wait for.
            Err(_) if !self.file.metadata().is_ok_and(|file| file.is_file()) => Ok(()),
            Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(()),
            outcome => outcome.with_context(|| self.cannot_write()),
        }
    }

    fn cannot_write(&self) -> String {
        let name = self.path.display();
        format!("cannot write to {name} (--resume will carry on from its last game)")
    }
}

/// Fails with `WouldBlock` while another process has the file.
#[cfg(not(windows))]
fn open_exclusively(options: std::fs::OpenOptions, path: &Path) -> io::Result<File> {
    use std::fs::TryLockError;

    let file = options.open(path)?;
    // Some cluster file systems have no locks, which is no reason to refuse them.
    match file.metadata()?.is_file().then(|| file.try_lock()) {
        Some(Err(TryLockError::WouldBlock)) => Err(ErrorKind::WouldBlock.into()),
        _ => Ok(file),
    }
}

/// A lock on Windows would keep readers out too, and `report` reads a running match.
#[cfg(windows)]
fn open_exclusively(mut options: std::fs::OpenOptions, path: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    options.share_mode(FILE_SHARE_READ).open(path).map_err(|error| match error.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => ErrorKind::WouldBlock.into(),
        _ => error,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_shard_is_one_of_its_count(number in 0..5u64, count in 0..5u64) {
            let shard = format!("{number}/{count}").parse::<Shard>();
            prop_assert_eq!(shard.is_ok(), 0 < number && number <= count);
        }

        #[test]
        fn every_item_is_in_one_shard(index in 0..200u64, count in 1..12u64) {
            let shard = Shard::of(index, count);
            prop_assert_eq!(shard.item(shard.share(index)), index);
        }
    }

    #[test]
    fn one_writer_goes_on_from_where_it_cuts() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        let open = |resume| ResumableLog::open(&path, resume, "job");
        let refusal = |resume| open(resume).err().unwrap().to_string();
        std::fs::write(&path, "whole, ha").unwrap();
        assert!(refusal(false).contains("add --resume"));

        let mut log = open(true).unwrap();
        assert!(refusal(true).starts_with("another job is writing"));
        assert_eq!(io::read_to_string(log.contents().unwrap()).unwrap(), "whole, ha");
        log.truncate(7).unwrap();
        log.append(b"next").unwrap();
        log.sync().unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "whole, next");
    }
}
