//! Table files, as docs/formats/table-format.md specifies them.

mod block;
mod coder;
mod features;
mod file;
#[cfg(feature = "cli")]
mod group;
mod model;
#[cfg(feature = "cli")]
mod trainer;
#[cfg(feature = "cli")]
mod writer;

pub(super) use block::{BLOCK_CHUNKS, LONGEST_STORED_DISTANCE, SHORTEST_STORED_DISTANCE, held};
pub(super) use file::{Content, GROUP_BLOCKS, Identity, TableFile};
#[cfg(feature = "cli")]
pub(super) use {
    block::BlockWalk,
    features::Extractor,
    file::Longest,
    group::{GroupEncoder, Predictor},
    trainer::Trainer,
    writer::HeaderWriter,
};
