use std::io::{self, IsTerminal};

use super::console::say;

const HINT: &str = "Waiting for UGI or UCI commands. To play, type quit and run \
`alquerque-engine gui` or `alquerque-engine play`; `--help` lists the rest.";

/// What the binary does with no subcommand.
pub fn run() -> anyhow::Result<()> {
    if io::stdin().is_terminal() {
        say(HINT);
    }
    Ok(crate::protocol::serve(io::stdin(), io::stdout())?)
}
