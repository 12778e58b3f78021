use std::io::{self, Write};
use std::path::PathBuf;
use std::thread;

use super::arguments::variant_parser;
use crate::engine::NEWCOMER_LEVEL;
use crate::gui::BoardServer;
use crate::protocol::client::EngineCommand;
use crate::rules::RuleSet;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine gui
  alquerque-engine gui --variant sholo-guti
  alquerque-engine gui --port 8080 --no-open
  alquerque-engine gui --games ~/Documents/alquerque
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
    /// Where to keep your games and rule sets [default: alquerque-engine/games in your data folder]
    #[arg(long, value_name = "DIR")]
    games: Option<PathBuf>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Any UGI or UCI engine to use instead of this one
    #[arg(long, value_name = "COMMAND")]
    engine: Option<EngineCommand>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let engine = args.engine.clone().map_or_else(EngineCommand::this_engine, Ok)?;
    let server =
        BoardServer::bind(args.port, args.games.as_deref(), engine, NEWCOMER_LEVEL, args.variant)?;
    writeln!(io::stdout(), "{}", server.address())?;
    _ = writeln!(io::stderr(), "The board is at that address: keep it secret. Ctrl-C closes it.");
    if !args.no_open {
        let redirect = server.write_redirect();
        // Some launchers return only when the browser closes.
        thread::spawn(move || {
            if !redirect.is_ok_and(|file| open::that(file).is_ok()) {
                _ = writeln!(
                    io::stderr(),
                    "No browser could be opened: go to the address in yours."
                );
            }
        });
    }
    Ok(server.run()?)
}
