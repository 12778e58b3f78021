use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::arguments::variant_parser;
use super::console::warn;
use super::input;
use crate::arena::Tally;
use crate::rules::RuleSet;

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
    /// The rule set of games that have no Variant tag
    #[arg(long, value_name = "V", value_parser = variant_parser(), ignore_case = true)]
    variant: Option<RuleSet>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let mut tally = Tally::default();
    for path in &args.files {
        let name = input::name(path);
        let warn = |warning: &_| warn(format_args!("{name}: {warning}"));
        tally.add_pgn(input::open(path)?, args.variant, warn).context(name.clone())?;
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
