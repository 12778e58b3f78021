//! Reviewing a game: a score for every position, and the turns that threw something away.

mod annotate;
mod review;

pub(crate) use annotate::{annotate, mark_error, record_of};
pub(crate) use review::{Assessment, Finding, Look, advantage, review, score_text};
