//! The library's front door: options, levels, the files of tables and proofs, and searching.

mod facade;
mod level;
mod notice;
mod options;
mod probe;
mod tablebases;

pub use facade::Engine;
pub(crate) use level::NEWCOMER_LEVEL;
pub(crate) use notice::Notice;
pub use options::OptionError;
pub(crate) use options::{HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, Spin, THREADS};
pub use probe::Probe;
pub(crate) use tablebases::Tablebases;
