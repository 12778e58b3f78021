//! Table files, as docs/table-format.md specifies them.

mod block;
mod coder;
mod features;
mod file;
mod model;
mod pack;

pub(super) use block::{BLOCK_CHUNKS, SHORTEST_STORED_DISTANCE};
pub(super) use file::{Content, Identity, Longest, TableFile};
pub(super) use pack::{Files, Solved, Symbols, pack};
