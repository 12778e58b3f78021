use std::io;

use crate::notation::{Excerpt, FenError, TurnError};
use crate::rules::UnknownVariant;

/// Where and why PGN cannot be read. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub(crate) struct PgnError {
    pub line: u64,
    pub(super) cause: Cause,
}

impl PgnError {
    /// The cause alone, for text whose lines the caller counts.
    pub fn without_line(self) -> impl std::error::Error + Send + Sync + 'static {
        self.cause
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("a line or game is longer than {} MiB", super::lexer::MAX_GAME_BYTES >> 20)]
    TooLong,
    #[error("{0} is not a tag: write [Name \"value\"]")]
    Tag(Excerpt),
    #[error("this {0} is never closed")]
    Unclosed(char),
    #[error("this {0} closes nothing")]
    Unopened(char),
    #[error("the result is 1-0, 0-1, 1/2-1/2 or *, not {0}")]
    Result(Excerpt),
    #[error("the turns end in {0}, but the Result tag says {1}")]
    TwoResults(super::GameResult, super::GameResult),
    #[error(transparent)]
    Variant(#[from] UnknownVariant),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Turn(#[from] TurnError),
}

impl Cause {
    pub fn at(self, line: u64) -> PgnError {
        PgnError { line, cause: self }
    }
}
