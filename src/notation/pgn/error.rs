use std::io;

use super::record::GameResult;
use crate::notation::text::NotText;
use crate::notation::{Excerpt, FenError, RuleSetError, TurnError};
use crate::rules::{Outcome, RuleSet, UnknownVariant};

pub(super) const MAX_GAME_BYTES: usize = 8 << 20;

/// Where and why PGN cannot be read, or is in doubt. The caller adds the file's name.
///
/// ```
/// use alquerque_engine::{Variant, pgn::Reader};
///
/// let error = Reader::new(&b"\n1. c2-c3 )"[..], Variant::Forced).next().unwrap().unwrap_err();
/// assert_eq!(error.line, 2);
/// assert_eq!(error.to_string(), "line 2: this ) closes nothing");
/// ```
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    /// The line of the text, from 1.
    pub line: u64,
    pub(super) cause: PgnCause,
}

impl PgnError {
    /// For text whose lines the caller counts.
    pub(in crate::notation) fn moved_to(self, line: u64) -> PgnError {
        self.cause.at(line)
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum PgnCause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("a line or game is longer than {} MiB", MAX_GAME_BYTES >> 20)]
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
    TwoResults(GameResult, GameResult),
    #[error("this game has two {0} tags that differ")]
    TwoTags(&'static str),
    #[error(transparent)]
    Variant(#[from] UnknownVariant),
    #[error("in the VariantRules tag, where each ; ends a line: {0}")]
    Rules(RuleSetError),
    #[error("these are the rules of {0}, but the Variant tag has another name")]
    TwoNames(RuleSet),
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error(transparent)]
    Turn(#[from] TurnError),

    // The rest are warnings.
    #[error("this text is in no game, and is kept as a comment")]
    Prose,
    #[error("this game names no rule set and is illegal under {0}, so it is read as {1}")]
    Guessed(RuleSet, RuleSet),
    #[error("this game names {0} but lacks its rules, so it is read under those that were given")]
    NoRules(RuleSet),
    #[error("this game has two {0} tags that differ, and the first counts")]
    TwoPlayers(&'static str),
    #[error("SetUp is 1 but there is no FEN tag, so the game begins at the start")]
    NoFen,
    #[error("{0}; the variation is kept as a comment from there on")]
    Variation(TurnError),
    #[error("this variation follows no turn that it could replace, and is kept as a comment")]
    EarlyVariation,
    #[error("{0} is no mark on a turn, and is kept as a comment")]
    Mark(Excerpt),
    #[error("{0} is written as a capture, but is a step")]
    NoCapture(Excerpt),
    #[error("the record says move {0}, but the game is at move {1}")]
    MoveNumber(Excerpt, u32),
    #[error("play goes on after the game has ended ({0})")]
    PastTheEnd(Outcome),
    #[error("the result {0} contradicts the board ({1})")]
    WrongResult(GameResult, Outcome),
    #[error("this {0} follows the game's result, and is left out")]
    AfterResult(String),
}

impl PgnCause {
    /// Whether this is likely to hold of a whole file, and so is told only once.
    pub fn is_of_whole_file(&self) -> bool {
        matches!(self, PgnCause::Guessed(..) | PgnCause::NoRules(_))
    }

    pub fn at(self, line: u64) -> PgnError {
        PgnError { line, cause: self }
    }
}
