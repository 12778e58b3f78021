//! What a match's results say about strength.
//!
//! The two games of an opening are not independent, so the unit is the pair, which scores 0 to 4
//! half-points: five counts, the pentanomial.

mod elo;
mod likelihood;
#[cfg(test)]
mod simulation;
mod sprt;

pub(super) use elo::Estimate;
pub(crate) use sprt::Sprt;
pub(super) use sprt::{SprtState, Verdict};

/// How many pairs scored 0, ½, 1, 1½ and 2 points.
pub(super) type Pentanomial = [u64; 5];
