//! Game records in PGN: a streaming, forgiving [`Reader`], and a [`Record`] that writes itself.
//!
//! A record is a tree of turns. Its tags, comments, marks and variations survive reading and
//! writing.
//!
//! ```
//! use alquerque_engine::Variant;
//! use alquerque_engine::pgn::{Glyph, NodeId, Reader};
//!
//! let text = "1. c2-c3 {usual} (1. b2-c3) 1... c4xc2 *";
//! let mut record = Reader::new(text.as_bytes(), Variant::Forced).next().unwrap()?;
//! let variation = record.children(NodeId::ROOT)[1];
//! record.note_mut(variation).glyphs.push(Glyph::INTERESTING);
//! assert!(record.to_string().contains("1. c2-c3 {usual} (1. b2-c3!?) 1... c4xc2 *"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod error;
mod header;
mod lexer;
mod reader;
mod record;
#[cfg(test)]
mod tests;
mod writer;

pub use error::PgnError;
pub(crate) use header::is_derived;
pub use reader::Reader;
pub use record::{GameResult, Glyph, NodeId, Note, Record};
pub(crate) use writer::one_line;
