//! What the machine offers: time, threads, memory and files.
//!
//! WebAssembly has no operating system, so `bare` stands in there for `native`.

#[cfg(target_family = "wasm")]
mod bare;
#[cfg(target_os = "linux")]
mod cgroup;
#[cfg(feature = "cli")]
mod files;
#[cfg(not(target_family = "wasm"))]
mod native;
mod platform;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(target_family = "wasm")]
pub(crate) use bare::*;
#[cfg(feature = "cli")]
pub(crate) use files::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::*;
pub use platform::{Platform, ThreadPool};

/// Locks a mutex, poisoned or not: the panic that poisoned it reaches the caller by itself.
pub(crate) fn locked<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
