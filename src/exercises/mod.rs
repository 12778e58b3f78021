//! Positions from play in which few turns keep the exact value: suites that measure an engine.

mod finder;
mod judge;
mod suite;

pub(crate) use finder::Finder;
pub(crate) use judge::Judge;
pub(crate) use suite::{Suite, critical};
