use std::io;
use std::path::PathBuf;

pub(super) const DISTANCES_EXTENSION: &str = "distances";

/// A table file or folder that cannot be used. `{}` names it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub(crate) struct TableError {
    pub(super) path: PathBuf,
    fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("not an Alquerque table")]
    NotATable,
    #[error("format version {0}, which this release cannot read")]
    Version(u16),
    #[error("holds another rule set, number of men or content than its name says")]
    Foreign,
    #[error("the file is cut short")]
    Truncated,
    #[error("the file has bytes past its end")]
    TooLong,
    #[error("a checksum fails, so the file is damaged")]
    Checksum,
    #[error("what it holds for {0} does not follow from that position's successors")]
    Inconsistent(String),
}

impl Fault {
    pub fn at(self, path: PathBuf) -> TableError {
        TableError { path, fault: self }
    }
}

impl TableError {
    pub fn is_missing_distances(&self) -> bool {
        self.is_missing_file()
            && self.path.extension().is_some_and(|ending| ending == DISTANCES_EXTENSION)
    }

    pub(super) fn is_missing_file(&self) -> bool {
        matches!(&self.fault, Fault::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }
}
