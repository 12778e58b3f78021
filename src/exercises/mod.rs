//! Positions from play in which few turns keep the exact value: suites that measure an engine, and
//! puzzles for people.

mod composer;
mod finder;
mod judge;
mod suite;
mod worksheet;

pub(crate) use composer::Composer;
pub(crate) use finder::{Finder, Sampling, check_men};
pub(crate) use judge::Judge;
pub(crate) use suite::{Suite, critical};
pub(crate) use worksheet::write_worksheet;
