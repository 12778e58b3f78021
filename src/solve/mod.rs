//! The prover: finds the strategies that a certificate holds.

mod choice;
mod cost_model;
mod estimate;
mod extract;
mod goal;
mod observer;
mod options;
mod progress;
mod proof_table;
mod prover;
mod round;
mod session;
mod solver;
mod static_eval;
#[cfg(test)]
mod tests;

pub(crate) use observer::{Observer, Stage};
pub(crate) use options::Options;
pub(crate) use session::{Answer, Session};
pub(crate) use solver::{Effort, Stop};
