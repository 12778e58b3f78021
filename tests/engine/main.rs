//! The search and the endgame tables, through the library's API and the real binary.

mod against_minimax;
mod draws;
mod hunts;
mod levels;
mod limits;
mod minimax;
mod options;
mod samples;
mod searching;
#[cfg(feature = "cli")]
mod tables;
