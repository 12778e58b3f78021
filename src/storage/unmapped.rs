use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::Path;

use super::StoredFile;
use super::folder::open_regular;
use crate::system::read_at;

/// A file that is read into buffers.
struct Unmapped {
    file: File,
    size: u64,
}

pub(super) fn open(path: &Path) -> io::Result<Box<dyn StoredFile>> {
    let file = open_regular(path)?;
    Ok(Box::new(Unmapped { size: file.metadata()?.len(), file }))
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
