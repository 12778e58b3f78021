//! The other side of the protocol: any UGI or UCI engine, driven as a child process.

mod command;
mod error;
mod go;
mod greeting;
mod guard;
mod info;
mod pipes;
mod process;
mod session;

pub(crate) use command::EngineCommand;
pub(crate) use error::ClientError;
pub(crate) use go::{Clocks, Go};
pub(crate) use greeting::Dialect;
pub(crate) use info::{Info, Score};
pub(crate) use process::Remote;
pub(crate) use session::{BestMove, Client};
