//! Storage on the local file system, through memory maps.

use std::io;
use std::path::{Path, PathBuf};

use super::{Storage, StoredFile};

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    open: fn(&Path) -> io::Result<Box<dyn StoredFile>>,
}

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Folder {
        Folder { path: path.into(), open: map_file }
    }

    /// For reading whole files, whose pages would count as this program's memory if they were mapped.
    #[cfg(feature = "cli")]
    pub fn unmapped(path: impl Into<PathBuf>) -> Folder {
        Folder { path: path.into(), open: super::unmapped::open }
    }
}

impl Storage for Folder {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        (self.open)(&self.path.join(name)).map_err(|error| match error.kind() {
            io::ErrorKind::NotADirectory => io::Error::new(io::ErrorKind::NotFound, error),
            _ => error,
        })
    }

    fn locate(&self, name: &str) -> String {
        self.path.join(name).display().to_string()
    }
}

/// Where tables and proofs are kept unless the user says otherwise.
pub(crate) fn default_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.cache_dir().join("alquerque-engine"))
}

#[cfg(not(target_family = "wasm"))]
struct Mapped(memmap2::Mmap);

#[cfg(not(target_family = "wasm"))]
impl std::ops::Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(not(target_family = "wasm"))]
super::source::stored_in_memory!(Mapped);

#[cfg(not(target_family = "wasm"))]
pub(super) fn open_regular(path: &Path) -> io::Result<std::fs::File> {
    // Opening a pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    std::fs::File::open(path)
}

#[cfg(not(target_family = "wasm"))]
pub(crate) fn map_file(path: &Path) -> io::Result<Box<dyn StoredFile>> {
    // SAFETY: sound while nobody rewrites the file in place, and this program only ever renames a
    // new file over it. Mapping lets engines share one copy, and read only what they look up.
    Ok(Box::new(Mapped(unsafe { memmap2::Mmap::map(&open_regular(path)?) }?)))
}

/// WebAssembly has no memory maps, and files only under WASI.
#[cfg(target_family = "wasm")]
fn map_file(path: &Path) -> io::Result<Box<dyn StoredFile>> {
    Ok(Box::new(std::fs::read(path)?))
}
