use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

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

/// Makes a [`StoredFile`] of a type that dereferences to its bytes.
macro_rules! stored_in_memory {
    ($bytes:ty) => {
        impl $crate::storage::StoredFile for $bytes {
            fn size(&self) -> u64 {
                self.len() as u64
            }

            fn read(
                &self,
                range: std::ops::Range<u64>,
            ) -> std::io::Result<std::borrow::Cow<'_, [u8]>> {
                $crate::storage::source::slice(self, range).map(Into::into)
            }
        }
    };
}
#[cfg(not(target_family = "wasm"))]
pub(super) use stored_in_memory;

stored_in_memory!(Vec<u8>);
stored_in_memory!(Arc<[u8]>);

pub(super) fn slice(bytes: &[u8], range: Range<u64>) -> io::Result<&[u8]> {
    let [start, end] = [range.start, range.end].map(|at| at.try_into().unwrap_or(usize::MAX));
    bytes.get(start..end).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
}

impl Storage for HashMap<String, Arc<[u8]>> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        Ok(Box::new(Arc::clone(self.get(name).ok_or(io::ErrorKind::NotFound)?)))
    }
}
