//! Certificates: their format, looking positions up in them, and the checker.

mod bounds;
mod certificate;
mod check;
mod entry;
mod error;
mod packing;
#[cfg(feature = "cli")]
mod replay;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod writer;

pub(crate) use bounds::Bounds;
pub(crate) use certificate::Certificate;
pub(crate) use certificate::{Claim, Contents};
pub(crate) use check::{Checker, Flaw};
pub(crate) use entry::{Entry, Key, Promise};
pub(crate) use error::ProofError;
pub(crate) use packing::Packing;
#[cfg(feature = "cli")]
pub(crate) use writer::Entries;
