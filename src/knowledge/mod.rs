//! What is known of a position in its game.
//!
//! Tables and proofs know no history and no counters. `oracle` gives their values, `conversion`
//! finds out whether a win among them survives both, and `prospects` asks that of each turn. All
//! that leaves this folder is a [`Score`], which the front ends only print.

mod conversion;
mod oracle;
mod prospects;
mod score;

pub(crate) use conversion::{ConversionTable, Fit, Patience};
pub(crate) use oracle::{Oracle, is_pending_read};
pub(crate) use prospects::{Inquiry, Prospect};
pub use score::Score;
pub(crate) use score::word_for;
