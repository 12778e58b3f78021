//! Endgame tables: the exact value of every position with few enough men.
//!
//! Read `index` first, for how positions are numbered. `format` is the files, `probe` looks values
//! up in them, and `build` makes and audits them. Only `build` needs a file system and threads.

#[cfg(feature = "cli")]
pub(crate) mod build;
mod error;
mod format;
mod index;
mod mask;
mod probe;
mod symmetry;
mod value;

pub(crate) use error::TablebaseError;
pub(crate) use probe::{Tablebase, supports};
pub use value::Value;
