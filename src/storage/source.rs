//! The traits through which bytes are read, and the folders and buffers that give them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::system::map;

/// Named files of tables, proofs or weights: a folder, buffers in memory, or a web server.
///
/// ```
/// use std::{collections::HashMap, io::ErrorKind, sync::Arc};
/// use alquerque_engine::Storage;
///
/// let files = HashMap::from([("forced.proof".to_owned(), Arc::<[u8]>::from(*b"ALQPROOF"))]);
/// assert_eq!(files.open("forced.proof")?.size(), 8);
/// assert!(files.open("huffing.proof").is_err_and(|error| error.kind() == ErrorKind::NotFound));
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait Storage: Send + Sync {
    /// Opens a file, or fails with [`io::ErrorKind::NotFound`] if there is none of that name.
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>>;

    /// What a message calls the file, such as its path or address.
    fn locate(&self, name: &str) -> String {
        name.to_owned()
    }
}

/// A file that is read a range at a time, and does not change while it is open.
///
/// ```
/// use alquerque_engine::StoredFile;
///
/// let file = b"ALQTABLE".to_vec();
/// assert_eq!(*file.read(3..8)?, *b"TABLE");
/// assert!(file.read(3..9).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait StoredFile: Send + Sync {
    /// The length in bytes.
    fn size(&self) -> u64;

    /// All the bytes of `range`. It is an error if the file ends sooner.
    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>>;

    /// Whether reading is slow. A remote table is not read until a probe needs it, and then only
    /// in small parts, so the checksum over its whole header goes unchecked.
    fn is_remote(&self) -> bool {
        false
    }
}

impl StoredFile for Vec<u8> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        slice(self, range)
    }
}

impl StoredFile for Arc<[u8]> {
    fn size(&self) -> u64 {
        self.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        slice(self, range)
    }
}

struct Mapped<Bytes>(Bytes);

impl<Bytes: Deref<Target = [u8]> + Send + Sync> StoredFile for Mapped<Bytes> {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        slice(&self.0, range)
    }
}

fn slice(bytes: &[u8], range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
    let [start, end] = [range.start, range.end].map(|at| at.try_into().unwrap_or(usize::MAX));
    bytes.get(start..end).map(Cow::from).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}

impl Storage for HashMap<String, Arc<[u8]>> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        Ok(Box::new(Arc::clone(self.get(name).ok_or(io::ErrorKind::NotFound)?)))
    }
}

type OpenFile = fn(File) -> io::Result<Box<dyn StoredFile>>;

/// A folder of the local file system.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    reader: OpenFile,
}

impl Folder {
    /// Its files are memory-mapped. Windows cannot replace one until it is dropped.
    pub fn new(path: impl Into<PathBuf>) -> Folder {
        Folder::with_reader(path, mapped)
    }

    pub fn with_reader(path: impl Into<PathBuf>, reader: OpenFile) -> Folder {
        Folder { path: path.into(), reader }
    }
}

impl Storage for Folder {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        let file = open_regular(&self.path.join(name)).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => io::Error::new(io::ErrorKind::NotFound, error),
            _ => error,
        });
        (self.reader)(file?)
    }

    fn locate(&self, name: &str) -> String {
        self.path.join(name).display().to_string()
    }
}

/// Where tables and proofs are kept unless the user says otherwise.
pub(crate) fn default_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.cache_dir().join("alquerque-engine"))
}

pub(crate) fn map_file(path: &Path) -> io::Result<Box<dyn StoredFile>> {
    mapped(open_regular(path)?)
}

fn mapped(file: File) -> io::Result<Box<dyn StoredFile>> {
    Ok(Box::new(Mapped(map(&file)?)))
}

fn open_regular(path: &Path) -> io::Result<File> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    File::open(path)
}
