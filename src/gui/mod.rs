//! What answers the page in `web/page`, whether from a loopback `server` or a WebAssembly worker.
//!
//! The page sends numbered requests on four kinds of socket. `/rules` answers `questions` about the
//! rules and notation, and keeps no state. Each `/engine` owns one engine, and runs `jobs` on it.
//! Only the server has `/build`, which makes tables and proofs, and `/games`, the user's folder.

mod driver;
mod jobs;
mod puzzles;
mod questions;
mod records;
#[cfg(feature = "cli")]
mod server;
mod wire;
mod worker;

pub use worker::WebWorker;
#[cfg(feature = "cli")]
pub(crate) use {records::MAX_PGN_BYTES, server::BoardServer};
