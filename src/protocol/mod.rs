//! UGI and UCI: commands and replies as types, the serving side and the client side.

#[cfg(feature = "cli")]
pub(crate) mod client;
mod command;
mod go;
mod reply;
mod server;
#[cfg(test)]
mod tests;

pub(crate) use server::serve;
