//! The board in a browser: a loopback server for the page in `web/page`.
//!
//! The page talks over three kinds of WebSocket. `/rules` answers questions about the rules and
//! notation, and keeps no state. Each `/engine` owns one engine process, which ends with it.
//! `/build` makes the tables and the proof of a rule set.

mod assets;
mod building;
mod channel;
mod driver;
mod halt;
mod http;
mod jobs;
mod questions;
mod quota;
mod server;
mod wire;

pub(crate) use server::Server;
