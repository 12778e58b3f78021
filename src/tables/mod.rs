//! Exact values of `huffing` and `forced` positions: building, storing and probing.

mod audit;
mod build;
mod cache;
mod census;
mod chunk;
mod error;
mod forced;
mod format;
mod huffing;
mod index;
mod layer;
mod mask;
mod probe;
#[cfg(feature = "cli")]
mod room;
mod stack;
mod turns;
mod value;
mod zugzwangs;

pub(crate) use audit::Summary;
pub(crate) use build::{BuildLock, Plan};
pub(crate) use census::Tally;
pub(crate) use error::TableError;
pub(crate) use index::MAX_MEN;
pub(crate) use probe::{Tables, VARIANTS, default_folder};
pub(crate) use stack::Needs;
pub use value::Value;
pub(crate) use zugzwangs::Zugzwangs;
