use std::io;

use crate::storage::FormatError;

/// Why a certificate cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error(transparent)]
    Format(#[from] FormatError),
    #[error("it names no rule set that can be solved")]
    RuleSet,
    #[error("claim {0} is no valid position and value of its rule set")]
    Claim(usize),
}

impl From<io::Error> for ProofError {
    fn from(error: io::Error) -> ProofError {
        ProofError::Format(error.into())
    }
}

impl ProofError {
    /// What the storage answered, if it was the storage that failed.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        if let ProofError::Format(error) = self { error.io_kind() } else { None }
    }
}
