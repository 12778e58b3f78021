//! The library's front door: options and searching.

mod facade;
mod level;
mod options;

pub use facade::Engine;
pub use options::OptionError;
pub(crate) use options::{HASH_MIB, LEVEL, MOVE_OVERHEAD_MS, MULTI_PV, Spin, THREADS};
