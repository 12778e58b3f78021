//! Endgame tables: the exact value of every position with few enough men.
//!
//! Read `index` first, for how positions are numbered, and `hunt_index` for a hunt's. `format` is the
//! files, `probe` looks values up in them, and `build` makes and audits them. Only `build` needs a
//! file system and threads.

#[cfg(feature = "cli")]
pub(crate) mod build;
mod error;
mod format;
mod hunt_board;
mod hunt_index;
mod index;
mod layer_index;
mod mask;
mod name;
mod probe;
mod symmetry;
mod value;

pub(crate) use error::TablebaseError;
pub(crate) use hunt_index::Material;
pub(crate) use layer_index::{supports, table_men};
pub(crate) use name::{Content, TableName};
pub(crate) use probe::Tablebase;
pub use value::Value;
