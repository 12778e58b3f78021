//! What the machine offers: time, threads, memory and files.
//!
//! WebAssembly has no operating system, so `bare` stands in there for the modules that need one.

#[cfg(target_family = "wasm")]
mod bare;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(feature = "cli")]
mod files;
#[cfg(not(target_family = "wasm"))]
mod memory;
mod mutex;
#[cfg(not(target_family = "wasm"))]
mod native;
mod platform;

#[cfg(target_family = "wasm")]
pub(crate) use bare::{SharedArray, available_memory, default_platform};
#[cfg(target_os = "linux")]
pub(crate) use cgroup::available_memory;
#[cfg(feature = "cli")]
pub(crate) use files::{
    check_writable, lock, read_at, remove_abandoned_drafts, write_at, write_whole,
};
#[cfg(not(target_family = "wasm"))]
pub(crate) use memory::SharedArray;
#[cfg(not(any(target_family = "wasm", target_os = "linux")))]
pub(crate) use memory::available_memory;
pub(crate) use memory::huge_pages;
pub(crate) use mutex::locked;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::default_platform;
pub use platform::{Platform, ThreadPool};
