//! The prover: finds the strategies that a certificate holds.

mod choice;
mod estimate;
mod extract;
mod goal;
mod memo;
mod order;
mod progress;
mod prover;
mod round;
mod solver;
mod standing;
#[cfg(test)]
mod tests;
mod watcher;
mod weights;
mod workshop;

pub(crate) use order::Order;
pub(crate) use solver::{Effort, Stop};
pub(crate) use watcher::{Stage, Watcher};
pub(crate) use workshop::{Answer, Workshop};
