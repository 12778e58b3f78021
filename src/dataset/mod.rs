//! Labelled positions to learn from: drawn from the endgame tables, or read from self-play.

mod sampler;
mod self_play;

use std::path::PathBuf;

pub use sampler::{Sample, Sampler};
pub use self_play::{SelfPlayGame, SelfPlayReader, SelfPlayTurn};

/// Why tables or games cannot be used. `{}` names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct DatasetError(anyhow::Error);

/// The folder in which the commands keep tables and proofs, unless they are given another.
///
/// ```
/// let mut engine = alquerque_engine::Engine::new();
/// engine.set_table_path(alquerque_engine::dataset::default_table_folder().as_deref());
/// ```
pub fn default_table_folder() -> Option<PathBuf> {
    crate::storage::default_folder()
}
