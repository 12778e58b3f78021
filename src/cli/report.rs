use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::arguments::variant_parser;
use super::console::{until_reader_leaves, warn};
use super::input::{self, BadGames};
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
    let (mut tally, mut bad_games) = (Tally::default(), BadGames::default());
    for path in &args.files {
        let name = input::name(path);
        let warn = |warning: &_| warn(format_args!("{name}: {warning}"));
        match input::open(path) {
            Ok(file) => tally.add_pgn(file, args.variant, warn, |error| {
                bad_games.add(error.context(name.clone()));
            }),
            Err(error) => return bad_games.finish(Err(error)),
        }
    }
    if !tally.is_empty() {
        return bad_games.finish(until_reader_leaves(print(io::stdout(), &tally, args.json)));
    }
    bad_games.finish(Ok(()))?;
    match &args.files[..] {
        [only] => bail!("{} holds no game", input::name(only)),
        _ => bail!("none of the files holds a game"),
    }
}

pub fn print(mut out: impl Write, tally: &Tally, json: bool) -> Result<()> {
    let text = if json { format!("{:#}\n", tally.to_json()) } else { tally.to_string() };
    Ok(out.write_all(text.as_bytes())?)
}
