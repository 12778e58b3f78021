//! What the machine offers: memory, and its processor's features.

mod memory;
mod processor;

pub(crate) use memory::{SharedWords, available_memory};
pub(crate) use processor::vectorized;
