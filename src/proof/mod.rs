//! Certificates: their format, looking positions up in them, and the checker.

mod certificate;
mod check;
mod entry;
#[cfg(feature = "cli")]
mod replay;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod writer;

pub(crate) use certificate::{Bounds, Certificate, Claim, ProofContents, ProofError};
pub(crate) use check::{Checker, Flaw};
pub(crate) use entry::{Packing, Promise};
#[cfg(feature = "cli")]
pub(crate) use writer::Entries;
