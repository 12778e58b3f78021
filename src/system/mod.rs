//! What the machine offers: files, memory, and its processor's features.

mod files;
mod memory;
mod processor;

pub(crate) use files::{check_writable, lock, remove_abandoned_drafts, write_whole};
pub(crate) use memory::{SharedArray, available_memory, huge_pages};
pub(crate) use processor::vectorized;
