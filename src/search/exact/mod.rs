//! Exact play: what endgame tables and proofs say of the root's turns in the game being played.
//!
//! `oracle` gives values that know no history and no counters, `conversion` finds out whether a
//! win survives those, and `ranking` gives each turn its `verdict`. The search then chooses among
//! the turns with the best one.

mod conversion;
mod oracle;
mod ranking;
mod span;
mod table;
mod verdict;

pub(crate) use oracle::{Oracle, is_pending_read};
pub(super) use ranking::Ranking;
pub(crate) use ranking::rank_turns;
pub(crate) use table::ConversionTable;
pub(super) use verdict::Verdict;
