//! The parts of a web server's files that have arrived, and those that were asked for in vain.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::mem::take;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::storage::{Storage, StoredFile};
use crate::system::locked;

/// Past this, all ranges are dropped before the next job.
const MAX_KEPT_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct FileRange {
    name: String,
    start: u64,
    end: u64,
}

#[derive(Default)]
pub struct RemoteFiles(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// `None` for a file that is not there.
    sizes: HashMap<String, Option<u64>>,
    /// By rule set, the name of its smallest table.
    smallest: HashMap<String, String>,
    ranges: HashMap<FileRange, Vec<u8>>,
    wanted: BTreeSet<FileRange>,
    /// Each is a file's name, a colon, and what is wrong with it.
    unusable: Vec<String>,
}

impl RemoteFiles {
    pub fn supply(&self, name: &str, size: Option<u64>, start: u64, bytes: Vec<u8>) {
        let mut contents = locked(&self.0);
        contents.sizes.insert(name.to_owned(), size);
        contents
            .ranges
            .insert(FileRange { name: name.into(), start, end: start + bytes.len() as u64 }, bytes);
    }

    /// What has been missed since the last call.
    pub fn take_wanted(&self) -> BTreeSet<FileRange> {
        take(&mut locked(&self.0).wanted)
    }

    /// Keeps the engine's warnings of damaged files for the page.
    pub fn note_unusable(&self, warnings: Vec<String>) {
        locked(&self.0).unusable.extend(warnings);
    }

    pub fn take_unusable(&self) -> Vec<String> {
        take(&mut locked(&self.0).unusable)
    }

    pub fn trim(&self) {
        let ranges = &mut locked(&self.0).ranges;
        if ranges.values().map(Vec::len).sum::<usize>() > MAX_KEPT_BYTES {
            ranges.clear();
        }
    }

    /// A file's first byte brings its size along.
    fn size(&self, name: &str) -> Option<u64> {
        let mut contents = locked(&self.0);
        contents.sizes.get(name).copied().unwrap_or_else(|| {
            contents.wanted.insert(FileRange { name: name.into(), start: 0, end: 1 });
            None
        })
    }
}

/// A file counts as absent until its size has arrived, so that one pass asks after them all.
impl Storage for Arc<RemoteFiles> {
    fn open(&self, name: &str) -> io::Result<Box<dyn StoredFile>> {
        // A site with no tables is asked for the smallest, which is opened first, and spared the others.
        if let Some((stem, _)) = name.rsplit_once('-').filter(|_| !name.ends_with(".proof")) {
            let smallest =
                locked(&self.0).smallest.entry(stem.into()).or_insert(name.into()).clone();
            self.size(&smallest).ok_or(ErrorKind::NotFound)?;
        }
        let size = self.size(name).ok_or(ErrorKind::NotFound)?;
        Ok(Box::new(RemoteFile { files: Arc::clone(self), name: name.into(), size }))
    }
}

struct RemoteFile {
    files: Arc<RemoteFiles>,
    name: String,
    size: u64,
}

impl StoredFile for RemoteFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, Range { start, end }: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        if start > end || end > self.size {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let (range, mut contents) =
            (FileRange { name: self.name.clone(), start, end }, locked(&self.files.0));
        match contents.ranges.get(&range) {
            Some(bytes) => Ok(bytes.clone().into()),
            None if start == end => Ok(Cow::default()),
            None => {
                contents.wanted.insert(range);
                Err(ErrorKind::WouldBlock.into())
            }
        }
    }

    fn is_remote(&self) -> bool {
        true
    }
}
