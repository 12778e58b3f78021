use std::fmt;

use crate::board::{LineError, ParsePointError, Point};
use crate::notation::{Excerpt, FenError};
use crate::rules::Variant;

/// Text that declares no rule set. `{}` names the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct RuleSetError {
    pub(super) line: Option<usize>,
    pub(super) cause: Box<Cause>,
}

impl fmt::Display for RuleSetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("a rule set's file may have {0} KiB at most")]
    TooLong(usize),
    #[error("this is not TOML: {0}")]
    Syntax(String),
    #[error("{0} is not a key: choose one of {1}")]
    UnknownKey(Excerpt, String),
    #[error("{key} takes {expected}, not the {kind} {found}")]
    Value { key: &'static str, expected: String, kind: &'static str, found: Excerpt },
    #[error("the file needs a name, as in name = \"my-game\"")]
    NoName,
    #[error("{0} is the name of a built-in rule set with other rules: choose another")]
    NameTaken(Variant),
    #[error("a board of its own needs a start")]
    NoStart,
    #[error("{0} is no point: {1}, and spaces go between points")]
    Point(Excerpt, ParsePointError),
    #[error("in {0}: {1}")]
    Line(Excerpt, LineError),
    #[error("the start does not fit: {0}")]
    Start(FenError),
    #[error(
        "where steps are forward, a point may have two neighbours on its rank, and {0} has more"
    )]
    TooManySideways(Point),
}
