//! A rule set as a TOML file, as docs/rule-files.md defines it.

mod error;
mod reader;
mod registry;
mod writer;

pub use error::RuleSetError;
pub(super) use reader::read_built_in;

use crate::rules::{Capturing, Chaining, Stepping};

/// The words that a key takes, and what each means.
type Words<T> = [(&'static str, T); 3];

const CAPTURE: Words<Capturing> = [
    ("optional", Capturing::Optional),
    ("huffed", Capturing::Huffed),
    ("compulsory", Capturing::Compulsory),
];
const CHAIN: Words<Chaining> =
    [("none", Chaining::None), ("may-stop", Chaining::MayStop), ("to-the-end", Chaining::ToTheEnd)];
const STEPS: Words<Stepping> =
    [("free", Stepping::Free), ("forward", Stepping::Forward), ("no-return", Stepping::NoReturn)];
