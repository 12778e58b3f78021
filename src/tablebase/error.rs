//! Why a table cannot be used.

use std::io;

use super::name::Content;
use crate::storage::FormatError;

/// A table file or folder that cannot be used. `{}` names it and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{location}: {cause}")]
pub(crate) struct TablebaseError {
    pub(super) location: String,
    cause: TableFault,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum TableFault {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("holds another rule set, number of men or content than its name says")]
    Misnamed,
    #[error("it was built for other rules of the same name")]
    OtherRules,
    #[error("what it holds for {0} does not follow from that position's successors")]
    Inconsistent(String),
}

impl From<io::Error> for TableFault {
    fn from(error: io::Error) -> TableFault {
        TableFault::Format(error.into())
    }
}

impl TablebaseError {
    pub(super) fn new(location: impl ToString, cause: impl Into<TableFault>) -> TablebaseError {
        TablebaseError { location: location.to_string(), cause: cause.into() }
    }

    pub fn is_missing_distances(&self) -> bool {
        self.is_missing_file() && self.location.ends_with(Content::Distances.extension())
    }

    pub(super) fn is_missing_file(&self) -> bool {
        self.io_kind() == Some(io::ErrorKind::NotFound)
    }

    pub(super) fn is_of_other_rules(&self) -> bool {
        matches!(self.cause, TableFault::OtherRules)
    }

    /// What the storage answered, if it was the storage that failed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        if let TableFault::Format(error) = &self.cause { error.io_kind() } else { None }
    }
}
