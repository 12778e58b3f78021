use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::arena::Tally;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine report games.pgn
  alquerque-engine report shard-*.pgn --json";

/// Give the statistics of games in PGN, and merge the shards of a match
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut tally = Tally::default();
    args.files.iter().try_for_each(|path| tally.add_file(path))?;
    match &args.files[..] {
        [only] => ensure!(!tally.is_empty(), "{} holds no game", only.display()),
        _ => ensure!(!tally.is_empty(), "none of the files holds a game"),
    }
    print(&tally, args.json)
}

pub fn print(tally: &Tally, json: bool) -> Result<()> {
    let text = if json { format!("{:#}\n", tally.to_json()) } else { tally.to_string() };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
