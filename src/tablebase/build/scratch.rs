//! Files for what does not fit in memory, and *checkpoints*, which outlive a build that is killed.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

use crate::rules::RuleSet;
use crate::storage::{Folder, StoredFile};
use crate::system::{locked, read_at, write_at};
use crate::tablebase::index::Index;

/// A layer with fewer positions is solved in well under a minute, and gets no checkpoints.
pub(super) const CHECKPOINT_POSITIONS: u64 = 1 << 28;
/// Part of every checksum, so that work laid out in another way is done again, not misread.
const VERSION: u8 = 1;
const CHECKSUM_BYTES: u64 = 4;
/// The name of the checkpoint of a layer that is solved and not yet packed.
pub(super) const CODES: &str = "codes";

/// Where scratch files go.
pub(super) struct Scratch {
    folder: PathBuf,
    rule_set: RuleSet,
    /// Layers of this many positions get checkpoints.
    pub checkpoint_positions: u64,
}

pub(super) struct ScratchFile {
    file: File,
    /// For messages: its own, or its folder's if it has no name.
    path: PathBuf,
    /// What a checkpoint's checksum begins from, until it is sealed.
    seed: Mutex<Option<u32>>,
    /// Where the next bytes that are appended go.
    end: AtomicU64,
}

impl Scratch {
    pub fn new(folder: &Path, rule_set: RuleSet, checkpoint_positions: u64) -> Scratch {
        Scratch { folder: folder.to_owned(), rule_set, checkpoint_positions }
    }

    fn work_folder(&self) -> PathBuf {
        self.folder.join(format!("{}.work", self.rule_set))
    }

    pub fn has_checkpoints(&self, index: &Index) -> bool {
        index.position_count() >= self.checkpoint_positions
    }

    /// A file without a name, which goes when the process does, however that ends.
    pub fn temporary(&self) -> Result<ScratchFile> {
        let make = |path: PathBuf| Ok(ScratchFile::new(tempfile::tempfile_in(&path)?, path, None));
        // Tables that are only audited may lie in a folder that cannot be written.
        let made: io::Result<_> = make(self.folder.clone()).or_else(|_| make(std::env::temp_dir()));
        made.with_context(|| format!("cannot make a scratch file in {}", self.folder.display()))
    }

    /// A file that becomes a checkpoint when it is sealed, if the layer gets any.
    pub fn create(&self, index: &Index, name: &str) -> Result<ScratchFile> {
        if !self.has_checkpoints(index) {
            return self.temporary();
        }
        let (path, seed) = self.checkpoint(index, name);
        // A new file, since without locks another build may have the old one open.
        let _ = fs::remove_file(&path);
        let file = fs::create_dir_all(self.work_folder()).and_then(|()| File::create_new(&path));
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(ScratchFile::new(file, path, Some(seed)))
    }

    /// A checkpoint and its length, if it is there and whole.
    pub fn reopen(&self, index: &Index, name: &str) -> Option<(ScratchFile, u64)> {
        let (path, seed) = self.checkpoint(index, name);
        let file = self.has_checkpoints(index).then(|| File::open(&path))?.ok()?;
        let length = file.metadata().ok()?.len().checked_sub(CHECKSUM_BYTES)?;
        let (file, mut stored) = (ScratchFile::new(file, path, None), [0; CHECKSUM_BYTES as usize]);
        file.read(length, &mut stored).ok()?;
        (file.checksum(seed, length).ok()?.to_le_bytes() == stored).then_some((file, length))
    }

    fn checkpoint(&self, index: &Index, name: &str) -> (PathBuf, u32) {
        let name = format!("{:02}.{name}", index.men);
        let subject = format!("{VERSION} {} {name}", self.rule_set.fingerprint());
        (self.work_folder().join(name), crc32fast::hash(subject.as_bytes()))
    }

    /// Each checkpoint's number of men, and its path.
    fn checkpoints(&self) -> impl Iterator<Item = (u32, PathBuf)> {
        fs::read_dir(self.work_folder()).into_iter().flatten().flatten().filter_map(|entry| {
            let men = entry.file_name().to_str()?.split_once('.')?.0.parse().ok()?;
            Some((men, entry.path()))
        })
    }

    /// The disk that checkpoints take already.
    pub fn bytes(&self) -> u64 {
        self.checkpoints().flat_map(|(_, path)| path.metadata()).map(|file| file.len()).sum()
    }

    /// Any that stay only take room.
    pub fn remove_codes(&self, index: &Index) {
        if self.has_checkpoints(index) {
            let _ = fs::remove_file(self.checkpoint(index, CODES).0);
        }
    }

