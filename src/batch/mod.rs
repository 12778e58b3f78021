//! What matches and self-play share: they are seeded, split into shards, and resumed from their files.

mod log;
mod rng;
mod shard;

pub(crate) use log::ResumableLog;
pub(crate) use rng::SeededRng;
pub(crate) use shard::Shard;
