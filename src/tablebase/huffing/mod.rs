//! Solves `huffing`, where every position of a layer may depend on any other.

mod captures;
mod mapping;
mod retrograde;
mod successors;

pub(super) use retrograde::solve;
pub(super) use successors::Successors;
