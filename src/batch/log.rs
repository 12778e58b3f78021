//! A file that a job only appends to, and that is all the state which resuming the job needs.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

/// Every entry is handed to the system at once, which is enough if this process dies. Waiting for
/// the device as well can take longer than a fast game, so that is done at most this often.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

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
    use super::*;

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
