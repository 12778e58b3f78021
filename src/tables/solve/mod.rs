//! Retrograde analysis in memory, one number of men at a time.

mod layer;
mod mapping;
mod retrograde;
mod successors;

pub(super) use layer::Layer;
pub(super) use retrograde::{Longest, Solution, solve};
pub(super) use successors::Successors;
