//! Builds tables by retrograde analysis, one number of men (a *layer*) after another, and audits them.
//!
//! A layer first gets the value of each position's best capture, from the smaller layers. One of two
//! solvers then settles the steps: `quiet` where only positions without a capture need it and the
//! board is 5x5, and `sweeps` under any rules on any board.

mod census;
mod cube;
mod gather;
mod layer;
mod layout;
mod lock;
mod moves;
mod needs;
mod pack;
mod plan;
mod quiet;
mod scratch;
mod solution;
mod stack;
mod sweeps;
#[cfg(test)]
mod tests;
mod verify;
mod zugzwangs;

pub(crate) use census::Tally;
pub(crate) use lock::BuildLock;
pub(crate) use needs::{Needs, most_men, most_men_within};
pub(crate) use plan::Plan;
pub(crate) use scratch::unmapped_folder;
pub(crate) use verify::Summary;
pub(crate) use zugzwangs::Zugzwangs;

/// Gets a rising fraction of some work, from any thread.
type OnProgress<'a> = &'a (dyn Fn(f64) + Sync);
