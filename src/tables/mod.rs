//! Exact values of `huffing` and `forced` positions with few men: building, storing and probing.

mod audit;
mod build;
mod chunk;
mod error;
mod format;
mod index;
mod mask;
mod probe;
mod shelf;
mod solve;
mod turns;
mod unpack;
mod value;

pub(crate) use audit::{Summary, Tally};
pub(crate) use build::{BuildLock, Plan};
pub(crate) use error::TableError;
pub(crate) use index::MAX_MEN;
pub(crate) use probe::{Tables, VARIANTS, default_folder};
pub(crate) use shelf::{News, Shelf};
pub use value::Value;
