//! Solves `forced`, where only *quiet* positions, those without a capture, depend on each other.
//!
//! They are one in twenty. The rest follow from smaller layers, 64 at a time.

mod cells;
mod chains;
mod cube;
mod moves;
mod neighbours;
mod numbering;
mod packed;
mod retrograde;
mod spool;

pub(super) use moves::find_inconsistency;
pub(super) use numbering::estimate_slots;
pub(super) use retrograde::solve;
pub(super) use spool::Spool;
