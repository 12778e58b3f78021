//! Game records in PGN: a streaming, forgiving reader and a strict writer.

mod error;
mod lexer;
mod reader;
mod record;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use record::{GameResult, Glyph, Note, Record};
pub(crate) use writer::one_line;
