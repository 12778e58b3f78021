//! UGI, UCI and XBoard's protocol: commands and replies as types, the session, its server, and the client side.

#[cfg(feature = "cli")]
pub(crate) mod client;
mod command;
mod reply;
#[cfg(feature = "cli")]
mod server;
mod session;
mod xboard;

pub(crate) use command::{Dialect, Go};
#[cfg(feature = "cli")]
pub(crate) use server::serve;
pub use session::Session;
pub(crate) use xboard::{XboardHost, XboardLayout};

/// The answer to `go perft`, from the count below each turn and their sum.
pub(crate) fn perft_reply(counts: Vec<(crate::rules::Turn, u64)>, total: u64) -> String {
    reply::Reply::Perft(counts, total).to_string()
}
