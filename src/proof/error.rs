use std::io;

/// Why a certificate cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not an Alquerque certificate")]
    NotACertificate,
    #[error("format version {0}, which this release cannot read")]
    Version(u16),
    #[error("the file is cut short")]
    Truncated,
    #[error("the file has bytes past its end")]
    TooLong,
    #[error("a checksum fails, so the file is damaged")]
    Checksum,
    #[error("it names no rule set of the 5x5 board")]
    RuleSet,
    #[error("claim {0} is no valid position and value of its rule set")]
    Claim(usize),
}
