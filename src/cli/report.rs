use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::input;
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
    for path in &args.files {
        tally.add_pgn(input::open(path)?).with_context(|| input::name(path))?;
    }
    match &args.files[..] {
        [only] => ensure!(!tally.is_empty(), "{} holds no game", input::name(only)),
        _ => ensure!(!tally.is_empty(), "none of the files holds a game"),
    }
    print(io::stdout(), &tally, args.json)
}

pub fn print(mut out: impl Write, tally: &Tally, json: bool) -> Result<()> {
    let text = if json { format!("{:#}\n", tally.to_json()) } else { tally.to_string() };
    Ok(out.write_all(text.as_bytes())?)
}
