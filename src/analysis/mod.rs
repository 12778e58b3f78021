//! Reviewing a game: a score for every position, and the turns that threw something away.

#[cfg(feature = "cli")]
mod annotate;
mod evaluation;
mod review;

#[cfg(feature = "cli")]
pub(crate) use annotate::{annotate, record_of};
pub(crate) use evaluation::Evaluation;
pub(crate) use review::{Assessment, Finding, review};
