//! Endgame tables: the exact value of every position with few enough men.
//!
//! Probing needs no files or threads. All that makes or audits tables is in `build`.

#[cfg(feature = "cli")]
pub(crate) mod build;
mod cache;
mod chunk;
mod error;
mod format;
mod index;
mod mask;
mod probe;
mod seating;
mod subsets;
mod turns;
mod value;

pub(crate) use error::TablebaseError;
pub(crate) use probe::Tablebase;
pub(crate) use probe::supports;
pub use value::Value;
