use std::io::{self, BufWriter, Write};

use anyhow::{bail, ensure};

use super::arguments::VariantArg;
use crate::arena::{Generator, MAX_GAMES};
use crate::rules::{Game, RuleSet};

pub const DEFAULT_SEED: u64 = 1;

const EXAMPLES: &str = "\
Examples:
  alquerque-engine openings --variant forced --count 500 --seed 7 > book.txt
  alquerque-engine match --variant forced --openings book.txt";

/// Print a book of distinct openings, one FEN a line: those that `match` generates
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: VariantArg,
    /// Openings to print
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES / 2))]
    count: u64,
    /// The same seed gives the same book
    #[arg(long, value_name = "S", default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let variant = args.rules.variant;
    check_start(variant)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut printed = 0;
    for position in Generator::new(variant, args.seed).take(args.count as usize) {
        writeln!(out, "{position}")?;
        printed += 1;
    }
    out.flush()?;
    ensure!(
        printed == args.count,
        "only {printed} distinct openings were found under {variant}, not {}",
        args.count
    );
    Ok(())
}

/// Openings can be generated for any game that is not over at its start.
pub fn check_start(variant: RuleSet) -> anyhow::Result<()> {
    match Game::new(variant.start()).outcome() {
        Some(outcome) => bail!("{variant} is over at its start ({outcome})"),
        None => Ok(()),
    }
}
