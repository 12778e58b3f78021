//! The other side of the protocol: any UGI or UCI engine, driven as a child process.

mod command;
mod error;
mod greeting;
mod info;
mod pipes;
mod position;
mod process;
mod process_tree;
mod session;
mod stopwatch;

pub(crate) use command::EngineCommand;
pub(crate) use error::ClientError;
pub(crate) use info::{Info, Score};
pub(crate) use process::EngineHandle;
pub(crate) use session::{BestMove, Client, VARIANT_PATH};

/// The rest of a line whose first word is `word`.
fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let rest = line.strip_prefix(word)?;
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start())
}
