//! Exact values of `huffing` and `forced` positions: building, storing and probing.

#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
mod build;
mod cache;
#[cfg(feature = "cli")]
mod census;
mod chunk;
mod error;
#[cfg(feature = "cli")]
mod forced;
mod format;
#[cfg(feature = "cli")]
mod huffing;
mod index;
#[cfg(feature = "cli")]
mod layer;
mod mask;
mod probe;
#[cfg(feature = "cli")]
mod room;
#[cfg(feature = "cli")]
mod stack;
mod turns;
mod value;
#[cfg(feature = "cli")]
mod zugzwangs;

#[cfg(feature = "cli")]
pub(crate) use audit::Summary;
#[cfg(feature = "cli")]
pub(crate) use build::{BuildLock, Plan};
#[cfg(feature = "cli")]
pub(crate) use census::Tally;
pub(crate) use error::TablebaseError;
pub(crate) use index::MAX_MEN;
pub(crate) use probe::{Tablebase, VARIANTS, supports};
#[cfg(feature = "cli")]
pub(crate) use stack::Needs;
pub use value::Value;
#[cfg(feature = "cli")]
pub(crate) use zugzwangs::Zugzwangs;
