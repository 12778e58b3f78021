//! Writing a file whole, locking one, and sharing one among threads.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::FileExt;
#[cfg(windows)]
use std::os::windows::fs::FileExt;
use std::path::Path;
use std::time::Duration;

const DRAFT_SUFFIX: &str = ".alquerque-draft";
/// Where no lock tells, a draft that has not grown for this long has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Creates or replaces a file, which appears only once it is whole.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // A link stays one: the file that it leads to is replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    remove_abandoned_drafts(folder);
    // An ordinary file rather than tempfile's own, which only its owner could read.
    let create = |draft: &Path| File::create_new(draft);
    let draft = tempfile::Builder::new().suffix(DRAFT_SUFFIX).make_in(folder, create)?;
    lock(draft.as_file(), || ())?;
    let mut out = BufWriter::new(draft.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    Ok(draft.persist(&path).map(drop)?)
}

/// Removes what [`write_whole`] was writing in processes that were killed.
pub(crate) fn remove_abandoned_drafts(folder: &Path) {
    let remove_if_abandoned = |path: &Path| -> io::Result<()> {
        let draft = File::options().write(true).open(path)?;
        let metadata = draft.metadata()?;
        let is_old = metadata.modified()?.elapsed().is_ok_and(|age| age > ABANDONED_AFTER);
        let is_abandoned = match draft.try_lock() {
            // A writer takes its lock just before its first byte.
            Ok(()) => metadata.len() > 0 || is_old,
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Error(_)) => is_old,
        };
        if is_abandoned { fs::remove_file(path) } else { Ok(()) }
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().ends_with(DRAFT_SUFFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
        {
            // Another user's draft may not be ours to remove, and is in nobody's way.
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

/// Whether [`write_whole`] could put a file there: worth asking before hours of work.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("it names a folder"));
    }
    tempfile::tempfile_in(std::path::absolute(path)?.parent().unwrap_or(path)).map(drop)
}

/// Locks a file until it is closed, and calls `on_wait` if another process must let go first.
/// Does nothing on a file system without locks. Windows cannot lock a file opened only to append.
pub(crate) fn lock(file: &File, on_wait: impl FnOnce()) -> io::Result<()> {
    match file.try_lock() {
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock()
        }
    }
}

/// Fills `bytes` from a place in a file that other threads use too.
pub(crate) fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    At { file, offset }.read_exact(bytes)
}

pub(crate) fn write_at(file: &File, offset: u64, bytes: &[u8]) -> io::Result<()> {
    At { file, offset }.write_all(bytes)
}

/// A cursor of one's own.
struct At<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for At<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = self.file.read_at(bytes, self.offset)?;
        #[cfg(windows)]
        let count = self.file.seek_read(bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Write for At<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = self.file.write_at(bytes, self.offset)?;
        #[cfg(windows)]
        let count = self.file.seek_write(bytes, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_draft_is_removed_only_once_its_writer_is_gone() {
    let folder = tempfile::tempdir().unwrap();
    let abandoned = folder.path().join(format!(".old{DRAFT_SUFFIX}"));
    fs::write(&abandoned, "half").unwrap();
    let path = folder.path().join("whole");
    let write = |out: &mut dyn Write| {
        out.write_all(b"all")?;
        out.flush()?;
        remove_abandoned_drafts(folder.path());
        Ok(())
    };
    write_whole(&path, write).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"all");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