    /// Removes all checkpoints once the tables reach `men`, unless they are a larger build's.
    pub fn clear(&self, men: u32) {
        if self.checkpoints().all(|(of, _)| of <= men) {
            self.checkpoints().for_each(|(_, path)| drop(fs::remove_file(path)));
            let _ = fs::remove_dir(self.work_folder());
        }
    }
}

impl ScratchFile {
    fn new(file: File, path: PathBuf, seed: Option<u32>) -> ScratchFile {
        ScratchFile { file, path, seed: Mutex::new(seed), end: AtomicU64::new(0) }
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        read_at(&self.file, offset, bytes).with_context(|| self.failure("read"))
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        write_at(&self.file, offset, bytes).with_context(|| self.failure("write"))
    }

    /// Writes after all that any thread has appended, and returns the offset.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let offset = self.end.fetch_add(bytes.len() as u64, Relaxed);
        self.write(offset, bytes).map(|()| offset)
    }

    fn failure(&self, verb: &str) -> String {
        format!("cannot {verb} scratch data in {}", self.path.display())
    }

    /// Calls `visit` with the first `length` bytes, a piece at a time.
    pub fn for_each_piece(
        &self,
        length: u64,
        mut visit: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut buffer = vec![0; length.min(1 << 20) as usize];
        (0..length).step_by(1 << 20).try_for_each(|offset| {
            let piece = &mut buffer[..(length - offset).min(1 << 20) as usize];
            self.read(offset, piece)?;
            visit(piece)
        })
    }

    fn checksum(&self, seed: u32, length: u64) -> Result<u32> {
        let mut hasher = crc32fast::Hasher::new_with_initial(seed);
        self.for_each_piece(length, |piece| {
            hasher.update(piece);
            Ok(())
        })?;
        Ok(hasher.finalize())
    }

    /// Ends the writing of a checkpoint. Does nothing to any other file.
    pub fn seal(&self) -> Result<()> {
        let Some(seed) = locked(&self.seed).take() else { return Ok(()) };
        let length = self.file.metadata().with_context(|| self.failure("read"))?.len();
        self.write(length, &self.checksum(seed, length)?.to_le_bytes())?;
        // A network file system may report a full disk only now.
        self.file.sync_data().with_context(|| self.failure("write"))
    }
}

/// For reading whole tables, whose pages would count as this program's memory if they were mapped.
pub(crate) fn unmapped_folder(path: &Path) -> Folder {
    Folder::with_reader(path, |file| Ok(Box::new(Unmapped { size: file.metadata()?.len(), file })))
}

struct Unmapped {
    file: File,
    size: u64,
}

impl StoredFile for Unmapped {
    fn size(&self) -> u64 {
        self.size
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        let length = range.end.checked_sub(range.start).filter(|_| range.end <= self.size);
        let mut bytes = vec![0; length.ok_or(io::ErrorKind::UnexpectedEof)? as usize];
        read_at(&self.file, range.start, &mut bytes)?;
        Ok(bytes.into())
    }
}

/// A set of places as it goes to disk, delta-coded. Most gaps take one byte.
#[derive(Clone, Default)]
pub(super) struct Gaps {
    bytes: Vec<u8>,
    last: u32,
}

impl Gaps {
    /// Places must rise.
    #[inline(always)]
    pub fn push(&mut self, place: u32) {
        put_number(&mut self.bytes, place - std::mem::replace(&mut self.last, place));
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Moves the set to the end of `out`.
    pub fn drain_into(&mut self, out: &mut Vec<u8>) {
        put_set(out, &self.bytes);
        self.bytes.clear();
        self.last = 0;
    }
}

/// Adds a set after its length.
pub(super) fn put_set(out: &mut Vec<u8>, set: &[u8]) {
    put_number(out, set.len() as u32);
    out.extend(set);
}

pub(super) fn take_set<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let length = take_number(rest).unwrap_or(0);
    rest.split_off(..length as usize).unwrap_or_default()
}

#[inline(always)]
pub(super) fn places(mut set: &[u8]) -> impl Iterator<Item = u32> {
    let mut place = 0;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            place += take_number(&mut set)?;
            Some(place)
        },
    )
}

/// Seven bits a byte, lowest first. The top bit says that more follow.
#[inline(always)]
fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 128 {
        out.push(number as u8 | 128);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline(always)]
fn take_number(rest: &mut &[u8]) -> Option<u32> {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = *rest.split_off_first()?;
        number |= u32::from(byte % 128) << shift;
        if byte < 128 {
            return Some(number);
        }
        shift += 7;
    }
}
