//! Where the bytes of tables, proofs and weights come from, and the header that they begin with.

mod header;
mod source;

pub(crate) use header::{Format, FormatError, Header, take};
pub(crate) use source::{Folder, default_folder, map_file};
pub use source::{Storage, StoredFile};
