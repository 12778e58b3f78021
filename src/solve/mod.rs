//! The prover: finds the strategies that a certificate holds.

mod choice;
mod estimate;
mod extract;
mod goal;
mod memo;
mod observer;
mod options;
mod progress;
mod prover;
mod round;
mod session;
mod solver;
mod standing;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use observer::{Observer, Stage};
pub(crate) use options::Options;
pub(crate) use session::{Answer, Session};
pub(crate) use solver::{Effort, Stop};
