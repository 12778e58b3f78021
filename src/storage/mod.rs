//! Where the bytes of tables, proofs and weights come from, and the header that they begin with.

mod folder;
mod header;
mod source;
#[cfg(feature = "cli")]
mod unmapped;

pub(crate) use folder::Folder;
pub(crate) use folder::{default_folder, map_file};
pub(crate) use header::Header;
pub(crate) use header::{Format, FormatError, take};
pub use source::{Storage, StoredFile};
