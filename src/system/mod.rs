//! What the machine offers: memory, and its processor's features.

mod memory;
mod processor;

pub(crate) use memory::{SharedArray, available_memory, huge_pages};
pub(crate) use processor::vectorized;
