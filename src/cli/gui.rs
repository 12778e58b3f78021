use std::io::{self, Write};
use std::thread;

use super::arguments::variant_parser;
use crate::engine::NEWCOMER_LEVEL;
use crate::gui::Server;
use crate::protocol::client::EngineCommand;
use crate::rules::RuleSet;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine gui
  alquerque-engine gui --variant sholo-guti
  alquerque-engine gui --port 8080 --no-open
  alquerque-engine gui --engine './other-engine --its-flag'";

/// Play and analyze on a board in the browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rule set to open with: a name, or a .toml file [default: that of the last game]
    #[arg(long, value_name = "V", value_parser = variant_parser())]
    variant: Option<RuleSet>,
    /// The port on 127.0.0.1; 0 for any [default: 5525, or any if that is taken]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Any UGI or UCI engine to use instead of this one
    #[arg(long, value_name = "COMMAND")]
    engine: Option<EngineCommand>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let engine = args.engine.clone().map_or_else(EngineCommand::this_engine, Ok)?;
    let server = Server::bind(args.port, engine, NEWCOMER_LEVEL, args.variant)?;
    let address = server.address();
    writeln!(io::stdout(), "{address}")?;
    _ = writeln!(io::stderr(), "The board is at that address. Ctrl-C closes it.");
    if !args.no_open {
        // Some launchers return only when the browser closes.
        thread::spawn(move || {
            if open::that(&address).is_err() {
                _ = writeln!(io::stderr(), "No browser could be opened: go to {address} in yours.");
            }
        });
    }
    Ok(server.run()?)
}
