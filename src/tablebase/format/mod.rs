//! Table files, as docs/table-format.md specifies them.

mod block;
mod coder;
mod features;
mod file;
mod model;
#[cfg(feature = "cli")]
mod pack;

pub(super) use block::{BLOCK_CHUNKS, SHORTEST_STORED_DISTANCE};
pub(super) use file::{Content, GROUP_BLOCKS, Identity, Longest, TableFile};
#[cfg(feature = "cli")]
pub(super) use pack::{Files, Solved, Symbols, pack};
