//! Reviewing a game: a score for every position, and the turns that threw something away.

mod annotate;
mod evaluation;
mod review;

pub(crate) use annotate::{annotate, record_of};
pub(crate) use evaluation::Evaluation;
pub(crate) use review::{Assessment, Finding, review};
